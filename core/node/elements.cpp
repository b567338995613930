#include "core/node/elements.hpp"

namespace scree {
namespace {

template <class All>
std::vector<std::string> names_of(const All& values) {
  std::vector<std::string> names;
  for (const auto value : values) names.emplace_back(name_of(value));
  return names;
}

}  // namespace

std::vector<std::string> component_names() { return names_of(all_components); }

std::vector<std::string> domain_names() { return names_of(all_domains); }

const Component* only_component(const Geometry& geometry, Domain domain) {
  const Component* found = nullptr;
  std::vector<std::string> names;
  for (const ComponentKind kind : all_components) {
    if (geometry.size(kind, domain) == 0) continue;
    found = geometry.find(kind);
    names.emplace_back(name_of(kind));
  }
  if (names.size() < 2) return found;
  throw Error(fmt::format("the geometry has {}s in its {} components", name_of(domain), listed(names)),
              fmt::format("choose one, as in `component: {}`", names[0]));
}

Input<ComponentKind> component_socket(Node* node, Default fallback, const char* description) {
  return {node, "component", std::move(fallback), description, component_names()};
}

ElementSockets::ElementSockets(Node* node, bool with_domain)
    : selection(node, "selection", "true", "The elements to work on."),
      domain_socket(with_domain ? std::optional(Input<Domain>(node, "domain", "point", "The kind of element.",
                                                              domain_names()))
                                : std::nullopt),
      component(component_socket(node)) {}

Domain ElementSockets::domain(const Call& call) const {
  return domain_socket ? call.get(*domain_socket) : Domain::Point;
}

std::vector<ComponentKind> ElementSockets::to_edit(const Call& call, const Geometry& geometry) const {
  const std::optional<ComponentKind> named = call.find(component);
  const Domain in = domain(call);
  if (named && !has_domain(*named, in))
    fail("the {} component has no {} domain", name_of(*named), name_of(in));
  std::vector<ComponentKind> kinds;
  for (const ComponentKind kind : all_components) {
    if ((!named || kind == *named) && geometry.size(kind, in) > 0) kinds.push_back(kind);
  }
  return kinds;
}

const Component* ElementSockets::to_read(const Call& call, const Geometry& geometry) const {
  if (!call.find(component)) return only_component(geometry, domain(call));
  const std::vector<ComponentKind> kinds = to_edit(call, geometry);
  return kinds.empty() ? nullptr : geometry.find(kinds[0]);
}

Geometry geometry_of(Component component) {
  return component.points().size() > 0 ? Geometry(std::move(component)) : Geometry();
}

float share(std::string_view socket, float value) {
  if (!(value >= 0 && value <= 1)) fail("'{}' must be from 0 to 1, but is {}", socket, value);
  return value;
}

}  // namespace scree
