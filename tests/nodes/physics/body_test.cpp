// Each attribute and shape against mechanics.
#include "tests/nodes/physics/scene.hpp"

namespace scree::test {
namespace {

class Bodies : public Scene {};
SCREE_ON_EACH_ENGINE(Bodies);

TEST_P(Bodies, FallAlongAParabola) {
  play(after(1, body("shape: $box, velocity: [2, 0, 3]")));
  EXPECT_TRUE(is_near(of("velocity"), {2, 0, 3 - g}, 1e-3F));
  EXPECT_TRUE(is_near(of("position"), {2, 0, 3 - g / 2}, 0.05F));
}

TEST_P(Bodies, CollisionsKeepMomentumAndUseTheLargerRestitution) {
  for (const float e : {0.0F, 0.5F, 1.0F}) {
    play(after(1,
               body(fmt::format("shape: $ball, mass: 3, velocity: [4, 0, 0], restitution: {}", e)) + ", " +
                   body("shape: $ball, position: [2.01, 0, 0]"),
               "0"));
    EXPECT_NEAR(3 * of("velocity", "end", 0).x + of("velocity").x, 12, 1e-3);
    EXPECT_NEAR(of("velocity").x - of("velocity", "end", 0).x, 4 * e, 0.02);
  }
}

TEST_P(Bodies, BounceToTheSquareOfTheRestitution) {
  const double fall = std::sqrt(2 * 2 / g);
  play(after(fall * 1.8, "$floor, " + body("shape: $ball, position: [0, 0, 2.5], restitution: 0.8")));
  EXPECT_NEAR(of("position").z - 0.5, 2 * 0.8 * 0.8, 0.07);
}

TEST_P(Bodies, SlideAsFarAsTheMeanFrictionAllows) {
  for (const Vector velocity : {Vector{5, 0, 0}, Vector{3, 4, 0}}) {
    play(after(
        3, "$floor, " +
               body(fmt::format(
                   "shape: {{type: box_shape, size: [1, 1, 0.2]}}, position: [0, 0, 0.1], friction: 0.18, "
                   "velocity: [{}, {}, 0]",
                   velocity.x, velocity.y))));
    EXPECT_TRUE(is_near(of("position"), velocity * (5 / (2 * 0.3F * g)) + Vector{0, 0, 0.1F}, 0.1F));
  }
}

TEST_P(Bodies, ASlidingBallEndsUpRollingAtFiveSevenths) {
  play(after(2, "$floor, " + body("shape: $ball, position: [0, 0, 0.5], velocity: [7, 0, 0]")));
  EXPECT_NEAR(of("velocity").x, 5, 0.05);
  EXPECT_NEAR(of("angular_velocity").y, 10, 0.1);
}

TEST_P(Bodies, RollingFrictionStopsABallAndHoldsItOnASlope) {
  play(after(6, "$floor, " + body("shape: $ball, position: [0, 0, 0.5], velocity: [2, 0, 0], "
                                  "angular_velocity: [0, 4, 0], rolling_friction: 0.1")));
  EXPECT_NEAR(of("position").x, 2 * 2 / (2 * 0.1 * g / 1.4), 0.1);
  EXPECT_TRUE(of<bool>("asleep"));
  play(after(3, "$floor, " + body("shape: $ball, position: [0, 0, 0.5], rolling_friction: 0.1"),
             "[0.5, 0, -9.81]"));
  EXPECT_LT(of("position").x, 0.02);
}

TEST_P(Bodies, SpinningFrictionSlowsATop) {
  play(after(
      1,
      "$floor, " +
          body("shape: $ball, position: [0, 0, 0.5], angular_velocity: [0, 0, 10], spinning_friction: 0.1")));
  EXPECT_NEAR(of("angular_velocity").z, 10 - 0.1 * g * 0.5 / (0.4 * 0.25), 0.15);
}

TEST_P(Bodies, DampingDecaysExponentially) {
  play(after(1,
             body("shape: $box, velocity: [5, 0, 0], angular_velocity: [0, 0, 4], linear_damping: 2, "
                  "angular_damping: 1"),
             "0"));
  EXPECT_NEAR(of("velocity").x, 5 * std::exp(-2), 1e-3);
  EXPECT_NEAR(of("angular_velocity").z, 4 * std::exp(-1), 1e-3);
}

TEST_P(Bodies, ForceAndTorqueActForOneStep) {
  play(R"(
    world: {type: physics_world, gravity: 0, bodies: {type: rigid_bodies, shape: $box, mass: 6, force: [3, 0, 0]}}
    turned: {type: apply_torque, geometry: $world, torque: [0, 0, 2]}
    first: {type: time_step, geometry: $turned, delta_time: 1}
    dropped: {type: time_step, geometry: {type: apply_torque, geometry: $first, torque: 50}, delta_time: 0}
    end: {type: time_step, geometry: $dropped, delta_time: 1})");
  EXPECT_TRUE(is_near(of("velocity"), {0.5F, 0, 0}, 1e-3F));
  EXPECT_TRUE(is_near(of("angular_velocity"), {0, 0, 2}, 1e-3F));
  EXPECT_EQ(of("torque"), Vector{});
}

TEST_P(Bodies, AnImpulseOffCenterAlsoTurns) {
  play(R"(
    bodies: {type: rigid_bodies, shape: {type: offset_shape, shape: $box, translation: [0, 1, 0]}, mass: 6, asleep: true}
    all: {type: join_geometry, geometry: [$floor, $bodies]}
    end: {type: apply_impulse, geometry: $all, impulse: [3, 0, 0], at: [0, 1.5, 0]}
    dust: {type: apply_impulse, geometry: {type: points}, impulse: [3, 0, 0]})",
       "end dust");
  EXPECT_EQ(of("velocity", "end", 0), Vector{});
  EXPECT_TRUE(is_near(of("velocity"), {0.5F, 0, 0}, 1e-6F));
  EXPECT_TRUE(is_near(of("angular_velocity"), {0, 0, -1.5F}, 1e-5F));
  EXPECT_FALSE(of<bool>("asleep"));
  EXPECT_EQ(of("velocity", "dust"), (Vector{3, 0, 0}));
}

TEST_P(Bodies, InertiaFollowsTheShapeUntilItIsSet) {
  play(after(0.1, body("shape: {type: box_shape, size: [1, 2, 3]}, density: 2"), "0") +
           then("heavier", "$end", "mass: 24, scale: 2", 0.1) +
           then("own", "$heavier", "inertia: [1, 2, 4]", 0.1) +
           then("turned", "$own", "mass: 5, torque: [0, 0, 8]", 1) +
           then("reset", "$turned", "inertia: 0, mass: 12, scale: 1", 0.1),
       "end heavier turned reset");
  EXPECT_FLOAT_EQ(of<float>("mass"), 12);
  EXPECT_TRUE(is_near(of("inertia"), {13, 10, 5}, 1e-4F));
  EXPECT_TRUE(is_near(of("inertia", "heavier"), {104, 80, 40}, 1e-3F));
  EXPECT_NEAR(of("angular_velocity", "turned").z, 2, 1e-3);
  EXPECT_TRUE(is_near(of("inertia", "reset"), {13, 10, 5}, 1e-4F));
}

TEST_P(Bodies, ATinyBodyKeepsItsInertia) {
  play(after(1, body("shape: {type: box_shape, size: 0.01}, mass: 0.006, torque: [0, 0, 0.0000001]"), "0"));
  EXPECT_NEAR(of("angular_velocity").z, 1, 1e-3);
}

TEST_P(Bodies, TurnAboutTheirCenterOfMass) {
  play(after(1, body("shape: $box, center_of_mass: [1, 0, 0], angular_velocity: [0, 0, pi]"), "0"));
  EXPECT_TRUE(is_near(of("position"), {2, 0, 0}, 1e-3F));
  play(after(1,
             body("shape: {type: offset_shape, shape: $box, translation: [1, 0, 0]}, center_of_mass: 0, "
                  "angular_velocity: [0, 0, pi]"),
             "0"));
  EXPECT_TRUE(is_near(of("position"), {}, 1e-3F));
}

TEST_P(Bodies, ATumblingBodyKeepsItsAngularMomentum) {
  play(after(1,
             body("shape: {type: offset_shape, shape: {type: box_shape, size: [1, 2, 3]}, rotation: [20, 30, "
                  "40]}, "
                  "mass: 12, torque: [3, 0, 8]"),
             "0") +
           "box_axes: euler(vec(20, 30, 40))",
       "end box_axes");
  const Rotation axes = of<Rotation>("rotation") * result.get<Rotation>("box_axes");
  EXPECT_TRUE(is_near(axes * (inverse(axes) * of("angular_velocity") * Vector{13, 10, 5}), {3, 0, 8}, 0.1F));
}

TEST_P(Bodies, EveryShapeRestsAtItsOwnHeightAtAnyScale) {
  const std::string hull =
      "{type: convex_hull_shape, geometry: {type: transform_geometry, geometry: {type: box_mesh}, "
      "translation: [0, 0, 1]}}";
  const std::pair<std::string, float> cases[] = {
      {"shape: $box, scale: [1, -2, 0.4]", 0.2F},
      {"shape: $ball, scale: -0.5", 0.25F},
      {"shape: $ball, scale: [2, 2, 0.6]", 0.3F},
      {"shape: {type: capsule_shape, radius: 0.2}, rotation: [90, 0, 0]", 0.2F},
      {"shape: {type: capsule_shape}, scale: [1, 0.5, 1], rotation: [90, 0, 0]", 0.25F},
      {"shape: {type: cylinder_shape}, scale: [2, 2, 0.3]", 0.3F},
      {"shape: {type: cylinder_shape}, scale: [2, 1, 0.3]", 0.3F},
      {"shape: {type: cylinder_shape}, rotation: [0, 90, 0]", 0.5F},
      {"shape: " + hull, -0.5F},
      {"shape: " + hull + ", scale: [1, 1, -0.5]", 0.75F},
      {"shape: {type: convex_hull_shape, geometry: {type: grid_mesh}}", 0.001F},
      {"shape: {type: offset_shape, shape: {type: box_shape, size: [1, 2, 3]}, rotation: [0, 90, 0]}, scale: "
       "[1, 1, 0.5]",
       0.25F},
      {"shape: {type: offset_shape, shape: $box, rotation: [0, 0, 30]}, scale: [3, 1, 0.5]", 0.25F},
      {"shape: {type: compound_shape, shapes: [{type: box_shape, size: [3, 1, 0.2]}, {type: offset_shape, "
       "shape: $box, translation: [1, 0, -0.4]}, "
       "{type: offset_shape, shape: $box, translation: [-1, 0, -0.4]}]}",
       0.9F}};
  const std::string grounds[] = {
      "$floor",
      body("shape: {type: mesh_shape, geometry: {type: grid_mesh, size: 9}}, motion: static, scale: [1, 1, "
           "-1]"),
      body("shape: $box, scale: [9, 9, 1], position: [0, 0, -0.5], motion: static")};
  for (const std::string& ground : grounds) {
    for (const auto& [sockets, height] : cases) {
      SCOPED_TRACE(sockets + " on " + ground);
      play(after(3,
                 ground + ", " + body(fmt::format("{}, position: [0.3, 0.1, {}]", sockets, height + 0.1F))));
      EXPECT_NEAR(of("position").z, height, 0.004);
      EXPECT_TRUE(of<bool>("asleep"));
    }
  }
}

TEST_P(Bodies, ARowOfElasticBallsPassesOnABlow) {
  play(after(1,
             body("points: {type: points, count: 5, position: [index * 0.105 - (index == 0) * 0.1, 0, 0]}, "
                  "shape: $ball, scale: 0.1, velocity: [(index == 0) * 1.2, 0, 0], restitution: 1"),
             "0"));
  for (int i = 0; i < 5; ++i) EXPECT_NEAR(of("velocity", "end", i).x, i == 4 ? 1.2 : 0, 0.01) << i;
}

TEST_P(Bodies, ComeFromOneComponent) {
  const std::string points =
      "shape: $box, points: {type: join_geometry, geometry: [{type: points}, {type: box_mesh}]}";
  EXPECT_TRUE(says(failure("end: " + body(points)), {"points and mesh", "component:"}));
  play("end: " + body(points + ", component: mesh"));
  EXPECT_EQ(result.attribute<Vector>("end", "position").size(), 8U);
}

TEST_P(Bodies, AThinMeshHoldsThemOnEitherSide) {
  play(after(
      3,
      body("shape: {type: mesh_shape, geometry: {type: box_mesh, size: [9, 9, 0.01]}}, motion: static") +
          ", " +
          body("shape: {type: mesh_shape, geometry: {type: box_mesh}}, position: [0, 0, 3], motion: static") +
          ", " +
          body("shape: $box, scale: 0.05, points: {type: points, positions: [[0.3, 0.1, 0.3], [0, 0.1, "
               "3]]}")));
  EXPECT_NEAR(of("position", "end", 2).z, 0.03, 0.0015);
  EXPECT_NEAR(of("position", "end", 3).z, 2.525, 0.0015);
}

TEST_P(Bodies, SmallHullsComeToRestOnAFineMesh) {
  play(after(
      1.5,
      body("shape: {type: mesh_shape, geometry: {type: grid_mesh, size: 0.8, columns: 40, rows: 40}}, "
           "motion: static") +
          ", " +
          body("shape: {type: convex_hull_shape, geometry: {type: points, count: 30, position: "
               "'random_vector(-1, 1, 3) * vec(1, 0.7, 0.5)'}}, "
               "scale: [0.01, 0.01, '0.01 - index % 2 * 0.02'], rotation: random_rotation(2), "
               "points: {type: grid_points, counts: [4, 4, 1], spacing: 0.05, origin: [-0.1, -0.1, 0.1]}")));
  for (int i = 1; i <= 16; ++i) EXPECT_NEAR(of("position", "end", i).z, 0.005, 0.002);
}

TEST_P(Bodies, FastOnesStopAtThinWallsUnlessTheyAreNotContinuous) {
  const std::string wall = body(
      "shape: {type: box_shape, size: [0.02, 9, 9]}, position: [5.2, 0, 0], motion: static, restitution: "
      "0.5");
  for (const char* shape : {"$ball", "$box", "{type: compound_shape, shapes: [$ball, $ball]}"}) {
    const std::string bullet = fmt::format("shape: {}, scale: 0.1, velocity: [120, 0, 0]", shape);
    play(after(0.1, wall + ", " + body(bullet), "0"));
    EXPECT_LT(of("position").x, 5.2) << shape;
    EXPECT_LT(of("velocity").x, shape == std::string("$ball") ? -59 : -10) << shape;
    play(after(0.1, wall + ", " + body(bullet + ", continuous: false"), "0"));
    EXPECT_NEAR(of("position").x, 12, 0.01);
  }
}

TEST_P(Bodies, CollideOnlyWhereBothSidesAgree) {
  play(after(
      1,
      body("shape: {type: plane_shape}, motion: static, collision_group: 2, collision_mask: 5") + ", " +
          body(
              "shape: $box, points: {type: grid_points, counts: [3, 1, 1], spacing: 2, origin: [0, 0, 0.5]}, "
              "collision_group: 'if(index == 1, 8, 4)', collision_mask: 'if(index == 2, 1, 2)'")));
  EXPECT_NEAR(of("position", "end", 1).z, 0.5, 0.01);
  EXPECT_LT(of("position", "end", 2).z, -4);
  EXPECT_LT(of("position", "end", 3).z, -4);
}

TEST_P(Bodies, AKinematicBodyMovesToItsPoseAndCarriesASleeper) {
  play(after(1, body("shape: $box, scale: [3, 3, 1], motion: kinematic") + ", " +
                    body("shape: $box, position: [0, 0, 1], friction: 9")) +
           then("lifted", "$end", "position: [0, 0, 0.5], rotation: [0, 0, 30]", 1, "selection: index == 0") +
           "still: " + step("$lifted", 1.5),
       "end lifted still");
  EXPECT_TRUE(of<bool>("asleep"));
  EXPECT_EQ(of("position", "lifted", 0), (Vector{0, 0, 0.5F}));
  EXPECT_TRUE(is_near(of("velocity", "lifted", 0), {0, 0, 0.5F}, 1e-3F));
  EXPECT_NEAR(of("position", "lifted").z, 1.5, 0.01);
  EXPECT_NEAR(heading("lifted"), 30, 2);
  EXPECT_EQ(of("velocity", "still", 0), Vector{});
  EXPECT_NEAR(of("position", "still").z, 1.5, 0.01);
  EXPECT_TRUE(of<bool>("asleep", "still"));
}

TEST_P(Bodies, AStackStands) {
  play(after(5, "$floor, " +
                    body("shape: $box, points: {type: grid_points, counts: [1, 1, 8], origin: [0, 0, 0.5]}")),
       "end end.asleep");
  EXPECT_TRUE(is_near(of("position"), {0, 0, 7.5F}, 0.03F));
  EXPECT_TRUE(result.get<bool>("end_asleep"));
}

TEST_P(Bodies, EachAttributeTakesEffectInARunningWorld) {
  const std::string sliding =
      after(0.25, body("shape: {type: plane_shape}, motion: static, friction: 1") + ", " +
                      body("shape: $ball, position: [0, 0, 0.5], velocity: [2, 0, 0], angular_velocity: [0, "
                           "0, 3], friction: 0"));
  struct Case {
    const char *values, *attribute;
    Vector expected;
  };
  const Case cases[] = {
      {"position: [0, 5, 0.5]", "position", {2, 5, 0.5F}},
      {"velocity: [0, 1, 0]", "position", {0.5F, 1, 0.5F}},
      {"angular_velocity: [1, 0, 0]", "angular_velocity", {1, 0, 0}},
      {"scale: 0.5", "position", {2.5F, 0, 0.25F}},
      {"mass: 4, force: [4, 0, 0]", "velocity", {3, 0, 0}},
      {"friction: 1", "velocity", {2 * 5 / 7.0F, 0, 0}},
      {"restitution: 1, position: [0, 0, 0.5 + 9.81 / 8]", "velocity", {2, 0, 0}},
      {"linear_damping: log(2)", "velocity", {1, 0, 0}},
      {"angular_damping: log(3)", "angular_velocity", {0, 0, 1}},
      {"spinning_friction: 1", "angular_velocity", {}},
      {"rolling_friction: 0.1, angular_velocity: [0, 6, 0]", "angular_velocity", {0, 6 - 0.1F * g / 0.2F, 0}},
      {"motion: static", "position", {0.5F, 0, 0.5F}},
      {"motion: kinematic", "velocity", {}},
      {"asleep: true", "position", {0.5F, 0, 0.5F}},
      {"linear_sleep_threshold: 3, angular_sleep_threshold: 4", "velocity", {}},
      {"trigger: true", "velocity", {2, 0, -g}},
      {"collision_group: 0", "velocity", {2, 0, -g}},
      {"collision_mask: 2", "velocity", {2, 0, -g}}};
  for (const auto& [values, attribute, expected] : cases) {
    play(sliding + then("later", "$end", values, 1, "selection: index == 1"), "later");
    EXPECT_TRUE(is_near(of(attribute, "later"), expected, 0.15F)) << values;
    EXPECT_EQ(result.bodies_built, 2U);
    EXPECT_EQ(result.worlds_built, 1U);
  }
}

TEST_P(Bodies, TakeANewShapeWhileTheySleep) {
  play(after(1, "$floor, " + body("shape: $box, position: [0, 0, 0.5]")) + "later: " +
           step("{type: set_shape, geometry: $end, shape: {type: sphere_shape, radius: 0.2}, selection: "
                "index == 1}",
                2),
       "later");
  EXPECT_NEAR(of("position", "later").z, 0.2, 0.003);
  EXPECT_NEAR(of("inertia", "later").x, 0.4 * 0.04, 1e-6);
}

TEST_P(Bodies, InstancesShareOneHullAtEveryScale) {
  play(R"(
    props: {type: instance_on_points, points: {type: grid_points, counts: [6, 6, 1], spacing: 3, origin: [0, 0, 1.1]},
            instances: [{type: box_mesh}, {type: cylinder_mesh, radius: 1, height: 1}], pick: index, scale: 1 + index / 36}
    world: {type: physics_world, bodies: [$floor, {type: rigid_bodies, points: $props}]}
    end: {type: time_step, geometry: $world, delta_time: 2}
    placed: {type: bodies_to_points, geometry: $end, selection: motion == 'dynamic'}
    lowest: {type: statistic, geometry: {type: realize_instances, geometry: $placed}, value: position.z})",
       "placed lowest.min");
  EXPECT_EQ(result.shapes_built, 3U);
  for (int i = 0; i < 36; ++i) EXPECT_NEAR(of("position", "placed", i).z, (1 + i / 36.0) / 2, 0.004);
  EXPECT_EQ(of<int32_t>("id", "placed"), 36);
  EXPECT_NEAR(result.get<float>("lowest_min"), 0, 0.005);
}

