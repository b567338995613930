#include "core/curves/chains.hpp"

#include "core/base/cancel_poll.hpp"
#include "core/curves/curves.hpp"
#include "core/mesh/edges.hpp"

namespace scree {
namespace {

Component curves_through(const Component& source, const Origins& points, const std::vector<int32_t>& counts,
                         const std::vector<bool>& closed) {
  Attributes values = source.points();
  for (const auto& entry : source.points()) {
    if (is_private(entry.name)) values.remove(entry.name);
  }
  Component curves = make_curves(std::move(values), Array::of(counts), Array::of(closed));
  curves.next_id = source.next_id;
  ElementMap map;
  map[Domain::Point] = points;
  propagate(curves, map);
  return curves;
}

/// The distinct edges between two different points.
struct Links {
  Links(const Component& source, std::span<const int32_t> chosen) {
    const Array first = read(source.edges(), builtin::point1), second = read(source.edges(), builtin::point2);
    List<IndexPair> pairs;
    for (const int32_t edge : chosen) {
      const IndexPair pair = IndexPair::unordered(first.ints()[edge], second.ints()[edge]);
      if (pair.first < 0 || pair.first == pair.second) continue;
      pairs.push_back(pair);
      edges.push_back(edge);
    }
    const List<int32_t> firsts = first_equal(pairs, source.points().size());
    for_each_index(pairs.size(), [&](int32_t i) {
      if (firsts[i] != i) return;
      edges[ends.size()] = edges[i];
      ends.push_back({first.ints()[edges[i]], second.ints()[edges[i]]});
    });
  }

  int32_t across(int32_t link, int32_t point) const {
    return ends[link].first == point ? ends[link].second : ends[link].first;
  }

  List<IndexPair> ends;
  List<int32_t> edges;
};

}  // namespace

Component curves_from_groups(const Component& source, const Groups& groups, const Array& order,
                             const Array& closed) {
  const auto key = [&](int32_t point) {
    const float value = order.view<float>()[point];
    return std::pair(std::isnan(value) ? INFINITY : value, point);
  };
  CancelPoll poll;
  const auto is_before = polling(poll, [&](int32_t a, int32_t b) { return key(a) < key(b); });
  List<int32_t> points;
  std::vector<int32_t> counts;
  std::vector<bool> flags;
  for (size_t group = 0; group < groups.count(); ++group) {
    for (const int32_t point : groups[group]) points.push_back(point);
    const std::span own(points.end() - groups[group].size(), points.end());
    if (!std::ranges::is_sorted(own, is_before)) std::ranges::sort(own, is_before);
    counts.push_back(static_cast<int32_t>(own.size()));
    flags.push_back(closed.view<bool>()[own[0]]);
  }
  return curves_through(source, Origins::picked(points), counts, flags);
}

Component curves_from_edges(const Component& source, std::span<const int32_t> edges) {
  const Links links(source, edges);
  const Adjacency at_point =
      Adjacency::collect(source.points().size(), 2 * links.ends.size(), [&](const auto& visit) {
        for_each_index(links.ends.size(), [&](int32_t link) {
          visit(links.ends[link].first, link);
          visit(links.ends[link].second, link);
        });
      });
  const auto beyond = [&](int32_t link, int32_t point) {
    const std::span<const int32_t> both = at_point.of(point);
    return both.size() == 2 ? both[0] + (both[1] - link) : -1;
  };
  const List<bool> is_used(links.ends.size(), false);
  List<int32_t> points, leaving;
  std::vector<int32_t> counts;
  std::vector<bool> closed;
  CancelPoll poll;
  for_each_index(links.ends.size(), [&](int32_t seed) {
    if (is_used[seed]) return;
    int32_t link = seed, point = links.ends[seed].first;
    for (int32_t before = beyond(link, point); before >= 0; before = beyond(link, point)) {
      poll();
      link = before;
      point = links.across(link, point);
      if (link == seed) break;
    }
    const int32_t first = points.count(), start = point;
    for (; link >= 0 && !std::exchange(is_used[link], true); link = beyond(link, point)) {
      poll();
      points.push_back(point);
      leaving.push_back(links.edges[link]);
      point = links.across(link, point);
    }
    closed.push_back(point == start);
    if (point != start) {
      points.push_back(point);
      leaving.push_back(leaving.back());
    }
    counts.push_back(points.count() - first);
  });
  Component curves = curves_through(source, {.indices = points}, counts, closed);
  for (const auto& [name, array] : source.edges()) {
    const Builtin* known = find_builtin(name);
    const bool is_for_edges = is_private(name) || (known != nullptr && known->domain == Domain::Edge);
    if (!is_for_edges && curves.points().find(name) == nullptr)
      curves.points().set(name, gather(array, leaving));
  }
  return curves;
}

}  // namespace scree
