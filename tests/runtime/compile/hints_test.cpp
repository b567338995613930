// What people write out of habit gets a hint that names Scree's way.
#include "tests/support/errors.hpp"
#include "tests/support/graph.hpp"

namespace scree::test {
namespace {

std::string failure_of(const std::string& output) { return failure("outputs:\n  out: " + output); }

TEST(Hints, SpellInfinity) {
  EXPECT_TRUE(mentions(failure_of("inf"), "hint: write .inf"));
  EXPECT_EQ(run("outputs: {out: -.inf}").get<float>("out"), -INFINITY);
  EXPECT_EQ(run("outputs: {out: 'min(2, .inf)'}").get<float>("out"), 2);
}

TEST(Hints, PointFromCountToStatistic) { EXPECT_TRUE(mentions(failure_of("index / count"), "$all.count")); }

TEST(Hints, AskForALinearColorInPlaceOfAHexCode) {
  EXPECT_TRUE(mentions(failure_of("{type: set_attributes, geometry: empty, values: {color: '#ff8800'}}"),
                       "linear [r, g, b]"));
}

TEST(Hints, PointFromAFieldOnAShapeToScale) {
  EXPECT_TRUE(mentions(failure_of("{type: rigid_bodies, shape: {type: box_shape, size: index}}"),
                       "`scale` on rigid_bodies"));
  EXPECT_FALSE(mentions(failure_of("{type: box_mesh, size: index}"), "rigid_bodies"));
}

TEST(Hints, PointFromAMeshToMeshToPoints) {
  for (const std::string node : {"particle_step", "apply_force_field, force: 1"}) {
    const Result result = run("outputs: {out: {geometry: {type: box_mesh}, type: " + node + "}}");
    EXPECT_TRUE(mentions(result.warnings.at(0), "with mesh_to_points"));
  }
}

TEST(Hints, DescribeTheSocketWhenNoChoiceIsNear) {
  EXPECT_TRUE(mentions(failure_of("{type: create_constraints, geometry: empty, to: -1, kind: spring}"),
                       "`distance` with `spring_frequency`"));
}

}  // namespace
}  // namespace scree::test
