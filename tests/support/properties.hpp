// For seeded property tests. A test that uses on_each_simd_target links hwy::hwy.
#pragma once

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include "core/base/function_ref.hpp"
#include "core/base/hash.hpp"
#include "core/geometry/math.hpp"

namespace scree::test {

/// Random numbers that are the same with every standard library.
class Dice {
 public:
  explicit Dice(uint64_t seed) : seed_(seed) {}

  int32_t below(int32_t limit) { return static_cast<int32_t>(hash_combine(seed_, rolls_++) % limit); }
  float between(float low, float high) { return low + (high - low) * float(below(1 << 24)) * 0x1p-24F; }
  Vector vector(float reach) {
    return {between(-reach, reach), between(-reach, reach), between(-reach, reach)};
  }
  Rotation rotation() {
    return normalize(Rotation{between(-1, 1), between(-1, 1), between(-1, 1), between(-1, 1)});
  }

 private:
  uint64_t seed_, rolls_ = 0;
};

inline void on_each_simd_target(FunctionRef<void()> body) {
  struct Restore {
    ~Restore() { hwy::SetSupportedTargetsForTest(0); }
  } const restore;
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    body();
  }
}

}  // namespace scree::test
