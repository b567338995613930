#include "runtime/api/settings.hpp"

namespace scree {

CompileOptions with_settings(std::span<const Setting> settings, CompileOptions options) {
  for (const Setting& setting : settings) {
    if (setting.names_socket()) {
      options.overrides.emplace_back(setting.name, setting.text);
    } else {
      options.graph_inputs[setting.name] = setting.text;
    }
  }
  return options;
}

std::vector<std::pair<std::string, Value>> input_values(const Program& program,
                                                        std::span<const Setting> settings) {
  std::vector<std::pair<std::string, Value>> values;
  for (const Setting& setting : settings) {
    if (!setting.names_socket() && program.inputs[program.input_index(setting.name)].type != Type::Graph)
      values.emplace_back(setting.name, parse_input(program, setting.name, setting.text));
  }
  return values;
}

}  // namespace scree
