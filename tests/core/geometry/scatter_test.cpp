#include "core/mesh/scatter.hpp"

#include <algorithm>
#include <numbers>

#include "core/base/execution.hpp"
#include "core/base/parallel.hpp"
#include "core/mesh/primitives.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/geometry.hpp"

namespace scree::test {
namespace {

std::vector<Vector> scattered(const Component& mesh, const ScatterOptions& options) {
  return values_of<Vector>(scatter_on_mesh(mesh, options), builtin::position);
}

std::function<Array(const Component&)> density_of(float (*weight)(Vector)) {
  return [weight](const Component& points) {
    std::vector<float> weights;
    for (const Vector position : values_of<Vector>(points, builtin::position))
      weights.push_back(weight(position));
    return Array::of(weights);
  };
}

double share_where(const std::vector<Vector>& positions, bool (*holds)(Vector)) {
  return double(std::count_if(positions.begin(), positions.end(), holds)) / double(positions.size());
}

TEST(Scatter, FacesGetPointsByTheirArea) {
  const std::vector<Vector> positions = scattered(make_box({1, 2, 4}), {.count = 20000});
  ASSERT_EQ(positions.size(), 20000U);
  EXPECT_NEAR(share_where(positions, [](Vector p) { return p.x == 0.5F; }), 8.0 / 28, 0.01);
  EXPECT_NEAR(share_where(positions, [](Vector p) { return p.z == 2 && p.x > 0 && p.y > 0; }), 0.5 / 28,
              0.003);
}

TEST(Scatter, DensityActsWithinAFace) {
  const Component square = make_grid(2, 2);
  const auto ramp = scattered(square, {.count = 20000, .density = density_of([](Vector p) { return p.x; })});
  EXPECT_EQ(share_where(ramp, [](Vector p) { return p.x > 0; }), 1);
  EXPECT_NEAR(share_where(ramp, [](Vector p) { return p.x < 0.5F; }), 0.25, 0.01);

  const auto in_spot = [](Vector p) { return length(p - Vector{0.5F, 0.2F, 0}) < 0.05F ? 1.0F : 0.0F; };
  EXPECT_EQ(scattered(square, {.count = 50, .density = density_of(in_spot)}).size(), 50U);
}

TEST(Scatter, NoTwoPointsAreNearerThanTheMinimum) {
  for (const float size : {1e-3F, 1.0F, 1e5F}) {
    const auto positions = scattered(make_sphere(size), {.count = 700, .min_distance = size / 10});
    ASSERT_EQ(positions.size(), 700U);
    float nearest = INFINITY;
    for (size_t i = 0; i < positions.size(); ++i) {
      for (size_t j = 0; j < i; ++j) nearest = std::min(nearest, length(positions[i] - positions[j]));
    }
    EXPECT_NEAR(nearest / size, 0.1005, 0.00051);
  }
}

TEST(Scatter, FillsTheSurfaceAlmostAsFarAsRandomPlacesCan) {
  // Disks that are dropped at random jam when they cover 54.7% of a plane.
  const size_t placed = scattered(make_grid(100, 100), {.count = INT32_MAX, .min_distance = 1}).size();
  const double covered = double(placed) * std::numbers::pi / 4 / (101 * 101);
  EXPECT_GT(covered, 0.85 * 0.547);
  EXPECT_LT(covered, 0.547);
}

TEST(Scatter, RepeatsOnAnyThreadsAndOnlyGrowsWithTheCount) {
  const auto allowed = allow_threads(8);
  const Component sphere = make_sphere(1);
  const std::vector<Vector> few = scattered(sphere, {.count = 4000, .min_distance = 0.03F, .seed = 1});
  for (const int threads : {1, 8}) {
    Execution({.threads = threads}).run([&] {
      const std::vector<Vector> more = scattered(sphere, {.count = 5000, .min_distance = 0.03F, .seed = 1});
      EXPECT_TRUE(std::equal(few.begin(), few.end(), more.begin()));
    });
  }
  EXPECT_NE(scattered(sphere, {.count = 1, .seed = 2})[0], few[0]);
}

TEST(Scatter, PointsGetTheMeshAttributesAtTheirPlace) {
  Component grid = make_grid(2, 2, 2, 1);
  grid[Domain::Face].set("side", Array::of(std::vector<std::string>{"left", "right"}));
  const Component points = scatter_on_mesh(grid, {.count = 50});
  const auto positions = values_of<Vector>(points, builtin::position);
  for (size_t i = 0; i < positions.size(); ++i) {
    EXPECT_TRUE(
        all_near({points.points().find("uv")->view<Vector>()[i]}, {(positions[i] + Vector{1, 1, 0}) / 2}));
    EXPECT_EQ(points.points().find("side")->text(i), positions[i].x < 0 ? "left" : "right");
  }
  EXPECT_TRUE(all_near(values_of<Vector>(points, builtin::normal), std::vector(50, Vector{0, 0, 1})));
}

TEST(Scatter, SurvivesExtremes) {
  const Component square = make_grid(1, 1);
  EXPECT_EQ(scattered(Component(ComponentKind::Mesh), {.count = 5}).size(), 0U);
  EXPECT_EQ(scattered(make_grid(0, 1), {.count = 5}).size(), 0U);
  EXPECT_EQ(scattered(square, {.count = 5, .min_distance = 3e38F}).size(), 1U);
  EXPECT_EQ(scattered(square, {.count = 5000, .min_distance = 1e-40F}).size(), 5000U);
  EXPECT_EQ(scattered(square, {.count = 5, .density = density_of([](Vector) { return -1.0F; })}).size(), 0U);
  const ScatterOptions broken{.count = 5, .density = density_of([](Vector) { return NAN; })};
  EXPECT_TRUE(mentions(error_of([&] { scattered(square, broken); }), "density is not finite"));
}

}  // namespace
}  // namespace scree::test
