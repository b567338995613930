// A mesh's shading normals: the attribute `normal` on its corners or points, or else each face's own.
#pragma once

#include <span>

#include "core/geometry/geometry.hpp"

namespace scree {

/// The shading normal at each corner.
Array corner_normals(const Component& mesh);

/// At each point, the mean direction of the faces that meet there, weighted by their angles.
Array smooth_normals(const Component& mesh);

/// At each corner, the mean normal of the faces around its point that meet its own face at a slight angle.
Array creased_normals(const Component& mesh);

/// Whether the meshes that have faces do not all keep their normals on the same domain.
bool normals_differ(std::span<const Component* const> meshes);
void move_normals_to_corners(Component& mesh);

/// Where the normals differ, moves them to the corners, so that a join leaves no mesh with zeros.
void unify_normals(std::span<Component> meshes);

}  // namespace scree
