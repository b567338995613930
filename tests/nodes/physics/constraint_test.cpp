// Each kind of constraint against mechanics.
#include "tests/nodes/physics/scene.hpp"

namespace scree::test {
namespace {

class Constraints : public Scene {
 protected:
  /// One body that is joined to the world.
  static std::string held(const std::string& constraint, const std::string& sockets = "shape: $box") {
    return fmt::format("{{type: create_constraints, geometry: {}, to: -1, {}}}", body(sockets), constraint);
  }
  template <class T = float>
  T edge(const char* attribute, const std::string& output = "end", int index = -1) const {
    return of<T>(attribute, output, index, Domain::Edge);
  }
};
SCREE_ON_EACH_ENGINE(Constraints);

TEST_P(Constraints, AFixedOneCarriesTheWeightAndItsMoment) {
  play(after(0.25,
             held("pivot: [-1, 0, 0]", "shape: $box, mass: 2, rotation: [10, 20, 30], scale: [1, 2, 3]")) +
           "later: " + step("$end", 2),
       "later");
  EXPECT_TRUE(is_near(of("position", "later"), {}, 0.003F));
  EXPECT_NEAR(edge("applied_force", "later"), 2 * g, 0.3);
  EXPECT_NEAR(edge("applied_torque", "later"), 2 * g, 0.3);
  EXPECT_EQ(edge<std::string>("kind", "later"), "fixed");
}

TEST_P(Constraints, AGluedBeamStaysUpAndStiffensWithSubsteps) {
  for (const auto& [substeps, sag] : {std::pair(240, 0.1F), std::pair(2400, 0.002F)}) {
    play(fmt::format(R"(
      blocks: {{type: rigid_bodies, points: {{type: points, count: 5, position: [index, 0, 0]}}, shape: $box}}
      glued: {{type: create_constraints, geometry: $blocks, to: index - 1}}
      end: {{type: time_step, geometry: {{type: physics_world, bodies: $glued}}, delta_time: 2, substeps: {}}})",
                     substeps));
    EXPECT_TRUE(is_near(of("position"), {4, 0, 0}, sag)) << substeps;
    // A weight that comes on at once loads a spring with up to twice itself.
    EXPECT_NEAR(edge("applied_force", "end", 0), 1.5 * 5 * g, 0.51 * 5 * g) << substeps;
  }
}

TEST_P(Constraints, AreMeasuredAsTheirMotorsDrive) {
  const std::string tilted = "shape: $box, rotation: [10, 20, 30], scale: [1, 2, 3]";
  const std::string joints =
      held("kind: hinge, axis: [1, 1, 0], motor_speed: -50", tilted) + ", " +
      held("kind: slider, axis: [0, 1, 1], motor_speed: 0.3", tilted + ", position: 9") + ", " +
      held("kind: distance, pivot: [-9, -9, -5]", tilted + ", position: -9");
  play(after(2, joints) + "measured: {type: measure_constraints, geometry: $end}", "measured");
  EXPECT_NEAR(edge("angle", "measured", 0), -100, 0.5);
  EXPECT_NEAR(edge("travel", "measured", 0), 0, 0.005);
  EXPECT_NEAR(edge("angle", "measured", 1), 0, 0.5);
  EXPECT_NEAR(edge("travel", "measured", 1), 0.6, 0.005);
  EXPECT_NEAR(edge("travel", "measured", 2), 4, 0.005);
}

TEST_P(Constraints, PendulumsHaveTheirPeriod) {
  for (const char* kind :
       {"ball", "hinge", "cone_twist", "distance", "six_dof, min_linear_limit: 0, max_linear_limit: 0"}) {
    // A quarter of the period brings it to the bottom, where a wrong period shows most.
    play(after(1.25 * 2 * pi * std::sqrt(2 / g),
               held(fmt::format("kind: {}, pivot: 0, axis: [0, 1, 0]", kind),
                    "shape: $ball, scale: 0.4, position: [0.2, 0, -1.98997]")));
    EXPECT_TRUE(is_near(of("position"), {0, 0, -2}, 0.012F)) << kind;
    EXPECT_NEAR(of("velocity").x, -0.2 * std::sqrt(g / 2), 0.03) << kind;
  }
}

TEST_P(Constraints, AHingeTurnsOnlyAboutItsAxisAndASliderOnlySlides) {
  const std::string thrown = "shape: $box, velocity: [1, 2, 3], angular_velocity: [1, 2, 3]";
  play(after(0.5, held("kind: hinge, axis: [0, 2, 0]", thrown)));
  EXPECT_TRUE(is_near(of("position"), {}, 1e-3F));
  EXPECT_TRUE(is_near(of("angular_velocity"), {0, 2, 0}, 0.01F));
  play(after(0.5, held("kind: slider, axis: [1, 0, 0]", thrown)));
  EXPECT_TRUE(is_near(of("position"), {0.5F, 0, 0}, 0.005F));
  EXPECT_TRUE(is_near(of("angular_velocity"), {}, 0.01F));
}

TEST_P(Constraints, LimitsHoldEvenWhereTheyLeaveOutZero) {
  for (const auto& [min, max] :
       {std::pair(-20, 50), std::pair(30, 60), std::pair(-10, 250), std::pair(40, 40)}) {
    for (const int push : {-1, 1}) {
      const int limit = push < 0 ? min : max;
      play(after(3, held(fmt::format("kind: hinge, min_limit: {}, max_limit: {}", min, max),
                         fmt::format("shape: $box, torque: [0, 0, {}]", push))));
      EXPECT_NEAR(std::remainder(heading() - limit, 360), 0, 0.5) << min << " to " << max;
      play(after(3, held(fmt::format("kind: slider, min_limit: {} / 100, max_limit: {} / 100", min, max)),
                 fmt::format("[0, 0, {}]", 5 * push)));
      EXPECT_NEAR(of("position").z, limit / 100.0, 0.003) << min << " to " << max;
    }
  }
}

TEST_P(Constraints, AConeTwistStopsAtItsConeAndItsTwist) {
  const std::string joint = "kind: cone_twist, swing_limit: 30, twist_limit: 20";
  play(after(2, held(joint, "shape: $box, torque: [1, 1, 0]")));
  EXPECT_NEAR((of<Rotation>("rotation") * Vector{0, 0, 1}).z, std::cos(pi / 6), 0.005);
  play(after(2, held(joint, "shape: $box, torque: [0, 0, -1]")));
  EXPECT_NEAR(heading(), -20, 0.5);
}

TEST_P(Constraints, ASixDofLimitsEachAxisByItself) {
  const std::string joint = "kind: six_dof, min_linear_limit: [-1, 0, -3], max_linear_limit: [0.5, 0, 2], ";
  play(after(
      3,
      held(joint + "min_angular_limit: [0, 0, -10], max_angular_limit: [0, 0, 25]", "shape: $box, torque: 1"),
      "[4, 4, -4]"));
  EXPECT_TRUE(is_near(of("position"), {0.5F, 0, -3}, 0.005F));
  EXPECT_NEAR(heading(), 25, 0.5);
  play(after(3,
             held(joint + "min_angular_limit: [-70, 0, 0], max_angular_limit: [10, 0, 0]",
                  "shape: $box, torque: -1"),
             "0"));
  EXPECT_TRUE(is_near(of<Rotation>("rotation") * Vector{0, 0, 1},
                      {0, std::sin(70 * pi / 180), std::cos(70 * pi / 180)}, 0.01F));
}

TEST_P(Constraints, ARopeIsSlackUntilItIsTaut) {
  play(after(0.25, held("kind: distance, pivot: [0, 0, 1], max_limit: 3")) + "later: " + step("$end", 2),
       "end later");
  EXPECT_NEAR(of("velocity").z, -g / 4, 1e-3);
  EXPECT_NEAR(of("position", "later").z, -2, 0.003);
}

TEST_P(Constraints, SpringsSagAndSwingAtTheirFrequency) {
  const float rate = 2 * pi;
  for (const char* joint : {"kind: slider", "kind: slider, min_limit: 0, max_limit: 0",
                            "kind: distance, pivot: [0, 0, 2]", "kind: six_dof", "kind: fixed"}) {
    play(after(3, held(fmt::format("{}, spring_frequency: 1, spring_damping: 1", joint),
                       "shape: $box, mass: 7, can_sleep: false")));
    EXPECT_NEAR(of("position").z, -g / (rate * rate), 0.003) << joint;
    play(after(
        0.5, held(fmt::format("{}, spring_frequency: 1", joint), "shape: $box, mass: 7, velocity: [0, 0, 1]"),
        "0"));
    EXPECT_NEAR(of("position").z, 0, 0.005) << joint;
    EXPECT_NEAR(of("velocity").z, -1, 0.1) << joint;
  }
  // A door has the frequency about its hinge, not about its own middle.
  for (const char* kind : {"hinge", "ball"}) {
    play(after(0.5,
               held(fmt::format("kind: {}, pivot: [-1, 0, 0], spring_frequency: 1", kind),
                    "shape: $box, velocity: [0, 1, 0], angular_velocity: [0, 0, 1]"),
               "0"));
    EXPECT_NEAR(heading(), 0, 0.5) << kind;
    EXPECT_NEAR(of("angular_velocity").z, -1, 0.12) << kind;
  }
}

TEST_P(Constraints, RangesOfAnyWidthStopAMotor) {
  for (const float limit : {0.05F, 0.3F, 100.0F, 175.0F, 179.8F, 180.0F, 400.0F, 1000.0F}) {
    for (const std::string& kind :
         {fmt::format("hinge, min_limit: -{0}, max_limit: {0}", limit),
          fmt::format("cone_twist, twist_limit: {}", limit),
          fmt::format("six_dof, min_angular_limit: [0, 0, -{0}], max_angular_limit: [0, 0, {0}]", limit)}) {
      for (const int speed : {500, -3000}) {
        play(after(4, held(fmt::format("kind: {}, motor_speed: {}, motor_force: 50", kind, speed)), "0"));
        EXPECT_NEAR(std::remainder(heading() - std::copysign(limit, speed), 360), 0, 0.02) << kind << speed;
        EXPECT_NEAR(of("angular_velocity").z, 0, 0.01) << kind << speed;
      }
    }
  }
}

TEST_P(Constraints, AWideRangeCountsItsTurnsThroughEditsAndForks) {
  play(after(5, held("kind: hinge, min_limit: 0, max_limit: 730, motor_speed: 100"), "0") +
           then("edited", "{type: fork_world, geometry: $end}", "motor_speed: 50", 4, "domain: edge") +
           "last: " + step("$edited", 2),
       "edited last");
  EXPECT_NEAR(heading("edited"), 700 - 720, 1);
  EXPECT_NEAR(heading("last"), 730 - 720, 0.1);
}

TEST_P(Constraints, TheSwingsOfASixDofAndAConeHoldNarrowAndWideRanges) {
  const auto turned_about = [&](Vector axis) {
    const auto turn = of<Rotation>("rotation");
    return 2 * std::atan2(dot({turn.x, turn.y, turn.z}, axis), turn.w) * 180 / pi;
  };
  const auto push = [&](const std::string& constraint, Vector axis) {
    play(fmt::format("world: {{type: physics_world, bodies: {}, gravity: 0}}\n", held(constraint)) +
         then("end", "$world", fmt::format("torque: [{}, {}, 0]", axis.x, axis.y), 4));
  };
  for (const Vector axis : {Vector{1, 0, 0}, Vector{0, 1, 0}}) {
    for (const float limit : {0.3F, 180.0F, 500.0F}) {
      push(fmt::format("kind: six_dof, min_angular_limit: [-{0}, -{1}, 0], max_angular_limit: [{0}, {1}, 0]",
                       limit * axis.x, limit * axis.y),
           axis);
      EXPECT_NEAR(std::remainder(turned_about(axis) - limit, 360), 0, 0.05) << limit;
    }
    push("kind: cone_twist, swing_limit: 0.4", axis);
    EXPECT_NEAR(turned_about(axis), 0.34, 0.07);
  }
}

TEST_P(Constraints, MotorsReachTheirSpeedWithinTheirForce) {
  for (const char* kind : {"hinge", "ball", "six_dof", "cone_twist, twist_limit: 180"}) {
    play(after(1, held(fmt::format("kind: {}, motor_speed: 90", kind)), "0"));
    EXPECT_NEAR(heading(), 90, 0.5) << kind;
    play(after(0.5,
               held(fmt::format("kind: {}, motor_speed: -900, motor_force: 2", kind), "shape: $box, mass: 6"),
               "0"));
    EXPECT_NEAR(of("angular_velocity").z, -1, 0.01) << kind;
    EXPECT_NEAR(edge("applied_torque"), 2, 0.01) << kind;
  }
  for (const char* joint : {"kind: slider", "kind: distance, pivot: [0, 0, -1], min_limit: 0"}) {
    play(after(1, held(fmt::format("{}, motor_speed: 2", joint))));
    EXPECT_NEAR(of("position").z, 2, 0.01) << joint;
    play(after(1, held(fmt::format("{}, motor_speed: 20, motor_force: 12", joint))));
    EXPECT_NEAR(of("velocity").z, 12 - g, 0.01) << joint;
  }
}

TEST_P(Constraints, ASlowMotorKeepsItsBodyAwake) {
  play(after(5, held("kind: hinge, motor_speed: 2")));
  EXPECT_NEAR(heading(), 10, 0.1);
}

TEST_P(Constraints, AMotorTurnsTheFirstBodyAgainstTheSecond) {
  play(after(0.5,
             "{type: create_constraints, pairs: [[1, 0]], kind: hinge, motor_speed: degrees(4), geometry: " +
                 body("shape: $box, points: {type: grid_points, counts: [1, 1, 2], spacing: 0.5}, mass: 3 - "
                      "2 * index") +
                 "}",
             "0"));
  EXPECT_TRUE(is_near(of("angular_velocity", "end", 1), {0, 0, 3}, 0.01F));
  EXPECT_TRUE(is_near(of("angular_velocity", "end", 0), {0, 0, -1}, 0.01F));
}

TEST_P(Constraints, EachAttributeTakesEffectOnASleeper) {
  const std::pair<const char*, float> cases[] = {
      {"min_limit: -2", -2},
      {"min_limit: -9, spring_frequency: 2, spring_damping: 1", -g / (16 * pi * pi)},
      {"motor_speed: 0.25, motor_force: 99", -0.5F},
      {"motor_speed: 5, motor_force: 99, max_limit: 0.5", 0.5F},
      {"enabled: false", -1 - 2 * g},
      {"break_force: 5", -1 - 2 * g}};
  for (const auto& [values, height] : cases) {
    play(after(2, held("kind: slider, min_limit: -1")) + then("later", "$end", values, 2, "domain: edge"),
         "end later");
    EXPECT_TRUE(of<bool>("asleep"));
    EXPECT_NEAR(of("position", "later").z, height, height < -9 ? 0.1 : 0.01) << values;
    EXPECT_EQ(edge("applied_force", "later") == 0, height < -9) << values;
  }
}

TEST_P(Constraints, BreakAboveTheirStrengthAndAreReportedOnce) {
  play(R"(
    weights: {type: rigid_bodies, shape: $box, points: {type: grid_points, counts: [3, 1, 1], spacing: 3}, mass: index + 1}
    hung: {type: create_constraints, geometry: $weights, to: -1, pivot: 'position + vec(0, 1, 0)',
           break_force: 'if(index == 2, 99, 15)', break_torque: 25}
    tagged: {type: set_attributes, geometry: $hung, domain: edge, values: {i@tag: index + 7}}
    end: {type: time_step, geometry: {type: physics_world, bodies: $tagged}, delta_time: 0.5}
    later: {type: time_step, geometry: $end})",
       "end end.broken later.broken");
  EXPECT_EQ(result.attribute<bool>("end", "enabled", Domain::Edge), (std::vector{true, false, false}));
  EXPECT_EQ(result.attribute<int32_t>("end_broken", "constraint"), (std::vector{1, 2}));
  EXPECT_EQ(result.attribute<int32_t>("end_broken", "tag"), (std::vector{8, 9}));
  EXPECT_TRUE(is_near(of("position", "end_broken"), {6, 1, 0}, 0.01F));
  EXPECT_GT(of<float>("peak_torque", "end_broken"), 25);
  EXPECT_EQ(result.component("later_broken").points().size(), 0U);
}

