// What a face looks like, in glTF's metallic-roughness terms. Scree carries it from file to file.
#pragma once

#include <memory>
#include <string>

#include "core/geometry/type.hpp"

namespace scree {

/// An image file, still encoded.
struct Image {
  std::string name;
  std::string mime_type;
  std::string bytes;
};

struct Material final : Object {
  std::string name;
  Color base_color{0.8F, 0.8F, 0.8F};
  float alpha = 1;
  float metallic = 0;
  float roughness = 0.5F;
  Color emission;
  bool double_sided = false;
  std::shared_ptr<const Image> base_color_texture;
  std::shared_ptr<const Image> metallic_roughness_texture;
  std::shared_ptr<const Image> normal_texture;
  std::shared_ptr<const Image> occlusion_texture;
  std::shared_ptr<const Image> emission_texture;
};

}  // namespace scree
