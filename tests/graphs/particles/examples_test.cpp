// Each example does what its description says.
#include <gtest/gtest.h>

#include "tests/support/graph.hpp"

namespace scree {
namespace {

test::Result example(const std::string& name, int frame, std::map<std::string, Value> inputs = {}) {
  test::Result result = test::run_file("graphs/examples/" + name + ".yaml", {frame, std::move(inputs)});
  EXPECT_EQ(result.warnings, std::vector<std::string>());
  return result;
}

/// The mean of a function of position and velocity, over the elements from `first` on.
float mean(const test::Result& result, float (*value)(Vector, Vector), size_t first = 0) {
  const auto positions = result.attribute<Vector>("scene", "position");
  const auto velocities = result.attribute<Vector>("scene", "velocity");
  float sum = 0;
  for (size_t i = first; i < positions.size(); ++i) sum += value(positions[i], velocities[i]);
  return sum / float(positions.size() - first);
}

/// The floor is the first body.
constexpr size_t past_floor = 1;

float swirl(Vector p, Vector v) { return cross(normalize(Vector{p.x, p.y, 0}), v).z; }
float height(Vector p, Vector /*v*/) { return p.z; }

TEST(Examples, BoxesAreSuckedTogetherThenBlownApart) {
  const auto spread = [](int frame) {
    return mean(
        example("suck_and_explode", frame, {{"side", 5}}),
        [](Vector p, Vector) { return length(p - Vector{0, 0, 5}); }, past_floor);
  };
  EXPECT_LT(spread(70), 1.8);
  EXPECT_GT(spread(110), 5);
}

TEST(Examples, CargoLevitatesAndBallastStays) {
  const test::Result result = example("levitate", 144, {{"side", 4}});
  const auto names = result.attribute<std::string>("scene", "name");
  const auto positions = result.attribute<Vector>("scene", "position");
  for (size_t i = past_floor; i < names.size(); ++i) {
    const bool ballast = names[i].starts_with("/World/ballast/");
    EXPECT_NEAR(positions[i].z, ballast ? 0.4 : 4, ballast ? 0.2 : 1.5) << names[i];
  }
}

TEST(Examples, TheWindBlowsTheWallDown) {
  EXPECT_GT(mean(example("wind", 110), [](Vector p, Vector) { return p.x; }, past_floor), 2);
}

TEST(Examples, BoxesSpinInTheAir) {
  const test::Result result = example("spin", 100, {{"boxes", 30}});
  EXPECT_GT(mean(result, swirl, past_floor), 3);
  EXPECT_NEAR(mean(result, height, past_floor), 3.5, 1);
}

TEST(Examples, TheTornadoSwirlsAndLiftsItsDust) {
  const test::Result result = example("tornado", 120, {{"rate", 300.0F}});
  EXPECT_GT(mean(result, swirl), 1);
  EXPECT_GT(mean(result, height), 2);
}

TEST(Examples, TheListenerHearsEachRoomInTurn) {
  const test::Result hall = example("listener", 37), workshop = example("listener", 97),
                     yard = example("listener", 145);
  EXPECT_EQ(hall.get<float>("music"), 1);
  EXPECT_EQ(hall.get<float>("machine"), 0);
  EXPECT_FLOAT_EQ(hall.get<float>("rain"), 0.05F);
  EXPECT_EQ(workshop.get<float>("music"), 0);
  EXPECT_NEAR(workshop.get<float>("machine"), 1 - (length(Vector{0.5, 1, 0.6F}) - 1) / 5, 0.005);
  EXPECT_EQ(yard.get<float>("rain"), 1);
}

TEST(Examples, SparksStayOutOfTheBallAndAboveTheFloor) {
  const Geometry scene = example("sparks", 60, {{"rate", 500.0F}}).get<Geometry>("scene");
  const Attributes& sparks = scene.find(ComponentKind::Points)->points();
  ASSERT_GT(sparks.size(), 400);
  for (size_t i = 0; i < sparks.size(); ++i) {
    const Vector p = read(sparks, builtin::position).view<Vector>()[i];
    ASSERT_GT(length(p - Vector{0, 0, 0.6F}), 0.59F);
    ASSERT_TRUE(p.z > 0.02F || length({p.x, p.y, 0}) > 2.7F);
  }
}

TEST(Examples, TheFlagFliesFromItsCornersAndHardlyStretches) {
  constexpr int across = 25, down = 17;
  for (const int frame : {4, 24, 72}) {
    const test::Result result = example("cloth", frame);
    EXPECT_GT(result.component("scene")[Domain::Face].size(), 24U * 16);
    const auto at = result.attribute<Vector>("scene", "position");
    float longest = 0;
    for (int i = 0; i < across * down; ++i) {
      if (i % across > 0) longest = std::max(longest, length(at[i] - at[i - 1]));
      if (i >= across) longest = std::max(longest, length(at[i] - at[i - across]));
    }
    EXPECT_LT(longest, 1.1 * 1.5 / 24);
    EXPECT_LT(length(at[0] - Vector{0, 0, 1.5F}), 1e-6);
    EXPECT_LT(length(at[across * (down - 1)] - Vector{0, 0, 2.5F}), 1e-6);
    const Vector tip = at[across * down - 1];
    EXPECT_GT(tip.x, 1);
    EXPECT_GT(length(tip - Vector{1.5F, 0, 2.5F}), 0.01);
  }
}

TEST(Examples, TheFlockCirclesAsOne) { EXPECT_GT(mean(example("flock", 240, {{"birds", 400}}), swirl), 4); }

TEST(Examples, TheFluidKeepsItsDensityAndStaysInItsTank) {
  for (const int frame : {16, 144}) {
    const test::Result result = example("dam_break", frame, {{"particles", 3000}});
    const Vector tank = result.get<Vector>("tank");
    const auto positions = result.attribute<Vector>("water", "position");
    float depth = 0;
    for (const Vector p : positions) {
      for (int a = 0; a < 3; ++a) ASSERT_TRUE(p[a] > 0 && p[a] < tank[a]);
      depth += 2 * p.z / float(positions.size());
    }
    if (frame < 144) continue;
    EXPECT_NEAR(result.get<float>("mean_density"), 1000, 50);
    // A liter for each particle, spread over the tank's floor.
    EXPECT_NEAR(depth, 3 / (tank.x * tank.y), 0.05);
  }
}

}  // namespace
}  // namespace scree
