// What the modeling operations read of a mesh: its shape, and none of its attributes.
#pragma once

#include <span>

#include "core/base/error.hpp"
#include "core/base/execution.hpp"
#include "core/geometry/builtin.hpp"
#include "core/mesh/topology.hpp"

namespace scree {

/// It owns nothing.
struct PlainMesh {
  int32_t face_count() const { return static_cast<int32_t>(face_starts.size()) - 1; }
  int32_t corner_count() const { return static_cast<int32_t>(corner_points.size()); }
  int32_t edge_count() const { return static_cast<int32_t>(first_ends.size()); }
  std::span<const int32_t> points_of(size_t face) const {
    return corner_points.subspan(face_starts[face], face_starts[face + 1] - face_starts[face]);
  }

  /// Calls `visit(corner, next corner)` for each corner of the face.
  template <class Visit>
  void for_each_side(size_t face, const Visit& visit) const {
    const int32_t first = face_starts[face], end = face_starts[face + 1];
    for (int32_t corner = first; corner < end; ++corner) visit(corner, corner + 1 < end ? corner + 1 : first);
  }

  int32_t point_count;
  View<Vector> positions;
  /// Where each face's corners start, and last the number of corners.
  std::span<const int32_t> face_starts;
  std::span<const int32_t> corner_points, first_ends, second_ends;
};

/// A component as it was when the view was made.
class MeshView : public PlainMesh {
 public:
  explicit MeshView(const Component& component)
      : PlainMesh{.point_count = static_cast<int32_t>(component.points().size()), .positions = {nullptr, 0}},
        topology(component),
        positions_(read(component.points(), builtin::position)),
        first_ends_(read(component.edges(), builtin::point1)),
        second_ends_(read(component.edges(), builtin::point2)) {
    positions = positions_.view<Vector>();
    face_starts = topology.face_starts();
    corner_points = topology.corner_points();
    first_ends = first_ends_.ints();
    second_ends = second_ends_.ints();
  }

  Topology topology;

 private:
  Array positions_, first_ends_, second_ends_;
};

/// Calls `visit(i)` for i from 0 up to the count, in order. It can be canceled.
template <class Visit>
void for_each_index(size_t count, const Visit& visit) {
  for (int32_t i = 0; i < static_cast<int32_t>(count); ++i) {
    if (i % 16384 == 16383) check_canceled();
    visit(i);
  }
}

inline void require_finite(const PlainMesh& mesh, int32_t point) {
  if (is_finite(mesh.positions[point])) return;
  throw Error(fmt::format("the position of point {} is not finite", point),
              "remove such points first, with delete and `selection: position * 0 != 0`");
}

inline void require_finite(const PlainMesh& mesh) {
  for_each_index(mesh.point_count, [&](int32_t point) { require_finite(mesh, point); });
}

/// The low and the high corner of the box round the points. Both are zero if there are none.
inline std::array<Vector, 2> bounds_of(const PlainMesh& mesh) {
  Vector low = mesh.point_count > 0 ? mesh.positions[0] : Vector{}, high = low;
  for_each_index(mesh.point_count, [&](int32_t point) {
    const Vector p = mesh.positions[point];
    low = {std::min(low.x, p.x), std::min(low.y, p.y), std::min(low.z, p.z)};
    high = {std::max(high.x, p.x), std::max(high.y, p.y), std::max(high.z, p.z)};
  });
  return {low, high};
}

}  // namespace scree
