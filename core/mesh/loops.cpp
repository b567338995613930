#include "core/mesh/loops.hpp"

#include <numeric>

#include "core/base/cancel_poll.hpp"

namespace scree {

bool has_repeats(std::span<const int32_t> points) {
  if (points.size() > 12) {
    const List<int32_t> sorted(points.size());
    std::ranges::copy(points, sorted.begin());
    std::ranges::sort(sorted);
    return std::ranges::adjacent_find(sorted) != sorted.end();
  }
  bool repeats = false;
  for (size_t i = 1; i < points.size(); ++i) {
    for (size_t k = 0; k < i; ++k) repeats |= points[i] == points[k];
  }
  return repeats;
}

void for_each_simple_loop(std::span<const int32_t> points,
                          FunctionRef<void(std::span<const int32_t>)> visit) {
  const List<int32_t> sorted(points.size());
  std::ranges::copy(points, sorted.begin());
  std::ranges::sort(sorted);
  const List<int32_t> depths(points.size(), -1);
  const auto depth_of = [&](int32_t place) -> int32_t& {
    return depths[std::ranges::lower_bound(sorted, points[place]) - sorted.begin()];
  };
  List<int32_t> open;
  const auto close = [&](size_t depth) {
    if (open.size() - depth >= 3) visit(std::span(open).subspan(depth));
    while (open.size() > depth) depth_of(open.pop_back()) = -1;
  };
  for (int32_t place = 0; place < std::ssize(points); ++place) {
    if (depth_of(place) >= 0) close(depth_of(place));
    depth_of(place) = open.count();
    open.push_back(place);
  }
  close(0);
}

size_t for_each_closed_path(std::span<const IndexPair> sides, FunctionRef<double(int32_t, int32_t)> cost,
                            FunctionRef<void(std::span<const int32_t>)> visit) {
  CancelPoll poll;
  const List<int32_t> by_start(sides.size());
  std::iota(by_start.begin(), by_start.end(), 0);
  std::ranges::sort(by_start, polling(poll, [&](int32_t a, int32_t b) {
                      return std::tie(sides[a].first, a) < std::tie(sides[b].first, b);
                    }));
  const List<int32_t> next(sides.size(), -1);
  const List<bool> is_taken(sides.size(), false);
  for (int32_t side = 0; side < std::ssize(sides); ++side) {
    int32_t& best = next[side];
    for (const int32_t way : std::ranges::equal_range(by_start, sides[side].second, {},
                                                      [&](int32_t other) { return sides[other].first; })) {
      poll();
      if (!is_taken[way] && (best < 0 || cost(side, way) < cost(side, best))) best = way;
    }
    if (best >= 0) is_taken[best] = true;
  }

  size_t left = sides.size();
  List<int32_t> path;
  for (int32_t first = 0; first < std::ssize(sides); ++first) {
    path.clear();
    int32_t side = first;
    for (; next[side] >= 0; side = std::exchange(next[side], -1)) path.push_back(side);
    if (side != first || path.empty()) continue;
    left -= path.size();
    visit(path);
  }
  return left;
}

}  // namespace scree
