// A closed mesh of any shape, as the region of a soft volume.
#pragma once

#include "core/spatial/solid.hpp"

namespace scree {

struct ExactSolid {
  /// It keeps only the mesh's shape.
  explicit ExactSolid(const Component& source);

  /// 1 inside, fading to 0 at that distance from the surface.
  float strength(Vector place, float distance) const;

  Component mesh;
  Solid solid;
  TriangleScene surface;
};

}  // namespace scree
