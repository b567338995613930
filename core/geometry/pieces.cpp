#include "core/geometry/pieces.hpp"

#include <algorithm>

#include "core/base/algorithms.hpp"
#include "core/geometry/builtin.hpp"
#include "core/geometry/component_type.hpp"
#include "core/geometry/order.hpp"
#include "core/geometry/topology.hpp"

namespace scree {
namespace {

/// `points_of(i)` gives an element's points, among which -1 is the world.
template <class PointsOf>
Groups list_by_point(size_t count, size_t point_count, PointsOf points_of) {
  if (count == 0) return {};
  std::vector<int32_t> users(point_count);
  for (size_t i = 0; i < count; ++i) {
    for (const int32_t point : points_of(i)) users[std::max(point, 0)] += point >= 0 ? 1 : 0;
  }
  Array homes = Array::filled(count, int32_t{-1});
  auto* home = homes.edit_plane<int32_t>();
  for (size_t i = 0; i < count; ++i) {
    for (const int32_t point : points_of(i)) {
      if (point >= 0 && (home[i] < 0 || users[point] < users[home[i]])) home[i] = point;
    }
  }
  return Groups(std::move(homes), point_count);
}

template <class Fits>
std::vector<int32_t> listed_under(const Groups& lists, std::span<const int32_t> points, Fits fits) {
  std::vector<int32_t> found;
  if (lists.count() == 0) return found;
  for (const int32_t point : points)
    std::copy_if(lists[point].begin(), lists[point].end(), std::back_inserter(found), fits);
  std::sort(found.begin(), found.end());
  return found;
}

}  // namespace

Pieces::Pieces(Component whole)
    : whole_(std::move(whole)),
      topology_(whole_),
      ends_{read(whole_.edges(), builtin::point1), read(whole_.edges(), builtin::point2)} {
  whole_.next_id = next_free_id(whole_);
  materialize(whole_.points(), builtin::id);
  const Array counts = read(whole_[Domain::Curve], builtin::point_count);
  for (const int32_t count : counts.ints()) curve_starts_.push_back(curve_starts_.back() + count);
  const size_t points = whole_.points().size();
  edges_ = list_by_point(whole_.edges().size(), points, [&](size_t edge) {
    return std::array{ends_[0].ints()[edge], ends_[1].ints()[edge]};
  });
  faces_ =
      list_by_point(topology_.face_count(), points, [&](size_t face) { return topology_.points_of(face); });
}

void Pieces::add_to(Footprint& footprint) const {
  footprint.add(whole_);
  edges_.add_to(footprint);
  faces_.add_to(footprint);
}

std::vector<int32_t> Pieces::points_of(Domain domain, std::span<const int32_t> elements) const {
  std::vector<int32_t> points;
  for (const int32_t i : elements) {
    switch (domain) {
      case Domain::Point: points.push_back(i); break;
      case Domain::Edge: points.insert(points.end(), {ends_[0].ints()[i], ends_[1].ints()[i]}); break;
      case Domain::Face:
        points.insert(points.end(), topology_.points_of(i).begin(), topology_.points_of(i).end());
        break;
      case Domain::Corner: points.push_back(topology_.corner_points()[i]); break;
      case Domain::Curve:
        for (int32_t point = curve_starts_[i]; point < curve_starts_[i + 1]; ++point) points.push_back(point);
        break;
    }
  }
  std::erase(points, -1);
  sort_unique(points);
  return points;
}

Component Pieces::piece(Domain domain, std::span<const int32_t> elements) const {
  const std::vector<int32_t> points = points_of(domain, elements);
  const auto stays = [&](int32_t point) {
    return point < 0 || std::binary_search(points.begin(), points.end(), point);
  };
  const auto edge_stays = [&](int32_t edge) {
    return stays(ends_[0].ints()[edge]) && stays(ends_[1].ints()[edge]);
  };
  const std::vector<int32_t> edges = domain == Domain::Edge ? std::vector(elements.begin(), elements.end())
                                                            : listed_under(edges_, points, edge_stays);

  // A face cannot stand without its sides, of which a choice of edges may leave some out.
  std::vector<std::pair<int32_t, int32_t>> sides;
  for (size_t i = 0; domain == Domain::Edge && i < edges.size(); ++i)
    sides.emplace_back(std::minmax(ends_[0].ints()[edges[i]], ends_[1].ints()[edges[i]]));
  std::sort(sides.begin(), sides.end());
  const auto face_stays = [&](int32_t face) {
    int32_t before = topology_.points_of(face).back();
    return std::ranges::all_of(topology_.points_of(face), [&](int32_t point) {
      const std::pair<int32_t, int32_t> side = std::minmax({std::exchange(before, point), point});
      return domain == Domain::Edge ? std::binary_search(sides.begin(), sides.end(), side) : stays(point);
    });
  };
  const std::vector<int32_t> faces = domain == Domain::Face ? std::vector(elements.begin(), elements.end())
                                                            : listed_under(faces_, points, face_stays);
  std::vector<int32_t> corners;
  for (const int32_t face : faces) {
    for (int32_t c = topology_.face_starts()[face]; c < topology_.face_starts()[face + 1]; ++c)
      corners.push_back(c);
  }

  std::vector<int32_t> curves, point_counts;
  for (auto first = points.begin(); curve_starts_.size() > 1 && first != points.end();
       first += point_counts.back()) {
    const auto end = std::ranges::upper_bound(curve_starts_, *first);
    curves.push_back(static_cast<int32_t>(end - curve_starts_.begin() - 1));
    point_counts.push_back(static_cast<int32_t>(std::lower_bound(first, points.end(), *end) - first));
  }

  Component piece(whole_.kind);
  const std::array kept{&points, &edges, &faces, &std::as_const(corners), &std::as_const(curves)};
  for (const Domain each : type_of_component(whole_.kind).domains)
    piece[each] = gather(whole_[each], *kept.at(static_cast<size_t>(each)));
  if (!curves.empty()) piece[Domain::Curve].set(builtin::point_count.name, Array::of(point_counts));
  for (const Reference& reference : type_of_component(whole_.kind).references) {
    Array* stored = piece[reference.attribute->domain].find(reference.attribute->name);
    if (stored == nullptr) continue;
    for (int32_t& point : std::span(stored->edit_plane<int32_t>(), stored->size())) {
      const auto found = std::lower_bound(points.begin(), points.end(), point);
      const bool stays_here = !reference.into && found != points.end() && *found == point;
      point = stays_here ? static_cast<int32_t>(found - points.begin()) : -1;
    }
  }
  piece.next_id = whole_.next_id;
  piece.order = order_of_picked(piece.points());
  return piece;
}

}  // namespace scree
