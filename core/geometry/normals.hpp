// A mesh's shading normals: the attribute `normal` on its corners or points, or else each face's own.
#pragma once

#include <span>

#include "core/geometry/geometry.hpp"

namespace scree {

/// The shading normal at each corner.
Array corner_normals(const Component& mesh);

/// At each point, the mean direction of the faces that meet there, weighted by their angles.
Array smooth_normals(const Component& mesh);

/// Where the meshes do not all keep their normals on the same domain, gives each of them corner normals,
/// so that none is left with zeros when they are joined.
void unify_normals(std::span<Component> meshes);

}  // namespace scree
