// Contacts, ownership and bad input.
#include "tests/nodes/physics/scene.hpp"

namespace scree::test {
namespace {

using Texts = std::vector<std::string>;

class Contacts : public Scene {
 protected:
  Texts phases(const std::string& step) const {
    return result.component(step + "_contacts").points().size() == 0
               ? Texts()
               : result.attribute<std::string>(step + "_contacts", "phase");
  }
};
SCREE_ON_EACH_ENGINE(Contacts);

TEST_P(Contacts, AreFoundWithoutMovingAnything) {
  play(after(0, body("shape: $ball, points: {type: points, positions: [[0.8, 0, 3], [9, 0, 0.4], [0, 0, 3], "
                     "[5, 0, 3]]}, motion: static") +
                    ", $floor"),
       "end end.contacts");
  EXPECT_EQ(result.attribute<int32_t>("end_contacts", "body1"), (std::vector{0, 1}));
  EXPECT_EQ(result.attribute<int32_t>("end_contacts", "body2"), (std::vector{2, 4}));
  EXPECT_NEAR(of<float>("depth", "end_contacts", 0), 0.2, 1e-3);
  EXPECT_NEAR(of<float>("depth", "end_contacts", 1), 0.1, 1e-3);
  EXPECT_TRUE(is_near(of("normal", "end_contacts", 0), {-1, 0, 0}, 1e-3F));
  EXPECT_TRUE(is_near(of("normal", "end_contacts", 1), {0, 0, -1}, 1e-3F));
  EXPECT_TRUE(is_near(of("position", "end_contacts", 0), {0.4F, 0, 3}, 1e-3F));
  EXPECT_EQ(of("position", "end", 0), (Vector{0.8F, 0, 3}));
}

TEST_P(Contacts, BeginWithTheImpactStayThroughSleepAndEndWithTheBody) {
  play(after(0.6, "$floor, " + body("shape: $ball, mass: 2, position: [1, 2, 1.5]")) +
           "resting: " + step("$end", 2) + "\nasleep: " + step("$resting", 1) +
           "\ngone: " + step("{type: delete, geometry: $asleep, selection: index == 1}", 0.1) +
           "\nlast: " + step("$gone", 0.1),
       "end.contacts resting.contacts resting.asleep asleep.contacts gone.contacts last.contacts");
  EXPECT_EQ(phases("end"), Texts{"begin"});
  EXPECT_NEAR(of<float>("speed", "end_contacts"), std::sqrt(2 * g), 0.1);
  EXPECT_NEAR(of<float>("impulse", "end_contacts"), 2 * std::sqrt(2 * g), 0.2);
  EXPECT_TRUE(is_near(of("position", "end_contacts"), {1, 2, 0}, 0.02F));
  EXPECT_TRUE(result.get<bool>("resting_asleep"));
  EXPECT_EQ(phases("resting"), Texts{"stay"});
  EXPECT_EQ(phases("asleep"), Texts{"stay"});
  EXPECT_EQ(phases("gone"), Texts{"end"});
  EXPECT_EQ(of<int32_t>("body1", "gone_contacts"), -1);
  EXPECT_EQ(of<int32_t>("id1", "gone_contacts"), 1);
  EXPECT_EQ(phases("last"), Texts{});
}

TEST_P(Contacts, OneWithinAStepBeginsThereAndEndsInTheNext) {
  play(
      after(0.2, "$floor, " + body("shape: $ball, position: [0, 0, 1], velocity: [0, 0, -5], restitution: 1"),
            "0") +
          "next: " + step("$end", 0.2),
      "end.contacts next.contacts");
  EXPECT_EQ(phases("end"), Texts{"begin"});
  EXPECT_NEAR(of<float>("impulse", "end_contacts"), 10, 0.01);
  EXPECT_EQ(phases("next"), Texts{"end"});
}

TEST_P(Contacts, AreKnownAfterStepsThatDidNotAskForThem) {
  play(after(2, "$floor, " + body("shape: $box, position: [0, 0, 0.6]")) + "next: " + step("$end", 0.1),
       "next.contacts");
  EXPECT_EQ(phases("next"), Texts{"stay"});
}

TEST_P(Contacts, ATriggerNoticesAFastBodyAndPushesNothing) {
  play(after(0.1,
             body("shape: {type: box_shape, size: [0.02, 9, 9]}, position: [5.5, 0, 0], motion: static, "
                  "trigger: true") +
                 ", " + body("shape: $ball, scale: 0.1, velocity: [120, 0, 0]"),
             "0"),
       "end end.contacts");
  EXPECT_EQ(phases("end"), Texts{"begin"});
  EXPECT_TRUE(of<bool>("trigger", "end_contacts"));
  EXPECT_EQ(of("velocity"), (Vector{120, 0, 0}));
}

TEST_P(Contacts, ATriggerThatMovesOverASleeperNoticesItAndLetsItSleep) {
  for (const char* motion : {"static", "kinematic"}) {
    play(after(1,
               body(fmt::format("shape: $box, position: [5, 0, 0], trigger: true, motion: {}", motion)) +
                   ", " + body("shape: $ball"),
               "0") +
             then("over", "$end", "position: [0.5, 0, 0]", 0.5, "selection: trigger") +
             "still: " + step("$over", 0.1) + "\n" +
             then("away", "$still", "position: [-5, 0, 0]", 0.5, "selection: trigger"),
         "end.contacts over.contacts still.contacts away.contacts over");
    EXPECT_EQ(phases("over"), Texts{"begin"}) << motion;
    EXPECT_EQ(phases("still"), Texts{"stay"}) << motion;
    EXPECT_EQ(phases("away"), Texts{"end"}) << motion;
    EXPECT_TRUE(of<bool>("asleep", "over")) << motion;
  }
}

class Worlds : public Scene {
 protected:
  const std::string pile = R"(
    boxes: {type: rigid_bodies, shape: [$box, $ball], pick: index, rotation: random_rotation(1), scale: 0.8,
            points: {type: grid_points, counts: [6, 6, 6], spacing: 1.1, origin: [0, 0, 1]}}
    start: {type: time_step, geometry: {type: physics_world, bodies: [$floor, $boxes]}, delta_time: 0.6}
    end: {type: time_step, geometry: $start, delta_time: 0.4}
    other: {type: time_step, geometry: {type: fork_world, geometry: $start}, delta_time: 0.4})";
};
SCREE_ON_EACH_ENGINE(Worlds);

TEST_P(Worlds, GiveTheSameBitsOnAnyThreadsWhateverIsRead) {
  play(pile, "end", 1);
  const Array positions = result.array("end", "position");
  play(pile, "end start.contacts end.contacts", 2);
  EXPECT_TRUE(same_values(positions, result.array("end", "position")));
  const Array impulses = result.array("end_contacts", "impulse");
  play(pile, "end other start.contacts end.contacts", 8);
  EXPECT_TRUE(same_values(positions, result.array("end", "position")));
  EXPECT_TRUE(same_values(impulses, result.array("end_contacts", "impulse")));
  EXPECT_TRUE(!is_exact() || same_values(positions, result.array("other", "position")));
}

TEST_P(Worlds, GrowToHoldEveryContact) {
  // Each rod touches the floor and every other rod. The boxes must not lose their contacts to them.
  play(after(0.05, "$floor, " +
                       body("shape: $box, scale: [9, 0.1, 0.1], rotation: 'euler(vec(0, 0, index * 1.5))', "
                            "position: [0, 0, 0.05], "
                            "points: {type: points, count: 90}") +
                       ", " +
                       body("shape: $box, points: {type: grid_points, counts: [20, 1, 1], spacing: 2, "
                            "origin: [9, 0, 0.5]}")),
       "end end.contacts");
  EXPECT_GT(result.component("end_contacts").points().size(), 4000U);
  for (int box = 91; box < 111; ++box) EXPECT_NEAR(of("velocity", "end", box).z, 0, 0.01);
}

TEST_P(Worlds, TakeASnapshotOfThemselvesAsNewBodies) {
  play(after(0.5, body("shape: $box")) +
           "copy: {type: transform_geometry, geometry: {type: snapshot, geometry: $end}, translation: [5, 0, "
           "0]}\nlater: " +
           step("{type: join_geometry, geometry: [$copy, $end]}", 0.5),
       "later");
  EXPECT_TRUE(is_near(of("position", "later", 0), {5, 0, -g / 2}, 0.05F));
  EXPECT_TRUE(is_near(of("position", "later", 1), {0, 0, -g / 2}, 0.05F));
  EXPECT_EQ(result.bodies_built, 2U);
}

TEST_P(Worlds, MayBeEmpty) {
  play(R"(
    none: {type: rigid_bodies, points: empty, shape: $box}
    tied: {type: create_constraints, geometry: {type: set_shape, geometry: $none, shape: $ball}, to: -1}
    struck: {type: apply_impulse, geometry: {type: apply_torque, geometry: $tied, torque: 1}, impulse: 1, at: 0}
    end: {type: time_step, geometry: {type: fork_world, geometry: {type: physics_world, bodies: $struck}}}
    drawn: {type: physics_mesh, geometry: $end, contacts: $end.contacts}
    points: {type: bodies_to_points, geometry: $end})",
       "end.asleep end.broken drawn points");
  EXPECT_TRUE(result.get<bool>("end_asleep"));
  for (const char* output : {"end_broken", "drawn", "points"})
    EXPECT_EQ(result.component(output).points().size(), 0U);
}

