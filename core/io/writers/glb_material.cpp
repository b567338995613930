#include "core/io/conventions.hpp"
#include "core/io/gltf_conventions.hpp"
#include "core/io/writers/glb_file.hpp"

namespace scree::io {
namespace {

Json json_of(const Texture::Sampler& sampler) {
  Json json{{"wrapS", gltf_wraps[size_t(sampler.wrap_u)]}, {"wrapT", gltf_wraps[size_t(sampler.wrap_v)]}};
  if (const int filter = gltf_filters[0][size_t(sampler.magnify)]) json["magFilter"] = filter;
  if (const int filter = gltf_filters[size_t(sampler.mipmap)][size_t(sampler.minify)])
    json["minFilter"] = filter;
  return json;
}

float finite(float value) { return std::isfinite(value) ? value : 0; }

}  // namespace

void GlbFile::use_extension(Json& owner, const std::string& name, Json contents) {
  extensions_.add_once(name);
  owner["extensions"][name] = std::move(contents);
}

Json GlbFile::add_texture(const Texture& texture) {
  const Image& image = *texture.image;
  const auto [entry, is_new] = known_images_.try_emplace(texture.image);
  if (is_new) {
    entry->second = images_.add({{"name", image.name},
                                 {"mimeType", image.is_png() ? "image/png" : "image/jpeg"},
                                 {"bufferView", add_view(image.bytes, 0)}});
  }
  Json sampled{{"source", entry->second}};
  if (texture.sampler != Texture::Sampler())
    sampled["sampler"] = texture_samplers_.add_once(json_of(texture.sampler));
  Json reference{{"index", textures_.add_once(sampled)}};
  if (texture.uv_set != 0) reference["texCoord"] = texture.uv_set;
  if (texture.placement != Texture::Placement()) {
    const Texture::Placement at = with_v_reversed(texture.placement, false);
    use_extension(reference, "KHR_texture_transform",
                  {{"offset", {finite(at.offset_u), finite(at.offset_v)}},
                   {"rotation", finite(at.rotation)},
                   {"scale", {finite(at.scale_u), finite(at.scale_v)}}});
  }
  return reference;
}

int GlbFile::add_material(const Material* material, Color tint, bool has_vertex_colors) {
  Material m = material != nullptr ? *material : Material();
  const bool is_tinted = tint != Color{1, 1, 1};
  if (material == nullptr) {
    m.name = is_tinted || has_vertex_colors ? "color" : "default";
    if (is_tinted || has_vertex_colors) m.base_color = {1, 1, 1};
  }
  Json json{{"name", m.name}};
  Json pbr{{"baseColorFactor",
            {saturate(m.base_color.r * tint.r), saturate(m.base_color.g * tint.g),
             saturate(m.base_color.b * tint.b), saturate(m.alpha)}},
           {"metallicFactor", saturate(m.metallic)},
           {"roughnessFactor", saturate(m.roughness)}};
  if (const Texture texture = output.textures.color_and_alpha(m))
    pbr["baseColorTexture"] = add_texture(texture);
  if (const Texture texture = output.textures.metallic_roughness(m))
    pbr["metallicRoughnessTexture"] = add_texture(texture);
  json["pbrMetallicRoughness"] = std::move(pbr);
  if (const Texture texture = output.textures.normals(m)) {
    json["normalTexture"] = add_texture(texture);
    if (texture.strength != 1) json["normalTexture"]["scale"] = finite(texture.strength);
  }
  if (const Texture& texture = m.occlusion_texture) {
    json["occlusionTexture"] = add_texture(texture);
    if (texture.strength != 1) json["occlusionTexture"]["strength"] = saturate(texture.strength);
  }
  if (m.emission_texture) json["emissiveTexture"] = add_texture(m.emission_texture);
  if (const auto [r, g, b] = m.emission; m.emission != Color{}) {
    const float strength = std::max({1.0F, finite(r), finite(g), finite(b)});
    json["emissiveFactor"] = {saturate(r / strength), saturate(g / strength), saturate(b / strength)};
    if (strength > 1)
      use_extension(json, "KHR_materials_emissive_strength", {{"emissiveStrength", strength}});
  }
  if (m.alpha_mode == Material::AlphaMode::Blend) json["alphaMode"] = "BLEND";
  if (m.alpha_mode == Material::AlphaMode::Mask) {
    json["alphaMode"] = "MASK";
    json["alphaCutoff"] = saturate(m.alpha_cutoff);
  }
  if (m.double_sided) json["doubleSided"] = true;
  if (m.unlit) use_extension(json, "KHR_materials_unlit", Json::object());
  if (material == nullptr && !is_tinted) json["extras"][stand_in_extra] = true;
  return materials_.add_once(json);
}

}  // namespace scree::io
