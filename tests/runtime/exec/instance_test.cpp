#include "runtime/exec/instance.hpp"

#include <gtest/gtest.h>

#include "tests/runtime/exec/runs.hpp"
#include "tests/support/graph.hpp"

namespace scree::test {
namespace {

float fall_speed(const Value& bodies) {
  return -read(bodies.geometry().find(ComponentKind::Physics)->points(), builtin::velocity)
              .view<Vector>()[0]
              .z;
}

constexpr const char* counter = R"(
inputs:
  step: {type: int, default: 1, max: 100}
nodes:
  steady: {type: statistic, geometry: {type: points, count: 5}}
  guard: {type: sample_index, geometry: {type: points, count: 50}, value: 0, index: $step}
  sim: {type: simulation, state: {n: 0}, next: {n: $n + $step + $guard + $steady * 0}}
outputs: {n: $sim})";

int32_t count_at(Instance& instance, int frame) {
  instance.evaluate(frame);
  return instance.output("n").as<int32_t>();
}

TEST(Instance, FramesInAnyOrderEqualPlayingFromTheStart) {
  Instance instance(compile(counter), {.profile = true});
  for (const int frame : {7, 3, 3, 20, 1, 21}) EXPECT_EQ(count_at(instance, frame), frame - 1);
  EXPECT_EQ(runs_of(instance, "steady"), 1U);
  EXPECT_THROW(instance.evaluate(0), GraphError);
}

TEST(Instance, AChangeFromAFrameOnIsReplayed) {
  Instance instance(compile(counter));
  EXPECT_EQ(count_at(instance, 5), 4);
  instance.set_input_from(6, "step", 10);
  EXPECT_EQ(count_at(instance, 8), 34);
  EXPECT_EQ(count_at(instance, 4), 3);
  EXPECT_EQ(count_at(instance, 8), 34);
  instance.set_input("step", 2);
  EXPECT_EQ(count_at(instance, 8), 14);
}

TEST(Instance, AnErrorLeavesItUsable) {
  Instance instance(compile(counter));
  EXPECT_THROW(instance.set_input("step", 101), Error);
  EXPECT_THROW(instance.set_input("step", 1.5F), Error);
  instance.set_input_from(4, "step", 60);
  EXPECT_THROW(instance.evaluate(5), GraphError);
  EXPECT_EQ(count_at(instance, 3), 2);
  instance.execution().cancel();
  EXPECT_THROW(instance.evaluate(2), Canceled);
  instance.execution().resume();
  EXPECT_EQ(count_at(instance, 2), 1);
}

TEST(Instance, EachNodeRunsAsSeldomAsItsInputsChange) {
  Instance instance(compile(R"(
nodes:
  outer:
    type: repeat
    iterations: 3
    state: {n: 0}
    nodes:
      i: iteration
      inner:
        type: repeat
        iterations: 4
        state: {m: $n}
        nodes:
          once: {type: statistic, geometry: empty}
          per_frame: {type: statistic, geometry: empty, value: frame}
          per_outer: {type: statistic, geometry: empty, value: $i}
          per_inner: {type: statistic, geometry: empty, value: $m}
        next: {m: $once + $per_frame + $per_outer + $per_inner}
    next: {n: $inner.m}
outputs: {n: $outer})"),
                    {.profile = true});
  for (int frame = 1; frame <= 2; ++frame) instance.evaluate(frame);
  EXPECT_EQ(runs_of(instance, "outer.inner.once"), 1U);
  EXPECT_EQ(runs_of(instance, "outer.inner.per_frame"), 2U);
  EXPECT_EQ(runs_of(instance, "outer.inner.per_outer"), 2U * 3);
  EXPECT_EQ(runs_of(instance, "outer.inner.per_inner"), 2U * 3 * 4);
}

TEST(Instance, AHeldOutputNeverChanges) {
  Instance instance(compile(R"(
nodes:
  sim:
    type: simulation
    state: {g: {type: points}}
    next: {g: {type: set_attributes, geometry: $g, values: {mass: mass + 1}}}
outputs: {g: $sim})"));
  instance.evaluate(3);
  const Value held = instance.output("g");
  instance.evaluate(9);
  EXPECT_EQ(held.geometry().find(ComponentKind::Points)->points().find("mass")->view<float>()[0], 3);
}

constexpr const char* falling = R"(
frames: {fps: 10}
nodes:
  world: {type: physics_world, gravity: [0, 0, -10], bodies: {type: rigid_bodies, shape: {type: sphere_shape}}}
)";

TEST(World, IsBuiltOnceHoweverLongItIsSteppedAndReadOnTheSide) {
  const Result result = run(std::string(falling) + R"(
  sim:
    type: simulation
    substeps: 2
    state: {w: $world, before: empty}
    nodes:
      edited: {type: set_attributes, geometry: $w, values: {f@seen: time}}
      stepped: {type: time_step, geometry: $edited}
      late_reader: {type: join_geometry, geometry: [$stepped.contacts, $w]}
    next: {w: {type: switch, condition: frame != 5, then: $stepped, else: $stepped}, before: $late_reader}
outputs: {w: $sim.w, before: $sim.before})",
                            {.frame = 11});
  EXPECT_NEAR(fall_speed(result["w"]), 10, 1e-3);
  EXPECT_NEAR(fall_speed(result["before"]), 9.5, 1e-3);
  EXPECT_EQ(result.worlds_built, 1U);
  EXPECT_EQ(result.bodies_built, 1U);
  EXPECT_FALSE(result["w"].geometry().world);
}

