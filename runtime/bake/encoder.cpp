#include "runtime/bake/encoder.hpp"

#include "core/base/parallel.hpp"
#include "runtime/bake/codec.hpp"
#include "runtime/bake/spellings.hpp"

namespace scree::bake {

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

void Encoder::add_domain(ByteWriter& out, const Attributes& elements) {
  std::vector<const Attributes::Entry*> entries;
  for (const Attributes::Entry& entry : elements) entries.push_back(&entry);
  if (likeness_) std::sort(entries.begin(), entries.end(), [](auto a, auto b) { return a->name < b->name; });
  out.count(elements.size());
  out.count(entries.size());
  for (const Attributes::Entry* entry : entries) {
    out.text(entry->name);
    add_array(out, entry->array);
  }
}

Digest Encoder::add_component(const Component& component) {
  ByteWriter out;
  out.text(name_of(component.kind));
  out.put(component.next_id);
  for (const Domain domain : fixed_domains) add_domain(out, component[domain]);
  std::map<std::string_view, Domain> others;
  for (const Domain domain : all_domains) {
    if (std::ranges::count(fixed_domains, domain) == 0 && has_domain(component.kind, domain))
      others[name_of(domain)] = domain;
  }
  if (!others.empty()) out.count(others.size());
  for (const auto& [name, domain] : others) {
    out.text(name);
    add_domain(out, component[domain]);
  }
  return add_block(std::move(out.bytes));
}

void Encoder::add_geometry(ByteWriter& out, const Geometry& geometry) {
  const auto add = [&](const Component& component) {
    out.put(add_component(component));
    add_order(out, component.order);
  };
  std::map<std::string_view, const Component*> present;
  bool by_name = false;
  for (const ComponentKind kind : all_components) {
    if (geometry.find(kind) == nullptr) continue;
    present[name_of(kind)] = geometry.find(kind);
    by_name = by_name || std::ranges::count(fixed_components, kind) == 0;
  }
  out.text(by_name ? named_components : name_of(Type::Geometry));
  if (by_name) {
    out.count(present.size());
    for (const auto& [name, component] : present) add(*component);
    return;
  }
  for (const ComponentKind kind : fixed_components) {
    out.put(geometry.find(kind) != nullptr);
    if (const Component* component = geometry.find(kind)) add(*component);
  }
}

void Encoder::add_order(ByteWriter& out, uint64_t order) {
  out.put(likeness_ ? uint64_t{0} : orders_.try_emplace(order, orders_.size()).first->second);
}

void Encoder::add_image(ByteWriter& out, const std::shared_ptr<const Image>& image) {
  remember(out, {0, image.get()}, image, 1, [&] {
    ByteWriter file;
    file.text(image->name);
    add_bytes(file, image->bytes);
    add_block(std::move(file.bytes));
  });
}

/// A geometry here is a Prototype.
void Encoder::add_object(ByteWriter& out, Type type, const ObjectPtr& object) {
  if (type == Type::String) return out.text(object ? static_cast<const Text&>(*object).value : "");
  out.put(object != nullptr);
  if (!object) return;
  const Codec* codec = find_codec(type);
  if (codec == nullptr) fail("a {} cannot be saved", name_of(type));
  const auto make = [&] {
    const int nesting = type == Type::Geometry ? 1 : 0;
    depth_ += nesting;
    if (depth_ > deepest_instance) fail("instances nested over {} deep cannot be saved", deepest_instance);
    ByteWriter block;
    block.text(name_of(type));
    codec->write(*this, block, *object);
    depth_ -= nesting;
    return add_block(std::move(block.bytes));
  };
  if (codec->holds_orders) return out.put(make());
  remember(out, {0, object.get()}, object, 1, [&] { make(); });
}

void Encoder::add_value(ByteWriter& out, const Value& value) {
  using Storage = TypeTraits::Storage;
  const Type type = value.type();
  const Storage storage = traits_of(type).storage;
  if (storage != Storage::Geometry) out.text(name_of(type));
  switch (storage) {
    case Storage::Whole:
    case Storage::Floats:
      for (int p = 0; p < plane_count(type); ++p) out.put(value.words[p]);
      return;
    case Storage::Text: return out.text(value.text());
    case Storage::Transform:
      return out.put(value.transform().translation, value.transform().rotation, value.transform().scale);
    case Storage::Geometry: return add_geometry(out, value.geometry());
    case Storage::Object: return add_object(out, type, value.object());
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
