// Liquid against formulas and measurements.
#include "tests/nodes/matter/particles.hpp"

namespace scree::test {
namespace {

class Liquid : public ParticleScene {};
SCREE_ON_EACH_ENGINE(Liquid);

TEST_P(Liquid, AColumnFiftyDeepIsPressedByLessThanOnePercentAndSleeps) {
  play(run_for(5, tank(0.2F) + ", " + water({10, 10, 50}, 0.02F)));
  float compression = 0;
  for (const float packing : all<float>("packing")) compression += std::max(packing - 1, 0.0F) / 5000;
  EXPECT_LT(compression, 0.01);
  EXPECT_NEAR(mean().z, 0.5, 0.006);
  EXPECT_EQ(top_speed(), 0);
}

// Martin and Moyce (1952), for a column twice as high as it is wide. Time is over the root of the width over
// twice gravity.
TEST_P(Liquid, TheFrontOfADamBreakIsWhereItWasMeasured) {
  constexpr float width = 0.2286F, spacing = width / 16;
  const std::string things =
      fmt::format("{}, {}, {}, {}", level("friction: 0.5"), level("rotation: [0, 90, 0]"),
                  walls(6 * spacing, true, 0), water({16, 6, 32}, spacing, {width / 2, 0, 0}));
  for (const auto& [time, front] :
       {std::pair(1.219F, 1.474F), {1.997F, 2.292F}, {3.345F, 4.134F}, {4.034F, 4.944F}, {5.091F, 6.98F}}) {
    play(after(time * std::sqrt(width / (2 * g)), things));
    std::vector<Vector> places = all("position");
    std::ranges::sort(places, std::greater(), &Vector::x);
    // A few drops run ahead.
    EXPECT_NEAR((places[6].x + spacing / 2) / width, front, 0.12 * front) << "at " << time;
  }
}

TEST_P(Liquid, ABoxFloatsAtTheDraftThatArchimedesGives) {
  for (const float density : {20.0F, 300.0F, 700.0F}) {
    play(run_for(2.5,
                 fmt::format("{}, {}, {}", tank(0.8F), water({20, 20, 8}, 0.04F),
                             box("[0.5, 0.5, 0.2]", 0.43F, fmt::format("density: {}", density))),
                 calmed(3)));
    const float draft = 0.2F * density / 1000, surface = 0.32F + draft * 0.25F / 0.64F;
    EXPECT_NEAR(last_body().z, surface + 0.1 - draft, 0.012) << density;
    EXPECT_LT(length(last_body("velocity")), 0.02) << density;
  }
}

TEST_P(Liquid, AStoneSinksAndWoodRisesThroughDeepWater) {
  const auto ball_after = [&](float density, float height) {
    play(run_for(
        3, fmt::format("{}, {}, {}", tank(0.64F), water({16, 16, 20}, 0.04F),
                       body(fmt::format(
                           "shape: {{type: sphere_shape, radius: 0.11}}, position: [0, 0, {}], density: {}",
                           height, density)))));
    return last_body().z;
  };
  EXPECT_LT(ball_after(2000, 0.95F), 0.16);
  EXPECT_GT(ball_after(400, 0.25F), 0.75);
}

TEST_P(Liquid, OilRisesThroughWater) {
  play(run_for(4, fmt::format("{}, {}, {}", tank(0.32F), water({16, 16, 8}, 0.02F, {}, "density: 700"),
                              water({16, 16, 8}, 0.02F, {0, 0, 0.16F}, "density: 1000"))));
  EXPECT_GT(mean("position", "end", 0, 2048).z, mean("position", "end", 2048).z + 0.03);
}

TEST_P(Liquid, HoneyRunsBetweenTwoPlatesAsPoiseuilleSays) {
  for (const float viscosity : {30.0F, 100.0F}) {
    const float gravity = viscosity / 10;
    play(run_for(0.2,
                 fmt::format("{}, {}, {}", walls(0.1F, false), walls(0.04F, true, 0),
                             water({10, 4, 80}, 0.01F, {}, fmt::format("viscosity: {}", viscosity))),
                 "$now", fmt::format("[0, 0, {}]", -gravity)));
    const float speed = gravity * 0.1F * 0.1F * 1000 / (12 * viscosity);
    EXPECT_NEAR(-mean("velocity").z, speed, 0.15 * speed) << viscosity;
  }
}

TEST_P(Liquid, TarCreepsOnAndItsVelocityIsTrue) {
  play(run_for(4, level() + ", " + water({5, 5, 4}, 0.05F, {}, "viscosity: 1000")) +
           "before: {type: snapshot, geometry: $end}\n" + go_on("later", "$end", 1.0 / 60),
       "before later");
  const std::vector<Vector> from = all("position", matter_kind, "before"),
                            to = all("position", matter_kind, "later"),
                            velocities = all("velocity", matter_kind, "later");
  for (size_t i = 0; i < from.size(); ++i) EXPECT_TRUE(is_near(velocities[i], (to[i] - from[i]) * 60, 0.01F));
  EXPECT_LT(mean("position", "later").z, mean("position", "before").z);
}

TEST_P(Liquid, PressedFlatItGetsItsVolumeBack) {
  const std::string flat = placed(lattice({8, 8, 6}, 0.05F), "scale: [1, 1, 0], translation: [0, 0, 0.025]");
  play(run_for(8, fmt::format("{}, {{type: liquid, points: {}, spacing: 0.05}}", tank(0.4F), flat)));
  EXPECT_NEAR(mean().z, 0.15, 0.008);
}

TEST_P(Liquid, GrainsAsLargeAsItsParticlesSinkInIt) {
  play(run_for(6, fmt::format("{}, {}, {}", tank(0.4F), water({10, 10, 8}, 0.04F),
                              sand({2, 2, 1}, 0.018F, {0, 0, 0.35F}))));
  EXPECT_LT(mean("position", "end", 800).z, 0.06);
}

TEST_P(Liquid, SurfaceTensionRoundsADropAndHoldsAPuddle) {
  play(run_for(1.5, water({16, 10, 10}, 0.002F, {}, "surface_tension: 0.07"), "$now", "[0, 0, 0]"));
  const float radius = 0.002F * std::cbrt(1600 * 3 / (4 * pi));
  EXPECT_EQ(
      count_where([&, middle = mean()](Vector place) { return length(place - middle) > 1.05F * radius; }), 0);

  // At a contact angle of 90°.
  play(run_for(2, level() + ", " + water({24, 24, 5}, 0.004F, {}, "surface_tension: 0.5, viscosity: 0.05")));
  const float depth = std::sqrt(2 * 0.5F / (1000 * g));
  EXPECT_NEAR(2 * mean().z, depth, 0.2 * depth);
}

TEST_P(Liquid, AJetTurnsAWheel) {
  const std::string wheel = fmt::format(
      "{{type: create_constraints, geometry: {}, kind: hinge, pairs: [[0, -1]], axis: [0, 1, 0]}}",
      box("[1, 0.3, 0.02]", 0, "mass: 5"));
  play(run_for(0.3, wheel + ", " + water({6, 6, 12}, 0.02F, {0.3F, 0, 0.1F}, "velocity: [0, 0, -2]")));
  // It gets more than its share if the water stuck to it without falling, and less than all that the water
  // gains.
  constexpr float inertia = 5.0F / 12, mass = 432 * 0.008F, arm = 0.3F;
  const float spin = last_body("angular_velocity").y * inertia, most = mass * (2 + g * 0.3F) * arm;
  EXPECT_GT(spin, mass * 2 * arm * inertia / (inertia + mass * arm * arm));
  EXPECT_LT(spin, most);
  EXPECT_LT(length(last_body()), 0.002);
}

}  // namespace
}  // namespace scree::test
