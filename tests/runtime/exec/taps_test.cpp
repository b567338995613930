// Looking at a node's value beside the outputs, as the viewer does.
#include <gtest/gtest.h>

#include <random>

#include "runtime/api/standard.hpp"
#include "runtime/exec/instance.hpp"
#include "tests/support/engines.hpp"

namespace scree::test {
namespace {

constexpr const char* graph = R"(
scree: 1
nodes:
  places: {type: grid_points, counts: [2, 2, 3], spacing: 1.1, origin: [0, 0, 0.6]}
  boxes: {type: rigid_bodies, points: $places, shape: {type: box_shape}, rotation: random_rotation(1)}
  floor: {type: rigid_bodies, shape: {type: plane_shape}, motion: static}
  clock: {type: simulation, state: {n: 0}, next: {n: $n + 1}}
  sim:
    type: simulation
    state: {w: {type: physics_world, bodies: [$floor, $boxes]}}
    nodes:
      unread: $clock.n * 10
      sum: {type: repeat, iterations: 3, state: {s: 0}, nodes: {more: $s + frame}, next: {s: $more}}
      stepped: {type: time_step, geometry: {type: apply_force_field, geometry: $w, force: [[$sum.s * 0.01, 0, 0]]}}
    next: {w: $stepped}
  halting:
    type: simulation
    skip: frame % 4 == 0
    state: {n: 0}
    nodes: {twice: $n * 2}
    next: {n: $n + 1}
outputs: {scene: $sim.w, count: $halting.n})";

class Taps : public EngineTest {
 protected:
  /// Each is a label and an output.
  std::shared_ptr<const Program> tapped(
      const std::vector<std::pair<std::string, std::string>>& values) const {
    CompileOptions options;
    for (const auto& [label, output] : values) {
      const ir::Graph& known = plain_->graph;
      const auto given =
          std::ranges::find_if(known.given, [&, &label = label, &output = output](const auto& each) {
            return known.label(each.entry) == label && each.name == output;
          });
      if (given == known.given.end()) fail("there is no {} {}", label, output);
      options.taps.push_back({given->entry, output});
    }
    return compile_text(graph, "taps.yaml", plain_->registry, options);
  }

  static Instance open(const std::shared_ptr<const Program>& program, size_t budget) {
    return Instance(program, {.run = {.engine = GetParam()}, .cache_budget = budget, .is_watched = true});
  }

  std::shared_ptr<const Program> plain_ =
      compile_text(graph, "taps.yaml", standard_registry(), {.keep_links = true});
};
SCREE_ON_EACH_ENGINE(Taps);

TEST_P(Taps, TheyShowTheLastPassOfTheFrame) {
  Instance instance = open(tapped({{"sim.sum.more", ""}, {"sim.sum.s", ""}, {"sim.unread", ""}}), 0);
  instance.evaluate(7);
  EXPECT_EQ(instance.output(tap_name(0)).as<int32_t>(), 3 * 7);
  EXPECT_EQ(instance.output(tap_name(1)).as<int32_t>(), 2 * 7);
  EXPECT_EQ(instance.output(tap_name(2)).as<int32_t>(), 6 * 10);
}

TEST_P(Taps, LookingIntoASimulationGoesOnFromWhatWasPlayed) {
  Instance instance = open(plain_, 64U << 20U);
  instance.evaluate(60);
  instance.update(tapped({{"sim.stepped", "geometry"}}));
  instance.evaluate(61);
  EXPECT_EQ(instance.simulated_frames(100), (std::vector{std::pair(1, 61)}));
  const std::vector<ProfileRow> rows = instance.profile();
  EXPECT_EQ(std::ranges::find(rows, "sim.stepped", &ProfileRow::label)->cost.calls, 1U);

  instance.update(plain_);
  instance.evaluate(61);
  EXPECT_EQ(std::ranges::count(instance.profile(), "sim.stepped", &ProfileRow::label), 0);
}

TEST_P(Taps, AnyOrderOfTapsAndFramesGivesAFreshRunsValues) {
  const std::vector<std::pair<std::string, std::string>> all{
      {"sim.stepped", "geometry"}, {"sim.stepped", "contacts"}, {"sim.w", ""},
      {"sim.unread", ""},          {"sim.sum.more", ""},        {"sim.sum", "iterations"},
      {"halting.twice", ""},       {"boxes.shape", "shape"}};
  std::mt19937 random(5);
  Instance kept = open(plain_, 1U << 20U);
  for (int round = 0; round < 60; ++round) {
    std::vector<std::pair<std::string, std::string>> chosen;
    std::ranges::sample(all, std::back_inserter(chosen), static_cast<int>(random() % 3), random);
    const auto program = tapped(chosen);
    const int frame = 1 + static_cast<int>(random() % 20);
    kept.update(program);
    if (random() % 2 == 0) kept.simulate(1 + static_cast<int>(random() % 20));
    kept.evaluate(frame);
    Instance fresh = open(program, 0);
    fresh.evaluate(frame);
    for (const OutputInfo& output : program->outputs) {
      ASSERT_EQ(digest_of(kept.output(output.name)), digest_of(fresh.output(output.name)))
          << output.name << " in round " << round;
    }
  }
}

}  // namespace
}  // namespace scree::test
