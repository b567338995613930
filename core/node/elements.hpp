// What many nodes share, above all the sockets that say which elements they work on.
#pragma once

#include <vector>

#include "core/node/node.hpp"

namespace scree {

/// The only component with elements in the domain; null if there is none, and an error if there are several.
const Component* only_component(const Geometry& geometry, Domain domain);

/// Empty if it has no points.
Geometry geometry_of(Component component);
/// Raises an Error unless the value is from 0 to 1.
float share(std::string_view socket, float value);

std::vector<std::string> component_names();
std::vector<std::string> domain_names();

/// For a node that has no other use for ElementSockets.
Input<ComponentKind> component_socket(
    Node* node, Default fallback = omissible(),
    const char* description = "The component to work on, where the geometry has several.");

/// A member of a node, declared where the sockets should be listed.
struct ElementSockets {
  /// A node that works on points only leaves `domain` out.
  explicit ElementSockets(Node* node, bool with_domain = true);

  Domain domain(const Call& call) const;
  /// The component that the graph names, or else each that has elements in the domain.
  std::vector<ComponentKind> to_edit(const Call& call, const Geometry& geometry) const;
  /// The component that the graph names, or else the only one with elements in the domain; null if
  /// there is none, and an error if there are several.
  const Component* to_read(const Call& call, const Geometry& geometry) const;

  Input<Field<bool>> selection;
  std::optional<Input<Domain>> domain_socket;
  Input<ComponentKind> component;
};

}  // namespace scree
