#include "runtime/bake/encoder.hpp"

#include "core/base/parallel.hpp"
#include "core/geometry/neighbors.hpp"
#include "runtime/bake/spellings.hpp"

namespace scree::bake {
namespace {

template <class T>
std::string_view bytes_of(const T* first, size_t count) {
  return {reinterpret_cast<const char*>(first), count * sizeof(T)};
}

/// Each distinct volume once, after its parts; the whole is the last. The tree may be deeper than the stack.
void add_soft_volume(ByteWriter& out, const SoftVolume& root) {
  std::map<const SoftVolume*, uint64_t> numbers{{nullptr, 0}};
  std::map<std::string, uint64_t> by_contents;
  std::string records;
  for (std::vector<const SoftVolume*> pending{&root}; !pending.empty();) {
    const SoftVolume& volume = *pending.back();
    const size_t before = pending.size();
    for (const auto& part : volume.parts) {
      if (!numbers.contains(part.get())) pending.push_back(part.get());
    }
    if (pending.size() > before) continue;
    pending.pop_back();
    ByteWriter record;
    record.text(volume_kinds.of(volume.kind));
    record.put(volume.distance, volume.inside, volume.outside);
    record.count(volume.planes.size());
    for (const BoundingPlane& plane : volume.planes) record.put(plane.normal, plane.offset);
    record.count(volume.parts.size());
    for (const auto& part : volume.parts) record.put(numbers.at(part.get()));
    const auto [entry, is_new] = by_contents.try_emplace(record.bytes, by_contents.size() + 1);
    if (is_new) records += record.bytes;
    numbers[&volume] = entry->second;
  }
  out.count(by_contents.size());
  out.bytes += records;
}

}  // namespace

Digest Encoder::likeness(const State& state) {
  Encoder encoder([](const Digest&) { return true; }, {});
  encoder.likeness_ = true;
  return encoder.add_state(state);
}

bool Encoder::has(const Digest& digest) const {
  return queued_.contains(digest) || (is_stored_ && is_stored_(digest));
}

void Encoder::queue(const Block& block) {
  trail_.push_back(block.digest);
  if (has(block.digest)) return;
  queued_.insert(block.digest);
  blocks_.push_back(block);
}

Digest Encoder::add_block(std::string bytes) {
  const Digest digest = digest_of(bytes);
  queue({digest, has(digest) ? std::string_view() : owned_.emplace_back(std::move(bytes))});
  return digest;
}

void Encoder::add_pieces(ByteWriter& out, std::span<const std::string_view> runs, bool words) {
  std::vector<Block> pieces;
  size_t total = 0;
  for (const std::string_view run : runs) {
    total += run.size();
    for (size_t at = 0; at < run.size(); at += piece_size)
      pieces.push_back({{}, run.substr(at, piece_size), words});
  }
  parallel_for(pieces.size(), total > piece_size ? 1 : 4, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) pieces[i].digest = digest_of(pieces[i].bytes);
  });
  for (const Block& piece : pieces) {
    queue(piece);
    out.put(piece.digest);
  }
}

void Encoder::add_bytes(ByteWriter& out, std::string_view bytes, bool words) {
  out.count(bytes.size());
  add_pieces(out, {&bytes, 1}, words);
}

void Encoder::remember(ByteWriter& out, std::pair<uint64_t, const void*> key,
                       const std::shared_ptr<const void>& object, size_t count, FunctionRef<void()> make) {
  auto known = next_.known.find(key);
  if (known == next_.known.end()) {
    auto old = last_.known.extract(key);
    // Another object may have come to the same address.
    if (old && old.mapped().object.lock() == object &&
        std::all_of(old.mapped().blocks.begin(), old.mapped().blocks.end(),
                    [&](const Digest& digest) { return has(digest); })) {
      known = next_.known.insert(std::move(old)).position;
    }
  }
  if (known != next_.known.end()) {
    trail_.insert(trail_.end(), known->second.blocks.begin(), known->second.blocks.end());
  } else {
    const auto first = static_cast<ptrdiff_t>(trail_.size());
    make();
    next_.known[key] = {{trail_.begin() + first, trail_.end()}, object};
  }
  for (const Digest& digest : std::span(trail_).last(count)) out.put(digest);
}

