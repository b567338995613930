// What is particular to a kind of component. General code asks the descriptor, and never lists kinds.
// "Adding a component" in docs/contributing.md shows its use.
#pragma once

#include <optional>
#include <span>

#include "core/geometry/builtin.hpp"

namespace scree {

/// An int attribute whose values are indices of points, which joins and deletes keep right.
struct Reference {
  const Builtin* attribute;
  /// Whether it may be -1, for no point. Otherwise every element must have it.
  bool optional = false;
  /// The component that the points are in, if it is another. The reference becomes -1 when its point goes,
  /// whereas an element goes with any point of its own component that it names.
  std::optional<ComponentKind> into;
};

inline constexpr Domain points_and_edges[] = {Domain::Point, Domain::Edge};
inline constexpr Reference edge_ends[] = {{&builtin::point1}, {&builtin::point2}};

/// The usual `keep`. An edge goes with either of its ends, and a face with any of its points, sides or
/// corners.
void keep_elements(Component& component, Domain domain, std::span<const int32_t> kept);
/// The usual `drawn`: a mesh if there are faces, and else points with their edges.
Geometry drawn_plainly(const Component& component);

struct ComponentType {
  struct Noun {
    std::string_view one, many;
  };

  ComponentKind kind;
  /// In graphs, files, bakes and the C interface.
  std::string_view name;
  std::span<const Domain> domains = points_and_edges;
  std::span<const Reference> references = edge_ends;

  /// How a summary speaks of it, as in "a mesh of 8 points and 6 faces".
  std::string_view introduction;
  Noun point_noun{"point", "points"}, edge_noun{"edge", "edges"};
  /// Whether its points are things with a rotation and a scale, which may show instances.
  bool posed = false;
  /// Whether a step moves its points by their velocities.
  bool is_stepped = false;
  /// Whether every built-in attribute means something on it, so that listings give their defaults too.
  bool has_all_builtins = false;
  /// The lower comes first: in the rows and objects of files, and where a node picks the points to work on.
  uint8_t file_rank = UINT8_MAX, search_rank = UINT8_MAX;

  /// Whether these must each go through `unify` before they are joined.
  bool (*needs_unifying)(std::span<const Component* const> parts) = nullptr;
  void (*unify)(Component& part) = nullptr;
  /// Keeps these elements, none twice, and drops what stood on the others. Only points may come in a new
  /// order.
  void (*keep)(Component& component, Domain domain, std::span<const int32_t> kept) = keep_elements;
  /// After duplicate_points, with each point's number among its copies.
  void (*duplicated)(Component& component, const Array& copies) = nullptr;
  /// Moves what transform_component does not know of, before it moves the rest.
  void (*transform)(Component& component, const Transform& transform) = nullptr;
  /// What files and previews show in its place, and take its bounds from. Null where every writer knows the
  /// kind.
  Geometry (*drawn)(const Component& component) = drawn_plainly;
  /// Whether what a bake held is safe to work on. Types, references and faces have been checked already.
  bool (*is_sound)(const Component& component) = nullptr;
};

const ComponentType& type_of_component(ComponentKind kind);
inline const ComponentType& type_of_component(const Component& component) {
  return type_of_component(component.kind);
}
std::optional<ComponentKind> component_named(std::string_view name);

/// Every kind, by one of the ranks.
std::vector<ComponentKind> components_by(uint8_t ComponentType::* rank);

/// For a program that has a kind of its own. It must be the next in number, outlive all geometry, and be
/// added before any node is made or any other thread uses the table.
void add_component_type(const ComponentType& type);

/// The geometry with each component that has `drawn` replaced by what that gives, except for the kind that is
/// `kept`.
Geometry drawable(Geometry geometry, std::optional<ComponentKind> kept = std::nullopt);

}  // namespace scree