TEST_P(Constraints, JoinedBodiesCollideOnlyIfAskedOrOnceBroken) {
  const std::string pair =
      "geometry: " + body(
                         "shape: $box, points: {type: grid_points, counts: [1, 1, 2], spacing: 2}, "
                         "motion: \"${if(index == 0, 'static', 'dynamic')}\"");
  const std::pair<const char*, bool> cases[] = {
      {"kind: slider", false}, {"kind: slider, collide: true", true}, {"break_force: 1", true}};
  for (const auto& [sockets, lands] : cases) {
    play(after(1, fmt::format("{{type: create_constraints, {}, pairs: [[1, 0]], {}}}", pair, sockets)));
    EXPECT_NEAR(of("position").z, lands ? 1 : 2 - g / 2, 0.05) << sockets;
  }
}

TEST_P(Constraints, AWallStandsUntilABallGoesThroughIt) {
  play(R"(
    bricks: {type: rigid_bodies, shape: $box, scale: [0.2, 0.5, 0.25], mass: 4,
             points: {type: grid_points, counts: [1, 7, 8], spacing: [1, 0.5, 0.25], origin: [0, -1.5, 0.125]}}
    wall: {type: create_constraints, geometry: $bricks, to: -1, break_force: 2000}
    shot: {type: rigid_bodies, shape: $ball, scale: 0.4, mass: 50, position: [-2, 0, 1.2], velocity: [25, 0, 0]}
    quiet: {type: time_step, geometry: {type: physics_world, bodies: [$floor, $wall]}, delta_time: 2}
    end: {type: time_step, geometry: {type: join_geometry, geometry: [$quiet, $shot]}, delta_time: 0.25})",
       "bricks quiet quiet.asleep end end.broken");
  for (int i = 0; i < 56; ++i)
    EXPECT_TRUE(is_near(of("position", "quiet", i + 1), of("position", "bricks", i), 1e-3F));
  EXPECT_TRUE(result.get<bool>("quiet_asleep"));
  EXPECT_GT(of("velocity").x, 12);
  EXPECT_GT(result.component("end_broken").points().size(), 0U);
  EXPECT_LT(result.component("end_broken").points().size(), 50U);
  float energy = 0;
  for (int i = 1; i < 58; ++i)
    energy += of<float>("mass", "end", i) * dot(of("velocity", "end", i), of("velocity", "end", i)) / 2;
  EXPECT_LT(energy, 50 * 25 * 25 / 2);
}

