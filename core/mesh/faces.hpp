// Edits of the faces that a mesh has, one by one.
#pragma once

#include "core/mesh/edit.hpp"
#include "core/mesh/plain_mesh.hpp"

namespace scree {

/// Each selected face keeps its first corner, and has the others in reverse.
MeshEdit flip_faces(const PlainMesh& mesh, const Array& selected);

/// Each selected face gives way to its triangles.
MeshEdit triangulate_faces(const PlainMesh& mesh, const Array& selected);

/// Keeps only these faces, with their points and edges in the old order. `corner_edges` is the mesh's own. It
/// takes time only for what it keeps.
MeshEdit keep_faces(const PlainMesh& mesh, const Indices& corner_edges, std::span<const int32_t> faces);

}  // namespace scree
