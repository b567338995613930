// What a face looks like, in glTF's metallic-roughness terms. Scree carries it from file to file.
#pragma once

#include <array>
#include <memory>
#include <string>
#include <string_view>

#include "core/geometry/type.hpp"

namespace scree {

/// A PNG or JPEG file, still encoded.
struct Image {
  bool is_png() const { return bytes.starts_with("\x89PNG"); }
  bool is_jpeg() const { return bytes.starts_with("\xFF\xD8\xFF"); }

  std::string name;
  std::string bytes;
};

/// An image, and how it lies on a surface.
struct Texture {
  enum class Wrap : uint8_t { Repeat, Clamp, Mirror };
  enum class Filter : uint8_t { Unset, Nearest, Linear };
  /// `Auto` is what the texture's use suggests: for opacity the image's alpha if it has one, and else gray.
  enum class Channel : uint8_t { Auto, Red, Green, Blue, Alpha };

  struct Sampler {
    bool operator==(const Sampler&) const = default;

    Wrap wrap_u = Wrap::Repeat, wrap_v = Wrap::Repeat;
    /// With `minify` set, an unset `mipmap` means that there are no mipmaps.
    Filter magnify = Filter::Unset, minify = Filter::Unset, mipmap = Filter::Unset;
  };
  /// Scales the coordinates, turns them counterclockwise by radians, and then moves them. V is upwards.
  struct Placement {
    bool operator==(const Placement&) const = default;

    float scale_u = 1, scale_v = 1, rotation = 0, offset_u = 0, offset_v = 0;
  };
  static constexpr int max_uv_sets = 32;

  explicit operator bool() const { return image != nullptr; }
  bool operator==(const Texture&) const = default;
  /// Whether a point of the surface is at the same place in both images.
  bool lies_like(const Texture& other) const {
    return uv_set == other.uv_set && placement == other.placement && sampler.wrap_u == other.sampler.wrap_u &&
           sampler.wrap_v == other.sampler.wrap_v;
  }

  std::shared_ptr<const Image> image;
  /// 0 is the attribute `uv`, 1 is `uv1`, and so on.
  int32_t uv_set = 0;
  Sampler sampler;
  Placement placement;
  /// Of a normal, bump or occlusion texture.
  float strength = 1;
  /// Of a texture that gives one number.
  Channel channel = Channel::Auto;
};

inline constexpr Color default_base_color{0.8F, 0.8F, 0.8F};

/// A texture multiplies the value of its name.
struct Material final : Object {
  /// What alpha means: nothing, a hole where it is below the cutoff, or transparency.
  enum class AlphaMode : uint8_t { Opaque, Mask, Blend };

  size_t add_to(Footprint& footprint) const override;

  std::string name;
  Color base_color = default_base_color;
  float alpha = 1;
  AlphaMode alpha_mode = AlphaMode::Opaque;
  float alpha_cutoff = 0.5F;
  float metallic = 0;
  float roughness = 0.5F;
  /// It may be above 1.
  Color emission;
  bool double_sided = false;
  /// The base color shows as it is, whatever the light.
  bool unlit = false;
  Texture base_color_texture;
  /// Roughness is in its green, and metallic in its blue.
  Texture metallic_roughness_texture;
  Texture normal_texture;
  Texture occlusion_texture;
  Texture emission_texture;
  /// As an MTL gives them. Each takes the place of its channel of a texture above.
  Texture alpha_texture, roughness_texture, metallic_texture;
  /// Heights or normals: an MTL has one word for both, and only the pixels tell which.
  Texture bump_texture;
};

struct TextureSlot {
  Texture Material::* member;
  /// Bakes hold it.
  std::string_view name;
};
inline constexpr std::array<TextureSlot, 9> texture_slots{
    {{&Material::base_color_texture, "base_color"},
     {&Material::metallic_roughness_texture, "metallic_roughness"},
     {&Material::normal_texture, "normal"},
     {&Material::occlusion_texture, "occlusion"},
     {&Material::emission_texture, "emission"},
     {&Material::alpha_texture, "alpha"},
     {&Material::roughness_texture, "roughness"},
     {&Material::metallic_texture, "metallic"},
     {&Material::bump_texture, "bump"}}};

}  // namespace scree
