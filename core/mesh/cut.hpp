// Cutting a mesh in two by a plane.
#pragma once

#include "core/mesh/lean_mesh.hpp"

namespace scree {

struct Cut {
  /// Below and above. The caps of each are its `new_faces`.
  std::array<MeshEdit, 2> halves;
  /// How many sides of the cut's outline got no cap, because they lie on no closed path.
  size_t uncapped = 0;
};

/// Each point is found to be below, above, or on the plane within the rounding of floats. All else follows
/// from that, so with caps the halves of a closed mesh are closed, whatever its shape and wherever the plane
/// lies.
///
/// No old point moves. A face in the plane goes to the half that it bounds. A face that is cut and is not
/// flat counts as its triangles. Parts of a half that only touch on the plane get points of their own. The
/// positions and the plane must be finite, and the normal not zero.
Cut cut_mesh(const MeshView& mesh, Vector origin, Vector normal, bool caps);

/// The same cut, for a mesh whose attributes do not matter. Nothing if the mesh lies on one side.
std::optional<std::array<LeanMesh, 2>> cut_in_two(const LeanMesh& mesh, Vector origin, Vector normal,
                                                  bool caps);
/// Only the lower half, with its caps. Nothing if that is the whole mesh.
std::optional<LeanMesh> cut_below(const LeanMesh& mesh, Vector origin, Vector normal, Lineage& lineage);

}  // namespace scree
