// Mesh shapes that change their form over a step.
#include "tests/nodes/physics/glued.hpp"

namespace scree::test {
namespace {

class Deforming : public GluedScene {
 protected:
  /// The node `end`: a sheet of side 4 whose points go to `place`, which may read the time `$t`, for some
  /// steps of 1/24 s. `others` are the other bodies.
  static std::string waving(const std::string& place, const std::string& others, int steps,
                            const char* gravity = "0") {
    return fmt::format(R"(
      sheet: {{type: grid_mesh, size: 4, rows: 16, columns: 16}}
      form(t): "{}"
      start: {{type: mesh_shape, geometry: {{type: set_attributes, geometry: $sheet, values: {{position: $form(0.0)}}}}}}
      end:
        type: repeat
        iterations: {}
        state:
          world:
            type: time_step
            delta_time: 0
            geometry: {{type: physics_world, gravity: {}, bodies: [{{type: rigid_bodies, shape: $start, motion: kinematic, friction: 2}}, {}]}}
        nodes:
          now: {{type: mesh_shape, geometry: {{type: set_attributes, geometry: $sheet, values: {{position: $form((iteration + 1) / 24)}}}}}}
          posed: {{type: set_shape, geometry: $world, selection: index == 0, shape: $now, deform: true}}
        next: {{world: {{type: time_step, geometry: $posed, delta_time: 1 / 24}}}}
)",
                       place, steps, gravity, others);
  }
  static std::string cubes(const std::string& places, const std::string& sockets = "friction: 2") {
    return body(
        fmt::format("points: {{type: points, positions: [{}]}}, shape: {{type: box_shape, size: 0.1}}, {}",
                    places, sockets));
  }
};
SCREE_ON_EACH_ENGINE(Deforming);

TEST_P(Deforming, EachPlacePushesWithItsOwnSpeed) {
  play(waving("position + vec(0, 0, $t * if(position.x < 0, 1, 3))",
              cubes("[-1, 0, 0.1], [1, 0, 0.1]", "asleep: true"), 12));
  EXPECT_TRUE(is_near(of("velocity", "end", 1), {0, 0, 1}, 0.05F));
  EXPECT_TRUE(is_near(of("velocity", "end", 2), {0, 0, 3}, 0.1F));
  EXPECT_NEAR(of("position", "end", 2).z, 1.55, 0.03);
}

TEST_P(Deforming, ASurfaceThatStretchesCarriesWhatLiesOnIt) {
  play(waving("position * vec(1 + $t / 2, 1, 1)", cubes("[-1, 0, 0.05], [1.5, 1, 0.05]"), 24,
              "[0, 0, -9.81]"));
  EXPECT_TRUE(is_near(of("position", "end", 1), {-1.5F, 0, 0.05F}, 0.07F));
  EXPECT_TRUE(is_near(of("position", "end", 2), {2.25F, 1, 0.05F}, 0.07F));
}

TEST_P(Deforming, BodiesRideAWaveWithoutFallingThrough) {
  const std::string wave =
      "position + vec(0, 0, 0.15 * sin(3 * $t) * sin(2 * position.x) * cos(2 * position.y))";
  const std::string heap = body(
      "points: {type: grid_points, counts: [6, 6, 1], spacing: 0.4, origin: [-1, -1, 0.1]}, shape: {type: "
      "box_shape, size: 0.15}");
  play(waving(wave, heap, 30, "[0, 0, -9.81]"));
  for (int i = 1; i <= 36; ++i) {
    const Vector at = of("position", "end", i);
    EXPECT_NEAR(at.z - 0.15 * std::sin(3 * 30 / 24.0) * std::sin(2 * at.x) * std::cos(2 * at.y), 0.075, 0.02)
        << i;
  }
}

TEST_P(Deforming, AfterwardItIsSolidInItsNewFormAndAForkGoesOnAlike) {
  play(waving("position + vec(0, 0, $t * position.x * position.x / 4)", cubes("[0, 0, 1]"), 6,
              "[0, 0, -9.81]") +
           "      later: " + step("$end", 1) +
           "\n      forked: " + step("{type: fork_world, geometry: $end}", 1),
       "later forked");
  EXPECT_NEAR(of("position", "later").z, 0.05, 0.005);
  if (is_exact()) {
    EXPECT_EQ(of("position", "later"), of("position", "forked"));
  }
}

TEST_P(Deforming, ItBreaksWhatIsAnchored) {
  const std::string beam =
      "{type: transform_geometry, translation: [0, 0, 1], geometry: " + glued(wall() + ", " + row(5), "1e6") +
      "}";
  play(waving("position + vec(0, 0, 2 * $t)", beam, 14));
  EXPECT_EQ(broken(), std::vector{0});
  EXPECT_NEAR(of("velocity").z, 2, 0.2);
}

TEST_P(Deforming, AnotherTopologyIsAnErrorThatNamesTheNode) {
  const auto fault = [&](const std::string& shape, const char* motion = "kinematic") {
    return failure(fmt::format(
        "end: {{type: set_shape, deform: true, shape: {}, geometry: {}}}", shape,
        body(fmt::format(
            "motion: {}, shape: {{type: mesh_shape, geometry: {{type: grid_mesh, rows: 2, columns: 9}}}}",
            motion))));
  };
  EXPECT_TRUE(says(fault("{type: mesh_shape, geometry: {type: box_mesh}}"),
                   {"'end'", "has 30 points, and the new one 8"}));
  EXPECT_TRUE(says(fault("{type: mesh_shape, geometry: {type: grid_mesh, rows: 9, columns: 2}}"),
                   {"'end'", "other faces"}));
  EXPECT_TRUE(says(fault("$box"), {"'end'", "new shape is not a mesh_shape"}));
  EXPECT_TRUE(says(fault("$box", "static"), {"'end'", "as it is static"}));
}

}  // namespace
}  // namespace scree::test
