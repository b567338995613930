// How glued bodies move, break and take edits.
#include "tests/nodes/physics/glued.hpp"

namespace scree::test {
namespace {

class Glued : public GluedScene {
 protected:
  /// Linear, and angular about the origin. All the bodies are cubes or balls.
  std::pair<Vector, Vector> momentum(const std::string& output) const {
    std::pair<Vector, Vector> sum;
    for (int i = 0; i < int(result.component(output).points().size()); ++i) {
      const Vector own = of("velocity", output, i) * of<float>("mass", output, i);
      sum = {sum.first + own, sum.second + cross(of("position", output, i), own) +
                                  of("angular_velocity", output, i) * of("inertia", output, i).x};
    }
    return sum;
  }
  static std::string bricks(const std::string& sockets = "can_sleep: true") {
    return body(
        "points: {type: grid_points, counts: [9, 1, 9], spacing: 0.2, origin: [-0.8, 0, 0.1]}, "
        "shape: {type: box_shape, size: 0.2}, density: 1000, " +
        sockets);
  }
  static std::string shot(float speed, float mass) {
    return body(
        fmt::format("shape: {{type: sphere_shape, radius: 0.15}}, position: [0.05, -0.6, 1], velocity: [0, "
                    "{}, 0], mass: {}",
                    speed, mass));
  }
};
SCREE_ON_EACH_ENGINE(Glued);

TEST_P(Glued, AnOverhangSnapsAtItsRootAloneAndSaysSo) {
  const float stress = line_load * 2.8F * 2.8F / 2 / modulus;
  play(after(1, glued(wall() + ", " + row(14), std::to_string(1.02 * stress))));
  EXPECT_EQ(broken(), std::vector<int>());
  EXPECT_TRUE(of<bool>("asleep"));
  play(after(1, glued(wall() + ", " + row(14), std::to_string(0.3 * stress))), "end end.broken");
  EXPECT_EQ(broken(), std::vector{0});
  EXPECT_NEAR(of("position").z, -g / 2, 0.1);
  EXPECT_TRUE(is_near(of("position", "end_broken"), {}, 1e-4F));
  EXPECT_NEAR(of<float>("stress", "end_broken") / stress, 1, 0.01);
  EXPECT_NEAR(of<float>("area", "end_broken"), side * side, 1e-5);
}

TEST_P(Glued, AnImpulseOrAForceOnOneActsOnTheWhole) {
  const std::string world = "world: {type: physics_world, gravity: 0, bodies: " + glued(row(5)) + "}\n";
  play(world + "end: " +
       step("{type: apply_impulse, geometry: $world, selection: index == 4, impulse: [0, 8, 0]}", 0.01));
  const float mass = 5 * cube_mass, inertia = mass * (1 + side * side) / 12;
  EXPECT_TRUE(is_near(of("velocity", "end", 2), {0, 8 / mass, 0}, 1e-5F));
  EXPECT_TRUE(is_near(of("angular_velocity", "end", 0), {0, 0, 8 * 0.4F / inertia}, 1e-4F));
  play(world + then("end", "$world", "force: [80, 0, 0]", 1, "selection: index == 0"));
  EXPECT_TRUE(is_near(of("velocity"), {80 / mass, 0, 0}, 1e-4F));
  EXPECT_NEAR(edges("applied_force")[0], 80 * 4 / 5.0, 0.1);
}

TEST_P(Glued, TheyTumbleAndSlowDownAsOneBodyOfTheirShape) {
  const std::string motion =
      "angular_velocity: [1, 2, 3], velocity: 'cross(vec(1, 2, 3), position - vec(0.5, 0, 0))', "
      "angular_damping: 0.3";
  play(after(2, glued(row(5, motion)), "0"));
  const Vector glued_spin = of("angular_velocity");
  play(
      after(2, body("shape: {type: box_shape, size: [1, 0.2, 0.2]}, position: [0.5, 0, 0], " + motion), "0"));
  EXPECT_TRUE(is_near(glued_spin, of("angular_velocity"), 0.005F));
}

TEST_P(Glued, MomentumIsKeptThroughABreak) {
  play(after(0.3, glued(bricks(), "2e5") + ", " + shot(15, 20), "0"), "world end");
  EXPECT_GT(broken().size(), 8U);
  EXPECT_LT(broken().size(), 140U);
  EXPECT_TRUE(is_near(momentum("end").first, momentum("world").first, 0.05F));
  EXPECT_TRUE(
      is_near(momentum("end").second, momentum("world").second, 0.03F * length(momentum("world").second)));
}

TEST_P(Glued, ABallKeepsItsSpeedThroughAWeakWallAndIsStoppedByAStrongOne) {
  play(after(0.15, glued("$floor, " + bricks(), "2e4") + ", " + shot(20, 2000)));
  EXPECT_GT(of("velocity").y, 19);
  play(after(0.15, glued("$floor, " + bricks(), "1e11") + ", " + shot(20, 2000)));
  EXPECT_NEAR(of("velocity").y, 0, 0.1);
  EXPECT_EQ(broken(), std::vector<int>());
}

TEST_P(Glued, AHeavySlowBodyTopplesAPoleWithoutShatteringIt) {
  const std::string ram = body(
      "shape: {type: sphere_shape, radius: 0.3}, position: [1.3, -0.45, 0], velocity: [0, 1, 0], mass: 1e5");
  play(after(0.2, glued(wall() + ", " + row(10), "3e6") + ", " + ram, "0"));
  EXPECT_EQ(broken(), std::vector{0});
}

TEST_P(Glued, ASleepingStructureWakesToABlowAndFallsWhenItsSupportGoes) {
  const std::string standing = after(1, glued(wall() + ", " + row(5), "1e6"));
  play(standing + "later: " + step("{type: delete, geometry: $end, selection: index == 2}", 1), "end later");
  EXPECT_TRUE(of<bool>("asleep"));
  EXPECT_NEAR(of("position", "later", 1).z, 0, 1e-6);
  EXPECT_NEAR(of("position", "later").z, -g / 2, 0.1);
  const std::string weight =
      body("shape: {type: sphere_shape, radius: 0.1}, position: [0.9, 0, 0.5], mass: 500");
  play(standing + "later: " + step("{type: join_geometry, geometry: [$end, " + weight + "]}", 1), "later");
  EXPECT_FALSE(broken("later").empty());
  EXPECT_LT(of("position", "later").z, -3);
  play(standing + then("later", "$end", "f@strength: 1000", 1, "domain: edge, selection: index == 2"),
       "later");
  EXPECT_EQ(broken("later"), std::vector{2});
  play(standing + then("later", "$end", "motion: dynamic", 1, "selection: index == 0"), "later");
  EXPECT_NEAR(of("position", "later").z, -g / 2, 0.1);
}

TEST_P(Glued, MovingOneBreaksItsBondsAndMovingAllDoesNot) {
  const std::string floating = after(0.1, glued(row(5)), "0");
  play(floating + then("later", "$end", "position: [0.5, 0, 0.001]", 0.1, "selection: index == 2"),
       "later later.broken");
  EXPECT_EQ(broken("later"), (std::vector{1, 2}));
  EXPECT_EQ(result.component("later_broken").points().size(), 2U);
  play(floating + "later: " +
           step("{type: transform_geometry, geometry: $end, rotation: [0, 0, 90], translation: 5, scale: 2}",
                0.1),
       "later");
  EXPECT_EQ(broken("later"), std::vector<int>());
  EXPECT_TRUE(is_near(of("position", "later"), {5, 6.8F, 5}, 1e-4F));
  EXPECT_NEAR(edges("area", "later")[0], 4 * side * side, 1e-4);
}

TEST_P(Glued, BodiesCanBeGluedWhileTheWorldRuns) {
  play(after(0.1, row(2, "velocity: [0, 0, 0]"), "0") + "later: " +
           step("{type: apply_impulse, selection: index == 0, impulse: [-16, 0, 0], geometry: {type: glue, "
                "geometry: $end}}",
                0.1),
       "later");
  EXPECT_TRUE(is_near(of("velocity", "later"), {-1, 0, 0}, 1e-4F));
}

TEST_P(Glued, EachHasItsOwnContactsFrictionAndMask) {
  const std::string ground =
      body("shape: {type: plane_shape}, motion: static, position: [0, 0, -0.1], friction: 1");
  play(after(0.2, ground + ", " + glued(row(5, "collision_mask: 'if(index == 2, 0, -1)'"))), "end.contacts");
  EXPECT_EQ(result.attribute<int32_t>("end_contacts", "body2"), (std::vector{1, 2, 4, 5}));
  const std::string puck = body(
      "shape: {type: box_shape, size: 0.05}, position: [0.55, 0, 0.125], velocity: [1, 0, 0], friction: 1");
  play(after(0.6, glued(wall() + ", " + row(10, "friction: 'if(index < 4, 0, 1)'")) + ", " + puck));
  EXPECT_NEAR(of("position").x, 0.8 + 1 / (2 * g), 0.04);
}

TEST_P(Glued, PiecesThatOverlapPartGentlyAndThenCollide) {
  const std::string pair = body("points: {type: points, positions: [[0, 0, 0], [0.5, 0, 0]]}, shape: $box");
  play(after(0.1, glued(pair), "0") + then("loose", "$end", "enabled: false", 0.5, "domain: edge") +
           then("apart", "$loose", "velocity: [index, 0, 0]", 1) +
           then("back", "$apart", "velocity: [-index, 0, 0]", 1),
       "loose apart back");
  EXPECT_NEAR(of("position", "loose").x, 0.5, 1e-5);
  EXPECT_NEAR(of("position", "apart").x, 1.5, 1e-3);
  EXPECT_NEAR(of("velocity", "back", 0).x, -0.5, 0.01);
}

TEST_P(Glued, TheyRideOnAKinematicAnchor) {
  play(after(1, glued(wall(0, "kinematic") + ", " + row(5))) +
           then("later", "$end", "position: [0, 0, 3], rotation: [0, 0, 90]", 1, "selection: index == 0"),
       "later");
  EXPECT_TRUE(is_near(of("position", "later"), {0, 1.4F, 3}, 1e-3F));
  play(after(1, glued(wall() + ", " + row(5) + ", " + wall(2, "kinematic"))) +
           then("later", "$end", "position: [3, 0, 0]", 1, "selection: index == 6"),
       "later");
  EXPECT_EQ(broken("later"), std::vector{5});
}

TEST_P(Glued, AKinematicBodyBreaksWhatIsAnchored) {
  const std::string ram =
      body("shape: {type: sphere_shape, radius: 0.3}, position: [0.8, -1, 0], motion: kinematic");
  play(after(1, glued(wall() + ", " + row(5), "1e6") + ", " + ram, "0") +
           then("later", "$end", "position: [0.8, 0, 0]", 1, "selection: index == 6"),
       "later");
  EXPECT_EQ(broken("later"), std::vector{0});
  EXPECT_GT(of("position", "later", 5).y, 0.3);
}

TEST_P(Glued, ACollapseHasTheSameBitsOnAnyThreadsAndInAFork) {
  const std::string rubble = body(
      "points: {type: fracture, count: 150, mesh: {type: transform_geometry, translation: [0, 0, 1], "
      "geometry: {type: box_mesh, size: [2, 0.3, 2]}}}, density: 2000");
  std::string graph = after(0.01, glued("$floor, " + rubble, "2e5") + ", " + shot(12, 60));
  graph += "middle: " + step("$end", 0.025) +
           "\nforked: " + step("{type: fork_world, geometry: $middle}", 0.3) +
           "\nlater: " + step("$middle", 0.3);
  play(graph, "middle later forked", 1);
  EXPECT_GT(broken("later").size(), broken("middle").size());
  const std::vector<Vector> places = result.attribute<Vector>("later", "position");
  const std::vector<float> stresses = edges("stress", "later");
  if (is_exact()) {
    EXPECT_EQ(result.attribute<Vector>("forked", "position"), places);
    EXPECT_EQ(edges("stress", "forked"), stresses);
  }
  play(graph, "later", 8);
  EXPECT_EQ(result.attribute<Vector>("later", "position"), places);
  EXPECT_EQ(edges("stress", "later"), stresses);
}

TEST_P(Glued, RandomEditsLeaveTheBondsWholeAndForksAlike) {
  const auto edited = [&](int seed, const char* world) {
    play(fmt::format(R"(
      chance(tag): random(0, 1, 1000 * {} + $tag)
      end:
        type: repeat
        iterations: 25
        state: {{world: {{type: physics_world, bodies: [{}, {}]}}}}
        nodes:
          roll: $chance(iteration)
          gone: {{type: delete, geometry: {}, selection: index > 0 and $roll < 0.01}}
          struck: {{type: apply_impulse, geometry: $gone, selection: $roll > 0.98, impulse: [9, 40, 9]}}
          held: {{type: set_attributes, geometry: $struck, selection: $roll > 0.5 and $roll < 0.503, values: {{motion: kinematic}}}}
          grown: {{type: set_attributes, geometry: $held, selection: $roll > 0.6 and $roll < 0.62, values: {{mass: 2 * mass, friction: 0.1}}}}
          moved: {{type: set_attributes, geometry: $grown, selection: index > 0 and $roll > 0.7 and $roll < 0.705, values: {{position: position + 1}}}}
          tied: {{type: create_constraints, geometry: $moved, kind: ball, to: index - 1, selection: index > 1 and $roll > 0.8 and $roll < 0.805}}
          again: {{type: glue, geometry: $tied, strength: 1e5, selection: iteration % 10 == 9}}
        next: {{world: {{type: time_step, geometry: $again, delta_time: 'if(iteration % 7 == 6, 0, 0.02)'}}}}
      measured: {{type: measure_constraints, geometry: $end}})",
                     seed, glued("$floor, " + bricks(), "1e5"), shot(3, 30), world),
         "measured");
    for (size_t i = 0; i < edges("travel", "measured").size(); ++i) {
      if (!edges<bool>("enabled", "measured")[i] || edges<std::string>("kind", "measured")[i] != "glue")
        continue;
      EXPECT_NEAR(edges("travel", "measured")[i], 0, 0.012);
      EXPECT_LE(edges("stress", "measured")[i], 1e5);
    }
    return result.attribute<Vector>("measured", "position");
  };
  for (int seed = 0; seed < 4; ++seed) {
    const std::vector<Vector> plain = edited(seed, "$world");
    if (is_exact()) {
      EXPECT_EQ(edited(seed, "{type: fork_world, geometry: $world}"), plain) << seed;
    }
  }
}

}  // namespace
}  // namespace scree::test
