#include "tools/view/scene/models.hpp"

#include "core/base/execution.hpp"
#include "core/base/hash.hpp"
#include "core/fracture/fracture.hpp"
#include "core/io/conventions.hpp"
#include "core/io/mesh_parts.hpp"
#include "core/mesh/mesh.hpp"
#include "core/mesh/normals.hpp"
#include "core/render/paint.hpp"

namespace scree::view {
namespace {

/// three.js has this many for a material.
constexpr size_t most_uv_sets = 4;

size_t size_of(const Block& model) {
  size_t size = 0;
  for_each_block(model, [&](const Block& block) {
    size += block.bytes.size();
    return true;
  });
  return size;
}

/// Ten signed bits for each axis.
BlockPtr normal_block(const Component& mesh) {
  const std::optional<Array> stored = io::at_corners(mesh, builtin::normal.name, Type::Vector);
  std::optional<Array> creased;
  Array words(Type::Int, mesh[Domain::Corner].size());
  Word* out = words.edit_plane();
  const auto bits = [](float value) { return Word(std::lrint(value * 511)) & 1023U; };
  for (size_t i = 0; i < words.size(); ++i) {
    Vector normal = stored ? normalize(stored->view<Vector>()[i]) : Vector{};
    if (!(length(normal) > 0.5F)) {
      if (!creased) creased = creased_normals(mesh);
      normal = creased->view<Vector>()[i];
    }
    if (!(length(normal) > 0.5F)) normal = {0, 0, 1};
    out[i] = bits(normal.x) | bits(normal.y) << 10U | bits(normal.z) << 20U;
  }
  return block_of(words);
}

Json outline_json(const Component& mesh, Needs& needs) {
  return {{"position", needs(block_of(read(mesh.points(), builtin::position)))},
          {"point1", needs(block_of(read(mesh.edges(), builtin::point1)))},
          {"point2", needs(block_of(read(mesh.edges(), builtin::point2)))}};
}

Json json_of(Color color) { return {color.r, color.g, color.b}; }

}  // namespace

void Models::turn_over() {
  earlier_ = std::exchange(current_, {});
  constexpr size_t slack = size_t{16} << 20U;
  if (bytes_made_ <= bytes_in_use_ + slack) return;
  bytes_in_use_ = 0;
  for (const auto& [key, model] : earlier_) bytes_in_use_ += size_of(*model);
  if (bytes_made_ <= 2 * bytes_in_use_ + slack) return;
  converted_ = std::make_unique<io::Export>(converted_->path, converted_->options);
  images_.clear();
  bytes_made_ = 0;
}

const BlockPtr& Models::kept(uint64_t key, FunctionRef<BlockPtr()> make) {
  if (const auto found = current_.find(key); found != current_.end()) return found->second;
  if (auto node = earlier_.extract(key)) return current_.insert(std::move(node)).position->second;
  check_canceled();
  BlockPtr model = make();
  bytes_made_ += size_of(*model);
  return current_[key] = std::move(model);
}

const BlockPtr& Models::of(const Component& mesh) {
  return kept(mesh.version(), [&] { return make(mesh, std::nullopt); });
}

const BlockPtr& Models::of(const Component& mesh, uint64_t variant,
                           FunctionRef<std::optional<Array>()> corner_colors) {
  return kept(hash_combine(mesh.version(), variant), [&] { return make(mesh, corner_colors()); });
}

const BlockPtr& Models::outline_of(const Component& mesh) {
  return kept(mix_bits(mesh.version()), [&] {
    Needs needs;
    return needs.finish(outline_json(mesh, needs));
  });
}

const BlockPtr& Models::loose_edges_of(const Component& mesh) {
  // Not by the mesh's version, since a mesh that only bends keeps them.
  uint64_t key = 0;
  for (const Builtin* links :
       {&builtin::point1, &builtin::point2, &builtin::corner_point, &builtin::corner_count})
    key = hash_combine(key, read(mesh[links->domain], *links).version());
  return kept(key, [&] { return block_of(io::loose_edges(mesh)); });
}

BlockPtr Models::make(const Component& mesh, std::optional<Array> colors) {
  const Attributes& faces = mesh[Domain::Face];
  const size_t corner_count = mesh[Domain::Corner].size();
  require_memory(corner_count * (sizeof(Triangle) + 3 * sizeof(int32_t)));
  Needs needs;
  Json json = outline_json(mesh, needs);
  json["parts"] = Json::array();
  if (faces.size() == 0) return needs.finish(json);
  json["corner_count"] = needs(block_of(read(faces, builtin::corner_count)));
  json["corner_point"] = needs(block_of(read(mesh[Domain::Corner], builtin::corner_point)));
  json["normal"] = needs(normal_block(mesh));

  const Array materials =
      colors ? Array::filled(Type::Material, faces.size(), ObjectPtr()) : read(faces, builtin::material);
  std::optional<Array> alphas;
  if (!colors) {
    colors = io::at_corners(mesh, builtin::color.name, Type::Color);
    alphas = io::at_corners(mesh, io::alpha_attribute, Type::Float);
  }
  json["colored"] = colors.has_value();
  json["translucent"] = alphas && std::any_of(alphas->plane<float>(), alphas->plane<float>() + corner_count,
                                              [](float alpha) { return alpha < 1; });
  if (colors || alphas) {
    json["color"] = needs(color_block(colors ? *colors : Array::filled(corner_count, Color{1, 1, 1}),
                                      alphas ? &*alphas : nullptr));
  }

  const Array* insides = io::find_typed(faces, inside_attribute, Type::Bool);
  std::map<std::pair<Word, bool>, std::vector<int32_t>> parts;
  for (const Triangle& triangle : triangulate(mesh)) {
    const bool is_inside = insides != nullptr && insides->view<bool>()[triangle.face];
    std::vector<int32_t>& corners = parts[{materials.plane()[triangle.face], is_inside}];
    corners.insert(corners.end(), triangle.corners.begin(), triangle.corners.end());
  }
  std::map<int, BlockPtr> uvs;
  for (const auto& [key, corners] : parts) {
    const auto [row, is_inside] = key;
    Json part{{"triangles", needs(block_of(corners))}};
    if (is_inside) part["inside"] = true;
    if (const ObjectPtr& material = materials.table()[row])
      part["material"] = needs(make(static_cast<const Material&>(*material), mesh, uvs));
    json["parts"].push_back(std::move(part));
  }
  for (const auto& [set, block] : uvs) {
    if (block) json["uv"][std::to_string(set)] = needs(block);
  }
  return needs.finish(json);
}

BlockPtr Models::make(const Material& material, const Component& mesh, std::map<int, BlockPtr>& uvs) {
  constexpr const char* alpha_modes[] = {"opaque", "mask", "blend"};
  constexpr const char* wraps[] = {"repeat", "clamp", "mirror"};
  Needs needs;
  Json json{{"alpha", io::saturate(material.alpha)},
            {"alpha_mode", alpha_modes[size_t(material.alpha_mode)]},
            {"alpha_cutoff", io::saturate(material.alpha_cutoff)},
            {"metallic", io::saturate(material.metallic)},
            {"roughness", io::saturate(material.roughness)},
            {"emission", json_of(material.emission)},
            {"unlit", material.unlit},
            {"textures", Json::object()}};
  if (io::has_color(material)) json["color"] = json_of(material.base_color);

  std::vector<int> sets;
  const auto add = [&](const char* slot, const Texture& texture) {
    if (!texture) return;
    const auto [uv, is_new] = uvs.try_emplace(texture.uv_set);
    if (is_new) {
      if (const auto stored = io::at_corners(mesh, io::uv_name(texture.uv_set), Type::Vector))
        uv->second = block_of(*stored);
    }
    const size_t channel = std::ranges::find(sets, texture.uv_set) - sets.begin();
    if (!uv->second || channel == most_uv_sets) return;
    if (channel == sets.size()) sets.push_back(texture.uv_set);
    BlockPtr& image = images_[texture.image];
    if (!image) image = block_of(texture.image->bytes);
    const Texture::Placement& at = texture.placement;
    json["textures"][slot] = {
        {"image", needs(image)},
        {"name", texture.image->name},
        {"channel", channel},
        {"wrap", {wraps[size_t(texture.sampler.wrap_u)], wraps[size_t(texture.sampler.wrap_v)]}},
        {"nearest", texture.sampler.magnify == Texture::Filter::Nearest},
        {"placement", {at.scale_u, at.scale_v, at.rotation, at.offset_u, at.offset_v}},
        {"strength", texture.strength}};
  };
  io::TextureForms& forms = converted_->textures;
  add("color", forms.color_and_alpha(material));
  add("metallic_roughness", forms.metallic_roughness(material));
  add("normal", forms.normals(material));
  add("occlusion", material.occlusion_texture);
  add("emission", material.emission_texture);
  json["uv_sets"] = sets;
  return needs.finish(json);
}

}  // namespace scree::view
