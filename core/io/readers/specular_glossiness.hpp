// glTF's older model of a surface, in the terms of the newer.
#pragma once

#include "core/geometry/material.hpp"

namespace scree::io {

struct SpecularGlossiness {
  Color specular;
  float glossiness = 1;
  /// The specular color, with the glossiness in its alpha.
  Texture texture;
};

/// Takes a material whose base color and its texture are the diffuse ones. False if a specular color that
/// would be seen is lost.
bool to_metallic_roughness(const SpecularGlossiness& gloss, Material& material);

}  // namespace scree::io
