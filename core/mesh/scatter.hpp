// Random points on a mesh's surface.
#pragma once

#include <functional>

#include "core/geometry/geometry.hpp"

namespace scree {

struct ScatterOptions {
  size_t count = 0;
  /// In a straight line.
  float min_distance = 0;
  int32_t seed = 0;
  /// Gives a float weight for each of some points on the surface. Without it all places weigh the same.
  std::function<Array(const Component& points)> density;
};

/// Points with their face's normal and the mesh's attributes at their place: fewer than asked if no more
/// fit. They are the first of one endless sequence, so a higher count only adds points.
Component scatter_on_mesh(const Component& mesh, const ScatterOptions& options);

}  // namespace scree
