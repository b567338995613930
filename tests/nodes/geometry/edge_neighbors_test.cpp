#include <set>

#include "core/geometry/neighbors.hpp"
#include "tests/nodes/geometry/graphs.hpp"

namespace scree::test {
namespace {

using Rows = std::vector<Ints>;

Rows rows_of(const std::string& sockets) {
  const auto lists = run(graph_of("$joined.neighbors", "joined: {type: edge_neighbors, " + sockets + "}"))
                         .get<Shared<Neighbors>>("out");
  Rows rows;
  for (size_t i = 0; i < lists->row_count(); ++i)
    rows.emplace_back(lists->row(i).begin(), lists->row(i).end());
  return rows;
}

TEST(EdgeNeighbors, OfAMeshMatchItsEdges) {
  const std::string ball = "{type: sphere_mesh, segments: 40, rings: 5}";
  const Ints first = attribute_of<int32_t>(ball, "point1", Domain::Edge),
             second = attribute_of<int32_t>(ball, "point2", Domain::Edge);
  std::vector<std::set<int32_t>> joined(component_of(ball).points().size());
  for (size_t i = 0; i < first.size(); ++i) {
    joined[first[i]].insert(second[i]);
    joined[second[i]].insert(first[i]);
  }
  Rows expected;
  for (const auto& row : joined) expected.emplace_back(row.begin(), row.end());
  EXPECT_EQ(rows_of("geometry: " + ball), expected);
}

TEST(EdgeNeighbors, ListEachPointOnceAndLeaveOutTheWorld) {
  EXPECT_EQ(rows_of("geometry: {type: create_constraints, geometry: $bodies, pairs: [[2, 0], [0, 2], [1, "
                    "-1], [0, 1]]}"),
            (Rows{{1, 2}, {0}, {0}, {}}));
  EXPECT_EQ(rows_of("geometry: $chain, selection: index != 1"), (Rows{{1}, {0}, {3}, {2}}));
  EXPECT_EQ(rows_of("geometry: $row"), Rows(4));
  EXPECT_EQ(rows_of("geometry: empty"), Rows());
}

TEST(EdgeNeighbors, ServeTheNeighborFunctions) {
  const Result result =
      run(graph_of("{type: set_attributes, geometry: $joined, values: {mass: "
                   "'neighbor_sum($joined.neighbors, other.position.x)'}}",
                   "joined: {type: edge_neighbors, geometry: $chain}"));
  EXPECT_EQ(result.attribute<float>("out", "mass"), (Floats{1, 2, 4, 2}));
}

}  // namespace
}  // namespace scree::test
