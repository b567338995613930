#include "core/render/paint.hpp"

#include <fmt/core.h>

#include "core/base/execution.hpp"
#include "core/io/conventions.hpp"
#include "core/io/mesh_parts.hpp"

namespace scree::io {
namespace {

Color linear(const Texel& srgb) { return {from_srgb(srgb[0]), from_srgb(srgb[1]), from_srgb(srgb[2])}; }

}  // namespace

bool has_color(const Material& material) {
  return material.base_color_texture || material.occlusion_texture ||
         material.base_color != default_base_color || material.emission != Color{};
}

const Texels* Textures::find(const Texture& texture) {
  if (!texture) return nullptr;
  const auto [entry, is_new] = decoded_.try_emplace(texture.image, *texture.image);
  if (!entry->second.empty()) return &entry->second;
  if (is_new) {
    warn(fmt::format("the preview leaves out the texture '{}', which is damaged or over {} pixels wide",
                     texture.image->name, Texels::largest_side));
  }
  return nullptr;
}

void Textures::check(const Material& material) {
  const bool has_more = material.normal_texture || material.bump_texture ||
                        material.metallic_roughness_texture || material.roughness_texture ||
                        material.metallic_texture;
  if (has_more && !std::exchange(has_warned_, true)) {
    warn("the preview does not show normal, bump, roughness or metallic textures",
         "write .glb or .usda to see them in another program");
  }
}

Paint::Paint(const Component& mesh, std::span<const Triangle> triangles, Textures& textures)
    : triangles_(triangles), materials_(read(mesh[Domain::Face], builtin::material)) {
  const auto layer_of = [&](const Texture& texture) {
    if (!texture) return Layer();
    const auto [entry, is_new] = uvs_.try_emplace(texture.uv_set);
    if (is_new) entry->second = at_corners(mesh, uv_name(texture.uv_set), Type::Vector);
    return entry->second ? Layer{&texture, textures.find(texture), &*entry->second} : Layer();
  };
  for (const ObjectPtr& row : materials_.table()) {
    Look& look = looks_.emplace_back();
    if (!row) continue;
    const auto& material = static_cast<const Material&>(*row);
    textures.check(material);
    look = {&material, layer_of(material.base_color_texture), layer_of(material.occlusion_texture),
            layer_of(material.emission_texture)};
    if (material.alpha_mode == Material::AlphaMode::Opaque) continue;
    if (look.base_color.texels != nullptr && look.base_color.texels->has_alpha())
      look.alpha = look.base_color;
    if (material.alpha_texture) look.alpha = layer_of(material.alpha_texture);
  }
}

Texel Paint::texel_at(const Layer& layer, size_t triangle, float u, float v) const {
  if (layer.texels == nullptr) return {1, 1, 1, 1};
  const auto corner = [&](int i) { return layer.uvs->view<Vector>()[triangles_[triangle].corners[i]]; };
  const Vector uv = corner(0) * (1 - u - v) + corner(1) * u + corner(2) * v;
  return layer.texels->sample(placed(uv, layer.texture->placement), layer.texture->sampler);
}

std::optional<Color> Paint::color_at(size_t triangle, float u, float v, std::optional<Color> own) const {
  const Look& look = look_of(triangle);
  if (look.material == nullptr) return own;
  const Material& material = *look.material;
  if (!has_color(material)) return own;
  const float open =
      1 + material.occlusion_texture.strength * (texel_at(look.occlusion, triangle, u, v)[0] - 1);
  const Color base = own.value_or(Color{1, 1, 1}) * material.base_color *
                     linear(texel_at(look.base_color, triangle, u, v)),
              glow = material.emission * linear(texel_at(look.emission, triangle, u, v));
  return Color{base.r * open + glow.r, base.g * open + glow.g, base.b * open + glow.b};
}

bool Paint::has_holes() const {
  return std::ranges::any_of(looks_, [](const Look& look) { return look.alpha.texels != nullptr; });
}

bool Paint::is_hole(size_t triangle, float u, float v) const {
  const Look& look = look_of(triangle);
  if (look.alpha.texels == nullptr) return false;
  const float opacity =
      look.alpha.texels->number(texel_at(look.alpha, triangle, u, v), look.alpha.texture->channel, true);
  // What can only be seen through, such as glass, is better drawn solid than not at all.
  constexpr float least_blended = 0.15F;
  return look.material->alpha_mode == Material::AlphaMode::Mask
             ? look.material->alpha * opacity < look.material->alpha_cutoff
             : opacity < least_blended;
}

}  // namespace scree::io
