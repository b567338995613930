#include "runtime/bake/decoder.hpp"

#include <numeric>

#include "core/base/parallel.hpp"
#include "core/geometry/component_type.hpp"
#include "core/geometry/order.hpp"
#include "runtime/bake/codec.hpp"
#include "runtime/bake/spellings.hpp"
#include "runtime/document/expression.hpp"

namespace scree::bake {
namespace {

/// A name that passed the checksums is a later release's, which is no reason to call the file damaged.
[[noreturn]] void fail_unknown(std::string_view what, const std::string& name) {
  require(is_name(name) && name.size() <= 64);
  throw Error(fmt::format("what was saved holds the {} '{}', which this release does not know", what, name),
              "use a newer Scree");
}

Type type_called(const std::string& name) {
  const TypeTraits* row = std::ranges::find(type_table, name, &TypeTraits::name);
  if (row == std::end(type_table)) fail_unknown("type", name);
  return row->type;
}

Type read_type(ByteReader& in) { return type_called(in.text()); }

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
  const ComponentType& type = type_of_component(component);
  for (const Reference& reference : type.references) {
    const Builtin& attribute = *reference.attribute;
    if (reference.optional && attribute.default_words[0] == Word(-1) &&
        component[attribute.domain].find(attribute.name) == nullptr)
      continue;
    require_range(indices(attribute), reference.optional ? -1 : 0, reference.into ? max_elements : points);
  }
  const std::span<const int32_t> counts = indices(builtin::corner_count);
  require_range(counts, 3, corners + 1);
  require(std::accumulate(counts.begin(), counts.end(), size_t{0}) == corners);
  require(type.is_sound == nullptr || type.is_sound(component));
}

void check_references_between(const Geometry& geometry) {
  for (const ComponentKind kind : all_components) {
    for (const Reference& reference : type_of_component(kind).references) {
      if (!reference.into || geometry.find(kind) == nullptr) continue;
      const Array* points =
          (*geometry.find(kind))[reference.attribute->domain].find(reference.attribute->name);
      if (points != nullptr) require_range(points->ints(), -1, geometry.size(*reference.into));
    }
  }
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
  std::erase_if(memory_.objects, [](const auto& entry) {
    return find_codec(entry.second.first)->holds_orders || entry.second.second.expired();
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
  require(traits_of(type).in_arrays);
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

Attributes Decoder::read_domain(ByteReader& in) {
  const auto size = in.get<uint64_t>();
  require(size <= max_elements);
  Attributes elements(size);
  for (size_t left = in.count(1); left > 0; --left) {
    const std::string attribute = in.text();
    Array array = read_array(in);
    require(array.size() == size);
    elements.set(attribute, std::move(array));
  }
  return elements;
}

Component Decoder::read_component(const Digest& digest) {
  const std::string bytes = source_.block(digest);
  ByteReader in(bytes);
  const std::string name = in.text();
  const std::optional<ComponentKind> kind = component_named(name);
  if (!kind) fail_unknown("component", name);
  Component component(*kind);
  in.into(component.next_id);
  for (const Domain domain : fixed_domains) component[domain] = read_domain(in);
  for (size_t left = in.rest().empty() ? 0 : in.count(1); left > 0; --left) {
    const std::string wanted = in.text();
    const auto* domain =
        std::ranges::find_if(all_domains, [&](Domain known) { return name_of(known) == wanted; });
    if (domain == all_domains.end()) fail_unknown("domain", wanted);
    component[*domain] = read_domain(in);
  }
  check_component(component);
  return component;
}

Geometry Decoder::read_geometry(ByteReader& in, bool by_name) {
  Geometry geometry;
  const size_t count = by_name ? in.count(sizeof(Digest)) : fixed_components.size();
  for (size_t i = 0; i < count; ++i) {
    if (!by_name && !in.get<bool>()) continue;
    Component component = read_component(in.get<Digest>());
    require(by_name ? geometry.find(component.kind) == nullptr : component.kind == fixed_components[i]);
    component.order = read_order(in);
    geometry.set(std::move(component));
  }
  check_references_between(geometry);
  return geometry;
}

uint64_t Decoder::read_order(ByteReader& in) {
  return orders_.try_emplace(in.get<uint64_t>(), unique_stamp() | restored_order).first->second;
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
  const Codec* codec = find_codec(type);
  require(codec != nullptr);
  ObjectPtr object = codec->read(*this, block);
  --depth_;
  memory_.objects[digest] = {type, object};
  return object;
}

Value Decoder::read_value(ByteReader& in) {
  const std::string name = in.text();
  if (name == named_components) return read_geometry(in, true);
  const Type type = type_called(name);
  require(can_be_socket(type));
  if (is_plain(type)) {
    Words words{};
    for (int p = 0; p < plane_count(type); ++p) in.into(words[p]);
    require(type != Type::Bool || words[0] <= 1);
    return {type, words};
  }
  if (type == Type::String) return in.text();
  if (traits_of(type).storage == TypeTraits::Storage::Text) return Path{in.text()};
  if (type == Type::Transform) return Transform{in.get<Vector>(), in.get<Rotation>(), in.get<Vector>()};
  if (type == Type::Geometry) return read_geometry(in, false);
  return {type, read_object(in, type)};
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
