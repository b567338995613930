// A graph of any length.
#pragma once

#include <fmt/format.h>

#include <string>

namespace scree::bench {

/// A chain of edits, each with a named expression, that adds 1 to `f@sum` for every four nodes.
inline std::string chain_of(size_t nodes) {
  std::string text = "scree: 1\nnodes:\n  g0: {type: points, count: 3}\n";
  for (size_t i = 1; i <= nodes / 4; ++i) {
    text += fmt::format(
        "  lift{0}: vec(0, 0, {0} * 0.001)\n"
        "  moved{0}:\n    type: transform_geometry\n    geometry: $g{1}\n    translation: $lift{0}\n"
        "  kept{0}: {{type: delete, geometry: $moved{0}, selection: position.z < -1}}\n"
        "  g{0}:\n    type: set_attributes\n    geometry: $kept{0}\n    values:\n      f@sum: {2} + 1\n"
        "      velocity: normalize(position) * 0.5\n",
        i, i - 1, i == 1 ? "0.0" : "f@sum");
  }
  return text + fmt::format("  total: {{type: statistic, geometry: $g{}, value: f@sum}}\n", nodes / 4) +
         "outputs: {sum: $total.max}\n";
}

}  // namespace scree::bench