TEST_P(Worlds, NameTheBodyWithABadValue) {
  const std::pair<const char*, const char*> cases[] = {{"mass: 0", "mass"},
                                                       {"mass: -1", "mass"},
                                                       {"mass: 1e30", "mass"},
                                                       {"scale: [1, 0, 1]", "scale"},
                                                       {"scale: 1e-9", "thick"},
                                                       {"scale: 1e9", "long"},
                                                       {"position: 1e20", "position"},
                                                       {"velocity: exp(1000)", "velocity"},
                                                       {"force: exp(1000)", "force"},
                                                       {"torque: exp(1000) - exp(1000)", "torque"},
                                                       {"friction: -1", "friction"},
                                                       {"inertia: [1, 0, 1]", "inertia"},
                                                       {"center_of_mass: 1e20", "center of mass"},
                                                       {"motion: '${index}'", "kinematic"}};
  for (const auto& [values, cause] : cases) {
    EXPECT_TRUE(
        says(failure("world: {type: physics_world, bodies: [$floor, " + body("shape: $box, name: crate") +
                     "]}\n" + then("end", step("$world", 0.1), values, 0.1, "selection: index == 1")),
             {"body 1 ('crate')", cause, "time_step"}))
        << values;
  }
}

TEST_P(Worlds, RefuseWhatCannotBeSimulated) {
  const auto stepping = [](const std::string& bodies) { return failure(after(0.1, bodies)); };
  const auto joined = [](const std::string& sockets) {
    return "{type: create_constraints, geometry: " + body("shape: $box") + ", " + sockets + "}";
  };
  EXPECT_TRUE(says(stepping(body("shape: {type: plane_shape}")), {"body 0", "convex_hull_shape"}));
  EXPECT_TRUE(says(stepping(body("shape: {type: mesh_shape, geometry: {type: box_mesh}}")),
                   {"body 0", "convex_hull_shape"}));
  EXPECT_TRUE(says(stepping(body("mass: 1")), {"body 0 has no shape"}));
  EXPECT_TRUE(says(stepping(body("shape: $box, density: 0")), {"density", "body 0"}));
  EXPECT_TRUE(says(stepping(body("shape: $box, density: 1, mass: 1")), {"not both"}));
  EXPECT_TRUE(says(stepping(body("shape: $box, friction: exp(1000)")), {"friction", "rigid_bodies"}));
  EXPECT_TRUE(says(stepping(body("shape: {type: box_shape, size: [1, 0, 1]}")), {"size", "box_shape"}));
  EXPECT_TRUE(says(stepping(body("shape: {type: sphere_shape, radius: -1}")), {"radius"}));
  EXPECT_TRUE(says(stepping(body("shape: {type: capsule_shape, height: 0.5}")), {"end to end"}));
  EXPECT_TRUE(says(stepping(body("shape: {type: convex_hull_shape, geometry: empty}")), {"needs points"}));
  EXPECT_TRUE(says(stepping(body("shape: {type: convex_hull_shape, geometry: {type: points, count: 9}}")),
                   {"one place"}));
  EXPECT_TRUE(says(stepping(body("shape: {type: mesh_shape, geometry: {type: points}}")), {"needs faces"}));
  EXPECT_TRUE(says(stepping(joined("pairs: [[0, 3]]")), {"body 3"}));
  EXPECT_TRUE(says(stepping(joined("pairs: [[0, 0]]")), {"body 0 to itself"}));
  EXPECT_TRUE(says(stepping(joined("to: -1, axis: 0")), {"axis", "body 0"}));
  EXPECT_TRUE(says(stepping(joined("to: -1, kind: hinge, min_limit: 2, max_limit: 1")),
                   {"min_limit", "constraint 0"}));
  EXPECT_TRUE(says(stepping(joined("to: -1, break_force: -1")), {"break_force", "negative"}));
  EXPECT_TRUE(
      says(stepping(joined("to: -1, kind: hinge, motor_speed: exp(1000)")), {"motor_speed", "not finite"}));
  EXPECT_TRUE(says(stepping(joined("to: -1, swing_limit: 3")), {"cone_twist"}));
  for (const char* sockets :
       {"delta_time: -1", "delta_time: 1e30", "substeps: 0", "solver_iterations: -1", "gravity: exp(1000)"}) {
    const std::string socket(sockets, std::string_view(sockets).find(':'));
    EXPECT_TRUE(
        says(failure(fmt::format("end: {{type: time_step, geometry: {{type: physics_world}}, {}}}", sockets)),
             {"time_step", socket.c_str()}));
  }
}

TEST_P(Worlds, SurviveExtremeValues) {
  for (const char* sockets :
       {"velocity: 1e30", "angular_velocity: 1e30", "force: 1e38", "torque: 1e38", "friction: 1e38",
        "restitution: 1e38", "linear_damping: 1e38", "rolling_friction: 1e38", "mass: 1e12", "mass: 1e-9",
        "scale: 1e5", "scale: 1e-4"}) {
    play(after(0.25, "$floor, " + body("shape: $box, position: [0, 0, 1.5]") + ", " +
                         body(fmt::format("shape: $box, position: [0.1, 0, 0.5], {}", sockets))),
         "end end.contacts");
    EXPECT_TRUE(is_finite(of("position"))) << sockets;
  }
}

TEST(Engines, AnUnknownOneIsRefusedWithTheChoices) {
  EXPECT_TRUE(says(failure("outputs: {world: {type: physics_world}}", {.run = {.engine = "havok"}}),
                   {"havok", "jolt and bullet"}));
}

}  // namespace
}  // namespace scree::test
