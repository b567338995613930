// A glTF mesh, in the file's axes: its triangles, and apart from them its points and lines.
#pragma once

#include "core/base/function_ref.hpp"
#include "core/io/readers/gltf_materials.hpp"

namespace scree::io {

struct GltfMesh {
  Component surface{ComponentKind::Mesh};
  Component loose{ComponentKind::Mesh};
  /// Which of their primitives' vertices the loose points are, where they are not all of them.
  std::vector<int32_t> picked;
};

bool draws_triangles(const JsonValue& primitive);

/// Moves a primitive's vertices, and says whether that mirrored them.
using GltfDeform = FunctionRef<bool(const JsonValue& primitive, GltfVertices& vertices)>;

GltfMesh read_gltf_mesh(GltfFile& file, GltfMaterials& materials, const JsonValue& mesh, GltfDeform deform);

/// Where some of the meshes have vertices with an alpha, makes those of the others opaque.
void complete_alphas(std::span<Attributes* const> parts);

}  // namespace scree::io
