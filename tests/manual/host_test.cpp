// The C++ host that docs/embedding.md shows.
#include <gtest/gtest.h>

#include <filesystem>
#include <scree/scree.hpp>

namespace {

TEST(Manual, TheHostDrawsEveryBody) {
  const std::filesystem::path root = std::filesystem::current_path();
  std::filesystem::current_path("graphs/examples");
  size_t drawn = 0;
  const auto draw = [&](scree::Vector) { ++drawn; };
#include "embedding.inc"
  std::filesystem::current_path(root);
  EXPECT_GT(drawn, 100U);
  EXPECT_EQ(drawn, scene.get<float>("mass", "physics").size());
}

}  // namespace
