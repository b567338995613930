#include "core/io/readers/specular_glossiness.hpp"

#include "core/io/conventions.hpp"
#include "core/io/texels.hpp"

namespace scree::io {
namespace {

/// What a surface that is no metal reflects, seen head-on.
constexpr float plain_reflectance = 0.04F;

float brightest(Color color) { return std::max({color.r, color.g, color.b}); }

/// With k the plain reflectance, a base color B and a metallic share m scatter B (1 - k) (1 - m) of the light
/// and mirror k (1 - m) + B m. The older model scatters diffuse (1 - specular) and mirrors specular. Setting
/// them equal in their brightest channels gives a quadratic in m.
std::pair<Color, float> base_and_metallic(Color diffuse, Color specular) {
  constexpr float k = plain_reflectance;
  const float shine = brightest(specular), kept = (1 - saturate(shine)) / (1 - k);
  const float b = brightest(diffuse) * kept + shine - 2 * k;
  const float metallic = shine <= k ? 0 : saturate((std::sqrt(b * b + 4 * k * (shine - k)) - b) / (2 * k));
  // Adding the two equations gives B without dividing by m or 1 - m.
  const auto base = [&](float from_diffuse, float from_specular) {
    return saturate(from_diffuse * kept + std::max(from_specular - k * (1 - metallic), 0.0F));
  };
  return {{base(diffuse.r, specular.r), base(diffuse.g, specular.g), base(diffuse.b, specular.b)}, metallic};
}

Color times(Color factor, const Texel& srgb) {
  return {factor.r * from_srgb(srgb[0]), factor.g * from_srgb(srgb[1]), factor.b * from_srgb(srgb[2])};
}

/// True if the base color could be converted along with the roughness.
bool convert_texels(const SpecularGlossiness& gloss, Material& material) {
  const Texels specular(*gloss.texture.image);
  if (specular.empty()) return false;
  const Texture diffuse_texture = material.base_color_texture;
  std::optional<Texels> diffuse;
  if (diffuse_texture) diffuse.emplace(*diffuse_texture.image);
  const bool can_mix = !diffuse || (!diffuse->empty() && diffuse_texture.lies_like(gloss.texture));
  const Color diffuse_factor = material.base_color;
  const auto diffuse_at = [&](Vector uv) {
    return diffuse ? diffuse->sample(uv, diffuse_texture.sampler) : Texel{1, 1, 1, 1};
  };
  const auto solve_at = [&](Vector uv) {
    return base_and_metallic(times(diffuse_factor, diffuse_at(uv)),
                             times(gloss.specular, specular.sample(uv, gloss.texture.sampler)));
  };
  material.metallic = material.roughness = 1;
  material.metallic_roughness_texture = gloss.texture;
  material.metallic_roughness_texture.image = draw_image(
      gloss.texture.image->name + "_metallic_roughness", specular.width, specular.height, 3, [&](Vector uv) {
        return Texel{1, 1 - gloss.glossiness * specular.sample(uv, gloss.texture.sampler)[3],
                     can_mix ? solve_at(uv).second : 0, 1};
      });
  if (!can_mix) return false;
  if (!diffuse) material.base_color_texture = gloss.texture;
  const Texels& size = diffuse && diffuse->width > specular.width ? *diffuse : specular;
  material.base_color = {1, 1, 1};
  material.base_color_texture.image =
      draw_image(material.base_color_texture.image->name + "_base_color", size.width, size.height,
                 diffuse && diffuse->has_alpha() ? 4 : 3, [&](Vector uv) {
                   const Color base = solve_at(uv).first;
                   return Texel{to_srgb(base.r), to_srgb(base.g), to_srgb(base.b), diffuse_at(uv)[3]};
                 });
  return true;
}

}  // namespace

bool to_metallic_roughness(const SpecularGlossiness& gloss, Material& material) {
  material.metallic = 0;
  material.roughness = saturate(1 - gloss.glossiness);
  if (gloss.texture) return convert_texels(gloss, material);
  // White is the default. Beside a diffuse color it means that nobody set it, and not a mirror.
  const bool is_unset = gloss.specular == Color{1, 1, 1} && material.base_color != Color{};
  if (is_unset || brightest(gloss.specular) <= plain_reflectance) return true;
  if (material.base_color_texture) return brightest(gloss.specular) <= 3 * plain_reflectance;
  std::tie(material.base_color, material.metallic) = base_and_metallic(material.base_color, gloss.specular);
  return true;
}

}  // namespace scree::io
