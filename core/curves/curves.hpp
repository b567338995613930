// Building and walking the curves component. A curve is a polyline of one point or more.
#pragma once

#include <span>

#include "core/base/function_ref.hpp"
#include "core/base/list.hpp"
#include "core/geometry/builtin.hpp"
#include "core/mesh/precise.hpp"

namespace scree {

/// The counts are 1 or more, and add up to the number of points. `closed` has a bool for each.
Component make_curves(Attributes points, Array point_counts, Array closed);
Component make_curve(Array positions, bool closed);

struct Curve {
  int32_t end() const { return first + size; }
  int32_t last() const { return end() - 1; }
  /// Segment i runs from point i to the next.
  int32_t segment_count() const { return closed ? size : size - 1; }
  int32_t next(int32_t point) const { return point < last() ? point + 1 : first; }
  int32_t previous(int32_t point) const { return point > first ? point - 1 : last(); }
  bool is_end(int32_t point) const { return !closed && (point == first || point == last()); }

  int32_t first, size;
  /// Never with fewer than three points.
  bool closed;
};

/// A component as it was when the view was made.
class CurvesView {
 public:
  explicit CurvesView(const Component& curves);

  int32_t count() const { return starts_.count() - 1; }
  int32_t point_count() const { return starts_.back(); }
  Curve operator[](size_t i) const {
    const int32_t size = starts_[i + 1] - starts_[i];
    return {starts_[i], size, size >= 3 && closed_.ints()[i] != 0};
  }
  Vector position(size_t point) const { return positions_.view<Vector>()[point]; }
  const Array& positions() const { return positions_; }
  /// From a point to the next.
  Precise step(const Curve& curve, int32_t point) const {
    return Precise(position(curve.next(point))) - position(point);
  }

  /// Calls `visit(index, curve)` for each, on several threads.
  void for_each(FunctionRef<void(int32_t, const Curve&)> visit) const;
  /// Raises an Error that names the first point whose position is not finite.
  void require_finite() const;

 private:
  List<int32_t> starts_;
  Array closed_, positions_;
};

/// By point: the index of its curve. It reads no positions.
Array point_curves(const Component& curves);

/// The points, with the attributes of their curves, and with `i@curve` unless they have that.
Component curve_points(const Component& curves);
/// The same points as they are, with an edge for each segment.
Component linked_points(const Component& curves);

/// Whether elements of a surface take this attribute from a curve. They keep their own, and ids, normals and
/// what only curves have stay behind.
bool belongs_on_surface(std::string_view name, const Attributes& surface);
void add_to_surface(const Attributes& source, std::span<const int32_t> origins, Attributes& surface);

/// What is drawn for curves has this bool, so that its points do not show as balls.
inline constexpr std::string_view on_curve_attribute = ".on_curve";

}  // namespace scree
