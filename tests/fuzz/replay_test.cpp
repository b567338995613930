// The inputs that once broke a parser, and those that the fuzzers start from, each in the folder of its
// target.
#include <gtest/gtest.h>

#include <filesystem>
#include <map>

#include "core/base/files.hpp"
#include "tests/fuzz/targets.hpp"

namespace scree::test {
namespace {

/// What each file gets from the target that its folder is named for.
std::map<std::string, std::string> errors_in(const char* folder) {
  std::map<std::string, std::string> errors;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file())
      errors[entry.path()] = fuzz(entry.path().parent_path().filename(), read_file(entry.path()).view());
  }
  EXPECT_GT(errors.size(), 0U);
  return errors;
}

TEST(FuzzInputs, EachGetsAnError) {
  for (const auto& [path, error] : errors_in("tests/fuzz/inputs")) EXPECT_NE(error, "") << path;
}

/// Or the fuzzer would spend its time on the first check that refuses them.
TEST(FuzzSeeds, EachIsSound) {
  for (const auto& [path, error] : errors_in("tests/fuzz/seeds")) EXPECT_EQ(error, "") << path;
  EXPECT_EQ(fuzz("bake_2", ""), "");
}

}  // namespace
}  // namespace scree::test