Digest Encoder::add_table(Type type, const Table& table) {
  ByteWriter out;
  out.count(table.size() - 1);
  for (const ObjectPtr& row : std::span(table).subspan(1)) add_object(out, type, row);
  return add_block(std::move(out.bytes));
}

void Encoder::add_array(ByteWriter& out, const Array& array) {
  const Type type = array.type();
  out.text(name_of(type));
  out.count(array.size());
  if (likeness_ && !is_plain(type)) {
    std::vector<Digest> rows, elements;
    for (const ObjectPtr& object : array.table()) {
      ByteWriter row;
      add_object(row, type, object);
      rows.push_back(digest_of(row.bytes));
    }
    for (const int32_t row : array.ints()) elements.push_back(rows[row]);
    return out.put(digest_of(bytes_of(elements.data(), elements.size())));
  }
  const size_t pieces = plane_count(type) * range_count(array.size() * sizeof(Word), piece_size);
  if (pieces > 0) {
    remember(out, {array.version(), nullptr}, nullptr, pieces, [&] {
      std::vector<std::string_view> planes;
      for (int p = 0; p < plane_count(type); ++p) planes.push_back(bytes_of(array.plane(p), array.size()));
      ByteWriter unused;
      add_pieces(unused, planes, true);
    });
  }
  if (!is_plain(type))
    remember(out, {array.version(), &array.table()}, nullptr, 1, [&] { add_table(type, array.table()); });
}

Digest Encoder::add_component(const Component& component) {
  ByteWriter out;
  out.text(name_of(component.kind));
  out.put(component.next_id);
  for (const Domain domain : {Domain::Point, Domain::Edge, Domain::Face, Domain::Corner}) {
    std::vector<const Attributes::Entry*> entries;
    for (const Attributes::Entry& entry : component[domain]) entries.push_back(&entry);
    if (likeness_)
      std::sort(entries.begin(), entries.end(), [](auto a, auto b) { return a->name < b->name; });
    out.count(component[domain].size());
    out.count(entries.size());
    for (const Attributes::Entry* entry : entries) {
      out.text(entry->name);
      add_array(out, entry->array);
    }
  }
  return add_block(std::move(out.bytes));
}

void Encoder::add_order(ByteWriter& out, uint64_t order) {
  out.put(likeness_ ? uint64_t{0} : orders_.try_emplace(order, orders_.size()).first->second);
}

void Encoder::add_shape(ByteWriter& out, const Shape& shape) {
  out.count(shape.parts.size());
  for (const Shape::Part& part : shape.parts) {
    out.text(shape_kinds.of(part.kind));
    out.put(part.size, part.translation, part.rotation);
    add_array(out, part.points);
    add_array(out, part.triangles);
  }
}

void Encoder::add_image(ByteWriter& out, const std::shared_ptr<const Image>& image) {
  remember(out, {0, image.get()}, image, 1, [&] {
    ByteWriter file;
    file.text(image->name);
    add_bytes(file, image->bytes);
    add_block(std::move(file.bytes));
  });
}

