// Makes the faces that a fracture opened uneven.
#pragma once

#include "core/spatial/triangle_scene.hpp"

namespace scree {

/// One smooth displacement of all space, which is zero on the surface of the whole. So the pieces on both
/// sides of a face move it alike.
struct Roughness {
  Vector at(Vector place) const;

  const TriangleScene& surface;
  /// The size of the largest bumps, and how high they are at most.
  float size, height;
  uint64_t seed;
};

/// Divides the selected faces of a closed mesh into small triangles, and moves the points that only they
/// have. Stores how far in builtin::roughness.
void roughen(Component& mesh, const Array& selected, const Roughness& roughness);

}  // namespace scree
