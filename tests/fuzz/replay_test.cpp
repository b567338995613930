// The inputs that once broke a parser, each in the folder of its target.
#include <gtest/gtest.h>

#include <filesystem>

#include "core/base/files.hpp"
#include "tests/fuzz/targets.hpp"

namespace scree::test {
namespace {

TEST(FuzzInputs, EachGetsAnError) {
  size_t count = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator("tests/fuzz/inputs")) {
    if (!entry.is_regular_file()) continue;
    EXPECT_NE(fuzz(entry.path().parent_path().filename(), read_file(entry.path()).view()), "")
        << entry.path();
    ++count;
  }
  EXPECT_GT(count, 0U);
}

/// Or the fuzzer would spend its time on the first check that refuses them.
TEST(FuzzSeeds, EachIsSound) {
  size_t count = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator("tests/fuzz/seeds")) {
    if (!entry.is_regular_file()) continue;
    EXPECT_EQ(fuzz(entry.path().parent_path().filename(), read_file(entry.path()).view()), "")
        << entry.path();
    ++count;
  }
  EXPECT_GT(count, 0U);
  EXPECT_EQ(fuzz("bake_2", ""), "");
}

}  // namespace
}  // namespace scree::test
