#include <algorithm>

#include "core/io/texels.hpp"
#include "tests/support/geometry.hpp"
#include "tests/support/graph.hpp"

namespace scree::test {
namespace {

constexpr size_t columns = 32, rows = 16;

/// The tool on an image twice as wide as it is high, with a face for each meter.
Result weather(FunctionRef<float(Vector)> height_at, const std::string& sockets) {
  const std::string png = io::draw_image("", 2 * columns, 2 * rows, 3, [&](Vector uv) {
                            const float gray = height_at(uv);
                            return io::Texel{gray, gray, gray, 1};
                          })->bytes;
  const auto resolver = [&](const std::string& path) {
    return path.ends_with("mine.png") ? std::optional(png) : std::nullopt;
  };
  return run(
      "nodes: {it: {type: ./graphs/tools/erode_terrain.yaml, heights: mine.png, size: 32, resolution: 32, "
      "height: 8, " +
          sockets + "}}\noutputs: {geometry: $it, moved: $it.moved, gone: $it.washed_away}",
      {.run = {.resolver = resolver}});
}

std::vector<Vector> points_of(const Result& result) {
  return result.attribute<Vector>("geometry", "position");
}
constexpr auto cliff = [](Vector uv) { return uv.x < 0.5F ? 0.0F : 1.0F; };

TEST(ErodeTerrain, StartsFromTheImage) {
  const std::vector<Vector> points = points_of(weather(cliff, "iterations: 0, roughness: 0"));
  ASSERT_EQ(points.size(), (columns + 1) * (rows + 1));
  EXPECT_EQ(points.front(), (Vector{-16, -8, 0}));
  EXPECT_EQ(points.back(), (Vector{16, 8, 8}));
}

TEST(ErodeTerrain, CrumblesACliffToTheSteepestSlope) {
  const std::vector<Vector> points =
      points_of(weather(cliff, "iterations: 1000, roughness: 0, erosion: 0, max_slope: 45"));
  for (const Vector p : points) EXPECT_NEAR(p.z, std::clamp(4 + p.x, 0.0F, 8.0F), 0.05F) << p;
}

TEST(ErodeTerrain, CarriesSoilDownhillAndAccountsForAllOfIt) {
  const auto slope = [](Vector uv) { return std::max(2 * uv.x - 1, 0.0F); };
  const Result result = weather(slope, "iterations: 100, max_slope: 89");
  const std::vector<Vector> before = points_of(weather(slope, "iterations: 0")), after = points_of(result);
  double gained = 0, moved = 0, gained_below = 0;
  for (size_t i = 0; i < after.size(); ++i) {
    const float rise = after[i].z - before[i].z;
    gained += rise;
    moved += std::max(-rise, 0.0F);
    gained_below += after[i].x < 2 ? rise : 0;
  }
  EXPECT_GT(moved, 10);
  EXPECT_NEAR(result.get<float>("moved"), moved, 0.01);
  EXPECT_NEAR(gained, -result.get<float>("gone"), 0.01);
  EXPECT_GT(gained_below, 0);
}

}  // namespace
}  // namespace scree::test
