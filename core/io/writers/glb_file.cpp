#include "core/io/writers/glb_file.hpp"

#include "core/base/hash.hpp"
#include "core/base/text.hpp"
#include "core/io/conventions.hpp"

namespace scree::io {
namespace {

constexpr int vertex_target = 34962, index_target = 34963;

template <class T>
std::string_view bytes_of(std::span<const T> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

std::string fractions(std::initializer_list<float> values) {
  JsonList list;
  for (const float value : values) list.add(fmt::format("{}", saturate(value)));
  return list.items();
}

}  // namespace

int GlbFile::add_view(std::string_view bytes, int target) {
  const size_t offset = data_.append(bytes).offset;
  data_.append("\0\0\0", -bytes.size() % 4);
  if (data_.size() > UINT32_MAX) {
    throw Error(fmt::format("cannot write '{}': it would pass GLB's limit of 4 GiB", path_),
                "write fewer frames, a file per frame, or .usda");
  }
  return views_.add(fmt::format(R"({{"buffer":0,"byteOffset":{},"byteLength":{}{}}})", offset, bytes.size(),
                                target != 0 ? fmt::format(R"(,"target":{})", target) : ""));
}

int GlbFile::add_accessor(std::string_view bytes, int target, const std::string& description) {
  const std::hash<std::string_view> hash;
  const auto [entry, is_new] =
      known_accessors_.try_emplace(hash_combine(hash_combine(hash(bytes), hash(description)), target));
  if (is_new)
    entry->second =
        accessors_.add(fmt::format(R"({{"bufferView":{},{}}})", add_view(bytes, target), description));
  return entry->second;
}

int GlbFile::add_floats(std::vector<float> values, int width, Use use, std::string_view extras) {
  bool all_finite = true;
  for (float& value : values) {
    all_finite = all_finite && std::isfinite(value);
    if (!std::isfinite(value)) value = 0;
  }
  if (!all_finite) output.warn("values that are not finite are written as zero");
  std::string description =
      fmt::format(R"("componentType":5126,"count":{},"type":"{}")", values.size() / width,
                  width == 1 ? "SCALAR" : fmt::format("VEC{}", width));
  if (use == Use::Positions || use == Use::Times) {
    JsonList lows, highs;
    for (int c = 0; c < width; ++c) {
      float low = values[c], high = low;
      for (size_t i = c; i < values.size(); i += width)
        low = std::min(low, values[i]), high = std::max(high, values[i]);
      lows.add(fmt::format("{}", double(low)));
      highs.add(fmt::format("{}", double(high)));
    }
    description += lows.member("min") + highs.member("max");
  }
  if (!extras.empty()) description += fmt::format(R"(,"extras":{{{}}})", extras);
  return add_accessor(bytes_of<float>(values), use <= Use::Vertices ? vertex_target : 0, description);
}

int GlbFile::add_indices(std::span<const int32_t> indices) {
  return add_accessor(bytes_of(indices), index_target,
                      fmt::format(R"("componentType":5125,"count":{},"type":"SCALAR")", indices.size()));
}

std::string GlbFile::texture_member(std::string_view key, const std::shared_ptr<const Image>& image) {
  if (!image) return "";
  const auto [entry, is_new] = known_textures_.try_emplace(image);
  if (is_new) {
    const int source = images_.add(fmt::format(R"({{"name":{},"mimeType":"image/{}","bufferView":{}}})",
                                               json_quoted(image->name), image->is_png() ? "png" : "jpeg",
                                               add_view(image->bytes, 0)));
    entry->second = textures_.add(fmt::format(R"({{"source":{}}})", source));
  }
  return fmt::format(R"(,"{}":{{"index":{}}})", key, entry->second);
}

int GlbFile::add_material(const Material* material, Color tint) {
  Material m = material != nullptr ? *material : Material();
  if (material == nullptr) m.base_color = {1, 1, 1};
  std::string json = fmt::format(
      R"({{"name":{},"pbrMetallicRoughness":{{"baseColorFactor":[{}],"metallicFactor":{},"roughnessFactor":{})",
      json_quoted(material != nullptr ? m.name : "color"),
      fractions({m.base_color.r * tint.r, m.base_color.g * tint.g, m.base_color.b * tint.b, m.alpha}),
      saturate(m.metallic), saturate(m.roughness));
  json += texture_member("baseColorTexture", m.base_color_texture);
  json += texture_member("metallicRoughnessTexture", m.metallic_roughness_texture) + '}';
  json += texture_member("normalTexture", m.normal_texture);
  json += texture_member("occlusionTexture", m.occlusion_texture);
  json += texture_member("emissiveTexture", m.emission_texture);
  if (m.emission != Color{})
    json += fmt::format(R"(,"emissiveFactor":[{}])", fractions({m.emission.r, m.emission.g, m.emission.b}));
  if (m.alpha_mode == Material::AlphaMode::Blend) json += R"(,"alphaMode":"BLEND")";
  if (m.alpha_mode == Material::AlphaMode::Mask)
    json += fmt::format(R"(,"alphaMode":"MASK","alphaCutoff":{})", saturate(m.alpha_cutoff));
  if (m.double_sided) json += R"(,"doubleSided":true)";
  const auto [entry, is_new] = known_materials_.try_emplace(json);
  if (is_new) entry->second = materials_.add(json + '}');
  return entry->second;
}

int GlbFile::add_node(std::string_view name, std::string_view members) {
  const int node = nodes_.add(fmt::format(R"({{"name":{}{}}})", json_quoted(name), members));
  roots_.add(std::to_string(node));
  return node;
}

void GlbFile::animate(int node, std::string_view path, int times, int values, bool stepwise) {
  const int sampler = samplers_.add(fmt::format(R"({{"input":{},"output":{}{}}})", times, values,
                                                stepwise ? R"(,"interpolation":"STEP")" : ""));
  channels_.add(fmt::format(R"({{"sampler":{},"target":{{"node":{},"path":"{}"}}}})", sampler, node, path));
}

void GlbFile::finish() {
  JsonList buffers, animations;
  if (data_.size() > 0) buffers.add(fmt::format(R"({{"byteLength":{}}})", data_.size()));
  if (!channels_.items().empty())
    animations.add(R"({"name":"scree")" + samplers_.member("samplers") + channels_.member("channels") + '}');
  std::string json = R"({"asset":{"version":"2.0","generator":"Scree"},"scene":0,"scenes":[{"name":"Scene")" +
                     roots_.member("nodes") + "}]";
  for (const auto& [key, list] : {std::pair("nodes", &nodes_),
                                  {"meshes", &meshes},
                                  {"materials", &materials_},
                                  {"textures", &textures_},
                                  {"images", &images_},
                                  {"animations", &animations},
                                  {"accessors", &accessors_},
                                  {"bufferViews", &views_},
                                  {"buffers", &buffers}}) {
    json += list->member(key);
  }
  json += '}';
  json.append(-json.size() % 4, ' ');

  const size_t total = 20 + json.size() + (data_.size() > 0 ? 8 + data_.size() : 0);
  if (total > UINT32_MAX) fail("cannot write '{}': it would pass GLB's limit of 4 GiB", path_);
  const auto write_word = [&](size_t value) {
    const auto word = uint32_t(value);
    file_.write(&word, sizeof word);
  };
  file_.write("glTF");
  for (const size_t word : {size_t{2}, total, json.size()}) write_word(word);
  file_.write("JSON");
  file_.write(json);
  if (data_.size() > 0) {
    write_word(data_.size());
    file_.write("BIN", 4);
    data_.copy({0, data_.size()}, file_);
  }
  file_.commit();
}

}  // namespace scree::io
