// Making distance fields, and making new ones of them.
#pragma once

#include "core/sdf/sdf.hpp"

namespace scree {

/// What the mesh encloses. Parts may overlap and be wound either way, but one that lies within the rest and
/// is wound against it is a void. It warns of a mesh that is open.
SdfPtr mesh_to_sdf(const Component& mesh, float voxel_size);
/// What lies within half the thickness of the faces.
SdfPtr shell_to_sdf(const Component& mesh, float thickness, float voxel_size);
/// Balls. It warns of those that are too small to show.
SdfPtr points_to_sdf(const Array& centers, const Array& radii, float voxel_size);

/// At the finest of their voxel sizes. To subtract is to take all the others from the first.
SdfPtr combine(std::vector<SdfPtr> sdfs, sdf::Operation operation);
/// Moves the surface outwards.
SdfPtr offset(SdfPtr sdf, float distance);
SdfPtr smooth(const SdfPtr& sdf, int iterations);

}  // namespace scree
