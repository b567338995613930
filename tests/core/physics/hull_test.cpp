// Any points give a hull that an engine takes, and that reaches as far as they do.
#include "core/physics/rigid/hull.hpp"

#include <algorithm>

#include "core/geometry/topology.hpp"
#include "core/physics/world/world.hpp"
#include "tests/core/physics/bodies.hpp"
#include "tests/support/engines.hpp"
#include "tests/support/properties.hpp"

namespace scree {
namespace {

enum Family { Beveled, Sliver, NearlyFlat, Straight, Clusters, Disc, Round, FamilyCount };

/// About a meter across, and about the origin.
std::vector<Vector> awkward_points(Family family, test::Dice& dice) {
  const float small = std::pow(10.0F, dice.between(-7, -2));
  const Vector half = Vector{0.6F, 0.6F, 0.6F} + dice.vector(0.4F);
  std::vector<Vector> points;
  for (int corner = 0; corner < 8 && (family == Beveled || family == Clusters); ++corner) {
    const Vector sign{(corner & 1) != 0 ? 1.0F : -1, (corner & 2) != 0 ? 1.0F : -1,
                      (corner & 4) != 0 ? 1.0F : -1};
    const float bevel = std::sqrt(small) / 10;
    for (const Vector way : {Vector{1, 0, 0}, Vector{0, 1, 0}, Vector{0, 0, 1}, Vector{1, 1, 0},
                             Vector{0, 1, 1}, Vector{1, 0, 1}}) {
      points.push_back(family == Beveled ? sign * (half - (Vector{1, 1, 1} - normalize(way)) * bevel)
                                         : sign * half + dice.vector(small));
    }
  }
  const int count = points.empty() ? 3 + dice.below(dice.below(8) == 0 ? 300 : 30) : 0;
  for (int i = 0; i < count; ++i) {
    const Vector any = dice.vector(1);
    const float angle = 6.2831853F * float(i) / float(count), end = i < 2 ? float(i) - 0.5F : any.x;
    points.push_back(family == Sliver       ? Vector{end, any.y * std::sqrt(small), any.z * small}
                     : family == NearlyFlat ? Vector{end, any.y, any.z * small}
                     : family == Straight   ? Vector{end, 0, 0}
                     : family == Disc       ? Vector{std::cos(angle), std::sin(angle), float(i % 2) * small}
                                            : normalize(any));
  }
  for (int repeats = dice.below(4); repeats > 0; --repeats)
    points.push_back(points[dice.below(int(points.size()))]);
  const Rotation turn = dice.below(4) == 0 ? Rotation{} : dice.rotation();
  for (Vector& point : points) point = turn * point;
  return points;
}

class Hulls : public test::EngineTest {};
SCREE_ON_EACH_ENGINE(Hulls);

TEST_P(Hulls, OfAwkwardPointsAreBuiltAndReachAsFarAsThePoints) {
  Execution execution({.engine = GetParam()});
  execution.run([] {
    for (int seed = 0; seed < 3000; ++seed) {
      SCOPED_TRACE(seed);
      test::Dice dice(seed);
      std::vector<Vector> points = awkward_points(Family(seed % FamilyCount), dice);
      const float size = seed % 3 == 0 ? std::pow(10.0F, dice.between(-3, 3)) : 1;
      const Vector offset =
          seed % 5 == 0 ? dice.vector(size * std::pow(10.0F, dice.between(0, size > 1 ? 2 : 4))) : Vector{};
      for (Vector& point : points) point = point * size + offset;
      const float lowest = std::ranges::min(points, {}, &Vector::z).z - offset.z;

      // A tenth of its size deep in a plane.
      const Geometry plane = bodies_at({{0, 0, lowest + size / 10}}, {Shape::Kind::Plane}, "static");
      Geometry world = join(std::vector{
          bodies_at({-offset}, hull_part(points), seed % 4 == 0 ? "kinematic" : "dynamic"), plane});
      create_world(world, {});
      const Geometry contacts = step_world(world, {.wants_contacts = true}).contacts;
      ASSERT_EQ(contacts.size(ComponentKind::Points), 1U);
      const float depth = contacts.find(ComponentKind::Points)->points().find("depth")->view<float>()[0];
      EXPECT_NEAR(depth / size, 0.1, 0.02);
      step_world(world, {.duration = 1 / 60.0F});
    }
  });
}

}  // namespace
}  // namespace scree
