// A glTF's materials. Where all the textures that use some coordinates transform them alike, as after
// quantization, the transform goes into the coordinates, so that `uv` is the place in the image. Otherwise it
// stays with each texture.
#pragma once

#include "core/io/readers/gltf_file.hpp"

namespace scree::io {

class GltfMaterials {
 public:
  explicit GltfMaterials(GltfFile& file);

  /// Null if the primitive has none.
  ObjectPtr material_of(const JsonValue& primitive);
  /// What is to be applied to an accessor of coordinates, with v downwards as in the file.
  Texture::Placement shared_transform(size_t accessor) const;

 private:
  /// A bit for each set of coordinates that has its transform applied.
  using AppliedSets = uint32_t;

  ObjectPtr convert(const JsonValue& material, AppliedSets applied);
  Texture texture(const JsonValue& reference, AppliedSets applied);
  std::shared_ptr<const Image> image(size_t index);

  GltfFile& file_;
  /// By accessor. Nothing where its textures differ.
  std::map<size_t, std::optional<Texture::Placement>> transforms_;
  std::map<std::pair<size_t, AppliedSets>, ObjectPtr> materials_;
  std::map<size_t, std::shared_ptr<const Image>> images_;
};

}  // namespace scree::io
