#include <gtest/gtest.h>
#include <tbb/task_group.h>

#include "core/base/error.hpp"
#include "core/base/execution.hpp"
#include "core/base/parallel.hpp"
#include "core/geometry/builtin.hpp"
#include "core/mesh/primitives.hpp"
#include "core/spatial/bounce.hpp"
#include "core/spatial/embree.hpp"
#include "tests/support/properties.hpp"

namespace scree {
namespace {

using test::Dice;

Component moved(Component mesh, const Transform& transform) {
  const EditView<Vector> positions = materialize(mesh.points(), builtin::position).edit<Vector>();
  for (size_t i = 0; i < mesh.points().size(); ++i) positions.set(i, transform * positions[i]);
  return mesh;
}

TEST(TriangleScene, RaysAndNearestPointsMatchTheFormulasForABox) {
  const TriangleScene box(make_box({2, 2, 2}));
  Dice dice(1);
  for (int trial = 0; trial < 500; ++trial) {
    const Vector origin = dice.vector(3), direction = normalize(dice.vector(1.5F) - origin);
    float enter = -INFINITY, leave = INFINITY, deepest = -INFINITY, outside = 0;
    for (int a = 0; a < 3; ++a) {
      const float low = (-1 - origin[a]) / direction[a], high = (1 - origin[a]) / direction[a];
      const float beyond = std::abs(origin[a]) - 1;
      enter = std::max(enter, std::min(low, high));
      leave = std::min(leave, std::max(low, high));
      deepest = std::max(deepest, beyond);
      outside += beyond > 0 ? beyond * beyond : 0;
    }
    const std::optional<SurfaceHit> hit = box.cast(origin, direction), near = box.nearest(origin);
    ASSERT_EQ(hit.has_value(), enter <= leave && leave > 0);
    ASSERT_NEAR(near->distance, deepest > 0 ? std::sqrt(outside) : -deepest, 1e-5);
    ASSERT_NEAR(length(near->position - origin), near->distance, 1e-5);
    if (!hit) continue;
    ASSERT_NEAR(hit->distance, enter > 0 ? enter : leave, 1e-4);
    ASSERT_NEAR(dot(hit->normal, hit->position), 1, 1e-4);
    ASSERT_FALSE(box.cast(origin, direction, 0, hit->distance * 0.99F));
  }
}

TEST(TriangleScene, OfTrianglesAtOneDistanceTheFirstWinsOnAnyThreadCount) {
  // Each of many places holds the same triangle ten times over.
  constexpr int32_t places = 2000;
  Dice dice(2);
  std::vector<Vector> points;
  std::vector<TriangleScene::Indices> triangles;
  for (int32_t i = 0; i < places * 3; ++i)
    points.push_back(Vector{float(i - i % 3) * 3, 0, 0} + dice.vector(1));
  for (int32_t i = 0; i < places * 30; i += 3) {
    triangles.push_back({i % (places * 3), i % (places * 3) + 1, i % (places * 3) + 2});
  }
  const auto permit = allow_threads(8);
  for (const int threads : {1, 8}) {
    Execution({.threads = threads}).run([&] {
      const TriangleScene scene(points, triangles);
      for (int32_t i = 0; i < places; i += 7) {
        const auto [a, b, c] = scene.corners(i);
        const Vector normal = normalize(cross(b - a, c - a)), above = (a + b + c) / 3 + normal;
        ASSERT_EQ(scene.cast(above, -normal).value().triangle, i);
        ASSERT_EQ(scene.nearest(above).value().triangle, i);
      }
    });
  }
}

TEST(TriangleScene, BadTrianglesAndQueriesFindNothing) {
  const TriangleScene bad({{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {NAN, 1, 0}, {3e38F, 1, 0}},
                          {{0, 1, 2}, {0, 1, 3}, {0, 1, 4}});
  EXPECT_FALSE(bad.nearest({}) || bad.cast({0.5F, 0, 1}, {0, 0, -1}));
  const TriangleScene box(make_box({1, 1, 1}));
  EXPECT_FALSE(box.nearest({NAN, 0, 0}) || box.cast({}, {}) || box.cast({}, {INFINITY, 0, 0}) ||
               box.cast({}, {1, 0, 0}, 0, NAN) || box.cast({}, {1, 0, 0}, 0, -1));
}

TEST(Bounce, FollowsRestitutionAndCoulombFrictionForTheTimeLeft) {
  // It meets the floor at the origin, half way through the step, and loses 0.2 · 1.5 · 4 of its sliding.
  Particle particle{{1.5F, 0, -2}, {3, 0, -4}};
  EXPECT_TRUE(bounce(TriangleScene(make_grid(20, 20)), particle, 1, 0.5F, 0.2F));
  EXPECT_LT(length(particle.velocity - Vector{1.8F, 0, 2}), 1e-5);
  EXPECT_LT(length(particle.position - Vector{0.9F, 0, 1}), 1e-4);
}

TEST(Bounce, AParticleOnAFaceMayLeaveItButNotFallThrough) {
  const TriangleScene floor(make_grid(20, 20));
  Particle leaving{{0.3F, 0.1F, 0.2F}, {3, 1, 2}}, falling{{0.3F, 0.1F, -0.2F}, {3, 1, -2}};
  EXPECT_FALSE(bounce(floor, leaving, 0.1F, 0, 0));
  EXPECT_EQ(leaving.position, (Vector{0.3F, 0.1F, 0.2F}));
  EXPECT_TRUE(bounce(floor, falling, 0.1F, 0, 0));
  EXPECT_GT(falling.position.z, 0);
  EXPECT_NEAR(falling.position.x, 0.3, 1e-5);
}

TEST(Bounce, NothingLeaksFromAClosedBoxWhetherFastSlidingOrAtRest) {
  Dice dice(3);
  for (int trial = 0; trial < 240; ++trial) {
    const Transform pose{dice.vector(trial % 3 == 0 ? 300 : 1),
                         trial % 5 == 0 ? Rotation{} : dice.rotation()};
    const TriangleScene box(moved(make_box({2, 2, 2}), pose));
    const float restitution = float(dice.below(3)) / 2, friction = float(dice.below(2)) * 0.3F;
    const float dt = trial % 2 == 0 ? 1 / 24.0F : 1 / 240.0F;
    Particle particle{pose * dice.vector(0.9F), dice.vector(trial % 4 == 0 ? 200 : 2)};
    for (int step = 0; step < 600; ++step) {
      particle.velocity = particle.velocity + Vector{0, 0, -9.81F} * dt;
      particle.position = particle.position + particle.velocity * dt;
      bounce(box, particle, dt, restitution, friction);
    }
    const Vector local = inverse(pose.rotation) * (particle.position - pose.translation);
    EXPECT_LT(std::max({std::abs(local.x), std::abs(local.y), std::abs(local.z)}), 1.0001F) << trial;
  }
}

[[gnu::noinline]] void overwrite_stack() {
  std::array<volatile uint8_t, 1U << 16U> bytes;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  for (volatile uint8_t& byte : bytes) byte = 0xAB;
}

// A cancellation makes TBB visit the parent of every task group that lives, and each scene has one.
TEST(TriangleScene, MayOutliveTheTaskThatBuiltIt) {
  Execution({.threads = 1}).run([] {
    const Component mesh = make_box({1, 1, 1});
    std::optional<TriangleScene> scene;
    parallel_for(2, 1, [&](size_t begin, size_t) {
      if (begin == 0) scene.emplace(mesh);
    });
    overwrite_stack();
    tbb::task_group outer;
    const auto status = outer.run_and_wait([&] { tbb::task_group().run_and_wait([&] { outer.cancel(); }); });
    EXPECT_EQ(status, tbb::canceled);
  });
}

TEST(TriangleScene, ACanceledBuildLeavesTheNextOneUnharmed) {
  const Component grid = make_grid(2, 2, 100, 100);
  Execution execution;
  const auto build = [&] {
    const embree::ScenePtr scene = embree::make_scene();
    const embree::Triangles one(3, 1);
    std::ranges::copy(std::array<Vector, 3>{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}}, one.points);
    one.indices[0] = {0, 1, 2};
    embree::attach(scene.get(), one.geometry);
    execution.cancel();
    embree::commit(scene.get());
  };
  EXPECT_THROW(execution.run(build), Canceled);
  execution.resume();
  execution.run([&] { EXPECT_FLOAT_EQ(TriangleScene(grid).cast({0.1F, 0.2F, 3}, {0, 0, -1})->distance, 3); });
}

}  // namespace
}  // namespace scree
