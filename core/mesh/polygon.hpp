// One face on its own: its area, and its triangles.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/geometry/array.hpp"

namespace scree {

/// The face's normal, with its area as the length.
inline Vector area_vector(View<Vector> positions, std::span<const int32_t> points) {
  const Vector origin = positions[points[0]];
  Vector sum;
  for (size_t i = 2; i < points.size(); ++i) {
    sum = sum + cross(positions[points[i - 1]] - origin, positions[points[i]] - origin);
  }
  return sum * 0.5F;
}

/// Cuts faces into triangles, n corners in time n log n. One serves many faces, to keep its memory.
class PolygonCutter {
 public:
  /// Counted from the face's first.
  using Corners = std::array<int32_t, 3>;

  /// Always n - 2 triangles that run as the face does, valid until the next call. They cover the face exactly
  /// unless it crosses itself. It may be concave, and touch itself as round a hole.
  std::span<const Corners> cut(View<Vector> positions, std::span<const int32_t> points);

 private:
  bool clip_ears(View<Vector> positions, std::span<const int32_t> points);

  std::vector<Corners> triangles_;
  /// The ring of the corners that are left.
  std::vector<int32_t> next_, previous_, reflex_;
};

}  // namespace scree
