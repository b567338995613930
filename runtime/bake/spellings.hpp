// What bakes call the cases of enums that graphs have no names for, so that the enums are free to change.
#pragma once

#include <algorithm>
#include <array>
#include <utility>

#include "core/geometry/material.hpp"
#include "core/shape/shape.hpp"
#include "core/spatial/soft_volume.hpp"
#include "runtime/bake/bytes.hpp"

namespace scree::bake {

template <class Enum, size_t size>
struct Spellings {
  std::string_view of(Enum value) const {
    for (const auto& [known, name] : cases) {
      if (known == value) return name;
    }
    throw std::logic_error("a case has no spelling in bakes");
  }
  Enum read(ByteReader& in) const {
    const std::string text = in.text();
    const auto found =
        std::find_if(cases.begin(), cases.end(), [&](const auto& c) { return c.second == text; });
    require(found != cases.end());
    return found->first;
  }

  std::array<std::pair<Enum, std::string_view>, size> cases;
};

inline constexpr Spellings<Shape::Kind, 7> shape_kinds{{{{Shape::Kind::Box, "box"},
                                                         {Shape::Kind::Sphere, "sphere"},
                                                         {Shape::Kind::Capsule, "capsule"},
                                                         {Shape::Kind::Cylinder, "cylinder"},
                                                         {Shape::Kind::Plane, "plane"},
                                                         {Shape::Kind::Hull, "hull"},
                                                         {Shape::Kind::Mesh, "mesh"}}}};

inline constexpr Spellings<SoftVolume::Kind, 4> volume_kinds{{{{SoftVolume::Kind::Planes, "planes"},
                                                               {SoftVolume::Kind::Union, "union"},
                                                               {SoftVolume::Kind::Intersect, "intersect"},
                                                               {SoftVolume::Kind::Solid, "solid"}}}};

inline constexpr Spellings<Material::AlphaMode, 3> alpha_modes{{{{Material::AlphaMode::Opaque, "opaque"},
                                                                 {Material::AlphaMode::Mask, "mask"},
                                                                 {Material::AlphaMode::Blend, "blend"}}}};

inline constexpr Spellings<Texture::Wrap, 3> texture_wraps{{{{Texture::Wrap::Repeat, "repeat"},
                                                             {Texture::Wrap::Clamp, "clamp"},
                                                             {Texture::Wrap::Mirror, "mirror"}}}};

inline constexpr Spellings<Texture::Filter, 3> texture_filters{{{{Texture::Filter::Unset, ""},
                                                                 {Texture::Filter::Nearest, "nearest"},
                                                                 {Texture::Filter::Linear, "linear"}}}};

inline constexpr Spellings<Texture::Channel, 5> texture_channels{{{{Texture::Channel::Auto, ""},
                                                                   {Texture::Channel::Red, "red"},
                                                                   {Texture::Channel::Green, "green"},
                                                                   {Texture::Channel::Blue, "blue"},
                                                                   {Texture::Channel::Alpha, "alpha"}}}};

/// The images that have a place in every material, in the order in which they are stored. Others are records.
inline constexpr std::array fixed_textures{&Material::base_color_texture,
                                           &Material::metallic_roughness_texture, &Material::normal_texture,
                                           &Material::occlusion_texture, &Material::emission_texture};

/// How deep instances may lie within instances.
inline constexpr int deepest_instance = 64;

}  // namespace scree::bake
