#include "core/io/readers/gltf_materials.hpp"

#include "core/io/gltf_conventions.hpp"
#include "core/io/readers/scanning.hpp"
#include "core/io/readers/specular_glossiness.hpp"

namespace scree::io {
namespace {

constexpr const char* specular_extension = "KHR_materials_pbrSpecularGlossiness";

/// Absent unless the material is to be read from it. Exporters that write both models have converted with
/// more knowledge than we have.
JsonValue specular_model(const GltfFile& file, const JsonValue& material) {
  const JsonValue specular = material.extension(specular_extension),
                  core = material.member("pbrMetallicRoughness");
  const bool is_required =
      std::ranges::any_of(file.root.member("extensionsRequired").items(),
                          [](const JsonValue& name) { return name.text() == specular_extension; });
  const bool has_fallback = core.member("baseColorTexture") ||
                            (core.member("baseColorFactor") && !specular.member("diffuseTexture"));
  return has_fallback && !is_required ? JsonValue() : specular;
}

std::vector<JsonValue> texture_references(const GltfFile& file, const JsonValue& material) {
  const JsonValue specular = specular_model(file, material), core = material.member("pbrMetallicRoughness");
  std::vector references{
      specular ? specular.member("diffuseTexture") : core.member("baseColorTexture"),
      specular ? specular.member("specularGlossinessTexture") : core.member("metallicRoughnessTexture"),
      material.member("normalTexture"), material.member("occlusionTexture"),
      material.member("emissiveTexture")};
  std::erase_if(references, [](const JsonValue& reference) { return !reference; });
  return references;
}

int uv_set_of(const JsonValue& reference) {
  const JsonValue overriding = reference.extension("KHR_texture_transform").member("texCoord"),
                  set = overriding ? overriding : reference.member("texCoord");
  if (set.whole(0) >= Texture::max_uv_sets)
    set.fail(fmt::format("is above the limit of {}", Texture::max_uv_sets - 1));
  return int(set.whole(0));
}

Texture::Placement transform_of(const JsonValue& reference) {
  const JsonValue transform = reference.extension("KHR_texture_transform");
  const auto scale = transform.member("scale").numbers<2>({1, 1}),
             offset = transform.member("offset").numbers<2>({0, 0});
  return {float(scale[0]), float(scale[1]), float(transform.member("rotation").number(0)), float(offset[0]),
          float(offset[1])};
}

std::optional<size_t> uv_accessor(const JsonValue& primitive, int set) {
  return primitive.member("attributes").member(fmt::format("TEXCOORD_{}", set)).index();
}

Texture::Sampler sampler_of(const JsonValue& described) {
  const auto wrap = [&](const char* key) {
    const auto* found = std::ranges::find(gltf_wraps, described.member(key).number(0));
    return found != gltf_wraps.end() ? Texture::Wrap(found - gltf_wraps.begin()) : Texture::Wrap::Repeat;
  };
  Texture::Sampler sampler{wrap("wrapS"), wrap("wrapT")};
  for (int mipmap = 0; mipmap < 3; ++mipmap) {
    for (int filter = 1; filter < 3; ++filter) {
      const int code = gltf_filters[mipmap][filter];
      if (described.member("magFilter").number(0) == code) sampler.magnify = Texture::Filter(filter);
      if (described.member("minFilter").number(0) != code) continue;
      sampler.minify = Texture::Filter(filter);
      sampler.mipmap = Texture::Filter(mipmap);
    }
  }
  return sampler;
}

/// Some exporters leave out an alpha, or add one.
std::pair<Color, float> color_of(const JsonValue& factor, float fallback) {
  const auto part = [&](size_t i, float absent) { return float(factor.item(i).number(absent)); };
  return {{part(0, fallback), part(1, fallback), part(2, fallback)}, part(3, 1)};
}

}  // namespace

GltfMaterials::GltfMaterials(GltfFile& file) : file_(file) {
  for (const JsonValue& mesh : file.root.member("meshes").items()) {
    for (const JsonValue& primitive : mesh.member("primitives").items()) {
      try {
        const std::optional<size_t> index = primitive.member("material").index();
        if (!index) continue;
        for (const JsonValue& reference :
             texture_references(file, file.at("materials", *index, "material"))) {
          const std::optional<size_t> accessor = uv_accessor(primitive, uv_set_of(reference));
          if (!accessor) continue;
          const Texture::Placement transform = transform_of(reference);
          auto& shared = transforms_.try_emplace(*accessor, transform).first->second;
          if (shared != transform) shared.reset();
        }
      } catch (const MalformedGltf&) {
        // It is reported if the scene shows the primitive.
        continue;
      }
    }
  }
}

Texture::Placement GltfMaterials::shared_transform(size_t accessor) const {
  const auto found = transforms_.find(accessor);
  return found != transforms_.end() ? found->second.value_or(Texture::Placement()) : Texture::Placement();
}

ObjectPtr GltfMaterials::material_of(const JsonValue& primitive) {
  const std::optional<size_t> index = primitive.member("material").index();
  if (!index) return nullptr;
  const JsonValue material = file_.at("materials", *index, "material");
  // Another program that kept the mark may have let its user change the material.
  if (material.member("extras").member(stand_in_extra) &&
      file_.root.member("asset").member("generator").text("") == "Scree")
    return nullptr;
  AppliedSets applied = 0;
  for (int set = 0; set < Texture::max_uv_sets; ++set) {
    const std::optional<size_t> accessor = uv_accessor(primitive, set);
    if (!accessor) break;
    if (shared_transform(*accessor) != Texture::Placement()) applied |= 1U << unsigned(set);
  }
  ObjectPtr& known = materials_[{*index, applied}];
  if (known) return known;
  try {
    return known = convert(material, applied);
  } catch (const MalformedGltf& error) {
    file_.warn(fmt::format("material {} stays plain: {}", *index, error.what()));
    const auto plain = std::make_shared<Material>();
    plain->name = material.name();
    return known = plain;
  }
}

std::shared_ptr<const Image> GltfMaterials::image(size_t index) {
  const auto [entry, is_new] = images_.try_emplace(index);
  if (!is_new) return entry->second;
  const JsonValue described = file_.at("images", index, "image"), uri = described.member("uri");
  const std::string_view path = uri.text("").starts_with("data:") ? "" : uri.text(""),
                         file = path.substr(path.rfind('/') + 1);
  Image encoded{described.name().empty() ? std::string(file.substr(0, file.rfind('.'))) : described.name()};
  try {
    const std::optional<size_t> view = described.member("bufferView").index();
    encoded.bytes = view ? file_.view_bytes(*view) : file_.fetch(uri);
  } catch (const Unreadable& error) {
    file_.warn(fmt::format("a texture is left out: {}", error.what()));
    return nullptr;
  }
  return entry->second = checked_image(file_.source, std::move(encoded));
}

Texture GltfMaterials::texture(const JsonValue& reference, AppliedSets applied) {
  try {
    const std::optional<size_t> index = reference.member("index").index();
    if (!index) return {};
    const JsonValue described = file_.at("textures", *index, "texture");
    const std::optional<size_t> source = described.member("source").index();
    if (!source) {
      file_.warn("textures are left out, as they are compressed in a way that is not supported",
                 "export them as PNG or JPEG");
      return {};
    }
    Texture result{image(*source), uv_set_of(reference)};
    if (!result) return {};
    if (const auto sampler = described.member("sampler").index())
      result.sampler = sampler_of(file_.at("samplers", *sampler, "sampler"));
    if ((applied >> unsigned(result.uv_set) & 1U) == 0)
      result.placement = with_v_reversed(transform_of(reference), true);
    result.strength = float(reference.member("scale").number(reference.member("strength").number(1)));
    return result;
  } catch (const MalformedGltf& error) {
    file_.warn(fmt::format("a texture is left out: {}", error.what()));
    return {};
  }
}

ObjectPtr GltfMaterials::convert(const JsonValue& from, AppliedSets applied) {
  const auto made = std::make_shared<Material>();
  made->name = from.name();
  if (const JsonValue specular = specular_model(file_, from)) {
    std::tie(made->base_color, made->alpha) = color_of(specular.member("diffuseFactor"), 1);
    made->base_color_texture = texture(specular.member("diffuseTexture"), applied);
    const SpecularGlossiness gloss{color_of(specular.member("specularFactor"), 1).first,
                                   float(specular.member("glossinessFactor").number(1)),
                                   texture(specular.member("specularGlossinessTexture"), applied)};
    if (!to_metallic_roughness(gloss, *made)) {
      file_.warn(fmt::format("the material {} loses its specular color, and is read as no metal",
                             excerpt(made->name)),
                 "export it as metallic-roughness");
    }
  } else {
    const JsonValue core = from.member("pbrMetallicRoughness");
    std::tie(made->base_color, made->alpha) = color_of(core.member("baseColorFactor"), 1);
    made->metallic = float(core.member("metallicFactor").number(1));
    made->roughness = float(core.member("roughnessFactor").number(1));
    made->base_color_texture = texture(core.member("baseColorTexture"), applied);
    made->metallic_roughness_texture = texture(core.member("metallicRoughnessTexture"), applied);
  }
  if (from.member("alphaMode").text("") == "MASK") made->alpha_mode = Material::AlphaMode::Mask;
  if (from.member("alphaMode").text("") == "BLEND") made->alpha_mode = Material::AlphaMode::Blend;
  made->alpha_cutoff = float(from.member("alphaCutoff").number(0.5));
  const Color glow = color_of(from.member("emissiveFactor"), 0).first;
  const auto strength =
      float(from.extension("KHR_materials_emissive_strength").member("emissiveStrength").number(1));
  made->emission = {glow.r * strength, glow.g * strength, glow.b * strength};
  made->double_sided = from.member("doubleSided").flag(false);
  made->unlit = bool(from.extension("KHR_materials_unlit"));
  made->normal_texture = texture(from.member("normalTexture"), applied);
  made->occlusion_texture = texture(from.member("occlusionTexture"), applied);
  made->emission_texture = texture(from.member("emissiveTexture"), applied);
  for (const std::string& name : from.member("extensions").keys()) {
    if (name != specular_extension && name != "KHR_materials_emissive_strength" &&
        name != "KHR_materials_unlit")
      file_.warn(fmt::format("its materials are read without the extension {}", excerpt(name)));
  }
  return made;
}

}  // namespace scree::io
