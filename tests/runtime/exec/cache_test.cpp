// What runs again after a change, counted by the profile.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include "core/base/pool.hpp"
#include "runtime/exec/instance.hpp"
#include "tests/runtime/exec/runs.hpp"
#include "tests/support/engines.hpp"
#include "tests/support/graph.hpp"

namespace scree::test {
namespace {

constexpr size_t mebibyte = size_t{1} << 20U;

std::shared_ptr<const Program> pile(float friction = 0.5F, float green = 0) {
  return compile(fmt::format(R"(
inputs: {{red: {{type: float, default: 0}}, wind: {{type: float, default: 0}}}}
nodes:
  places: {{type: grid_points, counts: [2, 2, 4], spacing: 1.5, origin: [0, 0, 1]}}
  boxes: {{type: rigid_bodies, points: $places, shape: {{type: box_shape}}, rotation: random_rotation(1), friction: {}}}
  floor: {{type: rigid_bodies, shape: {{type: plane_shape}}, motion: static}}
  sim:
    type: simulation
    state: {{w: {{type: physics_world, bodies: [$floor, $boxes]}}}}
    nodes:
      stepped: {{type: time_step, geometry: {{type: apply_force_field, geometry: $w, force: [[$wind, 0, 0]]}}}}
    next: {{w: $stepped}}
  painted: {{type: set_attributes, geometry: $sim.w, values: {{color: [$red, {}, 0]}}}}
outputs: {{scene: $painted}})",
                             friction, green));
}

Array positions_at(Instance& instance, int frame) {
  instance.evaluate(frame);
  return *instance.output("scene").geometry().find(ComponentKind::Physics)->points().find("position");
}

class Cached : public EngineTest {
 protected:
  static std::unique_ptr<Instance> open(size_t budget, size_t max_memory = 0) {
    return std::make_unique<Instance>(pile(),
                                      InstanceOptions{.run = {.max_memory = max_memory, .engine = GetParam()},
                                                      .profile = true,
                                                      .cache_budget = budget,
                                                      .follows_files = true});
  }
  /// The steps that reaching the frame takes.
  static uint64_t steps_to(Instance& instance, int frame) {
    const uint64_t before = runs_of(instance, "sim.stepped");
    instance.evaluate(frame);
    return runs_of(instance, "sim.stepped") - before;
  }
};
SCREE_ON_EACH_ENGINE(Cached);

TEST_P(Cached, WhatComesAfterASimulationLeavesItRunningEvenWithNoBudget) {
  const auto instance = open(0);
  EXPECT_EQ(steps_to(*instance, 30), 29U);
  instance->set_input("red", 1.0F);
  EXPECT_EQ(steps_to(*instance, 30), 0U);
  instance->set_input("wind", 0.0F);
  EXPECT_EQ(steps_to(*instance, 31), 1U);
  instance->update(pile(0.5F, 1));
  EXPECT_EQ(steps_to(*instance, 32), 1U);
  EXPECT_TRUE(same_values(positions_at(*instance, 40), positions_at(*open(0), 40)));
  EXPECT_EQ(instance->cached_bytes(), 0U);
}

TEST_P(Cached, FramesThatWerePlayedAndEditsThatWereUndoneCostNoStep) {
  const auto instance = open(64 * mebibyte);
  instance->evaluate(30);
  for (const int frame : {1, 17, 29, 2, 30}) EXPECT_EQ(steps_to(*instance, frame), 0U);
  instance->update(pile(0.1F));
  EXPECT_EQ(steps_to(*instance, 30), 29U);
  EXPECT_EQ(runs_of(*instance, "places"), 0U) << "the edit does not feed it";
  instance->update(pile());
  for (const int frame : {30, 12}) EXPECT_EQ(steps_to(*instance, frame), 0U);
  EXPECT_EQ(steps_to(*instance, 31), 1U);
  EXPECT_TRUE(same_values(positions_at(*instance, 31), positions_at(*open(0), 31)));
}

TEST_P(Cached, AChangeFromAFrameOnKeepsTheFramesBeforeIt) {
  const auto instance = open(64 * mebibyte), fresh = open(0);
  instance->evaluate(30);
  for (Instance* each : {instance.get(), fresh.get()}) each->set_input_from(20, "wind", 5.0F);
  EXPECT_EQ(steps_to(*instance, 19), 0U);
  EXPECT_TRUE(same_values(positions_at(*instance, 30), positions_at(*fresh, 30)));
}

TEST_P(Cached, ItKeepsToItsBudgetAndGivesWayToTheLimit) {
  const auto plain = open(0);
  const Array expected = positions_at(*plain, 100);
  const auto small = open(100'000);
  for (int frame = 1; frame <= 100; ++frame) {
    small->evaluate(frame);
    ASSERT_LE(small->cached_bytes(), 100'000U);
  }
  EXPECT_GT(small->cached_bytes(), 50'000U);
  const auto tight = open(64 * mebibyte, peak_bytes(*plain->execution().pool()) + 100'000);
  EXPECT_TRUE(same_values(positions_at(*tight, 100), expected));
}

TEST_P(Cached, AfterForgettingAnErrorIsMendedWithoutAReplay) {
  const auto instance = open(0), fresh = open(0);
  for (Instance* each : {instance.get(), fresh.get()}) {
    for (int frame = 2; frame <= 20; ++frame) each->set_input_from(frame, "wind", float(frame));
  }
  instance->evaluate(20);
  instance->forget_before(20);
  instance->set_input_from(22, "wind", NAN);
  EXPECT_THROW(instance->evaluate(25), GraphError);
  instance->set_input_from(22, "wind", 20.0F);
  EXPECT_EQ(steps_to(*instance, 25), 5U);
  EXPECT_EQ(instance->warnings().empty(), is_exact());
  EXPECT_TRUE(!is_exact() || same_values(positions_at(*instance, 25), positions_at(*fresh, 25)));
}

TEST(Cache, AnArrayThatItSharesIsNotWhatBreaksTheLimit) {
  const auto program = compile(R"(
nodes:
  cloud: {type: points, count: 1000000}
  moved: {type: set_attributes, geometry: $cloud, values: {position: position + 1}}
  all: {type: statistic, geometry: $moved, value: position}
outputs: {sum: $all.sum})");
  Instance instance(program, {.run = {.max_memory = 16 * mebibyte}, .cache_budget = 64 * mebibyte});
  instance.evaluate(1);
  EXPECT_EQ(instance.output("sum").as<Vector>().x, 1e6F);
}

TEST(Cache, RecordedChangesStillCountAfterAnEdit) {
  const auto scaled_by = [](int factor) {
    return compile(fmt::format(
        "inputs: {{x: {{type: float, default: 0}}}}\nnodes: {{y: $x * {}}}\noutputs: {{y: $y}}", factor));
  };
  Instance instance(scaled_by(2));
  for (int frame = 2; frame <= 2000; ++frame) instance.set_input_from(frame, "x", float(frame));
  const size_t before = used_bytes(*instance.execution().pool());
  ASSERT_GT(before, 100'000U);
  instance.update(scaled_by(3));
  EXPECT_NEAR(double(used_bytes(*instance.execution().pool())), double(before), 20'000);
}

}  // namespace
}  // namespace scree::test
