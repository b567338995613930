// Matter against the formulas of mechanics.
#include "core/mesh/measure.hpp"
#include "tests/nodes/matter/stuff.hpp"

namespace scree::test {
namespace {

class Mechanics : public MatterScene {
 protected:
  double volume(const std::string& output) const {
    return measure_faces(MeshView(*matter_to_geometry(part(matter_kind, output)).find(ComponentKind::Mesh)))
        .volume;
  }
};
SCREE_ON_EACH_ENGINE(Mechanics);

// Peirce's test: the tip of an overhang l droops by θ, and the bending length is l (cos(θ/2) / 8 tan
// θ)^(1/3).
TEST_P(Mechanics, AStripHasItsBendingLength) {
  for (const double stiffness : {1e-3, 1e-2}) {
    const double expected = std::cbrt(stiffness / (0.2 * g)), overhang = 1.6 * expected,
                 cell = overhang / 9.5;
    const std::string strip =
        fmt::format("{{type: grid_mesh, size: [{}, {}, 0], columns: 11, rows: 4}}", 11 * cell, 4 * cell);
    play(run_for(2,
                 cloth(placed(strip, fmt::format("translation: [{}, 0, 0]", 4.5 * cell)),
                       fmt::format("bend_stiffness: {}, thickness: 0.001, pinned: position.x < 0.1 * {}",
                                   stiffness, cell)),
                 calmed(15)));
    const Vector tip = all("position")[2 * 12 + 11];
    const double angle = std::atan2(-tip.z, tip.x + cell / 2);
    EXPECT_NEAR(10.5 * cell * std::cbrt(std::cos(angle / 2) / (8 * std::tan(angle))), expected,
                0.1 * expected)
        << stiffness;
  }
}

TEST_P(Mechanics, AStiffRopeDroopsLikeABeam) {
  play(run_for(3,
               "{type: rope, curves: {type: line_curve, start: [-0.05, 0, 0], end: [1, 0, 0], count: 22}, "
               "bend_stiffness: 2, pinned: index < 2}",
               calmed(10)));
  const double expected = 0.1 * g * std::pow(1.025, 4) / (8 * 2);
  EXPECT_NEAR(-lowest(), expected, 0.15 * expected);
}

TEST_P(Mechanics, AClothStretchesAsItsMaterialAtAnyResolution) {
  for (const auto& [faces, stiffness] : {std::pair(8, 200.0), {50, 200.0}, {30, 1e4}, {100, 1e4}}) {
    play(run_for(
        1,
        cloth(grid(faces, "rotation: [90, 0, 0]"),
              fmt::format(
                  "density: 1, self_collision: false, stretch_stiffness: {}, pinned: position.z > 0.499",
                  stiffness)),
        calmed(15)));
    const double expected = g / (2 * stiffness);
    EXPECT_NEAR(-0.5 - lowest(), expected, std::max(0.2 * expected, 0.005)) << faces;
  }
}

TEST_P(Mechanics, APendulumHasItsPeriodAndKeepsSwinging) {
  const double period = 2 * pi * std::sqrt(1 / g);
  const std::string rope =
      "{type: rope, curves: {type: line_curve, end: [0, 0, -1], count: 21}, density: 0.01, pinned: index == "
      "0}";
  const std::string bob =
      body("shape: {type: sphere_shape, radius: 0.02}, position: [0, 0, -1], mass: 2, velocity: [0.3, 0, 0]");
  play(after(3 * period, fmt::format("{{type: attach, geometry: {{type: join_geometry, geometry: [{}, {}]}}, "
                                     "selection: index == 20, body: 0}}",
                                     rope, bob)));
  EXPECT_NEAR(last_body().x / 0.3, 0, 0.005 * 3 * period);
  EXPECT_NEAR(last_body("velocity").x, 0.29, 0.015);
}

TEST_P(Mechanics, APressedBlockLosesTheVolumeThatPoissonSays) {
  for (const double ratio : {0.0, 0.3, 0.48}) {
    const std::string block = fmt::format(
        "{{type: soft_body, mesh: {{type: subdivide, geometry: {{type: box_mesh}}, levels: 2, smooth: "
        "false}}, spacing: 0.25, friction: 0, poisson: {}}}",
        ratio);
    const std::string plates = body(
        "shape: {type: box_shape, size: [3, 3, 1]}, points: {type: points, positions: [[0, 0, -1.005], [0, "
        "0, 1.005]]}, motion: kinematic");
    const std::string pressed =
        "{type: set_attributes, geometry: $now, component: physics, selection: index == 1, values: "
        "{position: 'vec(0, 0, 1.005 - 0.04 * min($t, 1))'}}";
    play(run_for(2, block + ", " + plates, calmed(10, pressed), "0"), "world end");
    EXPECT_NEAR(highest() - lowest(), 0.96, 0.001);
    EXPECT_NEAR(volume("end") / volume("world"), 1 - 0.04 * (1 - 2 * ratio), 0.004) << ratio;
  }
}

TEST_P(Mechanics, ABalloonSwellsAsLaplaceSaysHoweverItIsWound) {
  for (const char* scale : {"1", "[-1, 1, 1]"}) {
    play(
        run_for(1,
                cloth(placed("{type: sphere_mesh, segments: 24, rings: 12}", fmt::format("scale: {}", scale)),
                      "stretch_stiffness: 200, pressure: 40"),
                calmed(20), "0"),
        "world end");
    // k (s - 1) = p R s² / 2, for the stretch s.
    const double load = 40 * 0.5 / 2 / 200, stretch = (1 - std::sqrt(1 - 4 * load)) / (2 * load);
    EXPECT_NEAR(std::cbrt(volume("end") / volume("world")) - 1, stretch - 1, 0.2 * (stretch - 1));
  }
}

TEST_P(Mechanics, AllThatMeetsKeepsItsMomentum) {
  const std::string sheet = cloth(grid(14), "density: 2"),
                    jelly = "{type: soft_body, mesh: " +
                            placed("{type: sphere_mesh, radius: 0.15}", "translation: [0.2, 0, -0.3]") +
                            ", density: 200, spacing: 0.1, velocity: [0, 0.2, 1]}";
  const std::string rope =
      "{type: rope, curves: {type: line_curve, start: [-0.3, -0.6, 0.1], end: [-0.3, 0.6, 0.1], count: 15}, "
      "density: 1, velocity: [0, 0, -1]}";
  for (const std::string& other : {body("shape: {type: box_shape, size: 0.2}, position: [0.1, 0, 0.3], "
                                        "rotation: [20, 30, 0], mass: 3, velocity: [0.2, 0, -2]"),
                                   jelly, rope}) {
    play(run_for(0.6, sheet + ", " + other, "$now", "0"), "world end");
    EXPECT_GT(std::abs(all("velocity")[112].z), 0.05) << other;
    EXPECT_LT(length(momentum() - momentum("world")), 0.01 * length(momentum("world"))) << other;
  }
}

TEST_P(Mechanics, AClothHoldsOnASlopeUpToItsAngleOfFriction) {
  for (const double degrees : {24.0, 35.0}) {
    const double sine = std::sin(degrees * pi / 180), cosine = std::cos(degrees * pi / 180);
    play(run_for(1, "$floor, " + cloth(grid(6, "translation: [0, 0, 0.0025]")), "$now",
                 fmt::format("[{}, 0, {}]", g * sine, -g * cosine)));
    EXPECT_NEAR(all("position")[24].x, std::max(g * (sine - 0.5 * cosine) / 2, 0.0), 0.01) << degrees;
  }
}

TEST_P(Mechanics, AClothThatIsPulledDragsADishByFrictionAlone) {
  const std::string dish = body(
      "shape: {type: cylinder_shape, radius: 0.1, height: 0.04}, position: [0.35, 0, 0.025], mass: 0.5, "
      "friction: 0.08");
  const std::string sheet =
      cloth(grid(30, "translation: [0, 0, 0.0025], scale: [1.5, 0.5, 1]"), "pinned: position.x > 0.749");
  for (const double speed : {0.3, 0.8}) {
    play(run_for(0.25, fmt::format("$floor, {}, {}", sheet, dish),
                 pins_at(fmt::format("v@rest_position + vec({} * $t, 0, 0)", speed))));
    const double expected = std::min(speed, 0.2 * g * 0.25);
    EXPECT_NEAR(last_body("velocity").x, expected, 0.1 * expected) << speed;
    EXPECT_NEAR(last_body().z, 0.025, 0.003) << speed;
  }
}

TEST_P(Mechanics, AFlatSheetFallsThroughAirAtItsTerminalSpeed) {
  play(run_for(1, cloth(grid(4), "bend_stiffness: 1"), "{type: apply_wind, geometry: $now}"));
  EXPECT_NEAR(-momentum().z / 0.2, std::sqrt(2 * 0.2 * g / (1.2 * 1.2)), 0.03);
}

TEST_P(Mechanics, DampingLeavesAFallAloneAndCalmsAWobble) {
  const auto jelly = [](int damping) {
    return fmt::format(
        "{{type: soft_body, mesh: {{type: box_mesh}}, spacing: 0.25, stiffness: 1e4, velocity: "
        "'vec(position.x, 0, 0)', damping: {}}}",
        damping);
  };
  const auto wobble = [&] {
    float sum = 0;
    for (const Vector velocity : all("velocity")) sum += velocity.x * velocity.x + velocity.y * velocity.y;
    return sum;
  };
  play(run_for(1, jelly(0)));
  const float free = wobble();
  play(run_for(1, jelly(30)));
  EXPECT_NEAR(momentum().z / 1000, -g, 0.01);
  EXPECT_LT(wobble(), free / 20);
}

TEST_P(Mechanics, NothingGainsEnergyAtRest) {
  const std::string things =
      cloth(grid(20, "translation: [0, 0, 0.0025]")) + ", " +
      cloth(grid(9, "translation: [0, 0, 0.0075], scale: 0.5, rotation: [0, 0, 20]")) +
      ", {type: rope, curves: {type: line_curve, start: [-1, 1, 0.01], end: [1, 1, 0.01], count: 30}, "
      "bend_stiffness: 0.01}, " +
      "{type: soft_body, mesh: " + placed("{type: box_mesh, size: 0.2}", "translation: [2, 0, 0.101]") +
      ", damping: 10}, " +
      body("shape: {type: box_shape, size: 0.1}, position: [0.35, 0.35, 0.055], mass: 5");
  // A body that cannot sleep keeps the matter awake.
  play(run_for(
      3,
      "$floor, " +
          body("shape: {type: box_shape, size: [6, 6, 0.1]}, position: [0, 0, -0.2], motion: kinematic") +
          ", " + things,
      "{type: set_attributes, geometry: $now, component: matter, values: {friction: 0.5 + $t / 1000}}"));
  EXPECT_LT(top_speed(), 0.01);
  EXPECT_NEAR(last_body().z, 0.055, 0.001);
  play(run_for(
      2,
      cloth("{type: torus_mesh, segments: 16, rings: 8}", "bend_stiffness: 0.01") +
          ", {type: soft_body, mesh: " + placed("{type: sphere_mesh}", "translation: 3") + "}",
      "{type: set_attributes, geometry: $now, component: matter, values: {friction: 0.5 + $t / 1000}}", "0"));
  EXPECT_LT(top_speed(), 0.001);
}

}  // namespace
}  // namespace scree::test