void Encoder::add_material(ByteWriter& out, const Material& material) {
  out.text(material.name);
  out.text(alpha_modes.of(material.alpha_mode));
  out.put(material.base_color, material.alpha, material.alpha_cutoff, material.metallic, material.roughness,
          material.emission, material.double_sided);
  for (const auto member : fixed_textures) {
    out.put(bool(material.*member));
    if (material.*member) add_image(out, (material.*member).image);
  }
  // Nothing computed depends on the records, and an input must be known again from a bake that had none.
  if (likeness_) return;
  std::map<std::string, ByteWriter> records;
  if (material.unlit) records["unlit"].put(true);
  for (const TextureSlot& slot : texture_slots) {
    const Texture& texture = material.*slot.member;
    if (!texture) continue;
    const auto record = [&](std::string_view part) -> ByteWriter& {
      return records[fmt::format("{}.{}", slot.name, part)];
    };
    if (std::ranges::count(fixed_textures, slot.member) == 0) add_image(record("image"), texture.image);
    if (texture.uv_set != 0) record("uv_set").put(texture.uv_set);
    if (const Texture::Sampler& sampler = texture.sampler; sampler != Texture::Sampler()) {
      for (const auto wrap : {sampler.wrap_u, sampler.wrap_v}) record("sampler").text(texture_wraps.of(wrap));
      for (const auto filter : {sampler.magnify, sampler.minify, sampler.mipmap})
        record("sampler").text(texture_filters.of(filter));
    }
    if (const Texture::Placement& at = texture.placement; at != Texture::Placement())
      record("placement").put(at.scale_u, at.scale_v, at.rotation, at.offset_u, at.offset_v);
    if (texture.strength != 1) record("strength").put(texture.strength);
    if (texture.channel != Texture::Channel::Auto)
      record("channel").text(texture_channels.of(texture.channel));
  }
  // Without even a count, such a material has the digest that it had in version 1.
  if (records.empty()) return;
  out.count(records.size());
  for (const auto& [name, record] : records) {
    out.text(name);
    out.text(record.bytes);
  }
}

void Encoder::add_neighbors(ByteWriter& out, const Neighbors& list) {
  const size_t rows = list.row_count();
  out.put(list.max_collisions);
  add_order(out, list.order);
  add_bytes(out, bytes_of(list.starts.data(), list.starts.size()), true);
  add_bytes(out, bytes_of(list.indices.data(), rows > 0 ? list.starts[rows] : 0), true);
  out.put(list.searched.has_value());
  if (!list.searched) return;
  out.put(add_component(*list.searched));
  add_order(out, list.searched->order);
}

/// A geometry here is a Prototype.
void Encoder::add_object(ByteWriter& out, Type type, const ObjectPtr& object) {
  if (type == Type::String) return out.text(object ? static_cast<const Text&>(*object).value : "");
  out.put(object != nullptr);
  if (!object) return;
  const auto make = [&] {
    ByteWriter block;
    block.text(name_of(type));
    if (type == Type::Geometry) {
      if (++depth_ > deepest_instance)
        fail("instances nested over {} deep cannot be saved", deepest_instance);
      block.text(static_cast<const Prototype&>(*object).name);
      block.put(add_component(static_cast<const Prototype&>(*object).mesh));
      --depth_;
    }
    if (type == Type::Shape) add_shape(block, static_cast<const Shape&>(*object));
    if (type == Type::Material) add_material(block, static_cast<const Material&>(*object));
    if (type == Type::SoftVolume) add_soft_volume(block, static_cast<const SoftVolume&>(*object));
    if (type == Type::Neighbors) add_neighbors(block, static_cast<const Neighbors&>(*object));
    return add_block(std::move(block.bytes));
  };
  // A list's block holds the numbers of orders, which depend on what else is in the frame.
  if (type == Type::Neighbors) return out.put(make());
  remember(out, {0, object.get()}, object, 1, [&] { make(); });
}

void Encoder::add_value(ByteWriter& out, const Value& value) {
  const Type type = value.type();
  out.text(name_of(type));
  if (is_plain(type)) {
    for (int p = 0; p < plane_count(type); ++p) out.put(value.words[p]);
  } else if (type == Type::String || type == Type::Path || type == Type::Graph) {
    out.text(value.text());
  } else if (type == Type::Transform) {
    out.put(value.transform().translation, value.transform().rotation, value.transform().scale);
  } else if (type == Type::Geometry) {
    for (const ComponentKind kind : {ComponentKind::Points, ComponentKind::Mesh, ComponentKind::Physics}) {
      const Component* component = value.geometry().find(kind);
      out.put(component != nullptr);
      if (component == nullptr) continue;
      out.put(add_component(*component));
      add_order(out, component->order);
    }
  } else {
    add_object(out, type, value.object());
  }
}

Digest Encoder::add_state(const State& state) {
  ByteWriter out;
  out.count(state.size());
  for (const auto& [name, value] : state) {
    out.text(name);
    add_value(out, value);
  }
  return add_block(std::move(out.bytes));
}

}  // namespace scree::bake
