// Joining points that lie close together.
#pragma once

#include "core/mesh/edit.hpp"
#include "core/mesh/plain_mesh.hpp"

namespace scree {

/// For each point, the one that stands for it: the first selected point that stands for itself and is within
/// the distance. A point that is not selected or not finite stands for itself.
List<int32_t> merge_targets(View<Vector> positions, const Array& selected, float distance);

/// Replaces each point by its target. A face loses the sides that shrink to nothing, and is parted where it
/// comes to touch itself. Faces on the same points in the same order become one, unless that would open a
/// closed mesh.
MeshEdit merge_points(const PlainMesh& mesh, std::span<const int32_t> targets);

}  // namespace scree
