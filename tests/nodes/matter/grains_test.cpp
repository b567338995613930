// Grains against what is known of sand.
#include <map>

#include "tests/nodes/matter/particles.hpp"

namespace scree::test {
namespace {

class Grains : public ParticleScene {
 protected:
  /// Of the line that fits the heap's outline best, without its tip and its foot.
  float heap_angle(float ring_width) const {
    std::map<int, std::vector<float>> rings;
    for (const Vector place : all("position"))
      rings[int(std::hypot(place.x, place.y) / ring_width)].push_back(place.z);
    float count = 0, x = 0, y = 0, xx = 0, xy = 0;
    for (auto& [ring, heights] : rings) {
      std::ranges::sort(heights);
      const float top = heights[heights.size() * 97 / 100], along = float(ring) * ring_width;
      if (top < 0.2F * highest() || top > 0.85F * highest()) continue;
      std::tie(count, x, y, xx, xy) =
          std::tuple(count + 1, x + along, y + top, xx + along * along, xy + along * top);
    }
    return std::atan(-(count * xy - x * y) / (count * xx - x * x)) * 180 / pi;
  }
};
SCREE_ON_EACH_ENGINE(Grains);

TEST_P(Grains, APouredHeapStandsAtTheAngleOfItsFrictionAndStays) {
  for (const float friction : {0.35F, 0.6F, 0.85F}) {
    // The spout rises with the heap.
    play(
        fmt::format(R"(world: {{type: physics_world, bodies: {}}}
pouring:
  type: repeat
  iterations: 100
  state: {{now: $world, count: 0}}
  nodes:
    top: {{type: statistic, geometry: $now, component: matter, selection: length(velocity) < 0.3, value: position.z}}
    spout: {{type: transform_geometry, geometry: {}, translation: [0, 0, $top.max + 0.08], rotation: [0, 0, 37 * $count]}}
    more: {{type: grains, points: $spout, radius: 0.01, friction: {}, velocity: [0, 0, -0.4]}}
  next:
    now: {{type: time_step, geometry: {{type: join_geometry, geometry: [$now, $more]}}, delta_time: 1 / 15}}
    count: $count + 1
rested: {{type: snapshot, geometry: $calm}}
)",
                    level("friction: 2"), lattice({6, 6, 2}, 0.024F, {}, 0.08F), friction) +
            go_on("calm", "$pouring.now", 4) +
            go_on("end", "$calm", 0.5,
                  "{type: set_attributes, geometry: $now, component: matter, values: {mass: mass * 1.0001}}"),
        "end rested");
    EXPECT_NEAR(heap_angle(0.03F), std::atan(friction) * 180 / pi, 5) << friction;
    // The edit keeps it awake.
    EXPECT_NEAR(highest(), highest("rested"), 1e-4) << friction;
    EXPECT_NEAR(mean().z, mean("position", "rested").z, 1e-4) << friction;
  }
}

// Beverloo's law: the rate does not depend on how much lies above, and is about 0.58 √g (D - 1.4 d)^2.5 of
// bulk volume.
TEST_P(Grains, AnHourglassRunsAtASteadyRate) {
  // A tube whose floor has a hole of 8 cm.
  const std::string glass = body(
      "motion: static, shape: {type: mesh_shape, geometry: {type: set_attributes, geometry: {type: "
      "grid_mesh, columns: 32, rows: 2}, values: {position: "
      "'euler(0, 0, 360 * position.x) * vec(if(position.y < -0.1, 0.04, 0.11), 0, if(position.y > 0.1, 2, "
      "0))'}}}");
  const std::string drained =
      "{type: delete, geometry: $now, component: matter, selection: position.z < -0.05}";
  std::string graph =
      fmt::format("world: {{type: physics_world, bodies: [{}, {}]}}\n", glass, sand({12, 12, 110}, 0.005F)) +
      go_on("t0", "$world", 0.8, drained);
  for (int i = 1; i <= 4; ++i)
    graph += fmt::format("s{0}: {{type: snapshot, geometry: $t{0}}}\n", i - 1) +
             go_on(fmt::format("t{}", i), fmt::format("$t{}", i - 1), 0.6, drained);
  play(graph + "s4: $t4\n", "s0 s1 s2 s3 s4");
  const auto fallen = [&](int i) {
    return -float(count_where([](Vector place) { return place.z > 0; }, fmt::format("s{}", i)));
  };
  const float each = (fallen(4) - fallen(0)) / 4;
  for (int i = 0; i < 4; ++i) EXPECT_NEAR(fallen(i + 1) - fallen(i), each, 0.1 * each) << i;
  const float expected =
      0.58F * std::sqrt(g) * std::pow(0.08F - 0.014F, 2.5F) * 0.6F * 0.58F / (pi / 6 * 1e-6F);
  EXPECT_NEAR(each, expected, 0.3 * expected);
}

TEST_P(Grains, WetSandKeepsAWallThatDrySandLoses) {
  const auto height_with = [&](float cohesion) {
    const std::string packed = run_for(0.6, tank(0.1F) + ", " + sand({8, 8, 24}, 0.005F, {}, "cohesion: 0"));
    const std::string freed = fmt::format(
        "freed: {{type: set_attributes, geometry: {{type: delete, geometry: $end, component: physics, "
        "selection: index > 0}}, component: matter, values: {{f@cohesion: {}}}}}\n",
        cohesion);
    play(packed + freed + go_on("later", "$freed", 1), "later");
    return mean("position", "later").z;
  };
  // 1,536 grains of 1 cm fill the tank to 0.14 m.
  EXPECT_NEAR(height_with(2000), 0.07, 0.008);
  EXPECT_LT(height_with(0), 0.035);
}

TEST_P(Grains, BearACrateAndBuryALightBox) {
  play(run_for(
      1, fmt::format("{}, {}, {}", level(), sand({20, 20, 1}, 0.01F), box("0.3", 0.3F, "density: 1000"))));
  EXPECT_NEAR(last_body().z, 0.17, 0.002);

  play(run_for(2, fmt::format("{}, {}, {}", tank(0.4F), sand({16, 16, 20}, 0.01F, {0, 0, 0.15F}),
                              box("0.1", 0.05F, "density: 100"))));
  EXPECT_TRUE(is_near(last_body(), {0, 0, 0.05F}, 0.003F));
  EXPECT_EQ(count_where([](Vector place) {
              return std::max({std::abs(place.x), std::abs(place.y), place.z - 0.05F}) < 0.055F;
            }),
            0);
  EXPECT_LT(top_speed(), 0.01);
}

TEST_P(Grains, OfVeryDifferentSizesLieOnEachOther) {
  play(run_for(1.5, fmt::format("{}, {}, {}", tank(0.2F), sand({16, 16, 12}, 0.005F),
                                sand({2, 2, 1}, 0.04F, {0, 0, 0.15F}))));
  const std::vector<Vector> places = all("position");
  for (size_t large = 3072; large < places.size(); ++large) {
    EXPECT_GT(places[large].z, 0.07);
    for (size_t small = 0; small < 3072; ++small) ASSERT_GT(length(places[large] - places[small]), 0.043);
  }
}

}  // namespace
}  // namespace scree::test
