// Matter in a running world: edits, joints, tears, rest, and results that repeat.
#include <set>

#include "core/mesh/measure.hpp"
#include "tests/nodes/matter/stuff.hpp"
#include "tests/support/properties.hpp"

namespace scree::test {
namespace {

class Editing : public MatterScene {
 protected:
  /// It hangs from the origin, and its last point is number 10.
  static std::string rope(const std::string& sockets = "name: rope") {
    return "{type: rope, curves: {type: line_curve, end: [0, 0, -1], count: 11}, pinned: index == 0, " +
           sockets + "}";
  }
  static std::string with_weight(const std::string& line, const std::string& sockets = "break_force: .inf") {
    return fmt::format(
        "{{type: attach, geometry: {{type: join_geometry, geometry: [{}, {}]}}, selection: index == 10, "
        "body: 0, {}}}",
        line, body("shape: {type: box_shape, size: 0.3}, position: [0, 0, -1], mass: 10"), sockets);
  }
  static std::string set(const std::string& world, const std::string& values,
                         const std::string& where = "selection: true") {
    return fmt::format("{{type: set_attributes, geometry: {}, component: matter, values: {{{}}}, {}}}", world,
                       values, where);
  }
  static std::string hammock() { return cloth(grid(12), "pinned: abs(position.x) > 0.499"); }
  static std::string crate() {
    return body("shape: {type: box_shape, size: 0.2}, position: [0, 0, 0.11], mass: 1");
  }
  int islands() const { return find_islands(MeshView(part())).count; }
};
SCREE_ON_EACH_ENGINE(Editing);

TEST_P(Editing, LengthsStiffnessAndPinsCanBeChanged) {
  play(run_for(1, with_weight(rope()), calmed(10)) +
           go_on("short", set("$end", "f@rest_length: 0.08", "domain: edge"), 2, calmed(10)),
       "short");
  EXPECT_NEAR(last_body("position", "short").z, -0.801, 0.003);
  play(run_for(1, with_weight(rope()), calmed(10)) +
           go_on("soft", set("$end", "f@stretch_stiffness: 1000"), 2, calmed(10)),
       "soft");
  EXPECT_NEAR(last_body("position", "soft").z, -1 - 10.05 * g / 1000, 0.003);
  play(run_for(2, with_weight(rope()), calmed(10)) + go_on("free", set("$end", "b@pinned: false"), 0.5),
       "free");
  EXPECT_NEAR(last_body("velocity", "free").z, -g / 2, 0.1);
}

TEST_P(Editing, APinGlidesToWhereItIsPut) {
  play(run_for(0.5, rope(), pins_at("vec(2 * $t, 0, 0)")));
  EXPECT_NEAR(all("position")[0].x, 1, 1e-5);
  EXPECT_NEAR(all("velocity")[0].x, 2, 1e-3);
  EXPECT_LT(length(all("position")[10] - all("position")[0]), 1.001);
}

TEST_P(Editing, AnAttachmentFollowsItsBodyThroughJoinsAndDeletes) {
  const std::string start = fmt::format("world: {{type: physics_world, bodies: [{}, {}]}}\n",
                                        body("shape: $ball, position: 5, name: other"), with_weight(rope()));
  play(start + go_on("end",
                     "{type: delete, geometry: " + step("$world", 0.1) +
                         ", component: physics, selection: name == 'other'}",
                     1, calmed(5)));
  EXPECT_NEAR(last_body().z, -1.001, 0.002);
  play(start + go_on("end",
                     "{type: delete, geometry: " + step("$world", 0.1) +
                         ", component: physics, selection: name != 'other'}",
                     1, calmed(5)));
  EXPECT_NEAR(lowest(), -1, 0.002);
}

TEST_P(Editing, ACutRopeDropsItsSleepingWeightAndAJoinedSheetLands) {
  play(run_for(3, with_weight(rope()), calmed(10)) +
           go_on("cut", "{type: delete, geometry: $end, component: matter, selection: index == 5}", 0.5),
       "end cut");
  EXPECT_TRUE(all<bool>("asleep", ComponentKind::Physics).back());
  EXPECT_NEAR(last_body("velocity", "cut").z, -g / 2, 0.1);
  play(run_for(0.2, hammock()) + go_on("more",
                                       "{type: join_geometry, geometry: [$end, " +
                                           cloth(grid(4, "scale: 0.3, translation: [0, 0, 0.2]")) + "]}",
                                       1),
       "more");
  EXPECT_GT(all("position", matter_kind, "more").back().z, -0.05);
}

TEST_P(Editing, AttachmentsAndStitchesBreakAboveTheirForces) {
  const std::string halves = fmt::format(
      "{{type: join_geometry, geometry: [{}, {{type: rope, curves: {{type: line_curve, start: [0, 0, -1], "
      "end: [0, 0, -2]}}, density: 10}}]}}",
      rope());
  for (const int force : {80, 250}) {
    play(run_for(1, with_weight(rope(), fmt::format("break_force: {}", force))));
    EXPECT_EQ(last_body().z > -1.1, force > 10 * g);
    play(
        run_for(1, fmt::format("{{type: sew, geometry: {}, selection: index == 10, to: 11, break_force: {}}}",
                               halves, force)));
    EXPECT_EQ(lowest() > -2.1, force > 10 * g);
    EXPECT_EQ(all<bool>("enabled", matter_kind, "end", Domain::Edge).back(), force > 10 * g);
  }
}

TEST_P(Editing, SewingClosesATube) {
  const std::string bent =
      "{type: set_attributes, geometry: " + grid(10) +
      ", values: {position: 'vec(0.2 * sin(4.5 * position.x), position.y, 0.2 * cos(4.5 * position.x))'}}";
  play(run_for(1, "{type: sew, geometry: " + cloth(bent) + ", selection: index % 11 == 0, to: index + 10}",
               calmed(5), "0"));
  for (size_t row = 0; row < 11; ++row)
    EXPECT_LT(length(all("position")[11 * row] - all("position")[11 * row + 10]), 1e-3);
}

TEST_P(Editing, ARopeTearsOnceAboveItsStrain) {
  // A load that comes at once stretches it twice as far as it does at rest, which is by 1%.
  play(run_for(1, with_weight(rope("stretch_stiffness: 1e4, tear_strain: 0.025"))));
  EXPECT_EQ(islands(), 1);
  play(run_for(1, with_weight(rope("stretch_stiffness: 1e4, tear_strain: 0.015"))));
  EXPECT_EQ(islands(), 2);
  EXPECT_LT(last_body().z, -3);
}

TEST_P(Editing, AClothTearsInTwoAndKeepsItsMassPointsAndFaces) {
  play(
      run_for(1, cloth(grid(12), "pinned: abs(position.x) > 0.499, tear_strain: 0.2, stretch_stiffness: 200"),
              pins_at("v@rest_position * vec(1 + 1.5 * $t, 1, 1)")),
      "world end");
  EXPECT_GE(islands(), 2);
  EXPECT_LE(islands(), 8);
  EXPECT_EQ(part()[Domain::Face].size(), 2U * 12 * 12);
  float mass = 0;
  for (const float own : all<float>("mass")) mass += own;
  EXPECT_NEAR(mass, 0.2, 1e-5);
  const std::vector<Vector> rests = all("rest_position"), before = all("rest_position", matter_kind, "world");
  EXPECT_TRUE(std::equal(before.begin(), before.end(), rests.begin()));
  const std::vector<int32_t> ids = all<int32_t>("id");
  EXPECT_EQ(std::set(ids.begin(), ids.end()).size(), ids.size());
}

TEST_P(Editing, AFlagFlies) {
  play(run_for(2, cloth(grid(12, "rotation: [90, 0, 0]"), "density: 0.1, pinned: position.x < -0.499"),
               "{type: apply_wind, geometry: $now, velocity: [12, 1, 0]}"));
  EXPECT_GT(all("position")[6 * 13 + 12].x, 0.2);
  EXPECT_GT(top_speed(), 0.5);
}

TEST_P(Editing, SettleDrapesAClothWhichWakesWhenItsTableGoes) {
  const std::string table =
      body("shape: {type: box_shape, size: 0.5}, position: [0, 0, 0.25], motion: static, name: table");
  const std::string world =
      fmt::format("draped: {{type: settle, geometry: {{type: physics_world, bodies: [$floor, {}, {}]}}}}\n",
                  table, cloth(grid(20, "translation: [0, 0, 0.55]")));
  play(world + go_on("end", "$draped.geometry", 0.2), "draped.geometry draped.asleep end");
  EXPECT_TRUE(result.get<bool>("draped_asleep"));
  EXPECT_NEAR(all("position")[220].z, 0.5025, 0.001);
  EXPECT_EQ(all("position"), all("position", matter_kind, "draped_geometry"));
  EXPECT_EQ(top_speed(), 0);
  play(world +
       go_on("end",
             "{type: delete, geometry: $draped.geometry, component: physics, selection: name == 'table'}",
             1));
  EXPECT_LT(highest(), 0.25);
}

TEST_P(Editing, SleepingMatterWakesForABodyAndForAForce) {
  const std::string asleep = run_for(3, hammock(), calmed(10));
  play(asleep + go_on("hit", "{type: join_geometry, geometry: [$end, " + crate() + "]}", 2, calmed(5)),
       "end hit");
  EXPECT_EQ(top_speed(), 0);
  EXPECT_LT(lowest("hit"), lowest() - 0.005);
  EXPECT_GT(last_body("position", "hit").z, 0);
  play(asleep +
           go_on(
               "blown", "$end", 0.5,
               calmed(5, "{type: apply_force_field, geometry: $now, mode: acceleration, force: [0, 0, 20]}")),
       "blown");
  EXPECT_GT(highest("blown"), 0.005);
}

TEST_P(Editing, GluedBodiesLieInAHammockAsOne) {
  const std::string pair = body(
      "shape: {type: box_shape, size: 0.2}, points: {type: points, positions: [[-0.1, 0, 0.15], [0.1, 0, "
      "0.15]]}");
  play(run_for(2, hammock() + ", {type: glue, strength: 1e6, geometry: " + pair + "}", calmed(5)));
  const std::vector<Vector> places = all("position", ComponentKind::Physics);
  EXPECT_NEAR(length(places[1] - places[0]), 0.2, 1e-4);
  EXPECT_NEAR(places[0].z, 0.05, 0.05);
}

TEST_P(Editing, MasksLetThingsThrough) {
  play(run_for(0.5, cloth(grid(6), "pinned: abs(position.x) > 0.499, collision_mask: 2") + ", " + crate() +
                        ", " + cloth(grid(3, "scale: 0.3, translation: [0, 0.3, 0.1]"))));
  EXPECT_LT(last_body().z, -1);
  EXPECT_LT(all("position").back().z, -1);
}

class Repeating : public Editing {
 protected:
  /// All kinds meet, tear and are tied, in enough points for several tasks.
  static std::string busy() {
    const std::string sheet = cloth(grid(52, "translation: [0, 0, -1.2], scale: 1.5"),
                                    "pinned: abs(position.x) > 0.749"),
                      jelly = "{type: soft_body, mesh: " +
                              placed("{type: sphere_mesh, radius: 0.1}", "translation: [0.4, 0, -1.08]") +
                              ", spacing: 0.07, density: 100}",
                      tube = cloth(placed("{type: torus_mesh, segments: 10, rings: 6}",
                                          "scale: 0.3, translation: [-0.4, 0, -1.14]"),
                                   "pressure: 20, damping: 5");
    return fmt::format("world: {{type: physics_world, bodies: [{}, {}, {}, {}]}}\n",
                       with_weight(rope("stretch_stiffness: 1e4, tear_strain: 0.012")), sheet, jelly, tube);
  }
};
SCREE_ON_EACH_ENGINE(Repeating);

TEST_P(Repeating, OnAnyNumberOfThreadsAndAnyProcessor) {
  expect_to_repeat(busy() + go_on("end", "$world", 0.25));
  EXPECT_LT(last_body().z, -1.05);
}

TEST_P(Repeating, AfterAFork) {
  if (!is_exact()) GTEST_SKIP() << "the bodies drift";
  play(busy() + go_on("half", "$world", 0.15) + "forked: {type: fork_world, geometry: $half}\n" +
           go_on("end", "$half", 0.1) + go_on("other", "$forked", 0.1),
       "end other");
  expect_same(result["end"].geometry(), result["other"].geometry());
}

}  // namespace
}  // namespace scree::test