TEST_P(Constraints, AChainFollowsItsAnchorWithoutStretching) {
  play(R"(
    links: {type: rigid_bodies, shape: $ball, scale: 0.2, linear_damping: 4, angular_damping: 4,
            points: {type: grid_points, counts: [1, 1, 12], spacing: -0.25}, motion: "${if(index == 0, 'kinematic', 'dynamic')}"}
    chain: {type: create_constraints, geometry: $links, kind: ball, to: index - 1, selection: index > 0}
    hanging: {type: time_step, geometry: {type: physics_world, bodies: $chain}, delta_time: 2}
    moved: {type: set_attributes, geometry: $hanging, selection: index == 0, values: {position: [2, 0, 1]}}
    swung: {type: time_step, geometry: {type: time_step, geometry: $moved, delta_time: 1}, delta_time: 5}
    end: {type: time_step, geometry: {type: set_attributes, geometry: $swung, values: {can_sleep: false}}})",
       "hanging.asleep end");
  EXPECT_TRUE(result.get<bool>("hanging_asleep"));
  EXPECT_TRUE(is_near(of("position"), {2, 0, 1 - 11 * 0.25F}, 0.03F));
  EXPECT_NEAR(edge("applied_force", "end", 0), 11 * g, 1);
}

TEST_P(Constraints, AreReplacedAndMovedWithTheirGeometry) {
  play("fixed: " + held("pivot: [0, 0, 1]") + R"(
rope: {type: create_constraints, geometry: $fixed, to: -1, kind: distance, pivot: [0, 0, 1], max_limit: 2, replace: true}
moved: {type: transform_geometry, geometry: $rope, translation: [5, 0, 0], scale: 2}
)" + after(3, "$moved"));
  EXPECT_EQ(result.attribute<std::string>("end", "kind", Domain::Edge), std::vector<std::string>{"distance"});
  EXPECT_TRUE(is_near(of("position"), {5, 0, -2}, 0.005F));
}

}  // namespace
}  // namespace scree::test
