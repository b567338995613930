// What a face looks like, in glTF's metallic-roughness terms. Scree carries it from file to file.
#pragma once

#include <memory>
#include <string>

#include "core/geometry/type.hpp"

namespace scree {

/// A PNG or JPEG file, still encoded.
struct Image {
  bool is_png() const { return bytes.starts_with("\x89PNG"); }
  bool is_jpeg() const { return bytes.starts_with("\xFF\xD8\xFF"); }

  std::string name;
  std::string bytes;
};

inline constexpr Color default_base_color{0.8F, 0.8F, 0.8F};

struct Material final : Object {
  /// What alpha means: nothing, a hole where it is below the cutoff, or transparency.
  enum class AlphaMode : uint8_t { Opaque, Mask, Blend };

  std::string name;
  Color base_color = default_base_color;
  float alpha = 1;
  AlphaMode alpha_mode = AlphaMode::Opaque;
  float alpha_cutoff = 0.5F;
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
