// Shorthand for graphs with one output.
#pragma once

#include "tests/support/errors.hpp"
#include "tests/support/geometry.hpp"
#include "tests/support/graph.hpp"

namespace scree::test {

using Ints = std::vector<int32_t>;
using Floats = std::vector<float>;
using Vectors = std::vector<Vector>;
using Texts = std::vector<std::string>;

/// A graph whose output `out` is the given node or expression. It may link to `$row`, four points at
/// x = 0 to 3; `$chain`, the same with edges between neighbors; and `$bodies`, a box on each.
inline std::string graph_of(const std::string& output, const std::string& nodes = "") {
  return R"(
nodes:
  row: {type: grid_points, counts: [4, 1, 1]}
  chain: {type: add_edges, geometry: $row, to: index + 1, selection: index < 3}
  bodies: {type: rigid_bodies, points: $row, shape: {type: box_shape, size: 0.5}}
  )" + nodes +
         "\noutputs:\n  out: " + output + "\n";
}

inline Component component_of(const std::string& output, const std::string& nodes = "") {
  return run(graph_of(output, nodes)).component("out");
}

template <class T>
std::vector<T> attribute_of(const std::string& output, std::string_view name, Domain domain = Domain::Point) {
  return run(graph_of(output)).attribute<T>("out", name, domain);
}

template <class T>
T value_of(const std::string& output, const std::string& nodes = "") {
  const Value value = run(graph_of(output, nodes))["out"];
  EXPECT_EQ(name_of(value.type()), name_of(type_of<T>));
  return value.as<T>();
}

inline testing::AssertionResult fails_with(const std::string& output, std::string_view message) {
  return mentions(failure(graph_of(output)), message);
}

}  // namespace scree::test
