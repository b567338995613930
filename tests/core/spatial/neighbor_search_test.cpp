#include "core/spatial/neighbor_search.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/execution.hpp"
#include "core/base/parallel.hpp"
#include "tests/support/properties.hpp"

namespace scree {
namespace {

using test::Dice;

Cloud cloud_of(size_t size, size_t dimensions, FunctionRef<float(size_t point, size_t axis)> coordinate) {
  Cloud cloud;
  for (size_t axis = 0; axis < dimensions; ++axis) {
    float* values = cloud.coordinates.emplace_back(Type::Float, size).edit_plane<float>();
    for (size_t i = 0; i < size; ++i) values[i] = coordinate(i, axis);
  }
  return cloud;
}

Cloud uniform(size_t size, size_t dimensions, Dice& dice, float reach = 1) {
  return cloud_of(size, dimensions, [&](size_t, size_t) { return dice.between(-reach, reach); });
}

/// Original indices in rising order, and whether the row was cut.
std::pair<std::vector<int32_t>, bool> brute_force_row(const Cloud& points, const Cloud* query, size_t row,
                                                      const SearchSettings& settings) {
  const Cloud& asking = query != nullptr ? *query : points;
  const std::vector<const float*> axes = points.axes(), asked = asking.axes();
  const float* const* planes = axes.data();
  const float* const* places = asked.data();
  std::vector<std::pair<float, int32_t>> found;
  for (size_t j = 0, size = points.size(), dimensions = axes.size(); j < size; ++j) {
    float sum = 0;
    for (size_t a = 0; a < dimensions; ++a)
      sum += (planes[a][j] - places[a][row]) * (planes[a][j] - places[a][row]);
    if (sqrtf(sum) > settings.radius || points.batch_of(j) != asking.batch_of(row)) continue;
    const bool self = query == nullptr && j == row;
    if (!self || settings.include_self) found.emplace_back(self ? -1 : sum, int32_t(j));
  }
  const size_t kept = std::min(found.size(), size_t(settings.max_collisions));
  std::nth_element(found.data(), found.data() + kept, found.data() + found.size());
  std::vector<int32_t> indices;
  for (size_t k = 0; k < kept; ++k) indices.push_back(found[k].second);
  std::sort(indices.begin(), indices.end());
  return {indices, kept < found.size()};
}

bool identical(const SearchResult& a, const SearchResult& b) {
  const Neighbors &x = *a.neighbors, &y = *b.neighbors;
  return same_values(a.order, b.order) && a.truncated == b.truncated &&
         std::equal(x.starts.begin(), x.starts.end(), y.starts.begin(), y.starts.end()) &&
         std::equal(x.indices.begin(), x.indices.end(), y.indices.begin(), y.indices.end());
}

/// Checks every `stride`th row.
void expect_brute_force(const Cloud& points, const Cloud* query, const SearchSettings& settings,
                        size_t stride = 1) {
  const SearchResult result = find_neighbors(points, query, settings);
  const Neighbors& lists = *result.neighbors;
  ASSERT_EQ(lists.row_count(), (query != nullptr ? *query : points).size());
  const auto original = [&](int32_t i) { return settings.sort ? result.order.ints()[i] : i; };
  int32_t truncated = 0;
  for (size_t row = 0; row < lists.row_count(); row += stride) {
    std::vector<int32_t> found;
    for (const int32_t index : lists.row(row)) found.push_back(original(index));
    std::sort(found.begin(), found.end());
    const auto [expected, cut] =
        brute_force_row(points, query, query != nullptr ? row : original(int32_t(row)), settings);
    ASSERT_EQ(found, expected) << "row " << row;
    truncated += cut ? 1 : 0;
  }
  EXPECT_TRUE(stride == 1 ? result.truncated == truncated : result.truncated >= truncated);
  test::on_each_simd_target([&] { EXPECT_TRUE(identical(result, find_neighbors(points, query, settings))); });
}

std::vector<std::pair<std::string, Cloud>> awkward_clouds(size_t dimensions, Dice& dice) {
  constexpr size_t size = 203;
  const auto make = [&](FunctionRef<float(size_t, size_t)> at) { return cloud_of(size, dimensions, at); };
  return {
      {"empty", uniform(0, dimensions, dice)},
      {"one point", uniform(1, dimensions, dice)},
      {"uniform", uniform(size, dimensions, dice, dimensions <= 3 ? 2 : 0.4F)},
      {"flat", make([&](size_t, size_t a) { return a == 0 ? 3 : dice.between(-1, 1); })},
      {"collinear", make([&](size_t i, size_t a) { return float(i * 37 % size) * 0.02F * float(a + 1); })},
      {"coincident", make([&](size_t i, size_t) { return i % 3 == 0 ? -7.25F : 1.5F; })},
      {"on a lattice of the radius",
       make([&](size_t, size_t a) { return a < 3 ? 0.5F * float(dice.below(6)) : 0; })},
      {"clustered",
       make([&](size_t i, size_t) { return float(i % 5) + dice.between(0, 0.01F * float(i % 70)); })},
      {"far-flung", make([&](size_t i, size_t a) {
         constexpr std::array<float, 7> places{0, 1e6F, -1e9F, 3e38F, -3e38F, 1e20F, 1e-30F};
         return places[(i + a) % places.size()] + dice.between(0, 0.6F);
       })},
  };
}

TEST(NeighborSearch, MatchesBruteForceOnAwkwardCloudsInEveryDimension) {
  Dice dice(1);
  for (size_t dimensions = 1; dimensions <= max_dimensions; ++dimensions) {
    for (const auto& [name, cloud] : awkward_clouds(dimensions, dice)) {
      SCOPED_TRACE(fmt::format("{} in {} dimensions", name, dimensions));
      expect_brute_force(cloud, nullptr, {.radius = 0.5F, .max_collisions = 1000});
      expect_brute_force(cloud, nullptr,
                         {0.5F, 1 + dice.below(9), dice.below(2) == 0, dice.below(2) == 0, 1 + dice.below(5)},
                         3);
    }
  }
}

TEST(NeighborSearch, QueriesKeepTheirOrderAndMayLieAnywhere) {
  Dice dice(2);
  for (const size_t dimensions : {1, 2, 3, 5}) {
    const auto clouds = awkward_clouds(dimensions, dice);
    for (const auto& [name, cloud] : clouds) {
      for (const auto& [query_name, query] : clouds) {
        SCOPED_TRACE(fmt::format("{} asked of {} in {} dimensions", query_name, name, dimensions));
        expect_brute_force(cloud, &query, {0.7F, 1 + dice.below(40), false, dice.below(2) == 0}, 7);
      }
    }
  }
}

TEST(NeighborSearch, OnlyEqualBatchesMeet) {
  Dice dice(3);
  for (const std::array<int32_t, 4> batches :
       {std::array{0, 1, 2, 3}, std::array{-5, -3, -2, -9}, std::array{INT32_MIN, INT32_MAX, 7, 8}}) {
    Cloud points = uniform(301, 3, dice), query = uniform(97, 3, dice);
    // The last batch has queries but no points.
    for (const auto& [cloud, kinds] : {std::pair(&points, 3), std::pair(&query, 4)}) {
      std::vector<int32_t> drawn(cloud->size());
      for (int32_t& batch : drawn) batch = batches[dice.below(kinds)];
      cloud->batch = Array::of(drawn);
    }
    expect_brute_force(points, nullptr, {.radius = 0.6F});
    expect_brute_force(points, &query, {.radius = 0.6F});
  }
}

TEST(NeighborSearch, CrowdsGiveTheSameRowsAsBruteForce) {
  Dice dice(4);
  Cloud points = cloud_of(19'001, 3, [&](size_t i, size_t) {
    return i % 20 == 0 ? dice.between(-3, 3) : i % 3 == 0 ? 0.25F : dice.between(0, 0.4F);
  });
  const Cloud query = uniform(301, 3, dice, 1.5F);
  expect_brute_force(points, &query, {.radius = 0.5F, .max_collisions = 9}, 11);
  expect_brute_force(points, nullptr, {.radius = 0.5F, .max_collisions = 5}, 499);
  std::vector<int32_t> batches(points.size());
  for (int32_t& batch : batches) batch = dice.below(2);
  points.batch = Array::of(batches);
  expect_brute_force(points, nullptr, {0.5F, 4, false, false}, 499);
}

// Testing every pair would take minutes.
TEST(NeighborSearch, PointsAtOnePlaceAreNotQuadratic) {
  constexpr int32_t size = 500'000;
  const SearchResult result =
      find_neighbors({{Array::filled(size, Vector{1, 2, 3})}}, nullptr, {.max_collisions = 3});
  const auto last = result.neighbors->row(size - 1);
  EXPECT_EQ(std::vector(last.begin(), last.end()), (std::vector{0, 1, size - 1}));
  EXPECT_EQ(result.truncated, size);
}

TEST(NeighborSearch, IsTheSameOnAnyThreadCountWithinItsMemory) {
  Dice dice(5);
  constexpr size_t size = 150'001;
  const Cloud cloud = uniform(size, 3, dice);
  // About 30 neighbors each.
  const SearchSettings settings{.radius = 0.0725F};
  expect_brute_force(cloud, nullptr, settings, 9973);
  const SearchResult expected = find_neighbors(cloud, nullptr, settings);
  const auto permit = allow_threads(8);
  for (const int threads : {1, 2, 8}) {
    Execution execution({.threads = threads});
    execution.run([&] { EXPECT_TRUE(identical(expected, find_neighbors(cloud, nullptr, settings))); });
    EXPECT_LT(peak_bytes(*execution.pool()), 180 * size);
  }
}

TEST(NeighborSearch, RefusesListsThatCannotFit) {
  Execution execution({.max_memory = 32 << 20});
  execution.run([] {
    EXPECT_THROW(find_neighbors({{Array::filled(200'000, Vector{})}}, nullptr, {.max_collisions = INT32_MAX}),
                 Error);
  });
}

}  // namespace
}  // namespace scree
