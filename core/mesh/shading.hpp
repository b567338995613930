// Keeps a mesh's stored normals true to its faces through an edit. A mesh that stores none is left alone.
#pragma once

#include "core/geometry/geometry.hpp"

namespace scree {

/// Gives that many faces at the end their own normals.
void shade_last_faces_flat(Component& mesh, size_t count);

/// Turns round the normals of the faces whose flag is true.
void reverse_normals(Component& mesh, const Array& flags);

/// Blending shortens normals. One that has unit length stays as it is, bit for bit.
void restore_unit_normals(Component& mesh);

/// For a surface that was made smooth: the normals of `smooth_normals` take the place of all.
void shade_smooth(Component& mesh);

/// Moves normals and texture coordinates from the points to the corners, where merging points loses none.
void move_shading_to_corners(Component& mesh);

/// `uv`, `uv1`, `uv2` and so on.
bool is_uv_set(std::string_view name);

}  // namespace scree
