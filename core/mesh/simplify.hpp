// Putting fewer triangles in place of a mesh's faces, on some of the same points.
#pragma once

#include "core/mesh/edit.hpp"
#include "core/mesh/plain_mesh.hpp"

namespace scree {

struct Simplification {
  size_t triangles;
  /// The estimated distance from the old surface, past which it stops.
  float max_error;
  bool keeps_borders;
  /// On corners. Where those of one point differ in any of these, a seam runs through it.
  std::vector<Array> seams;
};

/// Collapses edges until that many triangles are left, or as few as can be. The points must be finite.
MeshEdit simplify(const MeshView& mesh, const Simplification& goal);

}  // namespace scree
