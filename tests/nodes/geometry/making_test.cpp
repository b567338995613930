#include "tests/nodes/geometry/graphs.hpp"

namespace scree::test {
namespace {

Vectors positions_of(const std::string& output) { return attribute_of<Vector>(output, "position"); }

TEST(Points, ComeFromAListOrFromACountAndAField) {
  EXPECT_EQ(positions_of("{type: points}"), Vectors(1));
  EXPECT_EQ(positions_of("{type: points, positions: []}"), Vectors());
  EXPECT_EQ(positions_of("{type: points, positions: [1, 2, 3]}"), (Vectors{{1, 2, 3}}));
  EXPECT_EQ(positions_of("{type: points, positions: [[1, 2, 3], [4, 5, 6]]}"),
            (Vectors{{1, 2, 3}, {4, 5, 6}}));
  EXPECT_EQ(positions_of("{type: points, count: 2, position: [0, index, 1]}"),
            (Vectors{{0, 0, 1}, {0, 1, 1}}));
  EXPECT_EQ(positions_of("{type: points, count: 0}"), Vectors());
  EXPECT_TRUE(fails_with("{type: points, count: -1}", "must not be negative"));
  EXPECT_TRUE(fails_with("{type: points, count: 2, positions: [1, 2, 3]}", "not both"));
}

TEST(GridPoints, RunFastestAlongX) {
  Vectors expected;
  for (int i = 0; i < 31 * 29 * 23; ++i) {
    const int x = i % 31, y = i / 31 % 29, z = i / (31 * 29);
    expected.push_back({float(5 + x), float(5 + 2 * y), float(5 - z)});
  }
  EXPECT_TRUE(all_near(
      positions_of("{type: grid_points, counts: [31, 29, 23], spacing: [1, 2, -1], origin: 5}"), expected));
  EXPECT_EQ(positions_of("{type: grid_points, counts: [1e30, 0, 3]}"), Vectors());
  EXPECT_TRUE(fails_with("{type: grid_points, counts: [1.5, 1, 1]}", "whole numbers"));
  EXPECT_TRUE(fails_with("{type: grid_points, counts: 100000}", "past the limit"));
}

TEST(Meshes, TakeTheirSizesAndCounts) {
  EXPECT_NEAR(volume_of(component_of("{type: box_mesh, size: [1, 2, 3]}")), 6, 1e-5);
  EXPECT_NEAR(volume_of(component_of("{type: sphere_mesh, radius: 3, segments: 4, rings: 2}")), 36, 1e-4);
  EXPECT_NEAR(volume_of(component_of("{type: cylinder_mesh, radius: 1, height: 5, segments: 4}")), 10, 1e-5);
  EXPECT_EQ(positions_of("{type: grid_mesh, size: [4, 2, 0], columns: 2}"),
            (Vectors{{-2, -1, 0}, {0, -1, 0}, {2, -1, 0}, {-2, 1, 0}, {0, 1, 0}, {2, 1, 0}}));
}

TEST(Meshes, GiveTheirPointsWithNormalsAndEdges) {
  const Component points = component_of(
      "{type: mesh_to_points, edges: true, mesh: {type: smooth_normals, geometry: {type: grid_mesh}}}");
  EXPECT_EQ(points.kind, ComponentKind::Points);
  EXPECT_EQ(points.edges().size(), 4U);
  EXPECT_TRUE(all_near(values_of<Vector>(points, builtin::normal), Vectors(4, {0, 0, 1})));
}

TEST(ScatterOnMesh, TakesItsDensityFromAField) {
  const Result result =
      run(graph_of("{type: scatter_on_mesh, mesh: {type: box_mesh}, count: 30, density: normal.z}"));
  EXPECT_EQ(result.attribute<Vector>("out", "normal"), Vectors(30, {0, 0, 1}));
  EXPECT_TRUE(result.warnings.empty());
}

TEST(ScatterOnMesh, WarnsWhenFewerFit) {
  const auto warning = [](const std::string& sockets) {
    return run(graph_of("{type: scatter_on_mesh, count: 9, " + sockets + "}")).warnings.at(0);
  };
  EXPECT_TRUE(mentions(warning("mesh: {type: box_mesh}, min_distance: 2"), "only 1 of 9"));
  EXPECT_TRUE(mentions(warning("mesh: {type: box_mesh}, density: 0"), "only 0 of 9"));
  EXPECT_TRUE(mentions(warning("mesh: empty"), "only 0 of 9"));
  EXPECT_TRUE(fails_with("{type: scatter_on_mesh, count: 1, mesh: empty, min_distance: -1}", "min_distance"));
}

const std::string two_boxes = "instances: [{type: box_mesh}, {type: box_mesh, size: 2}]";

double realized_volume(const std::string& sockets) {
  const Result result =
      run(graph_of("{type: realize_instances, geometry: {type: instance_on_points, " + sockets + "}}"));
  return volume_of(*result["out"].geometry().find(ComponentKind::Mesh));
}

TEST(Instances, ArePickedInTurnOnPointsBodiesAndMeshes) {
  EXPECT_NEAR(realized_volume("points: $row, " + two_boxes), 4, 1e-4);
  EXPECT_NEAR(realized_volume("points: $row, pick: index - 3, " + two_boxes), 18, 1e-4);
  EXPECT_NEAR(realized_volume("points: $bodies, pick: 1, selection: index == 2, " + two_boxes), 8, 1e-4);
  EXPECT_NEAR(realized_volume("points: {type: grid_mesh}, scale: [-1, 2, 1], " + two_boxes), 8, 1e-4);
  EXPECT_TRUE(fails_with("{type: instance_on_points, points: $row, instances: $row}", "no mesh"));
}

TEST(Instances, PiecesBringTheirNamesToTheMesh) {
  const Component mesh = component_of("{type: realize_instances, geometry: $placed}", R"(
  named: {type: set_attributes, geometry: $row, values: {name: "piece${index}"}}
  pieces: {type: instance_on_points, points: $named, instances: {type: grid_mesh, size: 0}}
  placed: {type: instance_on_points, points: {type: points, position: 7}, instances: $pieces, pick: 2})");
  EXPECT_EQ(values_of<std::string>(mesh, builtin::name), Texts(4, "piece2"));
  EXPECT_EQ(values_of<Vector>(mesh, builtin::position), Vectors(4, {7, 7, 7}));
}

TEST(Instances, RealizingLeavesThePointsThatShowNone) {
  const Component rest = component_of(
      "{type: extract_component, component: points, geometry: {type: realize_instances, geometry: $some}}",
      "some: {type: instance_on_points, points: $row, selection: index % 2 == 0, " + two_boxes + "}");
  EXPECT_EQ(values_of<int32_t>(rest, builtin::id), (Ints{1, 3}));
}

TEST(Instances, HaveTheBoundsOfTheirMesh) {
  EXPECT_EQ(attribute_of<Vector>("{type: instance_bounds, geometry: {type: instance_on_points, points: $row, "
                                 "scale: 9, pick: index, selection: index < 3, " +
                                     two_boxes + "}}",
                                 "bounds_max"),
            (Vectors{{0.5F, 0.5F, 0.5F}, {1, 1, 1}, {0.5F, 0.5F, 0.5F}, {}}));
}

}  // namespace
}  // namespace scree::test
