// What is particular to a kind of component. General code asks the descriptor, and never lists kinds.
#pragma once

#include <optional>
#include <span>

#include "core/geometry/builtin.hpp"

namespace scree {

/// An attribute whose values are indices of points, which joins and deletes keep right. -1 is no point.
struct Reference {
  const Builtin* attribute;
};

struct ComponentType {
  ComponentKind kind;
  /// In graphs, files, bakes and the C interface.
  std::string_view name;
  std::span<const Domain> domains;
  std::span<const Reference> references;

  /// Whether these must each go through `unify` before they are joined.
  bool (*needs_unifying)(std::span<const Component* const> parts) = nullptr;
  void (*unify)(Component& part) = nullptr;
};

const ComponentType& type_of_component(ComponentKind kind);

}  // namespace scree
