#include "core/curves/curves_component.hpp"

#include <numeric>

#include "core/base/error.hpp"
#include "core/curves/curves.hpp"
#include "core/mesh/propagate.hpp"

namespace scree {
namespace {

constexpr Domain curve_domains[] = {Domain::Point, Domain::Curve};

void keep_curves(Component& curves, std::span<const int32_t> kept) {
  const CurvesView view(curves);
  List<int32_t> points;
  for (const int32_t i : kept) {
    for (int32_t point = view[i].first; point < view[i].end(); ++point) points.push_back(point);
  }
  ElementMap map;
  map[Domain::Point] = Origins::picked(points);
  map[Domain::Curve] = Origins::picked(kept);
  propagate(curves, map);
}

/// A curve closes up over the points that it loses, and goes with its last.
void keep_curve_points(Component& curves, std::span<const int32_t> kept) {
  const Array owners = point_curves(curves);
  const List<bool> is_seen(curves[Domain::Curve].size(), false);
  std::vector<int32_t> order, counts;
  for (const int32_t point : kept) {
    const int32_t curve = owners.ints()[point];
    if (order.empty() || order.back() != curve) {
      if (std::exchange(is_seen[curve], true))
        throw Error(fmt::format("this order would part the points of curve {}", curve),
                    "keep each curve's points together, or use curves_to_points first");
      order.push_back(curve);
      counts.push_back(0);
    }
    ++counts.back();
  }
  ElementMap map;
  map[Domain::Point] = Origins::picked(kept);
  map[Domain::Curve] = Origins::picked(order);
  propagate(curves, map);
  curves[Domain::Curve].set(builtin::point_count.name, Array::of(counts));
}

void keep(Component& curves, Domain domain, std::span<const int32_t> kept) {
  domain == Domain::Curve ? keep_curves(curves, kept) : keep_curve_points(curves, kept);
}

/// The copies of a point follow it on its curve.
void count_copies(Component& curves, const Array& copies) {
  Array& counts = *curves[Domain::Curve].find(builtin::point_count.name);
  const std::span<const int32_t> numbers = copies.ints();
  size_t at = 0;
  for (int32_t& count : std::span(counts.edit_plane<int32_t>(), counts.size())) {
    const size_t first = at;
    while (at < numbers.size() && (numbers[at] > 0 || count-- > 0)) ++at;
    count = static_cast<int32_t>(at - first);
  }
}

Geometry drawn(const Component& curves) {
  Component lines = curve_points(curves);
  lines.edges() = linked_points(curves).edges();
  lines.points().set(on_curve_attribute, Array::filled(lines.points().size(), true));
  return Geometry(std::move(lines));
}

bool is_sound(const Component& curves) {
  const Array counts = read(curves[Domain::Curve], builtin::point_count);
  return counts.type() == Type::Int && std::ranges::all_of(counts.ints(), [](int32_t n) { return n > 0; }) &&
         std::accumulate(counts.ints().begin(), counts.ints().end(), size_t{0}) == curves.points().size();
}

}  // namespace

constinit const ComponentType curves_component{.kind = ComponentKind::Curves,
                                               .name = "curves",
                                               .domains = curve_domains,
                                               .references = {},
                                               .file_rank = 3,
                                               .search_rank = 3,
                                               .keep = keep,
                                               .duplicated = count_copies,
                                               .drawn = drawn,
                                               .is_sound = is_sound};

}  // namespace scree
