// What reading and writing glTF's materials share.
#pragma once

#include <cmath>

#include "core/geometry/material.hpp"

namespace scree::io {

/// glTF's numbers for the cases of Texture::Wrap, in their order.
inline constexpr std::array gltf_wraps{10497, 33071, 33648};

/// By the cases of Texture::Filter: between mipmaps, and then within one. Zero is left out.
inline constexpr int gltf_filters[3][3] = {{0, 9728, 9729}, {0, 9984, 9985}, {0, 9986, 9987}};

/// Our placement as a KHR_texture_transform, or the reverse: glTF's v runs down from the top of the image.
inline Texture::Placement with_v_reversed(Texture::Placement placement, bool from_gltf) {
  const float shift = std::sin(placement.rotation) * placement.scale_v;
  placement.offset_u += from_gltf ? shift : -shift;
  placement.offset_v = 1 - std::cos(placement.rotation) * placement.scale_v - placement.offset_v;
  return placement;
}

/// In the extras of a material that Scree wrote only because glTF shows what has none as metal.
inline constexpr const char* stand_in_extra = "scree_stand_in";

}  // namespace scree::io