TEST(World, ItsPathRunsAnewWithItsStepAndOnAReplay) {
  Instance instance(compile(std::string(falling) + R"(
  stepped: {type: time_step, geometry: $world, delta_time: time}
  sim:
    type: simulation
    state: {w: {type: fork_world, geometry: $world}}
    next: {w: {type: time_step, geometry: $w}}
outputs: {once: $stepped, played: $sim})"));
  for (const int frame : {4, 6, 2}) {
    instance.evaluate(frame);
    EXPECT_NEAR(fall_speed(instance.output("once")), frame - 1, 1e-3);
    EXPECT_NEAR(fall_speed(instance.output("played")), frame - 1, 1e-3);
  }
}

TEST(World, AForkBorrowsFromASideBranchAZoneAndASimulation) {
  const Result result = run(std::string(falling) + R"(
  main: {type: time_step, geometry: $world}
  after_main: {type: statistic, geometry: $main}
  side: {type: set_attributes, geometry: $world, values: {velocity: [0, 0, -$after_main.count]}}
  tries:
    type: repeat
    iterations: 3
    nodes: {copy: {type: fork_world, geometry: $side}}
    outputs: {last: {type: time_step, geometry: $copy, delta_time: iteration}}
  sim: {type: simulation, state: {w: $main}, next: {w: {type: time_step, geometry: $w}}}
  ahead: {type: time_step, geometry: {type: fork_world, geometry: $sim}, delta_time: 1}
outputs: {tried: $tries.last, ahead: $ahead, now: $sim})",
                            {.frame = 3});
  EXPECT_NEAR(fall_speed(result["tried"]), 1 + 20, 1e-2);
  EXPECT_NEAR(fall_speed(result["now"]), 3, 1e-3);
  EXPECT_NEAR(fall_speed(result["ahead"]), 13, 1e-2);
}

TEST(World, ASwitchMayHoldItStill) {
  const Result result = run(std::string(falling) + R"(
  sim:
    type: simulation
    state: {w: $world}
    next: {w: {type: switch, condition: frame % 2 == 0, then: {type: time_step, geometry: $w}, else: $w}}
outputs: {w: $sim})",
                            {.frame = 9});
  EXPECT_NEAR(fall_speed(result["w"]), 4, 1e-3);
  EXPECT_EQ(result.worlds_built, 1U);
}

}  // namespace
}  // namespace scree::test
