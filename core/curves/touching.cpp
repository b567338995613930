#include "core/curves/touching.hpp"

#include <map>

#include "core/base/cancel_poll.hpp"

namespace scree {
namespace {

struct Site {
  /// The coordinate that a list is sorted by comes first.
  std::array<double, 2> place;
  int32_t point;
  auto operator<=>(const Site&) const = default;
};

}  // namespace

List<IndexPair> without_shared_parts(std::span<const IndexPair> sides, View<Vector> positions,
                                     Projection flat) {
  constexpr size_t bytes_per_side = 160;
  require_memory(sides.size() * bytes_per_side);
  CancelPoll poll;
  std::vector<Site> by_x, by_y;
  for (const IndexPair side : sides)
    by_x.push_back({{flat(positions[side.first]).x, flat(positions[side.first]).y}, side.first});
  std::ranges::sort(by_x, polling(poll, std::less()));
  by_x.erase(std::ranges::unique(by_x, {}, &Site::place).begin(), by_x.end());
  for (const auto& [place, point] : by_x) by_y.push_back({{place[1], place[0]}, point});
  std::ranges::sort(by_y, polling(poll, std::less()));
  const auto first_at = [&](Flat p) {
    return std::ranges::lower_bound(by_x, std::array{p.x, p.y}, {}, &Site::place)->point;
  };

  List<IndexPair> parts;
  std::vector<std::pair<double, int32_t>> stops;
  for (const IndexPair side : sides) {
    const Flat a = flat(positions[side.first]), b = flat(positions[side.second]), step = b - a;
    const double grain = float_grain * std::max({std::abs(a.x), std::abs(a.y), std::abs(b.x), std::abs(b.y)});
    // The side is looked for across the axis along which it is narrower.
    const bool is_steep = std::abs(step.x) < std::abs(step.y);
    const std::vector<Site>& sites = is_steep ? by_x : by_y;
    const auto [low, high] = std::minmax({is_steep ? a.x : a.y, is_steep ? b.x : b.y});
    stops = {{0, first_at(a)}, {dot(step, step), first_at(b)}};
    for (auto site =
             std::ranges::lower_bound(sites, low - grain, {}, [](const Site& s) { return s.place[0]; });
         site != sites.end() && site->place[0] <= high + grain; ++site) {
      poll();
      const Flat way = flat(positions[site->point]) - a;
      const bool is_between = dot(way, step) > 0 && dot(way, step) < dot(step, step);
      if (is_between && std::abs(cross(step, way)) <= grain * std::sqrt(dot(step, step)))
        stops.emplace_back(dot(way, step), site->point);
    }
    std::ranges::sort(stops);
    for (size_t i = 1; i < stops.size(); ++i) parts.push_back({stops[i - 1].second, stops[i].second});
  }

  std::map<std::pair<int32_t, int32_t>, int32_t> net;
  for (const auto [from, to] : parts) net[std::minmax({from, to})] += int(from < to) - int(from > to);
  List<IndexPair> kept;
  for (const auto [from, to] : parts) {
    int32_t& left = net[std::minmax({from, to})];
    if (left == 0 || (left > 0) != (from < to)) continue;
    left += left > 0 ? -1 : 1;
    kept.push_back({from, to});
  }
  return kept;
}

}  // namespace scree
