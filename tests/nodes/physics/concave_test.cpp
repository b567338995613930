#include "core/shape/shape.hpp"
#include "tests/support/graph.hpp"

#include <gtest/gtest.h>

#include "core/geometry/builtin.hpp"

namespace scree::test {
namespace {

const Shape* shape_of(const Result& result, const std::string& output, size_t body) {
  return result.component(output).points().find(builtin::shape.name)->object<Shape>(body);
}

TEST(ConcaveShape, EqualMeshesShareOneShapeAndAConvexOneGetsItsHull) {
  const Result result = run(R"(
nodes:
  ring: {type: torus_mesh, segments: 12, rings: 4}
  twin: {type: set_attributes, geometry: {type: torus_mesh, segments: 12, rings: 4}, values: {color: [1, 0, 0]}}
  props:
    type: instance_on_points
    points: {type: points, count: 3}
    instances: [$ring, $twin, {type: cone_mesh}]
    pick: index
outputs:
  parts: {type: rigid_bodies, points: $props, concave: true}
  hulls: {type: rigid_bodies, points: $props}
  first: {type: rigid_bodies, shape: {type: concave_shape, geometry: $ring}}
  second: {type: rigid_bodies, shape: {type: concave_shape, geometry: $twin}}
)");
  EXPECT_GT(shape_of(result, "parts", 0)->parts.size(), 1U);
  EXPECT_EQ(shape_of(result, "parts", 0), shape_of(result, "parts", 1));
  EXPECT_EQ(shape_of(result, "first", 0)->digest, shape_of(result, "parts", 0)->digest);
  EXPECT_EQ(shape_of(result, "parts", 2)->digest, shape_of(result, "hulls", 2)->digest);
}

}  // namespace
}  // namespace scree::test
