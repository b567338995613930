// What the tests of the C and C++ interfaces share.
#pragma once

#include <gmock/gmock.h>

#include <scree/scree.hpp>

/// A count of the frames after the first, in steps of `step`, and a point that falls.
inline constexpr const char* counter = R"(
scree: 1
description: Counts.
frames: {start: 1, end: 10, fps: 10}
inputs:
  step: {type: int, default: 1, min: 0, max: 9, description: What a frame adds.}
  cloud: {type: geometry, default: empty}
nodes:
  sim:
    type: simulation
    state: {total: 0, drop: {type: points}}
    next: {total: $total + $step, drop: {type: particle_step, geometry: $drop}}
outputs: {total: $sim.total, drop: $sim.drop, cloud: $cloud}
)";

/// The text of the Error that the work throws.
template <class Work>
std::string error_of(Work work) {
  try {
    work();
  } catch (const scree::Error& error) {
    return error.what();
  }
  return "no error";
}

#define EXPECT_ERROR(statement, part) EXPECT_THAT(error_of([&] { statement; }), testing::HasSubstr(part))
