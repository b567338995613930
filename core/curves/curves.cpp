#include "core/curves/curves.hpp"

#include <numeric>

#include "core/base/parallel.hpp"
#include "core/mesh/plain_mesh.hpp"

namespace scree {

Component make_curves(Attributes points, Array point_counts, Array closed) {
  Component curves(ComponentKind::Curves);
  curves.points() = std::move(points);
  Attributes& each = curves[Domain::Curve] = Attributes(point_counts.size());
  each.set(builtin::point_count.name, std::move(point_counts));
  each.set(closed_attribute, std::move(closed));
  return curves;
}

Component make_curve(Array positions, bool closed) {
  const size_t size = positions.size(), count = std::min<size_t>(size, 1);
  return make_curves(Attributes(size, {{std::string(builtin::position.name), std::move(positions)}}),
                     Array::filled(count, static_cast<int32_t>(size)), Array::filled(count, closed));
}

CurvesView::CurvesView(const Component& curves)
    : starts_(curves[Domain::Curve].size() + 1), positions_(read(curves.points(), builtin::position)) {
  const Array counts = read(curves[Domain::Curve], builtin::point_count);
  starts_[0] = 0;
  std::partial_sum(counts.ints().begin(), counts.ints().end(), starts_.begin() + 1);
  const Array* closed = curves[Domain::Curve].find(closed_attribute);
  const bool is_flag = closed != nullptr && (closed->type() == Type::Bool || closed->type() == Type::Int);
  closed_ = is_flag ? *closed : Array::filled(counts.size(), false);
}

void CurvesView::for_each(FunctionRef<void(int32_t, const Curve&)> visit) const {
  const size_t grain = 1 + light_grain / 4 * size_t(count()) / std::max(point_count(), 1);
  parallel_for(count(), grain, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) visit(static_cast<int32_t>(i), (*this)[i]);
  });
}

void CurvesView::require_finite() const {
  scree::require_finite(PlainMesh{.point_count = point_count(), .positions = positions_.view<Vector>()});
}

Array point_curves(const Component& curves) {
  const Array counts = read(curves[Domain::Curve], builtin::point_count);
  Array result(Type::Int, curves.points().size());
  auto* out = result.edit_plane<int32_t>();
  for_each_index(counts.size(), [&](int32_t curve) { out = std::fill_n(out, counts.ints()[curve], curve); });
  return result;
}

Component curve_points(const Component& curves) {
  Component points(ComponentKind::Points);
  Attributes& values = points.points() = curves.points();
  points.next_id = curves.next_id;
  points.order = curves.order;
  const Array owners = point_curves(curves);
  for (const auto& [name, array] : curves[Domain::Curve]) {
    if (!is_private(name) && values.find(name) == nullptr) values.set(name, gather(array, owners.ints()));
  }
  if (values.find("curve") == nullptr) values.set("curve", owners);
  return points;
}

bool belongs_on_surface(std::string_view name, const Attributes& surface) {
  return !is_private(name) && name != builtin::id.name && name != builtin::normal.name &&
         name != uv_attribute && name != closed_attribute && surface.find(name) == nullptr;
}

void add_to_surface(const Attributes& source, std::span<const int32_t> origins, Attributes& surface) {
  for (const auto& [name, array] : source) {
    if (belongs_on_surface(name, surface)) surface.set(name, gather(array, origins));
  }
}

Component linked_points(const Component& curves) {
  const CurvesView view(curves);
  size_t count = 0;
  for (int32_t i = 0; i < view.count(); ++i) count += view[i].segment_count();
  Array first(Type::Int, count), second(Type::Int, count);
  auto *from = first.edit_plane<int32_t>(), *to = second.edit_plane<int32_t>();
  for_each_index(view.count(), [&](int32_t i) {
    const Curve curve = view[i];
    for (int32_t point = curve.first; point < curve.first + curve.segment_count(); ++point) {
      *from++ = point;
      *to++ = curve.next(point);
    }
  });
  Component points(ComponentKind::Points);
  points.points() = curves.points();
  points.next_id = curves.next_id;
  points.order = curves.order;
  points.edges() = Attributes(count);
  points.edges().set(builtin::point1.name, std::move(first));
  points.edges().set(builtin::point2.name, std::move(second));
  return points;
}

}  // namespace scree
