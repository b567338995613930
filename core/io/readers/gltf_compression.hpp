// glTF's two ways to compress: meshopt packs a buffer view, and Draco a primitive.
#pragma once

#include "core/io/readers/gltf_file.hpp"

namespace scree::io {

/// The bytes of a view, from its meshopt extension and the bytes that this names.
FileContents decode_meshopt(const JsonValue& compression, std::string_view bytes);

struct DracoPrimitive {
  /// Those of the primitive's attributes that were compressed.
  GltfVertices vertices;
  /// Three for each triangle. Empty for a cloud of points.
  std::vector<int32_t> indices;
};
/// Nothing if the primitive is not compressed.
std::optional<DracoPrimitive> decode_draco(GltfFile& file, const JsonValue& primitive);

}  // namespace scree::io
