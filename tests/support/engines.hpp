// A fixture for tests that are written once and run on every physics engine. Derive a suite from it, and
// name that in SCREE_ON_EACH_ENGINE. The tests of an engine that is absent are skipped.
#pragma once

#include <gtest/gtest.h>

#include "core/base/error.hpp"
#include "core/physics/rigid/engines.hpp"

namespace scree::test {

class EngineTest : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    try {
      resolve_engine(GetParam());
    } catch (const Error& error) {
      GTEST_SKIP() << error.what();
    }
  }
  static bool is_exact() { return resolve_engine(GetParam()).exact; }
};

}  // namespace scree::test

#define SCREE_ON_EACH_ENGINE(Suite)                                    \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::Values("jolt", "bullet"), \
                           [](const auto& engine) { return engine.param; })
