// The planes that a mesh's faces stand for in a soft volume.
#pragma once

#include "core/spatial/soft_volume.hpp"

namespace scree {

struct MeshPlanes {
  /// One for each set of coplanar faces. Those of a closed mesh face outward however it is wound, and
  /// those of an open one follow its normals.
  std::vector<BoundingPlane> planes;
  bool closed = false;
  /// Whether the mesh lies within its own planes.
  bool convex = true;
};

MeshPlanes bounding_planes(const Component& mesh);

}  // namespace scree
