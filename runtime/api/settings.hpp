// What --set gives: a literal or a file for an input, or any text for a socket.
#pragma once

#include "runtime/compile/program.hpp"

namespace scree {

struct Setting {
  /// An input's, or as in `sim.stepped.substeps` a socket's.
  std::string name;
  std::string text;

  bool names_socket() const { return name.find('.') != std::string::npos; }
  bool operator==(const Setting&) const = default;
};

/// With the graphs and the sockets that they give.
CompileOptions with_settings(std::span<const Setting> settings, CompileOptions options = {});
/// The other inputs, with their values. Throws Error.
std::vector<std::pair<std::string, Value>> input_values(const Program& program,
                                                        std::span<const Setting> settings);

}  // namespace scree
