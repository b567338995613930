// Where bonds are made, and their loads against the formulas for beams.
#include "tests/nodes/physics/glued.hpp"

namespace scree::test {
namespace {

class Bonds : public GluedScene {};
SCREE_ON_EACH_ENGINE(Bonds);

TEST_P(Bonds, JoinFacesAndNotEdgesOrCorners) {
  play(R"(
    block: {type: rigid_bodies, points: {type: grid_points, counts: [3, 3, 3]}, shape: $box}
    turned: {type: transform_geometry, geometry: $block, rotation: [10, 20, 30], translation: 50}
    end: {type: glue, geometry: {type: glue, geometry: $turned, strength: point1 + point2}})");
  ASSERT_EQ(edges("area").size(), 3U * 2 * 9);
  for (size_t i = 0; i < 54; ++i) {
    EXPECT_NEAR(edges("area")[i], 1, 1e-3);
    EXPECT_EQ(edges("strength")[i], edges<int32_t>("point1")[i] + edges<int32_t>("point2")[i]);
    EXPECT_EQ(edges<std::string>("kind")[i], "glue");
  }
}

TEST_P(Bonds, HaveTheAreaThatTwoBodiesShare) {
  const auto area = [&](const std::string& first, const std::string& second, const char* gap = "0.001") {
    play(fmt::format("end: {{type: glue, gap: {}, geometry: {{type: join_geometry, geometry: [{}, {}]}}}}",
                     gap, first, body(second)));
    return result.component("end").edges().size() > 0 ? edges("area").at(0) : 0;
  };
  const std::string cube = body("shape: $box"), sheet = body(
                                                    "shape: {type: mesh_shape, geometry: {type: grid_mesh, "
                                                    "size: 9, rows: 20, columns: 20}}, motion: static");
  EXPECT_NEAR(area(cube, "shape: $box, position: [0.25, 0.5, 1]"), 0.75 * 0.5, 1e-5);
  EXPECT_NEAR(area(cube, "shape: $box, position: [0, 0, 1], rotation: [0, 0, 45], scale: [-1, 1, 1]"),
              2 * (std::sqrt(2) - 1), 1e-5);
  EXPECT_EQ(area(cube, "shape: $box, position: [0, 0, 1.01]"), 0);
  EXPECT_TRUE(says(result.warnings.at(0), {"nothing is glued"}));
  EXPECT_NEAR(area(cube, "shape: $box, position: [0, 0, 1.01]", "0.02"), 1, 1e-5);
  EXPECT_EQ(area(cube, "shape: $box, position: [0, 0, 1], trigger: true"), 0);
  EXPECT_NEAR(area("$floor", "shape: {type: cylinder_shape}, position: [7, 0, 1]"), pi / 4, 0.01);
  EXPECT_NEAR(area(sheet, "shape: $box, position: [0, 0, -0.5]"), 1, 1e-4);
  // Sunk in, they meet by the cross-section.
  EXPECT_NEAR(area(cube, "shape: {type: box_shape, size: [2, 0.2, 0.3]}, position: [1.2, 0, 0]"), 0.06, 1e-4);
  EXPECT_NEAR(area("$floor", "shape: $box, position: [0, 0, 0.3]"), 1, 1e-4);
  EXPECT_NEAR(area(sheet, "shape: $box, position: [0, 0, 0.3]"), 1, 1e-4);
}

TEST_P(Bonds, CoverTheFacesThatAFractureOpened) {
  for (const char* roughness : {"0", "0.8"}) {
    play(fmt::format(R"(
      ring: {{type: torus_mesh, tube_radius: 0.4}}
      flat: {{type: measure_mesh, geometry: {{type: realize_instances, geometry: {{type: fracture, mesh: $ring, count: 30}}}}}}
      opened: {{type: statistic, geometry: $flat, domain: face, selection: b@inside, value: f@area}}
      glued: {{type: glue, geometry: {{type: rigid_bodies, points: {{type: fracture, mesh: $ring, count: 30, roughness: {}}}}}}}
      held: {{type: statistic, geometry: $glued, domain: edge, value: f@area}})",
                     roughness),
         "opened.sum held.sum");
    EXPECT_NEAR(result.get<float>("held_sum") / result.get<float>("opened_sum"), 0.5, 0.002) << roughness;
  }
}

TEST_P(Bonds, ACantileverDoesNotSagAndHasTheMomentsOfABeam) {
  for (const int count : {1, 14, 150}) {
    play(after(0.1, glued(wall() + ", " + row(count))));
    EXPECT_TRUE(is_near(of("position"), {side * (float(count) - 0.5F), 0, 0}, 1e-5F));
    for (int bond = 0; bond < count; bond += 1 + count / 10) {
      const float reach = side * float(count - bond), weight = line_load * reach;
      EXPECT_NEAR(edges("applied_force")[bond] / weight, 1, 0.02) << bond << " of " << count;
      EXPECT_NEAR(edges("applied_torque")[bond] / (weight * reach / 2), 1, 0.02) << bond << " of " << count;
      EXPECT_NEAR(edges("stress")[bond] / (weight * reach / 2 / modulus), 1, 0.02) << bond << " of " << count;
    }
  }
}

TEST_P(Bonds, ABeamBetweenTwoWallsSharesItsMoments) {
  play(after(0.1, glued(wall() + ", " + row(60) + ", " + wall(60 * side + 1))));
  const float moment = line_load * 12 * 12;
  EXPECT_NEAR(edges("applied_torque")[0] / (moment / 12), 1, 0.02);
  EXPECT_NEAR(edges("applied_torque")[30] / (moment / 24), 1, 0.02);
}

TEST_P(Bonds, ABeamThatLiesOnTwoRollersIsBentMostInItsMiddle) {
  const std::string rollers = body(
      "points: {type: points, positions: [[0.1, 0, -0.6], [3.9, 0, -0.6]]}, shape: {type: cylinder_shape}, "
      "rotation: [90, 0, 0], motion: static, friction: 0");
  play(after(0.3, glued(row(20)) + ", " + rollers) + "later: " + step("$end", 0.05), "later");
  EXPECT_NEAR(edges("applied_torque", "later")[9] / (line_load * (2 * 1.9 - 2)), 1, 0.03);
}

TEST_P(Bonds, TensionCountsWholePressingATenthAndTwistAsShear) {
  const float pull = density * g * 10 * side;
  play(after(0.1, glued(wall() + ", " + row(10)), "[9.81, 0, 0]"));
  EXPECT_NEAR(edges("stress")[0] / pull, 1, 0.01);
  play(after(0.1, glued(wall() + ", " + row(10)), "[-9.81, 0, 0]"));
  EXPECT_NEAR(edges("stress")[0] / pull, 0.1, 0.001);
  play(after(0.1, glued(wall() + ", " + row(10, "torque: ['if(index == 9, 50, 0)', 0, 0]")), "0"));
  // Saint-Venant's value for a square bar is 4.8 T / a³, and a plane section gives 4.24.
  EXPECT_NEAR(edges("stress")[4] / (50 / (side * side * side)), 4.5, 0.35);
}

TEST_P(Bonds, AThickCantileverOfManyPiecesHasTheStressOfOneBeam) {
  const std::string block = body(
      "points: {type: grid_points, counts: [40, 4, 4], spacing: 0.2, origin: [0.1, -0.3, -0.3]}, "
      "shape: {type: box_shape, size: 0.2}, density: 1000");
  play(after(0.02, glued(wall() + ", " + block)));
  EXPECT_NEAR(std::ranges::max(edges("stress")) / (3 * density * g * 8 * 8 / 0.8), 1, 0.06);
}

TEST_P(Bonds, AWallThatStandsLooseOnTheFloorIsOnlyPressed) {
  const std::string bricks = body(
      "points: {type: grid_points, counts: [20, 1, 5], spacing: 0.2, origin: [0, 0, 0.1]}, "
      "shape: {type: box_shape, size: 0.2}, density: 1000");
  play(after(0.3, "$floor, " + glued(bricks)) + "later: " + step("$end", 0.05), "later");
  EXPECT_NEAR(std::ranges::max(edges("stress", "later")) / (density * g * 4 * side / 10), 1, 0.25);
}

TEST_P(Bonds, CarryWhatRestsOnThemOrHangsFromThem) {
  const float own = line_load * 2 * 2 / 2, added = 100 * g * 1.9F;
  const std::string beam = glued(wall() + ", " + row(10));
  play(after(0.3, beam + ", " +
                      body("shape: {type: sphere_shape, radius: 0.1}, position: [1.9, 0, 0.2], mass: 100")) +
           "later: " + step("$end", 0.05),
       "later");
  EXPECT_NEAR(edges("applied_torque", "later")[0] / (own + added), 1, 0.02);
  const auto tied = [&](const std::string& weight, const char* kind, const char* pair) {
    return fmt::format(
        "{{type: create_constraints, geometry: {{type: join_geometry, geometry: [{}, {}]}}, kind: {}, pairs: "
        "[{}]}}",
        beam, weight, kind, pair);
  };
  for (const char* kind :
       {"distance", "ball", "fixed", "hinge, axis: [0, 1, 0]", "slider, axis: [0, 1, 0]"}) {
    const std::string weight =
        body("shape: {type: sphere_shape, radius: 0.1}, position: [1.9, 0, -1], mass: 100");
    const std::string hung = tied(weight, kind, "[11, 10]");
    play(after(0.3, hung) + "later: " + step("$end", 0.05), "later");
    EXPECT_NEAR(of("position", "later").z, -1, 0.01) << kind;
    EXPECT_NEAR(edges("applied_torque", "later")[0] / (own + added), 1, 0.02) << kind;
  }
  // A weight that is held out further, by a joint that takes the moment.
  for (const char* kind :
       {"fixed", "hinge, axis: [0, 0, 1]", "hinge, axis: [0, 1, 0], min_limit: -0.6, max_limit: 0.6",
        "hinge, axis: [0, -1, 0], min_limit: -0.6, max_limit: 0.6",
        "hinge, axis: [0, 1, 0], motor_speed: 0"}) {
    const std::string weight =
        body("shape: {type: sphere_shape, radius: 0.5}, position: [2.9, 0, 0], mass: 100");
    const std::string held = tied(weight, kind, "[10, 11]");
    play(after(0.4, held) + "later: " + step("$end", 0.05), "later");
    EXPECT_NEAR(edges("applied_torque", "later")[0] / (own + 100 * g * 2.9), 1, 0.03) << kind;
  }
}

TEST_P(Bonds, ASpinningRodIsPulledApartAndAFallingOneIsNot) {
  play(after(0.2, glued(row(20, "velocity: [0, 10 * (position.x - 2), 0], angular_velocity: [0, 0, 10]"))));
  EXPECT_NEAR(edges("stress")[9] / (density * 10 * 10 * 2 * 2 / 2), 1, 0.01);
  play(after(1, glued(row(20))));
  EXPECT_LT(std::ranges::max(edges("stress")), 100);
}

TEST_P(Bonds, ABlowIsSpreadOverTheSameTimeAtAnySubsteps) {
  for (const int substeps : {2, 6, 48}) {
    for (const float speed : {2.0F, 40.0F}) {
      const std::string ball =
          body(fmt::format("shape: {{type: sphere_shape, radius: 0.08}}, position: [1.9, {}, 0], velocity: "
                           "[0, {}, 0], mass: 3",
                           -0.18F - (speed > 10 ? 0.1F : 0), speed));
      play(
          fmt::format("end: {{type: time_step, delta_time: 0.05, substeps: {}, geometry: {{type: "
                      "physics_world, gravity: 0, bodies: [{}, {}]}}}}",
                      substeps, glued(wall() + ", " + row(10)), ball));
      EXPECT_NEAR(edges("applied_force")[0] / (3 * speed * 120), 1, 0.12) << substeps << " at " << speed;
    }
  }
}

TEST_P(Bonds, BadValuesAreErrorsThatNameTheNode) {
  EXPECT_TRUE(
      says(failure("end: " + glued(row(3), "-1")), {"'end'", "strength between body 0 and body 1 is -1"}));
  EXPECT_TRUE(
      says(failure("end: {type: glue, gap: -1, geometry: " + row(3) + "}"), {"'end'", "'gap' is -1"}));
  const std::string world = "world: {type: physics_world, bodies: " + glued(row(3)) + "}\n";
  EXPECT_TRUE(says(failure(world + then("end", "$world", "f@strength: -2", 0.1, "domain: edge")),
                   {"'end'", "strength of constraint 0"}));
  EXPECT_TRUE(says(failure(world + then("end", "$world", "f@area: 0", 0.1, "domain: edge")),
                   {"'end'", "area of constraint 0"}));
}

TEST_P(Bonds, TheirAttributesMeanNothingOnOtherConstraints) {
  const std::string joined = "{type: create_constraints, geometry: " + row(3) + ", to: index - 1}";
  play("world: {type: physics_world, bodies: " + joined + "}\n" +
       then("end", "$world", "f@strength: -2, v@area: 1, i@stress: 7", 0.1, "domain: edge"));
  EXPECT_EQ(edges<int32_t>("stress"), std::vector(3, 7));
}

}  // namespace
}  // namespace scree::test