TEST_P(Bodies, AreDrawnWithTheirConstraintsAndContacts) {
  play(R"(
    pair: {type: rigid_bodies, shape: $box, points: {type: grid_points, counts: [2, 1, 1]}, scale: [1, 2, 3]}
    tied: {type: create_constraints, geometry: $pair, pairs: [[0, 1]], kind: hinge, collide: true}
    look: {type: time_step, geometry: {type: physics_world, bodies: $tied}, delta_time: 0}
    end: {type: physics_mesh, geometry: $look, contacts: $look.contacts})");
  // Two boxes, and six points for each of two ties, an axis and a contact.
  EXPECT_EQ(result.component("end").points().size(), 2 * 8 + 4 * 6U);
  EXPECT_EQ(of("position", "end", 15), (Vector{1.5F, 1, 1.5F}));
}

class Sleep : public Scene {};
SCREE_ON_EACH_ENGINE(Sleep);

TEST_P(Sleep, ComesAfterHalfASecondBelowBothThresholds) {
  play(after(0.45,
             body("shape: $box, points: {type: grid_points, counts: [4, 1, 1], spacing: 9}, can_sleep: index "
                  "!= 3, "
                  "velocity: [0, 'if(index == 1, 0.04, 0.02)', 0], angular_velocity: [0, 0, 'if(index == 2, "
                  "0.11, 0.09)']"),
             "0") +
           "later: " + step("$end", 0.15),
       "end later");
  EXPECT_EQ(result.attribute<bool>("end", "asleep"), std::vector<bool>(4, false));
  EXPECT_EQ(result.attribute<bool>("later", "asleep"), (std::vector{true, false, false, false}));
}

