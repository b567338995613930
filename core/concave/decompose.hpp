// Convex parts for a mesh of any shape. It is cut where its hull reaches too far into the air, the worst part
// first, and then the parts are merged wherever they can be.
#pragma once

#include <optional>
#include <vector>

#include "core/geometry/geometry.hpp"

namespace scree {

/// A smaller tolerance counts as this.
inline constexpr float least_tolerance = 1e-4F;

struct Decomposition {
  /// The corners of each part's hull.
  std::vector<std::vector<Vector>> parts;
  /// As a share of the diagonal: the farthest that a place in a part, and not in the mesh, lies from the
  /// mesh.
  float error = 0;
  /// The mesh as triangles that agree, if it is closed once its seams are joined.
  std::optional<Component> solid;
  /// Whether some of it is so open that it counts as a thin shell.
  bool has_shells = false;
};

/// The error is within the tolerance, unless that takes more than `max_parts`. A mesh with no area, or with a
/// point that is not finite, is an Error.
Decomposition decompose(const Component& mesh, float tolerance, size_t max_parts);

}  // namespace scree
