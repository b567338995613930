// Rotations and directions in doubles.
#pragma once

#include "core/mesh/precise.hpp"

namespace scree::physics {

inline Precise turned(Rotation rotation, Precise vector) {
  const Precise axis(rotation.x, rotation.y, rotation.z), across = cross(axis, vector) * 2;
  return vector + across * rotation.w + cross(axis, across);
}

/// Some unit vector at right angles to this one.
inline Precise across(Precise normal) {
  return normalize(cross(normal, std::abs(normal.x) < 0.5 ? Precise(1, 0, 0) : Precise(0, 1, 0)));
}

}  // namespace scree::physics