TEST_P(Sleep, NeverTakesAFreeBodyUnderAForce) {
  play(after(2, body("shape: $box"), "[0, 0, -0.001]"));
  EXPECT_NEAR(of("velocity").z, -0.002, 1e-6);
  play(after(2, body("shape: $box"), "0") + then("pushed", "$end", "force: [0.001, 0, 0]", 2), "end pushed");
  EXPECT_TRUE(of<bool>("asleep"));
  EXPECT_NEAR(of("velocity", "pushed").x, 0.002, 1e-6);
}

TEST_P(Sleep, OutlastsASteadyForceButNotAChangeInIt) {
  play(after(1, "$floor, " + body("shape: $box, position: [0, 0, 0.5], mass: 2, force: [1, 0, 0]")) +
           then("nearly", "$end", "force: [1.09, 0, 0], friction: friction", 0.1) +
           then("more", "$nearly", "force: [1.11, 0, 0]", 0.1) +
           then("again", "$more", "force: [1.11, 0, 0]", 1) + "calm: " + step("$again", 0.1),
       "end nearly more again calm");
  for (const char* output : {"end", "nearly", "again"}) EXPECT_TRUE(of<bool>("asleep", output)) << output;
  for (const char* output : {"more", "calm"}) EXPECT_FALSE(of<bool>("asleep", output)) << output;
}

