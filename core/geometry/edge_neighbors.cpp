#include "core/geometry/edge_neighbors.hpp"

#include <algorithm>
#include <numeric>

#include "core/base/execution.hpp"
#include "core/geometry/builtin.hpp"

namespace scree {

Neighbors neighbors_along_edges(const Component& component, std::span<const int32_t> edges) {
  const size_t count = component.points().size();
  const Array first = read(component.edges(), builtin::point1),
              second = read(component.edges(), builtin::point2);
  const auto for_each_end = [&](auto visit) {
    check_canceled();
    for (const int32_t edge : edges) {
      const int32_t a = first.ints()[edge], b = second.ints()[edge];
      if (a == b || a < 0 || b < 0) continue;
      visit(a, b);
      visit(b, a);
    }
  };

  Neighbors lists;
  lists.order = component.order;
  const Scratch<int64_t>& starts = lists.starts = Scratch<int64_t>(count + 1);
  std::fill(starts.begin(), starts.end(), 0);
  // Each entry is first the end of its row, and comes down to the start as the row is filled.
  for_each_end([&](int32_t point, int32_t /*other*/) { ++starts[point]; });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  const Scratch<int32_t> joined(starts[count]);
  for_each_end([&](int32_t point, int32_t other) { joined[--starts[point]] = other; });

  lists.indices = Scratch<int32_t>(joined.size() + Array::padding);
  int32_t* next = lists.indices.data();
  for (size_t i = 0; i < count; ++i) {
    if (i % 65536 == 0) check_canceled();
    const std::span row(joined.data() + starts[i], joined.data() + starts[i + 1]);
    std::sort(row.begin(), row.end());
    starts[i] = next - lists.indices.data();
    int32_t* end = std::unique_copy(row.begin(), row.end(), next);
    lists.max_collisions = std::max(lists.max_collisions, static_cast<int32_t>(end - next));
    next = end;
  }
  starts[count] = next - lists.indices.data();
  std::fill(next, lists.indices.end(), 0);
  return lists;
}

}  // namespace scree
