#include "core/geometry/component_type.hpp"

#include <algorithm>
#include <stdexcept>

#include "core/curves/curves_component.hpp"
#include "core/geometry/points_component.hpp"
#include "core/geometry/topology.hpp"
#include "core/matter/matter.hpp"
#include "core/mesh/mesh_component.hpp"
#include "core/shape/physics_component.hpp"

namespace scree {
namespace {

/// In the order of their kinds' numbers.
constinit std::array<const ComponentType*, max_component_kinds> table{
    &points_component, &mesh_component, &physics_component, &curves_component, &matter_component,
};

constexpr auto kinds = [] {
  std::array<ComponentKind, max_component_kinds> all{};
  for (size_t i = 0; i < all.size(); ++i) all[i] = static_cast<ComponentKind>(i);
  return all;
}();

}  // namespace

const ComponentType& type_of_component(ComponentKind kind) { return *table[static_cast<size_t>(kind)]; }

const ComponentKind* AllComponents::begin() const { return kinds.data(); }

const ComponentKind* AllComponents::end() const {
  return kinds.data() + (std::ranges::find(table, nullptr) - table.begin());
}

void add_component_type(const ComponentType& type) {
  const size_t next = all_components.size();
  if (next == table.size() || type.kind != kinds[next] || component_named(type.name))
    throw std::logic_error("a new kind of component needs the next number, and a name of its own");
  table[next] = &type;
}

std::string_view name_of(ComponentKind kind) { return type_of_component(kind).name; }

std::optional<ComponentKind> component_named(std::string_view name) {
  for (const ComponentKind kind : all_components) {
    if (name_of(kind) == name) return kind;
  }
  return std::nullopt;
}

bool has_domain(ComponentKind kind, Domain domain) {
  return std::ranges::count(type_of_component(kind).domains, domain) > 0;
}

std::vector<ComponentKind> components_by(uint8_t ComponentType::* rank) {
  std::vector ranked(all_components.begin(), all_components.end());
  std::ranges::stable_sort(ranked, {}, [&](ComponentKind kind) { return type_of_component(kind).*rank; });
  return ranked;
}

Geometry drawn_plainly(const Component& component) {
  Component plain(component[Domain::Face].size() > 0 ? ComponentKind::Mesh : ComponentKind::Points);
  for (const Domain domain : type_of_component(plain).domains) plain[domain] = component[domain];
  plain.next_id = component.next_id;
  return Geometry(std::move(plain));
}

Geometry drawable(Geometry geometry, std::optional<ComponentKind> kept) {
  // From the last, since a kind may be drawn as an earlier one that is drawn in its turn.
  for (size_t number = all_components.size(); number-- > 0;) {
    const ComponentKind kind = kinds[number];
    const auto drawn = type_of_component(kind).drawn;
    if (drawn == nullptr || kind == kept || geometry.find(kind) == nullptr) continue;
    const Geometry shown = drawn(*geometry.find(kind));
    geometry.remove(kind);
    for (const ComponentKind as : all_components) {
      if (shown.size(as) == 0) continue;
      geometry.set(geometry.size(as) == 0
                       ? *shown.find(as)
                       : *join(std::array{Geometry(*geometry.find(as)), Geometry(*shown.find(as))}).find(as));
    }
  }
  return geometry;
}

}  // namespace scree