TEST_P(Sleep, EndsForAWholeStackWhenItsSupportGoesButNotForOthers) {
  const std::string stacks =
      after(2, body("shape: $box, points: {type: grid_points, counts: [2, 1, 4], spacing: [9, 1, 1]}, "
                    "motion: \"${if(index < 2, 'static', 'dynamic')}\""));
  for (const char* edit :
       {"type: delete", "type: set_attributes, values: {position: -50}",
        "type: set_attributes, values: {trigger: true}", "type: set_attributes, values: {motion: dynamic}",
        "type: set_attributes, values: {collision_mask: 0}"}) {
    play(stacks + "later: " + step(fmt::format("{{{}, geometry: $end, selection: index == 0}}", edit), 0.4),
         "end.asleep later");
    EXPECT_TRUE(result.get<bool>("end_asleep"));
    const std::vector<Vector> velocities = result.attribute<Vector>("later", "velocity");
    EXPECT_NEAR(velocities[velocities.size() - 2].z, -g * 0.4, 0.1) << edit;
    EXPECT_TRUE(of<bool>("asleep", "later")) << edit;
  }
}

TEST_P(Sleep, EndsWhenGravityChanges) {
  play(after(1, "$floor, " + body("shape: $box, position: [0, 0, 0.5]")) +
           "up: {type: time_step, geometry: $end, delta_time: 1, gravity: [0, 0, 2]}",
       "up");
  EXPECT_NEAR(of("velocity", "up").z, 2, 0.01);
}

TEST_P(Sleep, HoldsABodyInTheAirUntilItIsHit) {
  play(after(0.4, body("shape: $ball, position: [0, 0, 2]") + ", " + body("shape: $box, asleep: true")) +
           "later: " + step("$end", 1),
       "end later");
  EXPECT_EQ(of("position"), Vector{});
  EXPECT_LT(of("position", "later").z, -3);
}

}  // namespace
}  // namespace scree::test
