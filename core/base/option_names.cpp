#include "core/base/option_names.hpp"

#include <algorithm>

namespace scree {
namespace {
bool command_line = true;
}

void use_host_names() { command_line = false; }

bool is_command_line() { return command_line; }

std::string option_name(std::string_view name) {
  std::string spelling(name);
  if (!command_line) return "the option '" + spelling + "'";
  std::replace(spelling.begin(), spelling.end(), '_', '-');
  return "--" + spelling;
}

}  // namespace scree
