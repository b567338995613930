// What turning, scaling and mirroring do to points, normals and faces.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>

#include "core/geometry/math.hpp"

namespace scree {

/// A linear map, as the images of the three axes.
struct Basis {
  Basis(Rotation rotation, Vector scale)
      : x(rotation * Vector{scale.x, 0, 0}),
        y(rotation * Vector{0, scale.y, 0}),
        z(rotation * Vector{0, 0, scale.z}) {}
  Vector operator()(Vector v) const { return x * v.x + y * v.y + z * v.z; }

  Vector x, y, z;
};

inline float largest_of(Vector v) { return std::max({std::abs(v.x), std::abs(v.y), std::abs(v.z)}); }
inline bool mirrors(Vector scale) { return ((scale.x < 0) != (scale.y < 0)) != (scale.z < 0); }

/// The inverse of the scale up to a positive factor, also where it flattens an axis.
inline Vector scale_for_normals(Vector scale) {
  const float largest = largest_of(scale);
  const Vector s = largest > 0 ? scale / largest : Vector{1, 1, 1};
  return Vector{s.y * s.z, s.z * s.x, s.x * s.y} * (mirrors(scale) ? -1.0F : 1.0F);
}

/// Reverses the corners after the first in each face. `corners` has an entry for each corner of the faces.
inline void reverse_faces(std::span<const int32_t> corner_counts, int32_t* corners) {
  for (const int32_t count : corner_counts) {
    std::reverse(corners + 1, corners + count);
    corners += count;
  }
}

}  // namespace scree
