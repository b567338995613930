#include "runtime/bake/decoder.hpp"

#include <numeric>

#include "core/base/parallel.hpp"
#include "core/geometry/builtin.hpp"
#include "core/geometry/neighbors.hpp"
#include "runtime/bake/spellings.hpp"

namespace scree::bake {
namespace {

Type read_type(ByteReader& in) {
  const std::string name = in.text();
  const std::optional<Type> type = name == name_of(Type::Material) ? Type::Material : type_named(name);
  require(type.has_value());
  return *type;
}

void require_range(std::span<const int32_t> values, int64_t least, size_t limit) {
  require(std::all_of(values.begin(), values.end(),
                      [&](int32_t value) { return value >= least && value < static_cast<int64_t>(limit); }));
}

/// Everything that algorithms index by without looking.
void check_component(const Component& component) {
  for (const Domain domain : all_domains) {
    require(has_domain(component.kind, domain) || component[domain].size() == 0);
    for (const auto& [name, array] : component[domain]) {
      const Builtin* known = find_builtin(name);
      for (const Builtin* hidden : {&builtin::instance, &builtin::shape, &builtin::material}) {
        if (hidden->name == name) known = hidden;
      }
      require(known == nullptr || known->domain != domain || known->type == array.type());
    }
  }
  const auto indices = [&](const Builtin& attribute) -> std::span<const int32_t> {
    const Attributes& attributes = component[attribute.domain];
    if (attributes.size() == 0) return {};
    const Array* array = attributes.find(attribute.name);
    require(array != nullptr && array->type() == Type::Int);
    return array->ints();
  };
  const size_t points = component.points().size(), corners = component[Domain::Corner].size();
  for (const Builtin* end : {&builtin::point1, &builtin::point2})
    require_range(indices(*end), component.kind == ComponentKind::Mesh ? 0 : -1, points);
  require_range(indices(builtin::corner_point), 0, points);
  const std::span<const int32_t> counts = indices(builtin::corner_count);
  require_range(counts, 3, corners + 1);
  require(std::accumulate(counts.begin(), counts.end(), size_t{0}) == corners);
}

ObjectPtr read_soft_volume(ByteReader& in) {
  std::vector<std::shared_ptr<const SoftVolume>> volumes{nullptr};
  for (size_t left = in.count(1); left > 0; --left) {
    auto volume = std::make_shared<SoftVolume>();
    volume->kind = volume_kinds.read(in);
    in.into(volume->distance, volume->inside, volume->outside);
    volume->planes.resize(in.count(4 * sizeof(float)));
    for (BoundingPlane& plane : volume->planes) in.into(plane.normal, plane.offset);
    volume->parts.resize(in.count(sizeof(uint64_t)));
    for (auto& part : volume->parts) {
      const auto number = in.get<uint64_t>();
      require(number < volumes.size());
      part = volumes[number];
    }
    volumes.push_back(std::move(volume));
  }
  return volumes.back();
}

}  // namespace

std::string BlockSource::block(const Digest& digest) const {
  const size_t size = size_of(digest);
  require_memory(size);
  std::string bytes(size, '\0');
  read(digest, bytes);
  return bytes;
}

Decoder::Memory Decoder::take_memory() {
  // A list's order is this frame's alone.
  std::erase_if(memory_.objects, [](const auto& entry) {
    return entry.second.first == Type::Neighbors || entry.second.second.expired();
  });
  return std::move(memory_);
}

std::vector<Digest> Decoder::find_pieces(ByteReader& in, uint64_t size) const {
  in.expect(size / piece_size, sizeof(Digest));
  std::vector<Digest> pieces;
  for (uint64_t at = 0; at < size; at += piece_size)
    require(source_.size_of(pieces.emplace_back(in.get<Digest>())) == std::min(piece_size, size - at));
  return pieces;
}

void Decoder::read_pieces(std::span<const Digest> pieces, void* out, size_t size) const {
  parallel_for(size, piece_size, [&](size_t begin, size_t end) {
    source_.read(pieces[begin / piece_size], {static_cast<char*>(out) + begin, end - begin});
  });
}

std::string Decoder::read_bytes(ByteReader& in) {
  const auto size = in.get<uint64_t>();
  const std::vector<Digest> pieces = find_pieces(in, size);
  require_memory(size);
  std::string bytes(size, '\0');
  read_pieces(pieces, bytes.data(), size);
  return bytes;
}

Table Decoder::read_table(Type type, const Digest& digest) {
  const std::string bytes = source_.block(digest);
  ByteReader in(bytes);
  Table table{nullptr};
  for (size_t left = in.count(1); left > 0; --left) table.push_back(read_object(in, type));
  return table;
}

Array Decoder::read_array(ByteReader& in) {
  const std::string_view record = in.rest();
  const Type type = read_type(in);
  const auto size = in.get<uint64_t>();
  require(size <= max_elements);
  require(can_be_field(type) || type == Type::Geometry || type == Type::Shape || type == Type::Material);
  std::vector<std::vector<Digest>> planes;
  for (int p = 0; p < plane_count(type); ++p) planes.push_back(find_pieces(in, size * sizeof(Word)));
  const Digest table = is_plain(type) ? Digest{} : in.get<Digest>();

  const Digest key = digest_of(record.substr(0, record.size() - in.rest().size()));
  memory_.arrays.insert(last_arrays_.extract(key));
  if (const auto known = memory_.arrays.find(key); known != memory_.arrays.end()) return known->second;
  Array array(type, size);
  for (int p = 0; p < plane_count(type); ++p)
    read_pieces(planes[p], array.edit_plane(p), size * sizeof(Word));
  if (!is_plain(type)) array.set_table(read_table(type, table));
  if (!is_plain(type) || type == Type::Bool)
    require_range(array.ints(), 0, type == Type::Bool ? 2 : array.table().size());
  return memory_.arrays[key] = array;
}

Component Decoder::read_component(const Digest& digest) {
  const std::string bytes = source_.block(digest);
  ByteReader in(bytes);
  const std::string name = in.text();
  const auto* const kind = std::find_if(all_components.begin(), all_components.end(),
                                        [&](ComponentKind known) { return name_of(known) == name; });
  require(kind != all_components.end());
  Component component(*kind);
  in.into(component.next_id);
  for (const Domain domain : {Domain::Point, Domain::Edge, Domain::Face, Domain::Corner}) {
    const auto size = in.get<uint64_t>();
    require(size <= max_elements);
    component[domain] = Attributes(size);
    for (size_t left = in.count(1); left > 0; --left) {
      const std::string attribute = in.text();
      Array array = read_array(in);
      require(array.size() == size);
      component[domain].set(attribute, std::move(array));
    }
  }
  check_component(component);
  return component;
}

uint64_t Decoder::read_order(ByteReader& in) {
  return orders_.try_emplace(in.get<uint64_t>(), unique_stamp() | restored_order).first->second;
}

ObjectPtr Decoder::read_shape(ByteReader& in) {
  std::vector<Shape::Part> parts;
  for (size_t left = in.count(1); left > 0; --left) {
    Shape::Part& part = parts.emplace_back();
    part.kind = shape_kinds.read(in);
    in.into(part.size, part.translation, part.rotation);
    part.points = read_array(in);
    part.triangles = read_array(in);
    require(part.points.size() == 0 || part.points.type() == Type::Vector);
    require(part.triangles.size() == 0 ||
            (part.triangles.type() == Type::Int && part.triangles.size() % 3 == 0));
    require_range(part.triangles.ints(), 0, part.points.size());
  }
  return std::make_shared<const Shape>(std::move(parts));
}

std::shared_ptr<const Image> Decoder::read_image(ByteReader& in) {
  const auto digest = in.get<Digest>();
  std::shared_ptr<const Image>& image = images_[digest];
  if (!image) {
    const std::string bytes = source_.block(digest);
    ByteReader file(bytes);
    image = std::make_shared<const Image>(Image{file.text(), read_bytes(file)});
  }
  return image;
}

void Decoder::read_texture_record(std::string_view part, ByteReader& in, Texture& texture) {
  Texture::Placement& at = texture.placement;
  if (part == "image") texture.image = read_image(in);
  if (part == "uv_set") in.into(texture.uv_set);
  if (part == "sampler") {
    texture.sampler = {texture_wraps.read(in), texture_wraps.read(in), texture_filters.read(in),
                       texture_filters.read(in), texture_filters.read(in)};
  }
  if (part == "placement") in.into(at.scale_u, at.scale_v, at.rotation, at.offset_u, at.offset_v);
  if (part == "strength") in.into(texture.strength);
  if (part == "channel") texture.channel = texture_channels.read(in);
  require(texture.uv_set >= 0 && texture.uv_set < Texture::max_uv_sets);
}

ObjectPtr Decoder::read_material(ByteReader& in) {
  auto material = std::make_shared<Material>();
  material->name = in.text();
  material->alpha_mode = alpha_modes.read(in);
  in.into(material->base_color, material->alpha, material->alpha_cutoff, material->metallic,
          material->roughness, material->emission, material->double_sided);
  for (const auto member : fixed_textures) {
    if (in.get<bool>()) ((*material).*member).image = read_image(in);
  }
  for (size_t left = in.rest().empty() ? 0 : in.count(2 * sizeof(uint64_t)); left > 0; --left) {
    const std::string name = in.text();
    ByteReader record(in.take(in.count(1)));
    if (name == "unlit") record.into(material->unlit);
    const size_t dot = name.find('.');
    const auto* slot = std::ranges::find(texture_slots, name.substr(0, dot), &TextureSlot::name);
    if (slot != texture_slots.end())
      read_texture_record(name.substr(dot + 1), record, (*material).*slot->member);
  }
  return material;
}

ObjectPtr Decoder::read_neighbors(ByteReader& in) {
  auto list = std::make_shared<Neighbors>();
  in.into(list->max_collisions);
  list->order = read_order(in);
  const auto read_numbers = [&]<class T>(Scratch<T>& numbers, size_t padding) {
    const auto size = in.get<uint64_t>();
    const std::vector<Digest> pieces = find_pieces(in, size);
    require(size % sizeof(T) == 0);
    numbers = Scratch<T>(size / sizeof(T) + padding);
    read_pieces(pieces, numbers.data(), size);
    std::fill(numbers.end() - padding, numbers.end(), 0);
    return size / sizeof(T);
  };
  read_numbers(list->starts, 0);
  const size_t pairs = read_numbers(list->indices, Array::padding), rows = list->row_count();
  if (in.get<bool>()) {
    list->searched = read_component(in.get<Digest>());
    list->searched->order = read_order(in);
  }
  require(list->max_collisions >= 0 && std::is_sorted(list->starts.begin(), list->starts.end()));
  require(rows == 0 ? pairs == 0 : list->starts[0] == 0 && list->starts[rows] == static_cast<int64_t>(pairs));
  for (size_t i = 0; i < rows; ++i) require(list->row(i).size() <= static_cast<size_t>(list->max_collisions));
  require_range({list->indices.data(), pairs}, 0, list->searched ? list->searched->points().size() : rows);
  return list;
}

ObjectPtr Decoder::read_object(ByteReader& in, Type type) {
  if (type == Type::String) return std::make_shared<const Text>(in.text());
  if (!in.get<bool>()) return nullptr;
  const auto digest = in.get<Digest>();
  if (const auto known = memory_.objects.find(digest); known != memory_.objects.end()) {
    require(known->second.first == type);
    if (ObjectPtr object = known->second.second.lock()) return object;
  }
  const std::string bytes = source_.block(digest);
  ByteReader block(bytes);
  require(read_type(block) == type && ++depth_ <= 2 * deepest_instance);
  ObjectPtr object;
  if (type == Type::Geometry) {
    std::string name = block.text();
    object = std::make_shared<const Prototype>(std::move(name), read_component(block.get<Digest>()));
  }
  if (type == Type::Shape) object = read_shape(block);
  if (type == Type::Material) object = read_material(block);
  if (type == Type::SoftVolume) object = read_soft_volume(block);
  if (type == Type::Neighbors) object = read_neighbors(block);
  --depth_;
  memory_.objects[digest] = {type, object};
  return object;
}

Value Decoder::read_value(ByteReader& in) {
  const Type type = read_type(in);
  if (is_plain(type)) {
    Words words{};
    for (int p = 0; p < plane_count(type); ++p) in.into(words[p]);
    require(type != Type::Bool || words[0] <= 1);
    return {type, words};
  }
  if (type == Type::String) return in.text();
  if (type == Type::Path || type == Type::Graph) return Path{in.text()};
  if (type == Type::Transform) return Transform{in.get<Vector>(), in.get<Rotation>(), in.get<Vector>()};
  require(type != Type::Material);
  if (type != Type::Geometry) return {type, read_object(in, type)};
  Geometry geometry;
  for (const ComponentKind kind : {ComponentKind::Points, ComponentKind::Mesh, ComponentKind::Physics}) {
    if (!in.get<bool>()) continue;
    Component component = read_component(in.get<Digest>());
    require(component.kind == kind);
    component.order = read_order(in);
    geometry.set(std::move(component));
  }
  return geometry;
}

State Decoder::read_state(const Digest& digest) {
  const std::string bytes = source_.block(digest);
  ByteReader in(bytes);
  State state;
  for (size_t left = in.count(1); left > 0; --left) {
    const std::string name = in.text();
    state[name] = read_value(in);
  }
  return state;
}

}  // namespace scree::bake
