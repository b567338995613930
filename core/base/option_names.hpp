// A hint that names an option must spell it as its reader does: a host's user has no command line.
#pragma once

#include <string>
#include <string_view>

namespace scree {

/// The shared library says so as it is loaded.
void use_host_names();
bool is_command_line();

/// For "max_memory": `--max-memory` on the command line, and else `the option 'max_memory'`.
std::string option_name(std::string_view name);

}  // namespace scree
