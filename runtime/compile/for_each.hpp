// A for_each zone is a zone of independent passes with ordinary nodes around it, which graphs cannot name.
#pragma once

#include "core/node/node.hpp"

namespace scree {

/// The type of the plans and columns that those nodes hand each other: the one that no socket has.
inline constexpr Type for_each_table = Type::Material;

struct ForEachNodes {
  /// Has the zone's sockets. Gives the plan, which says what each pass takes, and the number of passes.
  const Node& plan;
  /// plan, field → a column of the field at each pass's first element.
  const Node& values;
  /// column, iteration → the single value.
  const Node& value;
  /// plan → an index of its geometry, from which pieces are quickly taken.
  const Node& source;
  /// plan, source, iteration → the pass's elements.
  const Node& element;
  /// plan, column → the field that gives each element its pass's value.
  const Node& spread;
};
const ForEachNodes& for_each_nodes();

/// What the passes gave for one output of this type: geometries joined, and single values as a column.
Value gather_passes(Type type, std::span<Value> results);

}  // namespace scree
