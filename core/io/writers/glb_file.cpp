#include "core/io/writers/glb_file.hpp"

#include "core/base/hash.hpp"

namespace scree::io {
namespace {

constexpr int vertex_target = 34962, index_target = 34963;

template <class T>
std::string_view bytes_of(std::span<const T> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

std::string text_of(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

using Lists = std::initializer_list<std::pair<const char*, const JsonList*>>;

/// An object that has members, with these lists too. Empty ones are left out, as glTF forbids them.
std::string text_of(const Json& object, Lists lists) {
  std::string text = text_of(object);
  text.pop_back();
  for (const auto& [key, list] : lists) {
    if (list->size() > 0) fmt::format_to(std::back_inserter(text), R"(,"{}":[{}])", key, list->items());
  }
  text += '}';
  return text;
}

}  // namespace

int JsonList::add_text(std::string_view item) {
  if (count_ > 0) items_ += ',';
  items_ += item;
  return count_++;
}

int JsonList::add(const Json& item) { return add_text(text_of(item)); }

int JsonList::add_once(const Json& item) {
  const auto [entry, is_new] = known_.try_emplace(text_of(item));
  if (is_new) entry->second = add_text(entry->first);
  return entry->second;
}

int GlbFile::add_view(std::string_view bytes, int target) {
  const size_t offset = data_.append(bytes).offset;
  data_.append("\0\0\0", -bytes.size() % 4);
  if (data_.size() > UINT32_MAX) {
    throw Error(fmt::format("cannot write '{}': it would pass GLB's limit of 4 GiB", path_),
                "write fewer frames, a file per frame, or .usda");
  }
  Json view{{"buffer", 0}, {"byteOffset", offset}, {"byteLength", bytes.size()}};
  if (target != 0) view["target"] = target;
  return views_.add(view);
}

int GlbFile::add_accessor(std::string_view bytes, int target, Json description) {
  const std::hash<std::string_view> hash;
  const auto [entry, is_new] = known_accessors_.try_emplace(
      hash_combine(hash_combine(hash(bytes), hash(text_of(description))), target));
  if (is_new) {
    description["bufferView"] = add_view(bytes, target);
    entry->second = accessors_.add(description);
  }
  return entry->second;
}

int GlbFile::add_floats(std::vector<float> values, int width, Use use, const Json& extras) {
  bool all_finite = true;
  for (float& value : values) {
    all_finite = all_finite && std::isfinite(value);
    if (!std::isfinite(value)) value = 0;
  }
  if (!all_finite) output.warn("values that are not finite are written as zero");
  Json description{{"componentType", 5126},
                   {"count", values.size() / width},
                   {"type", width == 1 ? "SCALAR" : fmt::format("VEC{}", width)}};
  if (use == Use::Positions || use == Use::Times) {
    for (int c = 0; c < width; ++c) {
      float low = values[c], high = low;
      for (size_t i = c; i < values.size(); i += width)
        low = std::min(low, values[i]), high = std::max(high, values[i]);
      description["min"].push_back(low);
      description["max"].push_back(high);
    }
  }
  if (!extras.empty()) description["extras"] = extras;
  return add_accessor(bytes_of<float>(values), use <= Use::Vertices ? vertex_target : 0,
                      std::move(description));
}

int GlbFile::add_indices(std::span<const int32_t> indices) {
  return add_accessor(bytes_of(indices), index_target,
                      {{"componentType", 5125}, {"count", indices.size()}, {"type", "SCALAR"}});
}

int GlbFile::add_node(std::string_view name, const Json& members) {
  Json node{{"name", name}};
  node.update(members);
  roots_.add(nodes_.size());
  return nodes_.add(node);
}

void GlbFile::animate(int node, std::string_view path, int times, int values, bool stepwise) {
  Json sampler{{"input", times}, {"output", values}};
  if (stepwise) sampler["interpolation"] = "STEP";
  channels_.add({{"sampler", samplers_.add(sampler)}, {"target", {{"node", node}, {"path", path}}}});
}

void GlbFile::finish() {
  JsonList scenes, buffers, animations;
  scenes.add_text(text_of({{"name", "Scene"}}, {{"nodes", &roots_}}));
  if (data_.size() > 0) buffers.add({{"byteLength", data_.size()}});
  if (channels_.size() > 0)
    animations.add_text(text_of({{"name", "scree"}}, {{"samplers", &samplers_}, {"channels", &channels_}}));
  std::string json = text_of({{"asset", {{"version", "2.0"}, {"generator", "Scree"}}}, {"scene", 0}},
                             {{"extensionsUsed", &extensions_},
                              {"scenes", &scenes},
                              {"nodes", &nodes_},
                              {"meshes", &meshes},
                              {"materials", &materials_},
                              {"textures", &textures_},
                              {"samplers", &texture_samplers_},
                              {"images", &images_},
                              {"animations", &animations},
                              {"accessors", &accessors_},
                              {"bufferViews", &views_},
                              {"buffers", &buffers}});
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
