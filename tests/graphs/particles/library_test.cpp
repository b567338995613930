#include <fmt/core.h>
#include <gtest/gtest.h>

#include <set>

#include "tests/support/graph.hpp"

namespace scree {
namespace {

test::Result stream(const std::string& sockets, const std::string& lifetime = "100") {
  return test::run(fmt::format(R"(
frames: {{end: 49}}
nodes:
  sim:
    type: simulation
    substeps: 2
    state: {{p: empty, carry: 0}}
    nodes:
      moved: {{type: particle_step, geometry: $p, gravity: 0}}
      alive: {{type: kill_by_age, geometry: $moved, lifetime: {}}}
      more: {{type: emit, geometry: $alive, {}}}
    next: {{p: $more, carry: $more.carry}}
outputs: {{p: $sim.p}}
)",
                               lifetime, sockets));
}

TEST(Emit, CarriesFractionsOverAndSpacesAStreamEvenly) {
  for (const float rate : {0.0F, 0.6F, 7.0F, 48.0F, 100.0F, 333.3F}) {
    const test::Result result =
        stream(fmt::format("rate: {}, position: [1, 0, 0], velocity: position * 3", rate));
    ASSERT_EQ(result.component("p").points().size(), size_t(rate * 2)) << rate;
    const auto positions = result.attribute<Vector>("p", "position");
    for (size_t k = 0; k < positions.size(); ++k) {
      ASSERT_NEAR(positions[k].x, 1 + 3 * (2 - double(k + 1) / rate), 1e-4 + 0.004 / rate)
          << rate << " " << k;
    }
  }
}

TEST(Emit, CountsASteadyRateExactlyThroughALongRun) {
  for (const auto& [rate, fps, substeps] :
       {std::tuple(0.7, 24.0, 4), {0.013, 25.0, 3}, {100.0, 24.0, 1}, {33.3, 29.97, 2}, {1000.0, 30.0, 1}}) {
    constexpr int frames = 30000;
    const test::Result result = test::run(fmt::format(R"(
frames: {{end: {}, fps: {}}}
nodes:
  sim:
    type: simulation
    substeps: {}
    state: {{born: 0, most: 0}}
    nodes: {{new: {{type: statistic, geometry: {{type: emit, rate: {}}}}}}}
    next: {{born: $born + $new.count, most: 'max($most, $new.count)'}}
outputs: {{born: $sim.born, most: $sim.most}}
)",
                                                      frames + 1, fps, substeps, rate));
    EXPECT_EQ(result.get<int32_t>("born"), int32_t(rate * frames / fps + 1e-6)) << rate;
    EXPECT_EQ(result.get<int32_t>("most"), int32_t(std::ceil(rate / fps / substeps))) << rate;
  }
}

TEST(Emit, IntegratesARateThatChangesThroughItsCarry) {
  // The sum of 30.3 t dt over 96 steps of 1/48 s is 61.2.
  EXPECT_EQ(stream("rate: 30.3 * time, carry: $carry").component("p").points().size(), 61);
}

TEST(Emit, NeverRepeatsAnIdOrARandomValueAsParticlesDie) {
  const test::Result result = stream("rate: 100, position: 'random_vector(0, 1, 1)'", "0.505");
  const auto ids = result.attribute<int32_t>("p", "id");
  ASSERT_EQ(ids.size(), 51);
  EXPECT_EQ(ids.front(), 149);
  EXPECT_EQ(ids.back(), 199);
  std::set<float> places;
  for (const Vector position : result.attribute<Vector>("p", "position")) places.insert(position.x);
  EXPECT_EQ(places.size(), ids.size());
}

TEST(SeparateParticles, TwoGrainsPartByMassAndStopClosing) {
  const test::Result result = test::run(R"(
nodes:
  pair:
    type: set_attributes
    geometry: {type: points, positions: [[0, 0, 0], [0.6, 0, 0]]}
    values: {radius: 0.25 + 0.5 * index, mass: 1 + 2 * index, velocity: [4 - 4 * index, 0, 0]}
outputs:
  p: {type: separate_particles, geometry: $pair}
  none: {type: separate_particles, geometry: empty}
)");
  for (int i = 0; i < 2; ++i) {
    EXPECT_NEAR(result.attribute<Vector>("p", "position")[i].x, i == 0 ? -0.3 : 0.7, 1e-6);
    EXPECT_NEAR(result.attribute<Vector>("p", "velocity")[i].x, 1, 1e-6);
  }
}

TEST(SeparateParticles, AClumpAtOnePlaceSpreadsUntilNoneOverlapAndGainsNoSpeed) {
  const test::Result result = test::run(R"(
nodes:
  loop:
    type: repeat
    iterations: 60
    state: {p: {type: points, count: 100}}
    next: {p: {type: separate_particles, geometry: $p}}
outputs: {p: $loop.p}
)");
  const auto positions = result.attribute<Vector>("p", "position");
  for (size_t i = 0; i < positions.size(); ++i) {
    ASSERT_LT(length(positions[i]), 0.5F);
    for (size_t j = 0; j < i; ++j) ASSERT_GT(length(positions[i] - positions[j]), 0.095F);
  }
  for (const Vector velocity : result.attribute<Vector>("p", "velocity")) ASSERT_EQ(velocity, Vector{});
}

TEST(CleanPoints, RemovesExactlyTheStraysAtAnyScaleAndKeepsOrderAndAttributes) {
  EXPECT_EQ(test::run_file("graphs/tools/clean_points.yaml").get<int32_t>("removed"), 100);
  for (const float scale : {0.001F, 5000.0F}) {
    const test::Result result = test::run(fmt::format(R"(
nodes:
  scan: {{type: read_geometry, path: graphs/data/noisy_scan.ply, scale: {}}}
  cleaned: {{type: ./graphs/tools/clean_points.yaml, scan: $scan}}
outputs:
  cleaned: $cleaned.points
  vase: {{type: delete, geometry: $scan, selection: 'color == rgb(1, 0, 0)'}}
)",
                                                      scale));
    for (const char* name : {"position", "color"}) {
      EXPECT_TRUE(same_values(result.array("cleaned", name), result.array("vase", name)));
    }
    EXPECT_TRUE(result.warnings.empty());
  }
}

}  // namespace
}  // namespace scree
