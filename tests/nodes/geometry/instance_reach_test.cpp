#include "tests/nodes/geometry/graphs.hpp"

namespace scree::test {
namespace {

TEST(InstanceReach, FollowsRotationAndScale) {
  const Result result = run(graph_of(
      "{type: set_attributes, geometry: $boxes, values: {mass: $reach, velocity: $reach.offset}}",
      R"(boxes: {type: instance_on_points, points: $row, instances: {type: box_mesh}, scale: [4, 1, -2], rotation: [0, 20 * index, 0]}
  reach: {type: instance_reach, geometry: $boxes, direction: [0, 0, -3]})"));
  for (int i = 0; i < 4; ++i) {
    const double angle = i * M_PI / 9, expected = 2 * std::sin(angle) + std::cos(angle);
    EXPECT_NEAR(result.attribute<float>("out", "mass")[i], expected, 1e-5);
    EXPECT_NEAR(result.attribute<Vector>("out", "velocity")[i].z, -expected, 1e-5);
  }
}

TEST(InstanceReach, IsZeroWithoutAnInstanceAndAnErrorWithoutAPoint) {
  const std::string reach = "position: {type: instance_reach, geometry: $row}}";
  EXPECT_EQ(attribute_of<Vector>("{type: points, count: 4, " + reach, "position"), Vectors(4));
  EXPECT_TRUE(fails_with("{type: points, count: 5, " + reach, "index 4 is out of range"));
}

}  // namespace
}  // namespace scree::test
