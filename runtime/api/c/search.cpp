// The neighbor search, on a host's plain arrays.
#include "core/base/execution.hpp"
#include "core/base/parallel.hpp"
#include "core/spatial/neighbor_search.hpp"
#include "runtime/api/c/boundary.hpp"

namespace scree::c {
namespace {

Cloud cloud_from(const scree_search& search, const float* numbers, size_t count, const char* noun) {
  check_element_count(double(search.batches) * double(count));
  const size_t size = search.batches * count;
  if (size > 0) given(numbers, "points");
  Cloud cloud;
  std::array<float*, max_dimensions> planes{};
  for (size_t axis = 0; axis < search.dimensions; ++axis)
    planes[axis] = cloud.coordinates.emplace_back(Type::Float, size).edit_plane<float>();
  int32_t* batches =
      search.batches > 1 ? cloud.batch.emplace(Type::Int, size).edit_plane<int32_t>() : nullptr;
  parallel_for(size, light_grain, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      for (size_t axis = 0; axis < search.dimensions; ++axis) {
        planes[axis][i] = numbers[i * search.dimensions + axis];
        if (!std::isfinite(planes[axis][i]))
          fail("{} {} of batch {} is not finite", noun, i % count, i / count);
      }
      if (batches != nullptr) batches[i] = int32_t(i / count);
    }
  });
  return cloud;
}

/// A sort keeps each batch in its place, so an index loses only the start of its batch.
void store_rows(const Neighbors& lists, size_t rows_per_batch, size_t points_per_batch, int64_t* rows) {
  const size_t width = lists.max_collisions;
  parallel_for(lists.row_count(), range_count(1U << 18U, width), [&](size_t begin, size_t end) {
    for (size_t row = begin; row < end; ++row) {
      const auto first = int64_t(row / rows_per_batch * points_per_batch);
      int64_t* out = rows + row * width;
      for (const int32_t index : lists.row(row)) *out++ = index - first;
      std::fill(out, rows + (row + 1) * width, -1);
    }
  });
}

}  // namespace
}  // namespace scree::c

using namespace scree;
using namespace scree::c;

scree_status scree_find_neighbors(const scree_search* search, int64_t* rows, int64_t* order,
                                  size_t* truncated) {
  return guarded([&] {
    const scree_search asked = grown(given(search, "search"), "scree_search");
    if (asked.dimensions < 1 || asked.dimensions > max_dimensions)
      fail("a search has 1 to {} dimensions, not {}", max_dimensions, asked.dimensions);
    if (asked.threads < 0) fail("'threads' cannot be negative");
    Execution({.threads = asked.threads}).run([&] {
      const Cloud points = cloud_from(asked, asked.points, asked.point_count, "point");
      std::optional<Cloud> queries;
      if (asked.queries != nullptr) queries = cloud_from(asked, asked.queries, asked.query_count, "query");
      const SearchResult found =
          find_neighbors(points, queries ? &*queries : nullptr,
                         {asked.radius, asked.max_collisions, asked.exclude_self == 0, order != nullptr,
                          asked.max_grid_dim != 0 ? asked.max_grid_dim : INT32_MAX});
      if (found.neighbors->row_count() > 0) given(rows, "rows");
      store_rows(*found.neighbors, queries ? asked.query_count : asked.point_count, asked.point_count, rows);
      for (size_t i = 0; order != nullptr && i < points.size(); ++i)
        order[i] = int64_t(uint32_t(found.order.ints()[i]) % uint32_t(asked.point_count));
      if (truncated != nullptr) *truncated = found.truncated;
    });
  });
}
