#include "core/geometry/footprint.hpp"

#include "core/geometry/material.hpp"
#include "core/geometry/neighbors.hpp"

namespace scree {

bool Footprint::add(const void* identity, size_t bytes) {
  if (identity == nullptr || !seen_.insert(identity).second) return false;
  visit_(identity, bytes);
  return true;
}

void Footprint::add(const Buffer& buffer) { add(buffer.data(), buffer.capacity()); }

void Footprint::add(const Array& array) {
  add(array.buffer());
  const Table& table = array.table();
  if (table.size() == 1 || !add(&table, table.capacity() * sizeof(ObjectPtr))) return;
  for (const ObjectPtr& row : table) add(row.get());
}

void Footprint::add(const Component& component) {
  for (const Attributes& attributes : component.domains) {
    const std::span entries(attributes.begin(), attributes.end());
    if (entries.empty() || !add(entries.data(), entries.size_bytes())) continue;
    for (const Attributes::Entry& entry : entries) add(entry.array);
  }
}

void Footprint::add(const Geometry& geometry) {
  for (const ComponentKind kind : all_components) {
    const Component* component = geometry.find(kind);
    if (add(component, sizeof(Component))) add(*component);
  }
}

void Footprint::add(const Object* object) {
  if (object == nullptr || !seen_.insert(object).second) return;
  pending_.push_back(object);
  if (std::exchange(draining_, true)) return;
  while (!pending_.empty()) {
    const Object* next = pending_.back();
    pending_.pop_back();
    visit_(next, next->add_to(*this));
  }
  draining_ = false;
}

size_t bytes_of(const Geometry& geometry) {
  size_t sum = 0;
  const auto count = [&](const void* /*identity*/, size_t bytes) { sum += bytes; };
  Footprint(count).add(geometry);
  return sum;
}

size_t Object::add_to(Footprint& /*footprint*/) const { return sizeof(*this); }

size_t Text::add_to(Footprint& /*footprint*/) const { return sizeof(*this) + value.size(); }

size_t Prototype::add_to(Footprint& footprint) const {
  footprint.add(mesh);
  return sizeof(*this) + name.size();
}

size_t Material::add_to(Footprint& footprint) const {
  for (const TextureSlot& slot : texture_slots) {
    if (const Image* image = (this->*slot.member).image.get())
      footprint.add(image, sizeof(Image) + image->name.size() + image->bytes.size());
  }
  return sizeof(*this) + name.size();
}

size_t Neighbors::add_to(Footprint& footprint) const {
  footprint.add(starts.buffer());
  footprint.add(indices.buffer());
  if (searched) footprint.add(*searched);
  return sizeof(*this);
}

}  // namespace scree
