#include "core/geometry/geometry.hpp"

#include <algorithm>
#include <stdexcept>

#include "core/base/hash.hpp"
#include "core/base/ownership.hpp"
#include "core/geometry/order.hpp"

namespace scree {

std::string_view name_of(Domain domain) {
  constexpr std::string_view names[] = {"point", "edge", "face", "corner", "curve"};
  return names[static_cast<size_t>(domain)];
}

const Array* Attributes::find(std::string_view name) const {
  for (const Entry& entry : entries_) {
    if (entry.name == name) return &entry.array;
  }
  return nullptr;
}

Array* Attributes::find(std::string_view name) { return const_cast<Array*>(std::as_const(*this).find(name)); }

void Attributes::set(std::string_view name, Array array) {
  if (array.size() != size_)
    throw std::logic_error("attribute '" + std::string(name) + "' has the wrong size");
  if (Array* old = find(name)) {
    *old = std::move(array);
  } else {
    entries_.push_back({std::string(name), std::move(array)});
  }
}

bool Attributes::remove(std::string_view name) {
  return std::erase_if(entries_, [&](const Entry& entry) { return entry.name == name; }) > 0;
}

std::vector<Attributes::Entry> Attributes::release() {
  size_ = 0;
  return std::exchange(entries_, {});
}

Component::Component(ComponentKind kind, size_t point_count) : kind(kind) {
  check_element_count(double(point_count));
  points() = Attributes(point_count);
}

uint64_t Component::version() const {
  uint64_t version = hash_combine(order, static_cast<uint64_t>(kind));
  for (const Attributes& attributes : domains) {
    version = hash_combine(version, attributes.size());
    for (const auto& [name, array] : attributes) {
      version = hash_combine(hash_combine(version, std::hash<std::string>{}(name)), array.version());
    }
  }
  return version;
}

Component& Geometry::edit(ComponentKind kind) {
  std::shared_ptr<Component>& component = components_[static_cast<size_t>(kind)];
  if (!component) {
    set(Component(kind));
  } else if (!is_sole_owner(component)) {
    component = std::make_shared<Component>(*component);
  }
  return *component;
}

void Geometry::set(Component component) {
  if (component.order == 0) component.order = order_of_new(component.points());
  const auto at = static_cast<size_t>(component.kind);
  components_[at] = std::make_shared<Component>(std::move(component));
}

size_t Geometry::size(ComponentKind kind, Domain domain) const {
  const Component* component = find(kind);
  return component != nullptr ? (*component)[domain].size() : 0;
}

}  // namespace scree
