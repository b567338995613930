// What grains and liquid have in common.
#include "tests/nodes/matter/particles.hpp"

namespace scree::test {
namespace {

class Flows : public ParticleScene {
 protected:
  /// Liquid and grains, each for that spacing.
  static std::array<std::string, 2> both(const std::string& points, float spacing,
                                         const std::string& sockets = "name: it") {
    return {fmt::format("{{type: liquid, points: {}, spacing: {}, {}}}", points, spacing, sockets),
            fmt::format("{{type: grains, points: {}, radius: {}, {}}}", points, 0.45F * spacing, sockets)};
  }
  /// A ball with a thin wall, full to that share of its radius, is shaken and turned.
  void expect_none_to_leave(float radius, float share, float spacing, double seconds, float amplitude,
                            size_t least_count) {
    const std::string can =
        body(fmt::format("motion: kinematic, shape: {{type: mesh_shape, geometry: {{type: sphere_mesh, "
                         "radius: {}, segments: 24, rings: 12}}}}",
                         radius));
    const std::string points = fmt::format(
        "{{type: points_in_mesh, mesh: {{type: sphere_mesh, radius: {}}}, spacing: {}, jitter: 0.1}}",
        share * radius, spacing);
    const std::string shaken = fmt::format(
        "{{type: set_attributes, geometry: $now, component: physics, values: {{position: 'vec(sin($t * 7), "
        "0, sin($t * 9)) * {}', rotation: 'euler($t * 10, 0, $t * 5)'}}}}",
        amplitude);
    for (const std::string& stuff : both(points, spacing)) {
      play(run_for(seconds, can + ", " + stuff, shaken));
      EXPECT_GE(all("position").size(), least_count);
      EXPECT_EQ(
          count_where([&, middle = last_body()](Vector place) { return !(length(place - middle) < radius); }),
          0)
          << stuff;
    }
  }
  static std::string busy() {
    return fmt::format(
        "world: {{type: physics_world, bodies: [{}, {}, {}, {}, {}]}}\n", tank(0.4F),
        water({20, 20, 12}, 0.02F, {}, "surface_tension: 0.5, viscosity: 5"),
        sand({16, 16, 18}, 0.008F, {0, 0, 0.25F}, "friction: 'random(0.2, 0.8)', cohesion: 100"),
        cloth(grid(6, "scale: 0.3, translation: [0, 0, 0.245]")),
        box("0.1", 0.66F, "velocity: [0.2, 0, -2]"));
  }
};
SCREE_ON_EACH_ENGINE(Flows);

/// The engine has no part in this, and it takes long.
class LargeFlows : public Flows {};
INSTANTIATE_TEST_SUITE_P(, LargeFlows, testing::Values("bullet"));

TEST_P(LargeFlows, NoneOfAHundredThousandLeavesAShakenMeshInTenSeconds) {
  expect_none_to_leave(15.2F, 0.77F, 0.4F, 10, 0.3F, 100'000);
}

TEST_P(Flows, NoneLeavesAMeshThatMovesFartherThanASpacingInEachSubstep) {
  expect_none_to_leave(0.06F, 0.6F, 0.004F, 0.6, 1.5F, 2000);
}

TEST_P(Flows, AThinBoxStopsAFastStream) {
  for (const std::string& stuff :
       both(lattice({5, 5, 20}, 0.01F, {0, 0, 0.3F}), 0.01F, "velocity: [0, 0, -80]")) {
    play(run_for(0.05, box("[50, 50, 0.001]", 0, "motion: static") + ", " + stuff));
    EXPECT_GT(lowest(), 0) << stuff;
  }
}

TEST_P(Flows, ADeformingMeshLiftsThem) {
  const std::string tray =
      "{type: delete, geometry: {type: box_mesh, size: 0.3}, domain: face, selection: position.z > 0.1}";
  const std::string raised = fmt::format(
      "{{type: set_shape, geometry: $now, deform: true, shape: {{type: mesh_shape, geometry: {}}}}}",
      placed(tray, "translation: [0, 0, 2 * $t * $t]"));
  for (const std::string& stuff : both(lattice({12, 12, 4}, 0.02F, {0, 0, -0.15F}, 0.05F), 0.02F)) {
    play(run_for(0.5,
                 body("motion: kinematic, shape: {type: mesh_shape, geometry: " + tray + "}") + ", " + stuff,
                 raised));
    EXPECT_GT(lowest(), 0.35) << stuff;
    EXPECT_NEAR(mean("velocity").z, 2, 0.15) << stuff;
  }
}

TEST_P(Flows, ALightBucketThatIsDroppedKeepsThemAndComesToRest) {
  const std::string bucket = body(
      "shape: {type: concave_shape, geometry: {type: delete, geometry: {type: box_mesh, size: [0.3, 0.3, "
      "0.8]}, domain: face, selection: position.z > 0.3}}, position: [0, 0, 0.6], mass: 0.5");
  for (const std::string& stuff : both(lattice({12, 12, 12}, 0.02F, {0, 0, 0.23F}, 0.05F), 0.02F)) {
    play(run_for(3, fmt::format("{}, {}, {}", level(), stuff, bucket)));
    EXPECT_EQ(count_where([&, middle = last_body()](Vector place) {
                return std::hypot(place.x - middle.x, place.y - middle.y) > 0.22F ||
                       place.z < middle.z - 0.4F;
              }),
              0)
        << stuff;
    EXPECT_LT(top_speed(), 0.1) << stuff;
  }
}

TEST_P(Flows, AllThatMeetsKeepsItsMomentum) {
  const std::string targets[] = {
      box("0.2", 0.1F, "density: 500"), box("[0.02, 0.3, 0.3]", 0.1F, "density: 50"),
      water({8, 8, 8}, 0.025F), sand({8, 8, 8}, 0.03F),
      cloth(grid(10, "scale: 0.4, rotation: [0, 90, 0], translation: [0, 0, 0.1]"), "density: 5")};
  for (const std::string& target : targets) {
    for (const std::string& stuff :
         both(lattice({8, 8, 8}, 0.02F, {-0.45F, 0.03F, 0}, 0.05F), 0.02F, "velocity: [2, 0, 0]")) {
      play(run_for(0.4, stuff + ", " + target, "$now", "[0, 0, 0]") +
               "start: {type: snapshot, geometry: $world}\n",
           "end start");
      EXPECT_TRUE(is_near(momentum(), momentum("start"), 0.01F * momentum("start").x)) << stuff << target;
      EXPECT_LT(mean("velocity", "end", 0, 512).x, 1.99) << stuff << target;
    }
  }
}

TEST_P(Flows, AtOnePlaceOrInsideABodyTheyPartGently) {
  for (const std::string& stuff : both("{type: points, count: 100}", 0.02F)) {
    play(run_for(2, stuff, "$now", "[0, 0, 0]"));
    EXPECT_LT(top_speed(), 0.6) << stuff;
    const std::vector<Vector> places = all("position");
    for (size_t i = 1; i < places.size(); ++i) EXPECT_GT(length(places[i] - places[0]), 0.008) << stuff;
  }
  // On the ground, chance decides how fast the odd drop is squeezed out.
  for (int count = 50; count <= 80; count += 10) {
    for (const std::string& stuff :
         both(fmt::format("{{type: points, count: {}, position: [0, 0, 0.01]}}", count), 0.02F)) {
      play(run_for(0.2, level() + ", " + stuff));
      float sum = 0;
      for (const Vector velocity : all("velocity")) sum += length(velocity);
      EXPECT_LT(sum / float(count), 0.5) << stuff;
      EXPECT_LT(top_speed(), 4) << stuff;
      EXPECT_TRUE(says(result.warnings.at(0), {"about 0 apart"}));
    }
  }
  for (const std::string& stuff : both(lattice({6, 6, 6}, 0.02F, {0, 0, -0.06F}), 0.02F)) {
    play(run_for(1, box("0.2", 0, "motion: static") + ", " + stuff, "$now", "[0, 0, 0]"));
    EXPECT_LT(top_speed(), 0.6) << stuff;
    EXPECT_EQ(count_where([](Vector place) {
                return std::max({std::abs(place.x), std::abs(place.y), std::abs(place.z)}) < 0.1F;
              }),
              0)
        << stuff;
  }
}

TEST_P(Flows, AVesselThatIsAHullGetsAWarning) {
  const auto vessel = [](const char* shape, float x) {
    return body(
        fmt::format("shape: {{type: {}, geometry: {{type: box_mesh, size: 0.4}}}}, motion: static, "
                    "position: [{}, 0, 0], name: cup",
                    shape, x));
  };
  const std::string filling = ", " + water({4, 4, 4}, 0.02F);
  play(run_for(0.05, vessel("convex_hull_shape", 0) + filling));
  ASSERT_EQ(result.warnings.size(), 1);
  EXPECT_TRUE(says(result.warnings[0], {"inside", "'cup'", "mesh_shape"}));
  for (const std::string& harmless : {vessel("mesh_shape", 0), vessel("convex_hull_shape", 0.3F)}) {
    play(run_for(0.05, harmless + filling));
    EXPECT_TRUE(result.warnings.empty()) << harmless;
  }
}

TEST_P(Flows, UncoloredWaterIsBlueBesideColoredSand) {
  play(run_for(0.05, water({1, 1, 1}, 0.02F) + ", " + sand({1, 1, 1}, 0.01F, {1, 0, 0}, "color: [1, 0, 0]")));
  const std::vector<Color> colors = all<Color>("color", matter_kind);
  EXPECT_GT(colors.at(0).b, 2 * colors[0].g);
  EXPECT_EQ(colors.at(1), (Color{1, 0, 0}));
}

TEST_P(Flows, DeletingSomeLeavesAHeapStandingAndWakesWhatLayOnThem) {
  const std::string stray = sand({1, 1, 1}, 0.01F, {3, 0, 0});
  play(run_for(2.5,
               fmt::format("{}, {}, {}", level(), stray, sand({10, 10, 20}, 0.01F, {}, "friction: 0.8"))) +
           "before: {type: snapshot, geometry: $fewer}\n" +
           "fewer: {type: delete, geometry: $end, component: matter, selection: index == 0}\n" +
           go_on("kept", "$fewer", 0.4) + "same: {type: snapshot, geometry: $kept}\n" +
           "dug: {type: delete, geometry: $kept, component: matter, selection: position.z < 0.05}\n" +
           go_on("sunk", "$dug", 0.5),
       "before same sunk");
  EXPECT_NEAR(mean("position", "same").z, mean("position", "before").z, 1e-5);
  EXPECT_NEAR(lowest("sunk"), 0.01, 1e-3);
}

TEST_P(Flows, PinsHoldAndCarryThemAndMasksLetThemThrough) {
  const std::string bed = fmt::format("{{type: set_attributes, geometry: {}, values: {{b@pinned: true}}}}",
                                      sand({20, 20, 2}, 0.01F, {0, 0, -0.048F}, "collision_group: 2"));
  for (const auto& [mask, held] : {std::pair(-1, true), {1, false}}) {
    play(run_for(0.5, bed + ", " + sand({4, 4, 2}, 0.01F, {}, fmt::format("collision_mask: {}", mask)),
                 pins_at("v@rest_position + vec(0, 0, 0.2 * $t)")));
    EXPECT_NEAR(mean("position", "end", 0, 800).z, 0.076, 1e-3);
    EXPECT_EQ(mean("position", "end", 800).z > 0.08, held);
  }
}

TEST_P(Flows, FarFromTheOriginAHeapStillRests) {
  play(run_for(5, level() + ", " + sand({8, 8, 12}, 0.02F, {700, -500, 0}, "friction: 0.8")));
  EXPECT_LT(top_speed(), 0.005);
  EXPECT_GT(highest(), 0.1);
}

TEST_P(Flows, SettleDeletesThoseThatSpill) {
  play(fmt::format(
           "end: {{type: settle, geometry: {{type: physics_world, bodies: [{}, {}]}}, kill_height: -5}}",
           box("1", -0.5F, "motion: static"), sand({3, 1, 1}, 0.3F)),
       "end end.escaped end.asleep");
  EXPECT_EQ(all("position").size(), 1);
  EXPECT_EQ(result["end_escaped"].as<int32_t>(), 2);
  EXPECT_TRUE(result["end_asleep"].as<bool>());
}

TEST_P(Flows, BadValuesNameTheNode) {
  const std::string points = lattice({6, 6, 6}, 0.1F);
  const std::array<std::string, 3> cases[] = {
      {"end: {type: liquid, points: " + points + ", spacing: 0}", "(liquid)", "the spacing is 0"},
      {"end: {type: liquid, points: " + points + ", spacing: 0.1, viscosity: -1}", "(liquid)",
       "the viscosity of point 0"},
      {"end: {type: grains, points: " + points + ", radius: 0.01 * (3 - index)}", "(grains)",
       "the radius of point 3 is 0"},
      {"end: {type: grains, points: {type: points, count: 1, position: .nan}}", "(grains)", "not finite"},
      {"end: {type: liquid_surface, geometry: " + water({2, 2, 2}, 0.1F) + ", voxel_size: -1}",
       "(liquid_surface)", "-1"},
      {run_for(0.1, water({3, 3, 3}, 0.1F),
               "{type: set_attributes, geometry: $now, component: matter, values: {radius: 0.05 + 0.001 * "
               "index}}"),
       "(time_step)", "more than 16 sizes"}};
  for (const auto& [graph, node, message] : cases)
    EXPECT_TRUE(says(failure(graph), {node.c_str(), message.c_str()}));
}

TEST_P(Flows, AreTheSameOnAnyNumberOfThreadsAndAnyProcessor) {
  expect_to_repeat(busy() + go_on("end", "$world", 0.1));
  EXPECT_GT(last_body("velocity").z, -2.5);
}

TEST_P(Flows, AreTheSameAfterAFork) {
  if (!is_exact()) GTEST_SKIP() << "the bodies drift";
  play(busy() + go_on("half", "$world", 0.1) + "forked: {type: fork_world, geometry: $half}\n" +
           go_on("end", "$half", 0.05) + go_on("other", "$forked", 0.05),
       "end other");
  expect_same(result["end"].geometry(), result["other"].geometry());
}

}  // namespace
}  // namespace scree::test
