// A for_each zone is a zone of independent passes with ordinary nodes around it, which graphs cannot name.
#pragma once

#include "core/geometry/join_list.hpp"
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

/// What a run of passes gives for one output.
class Gathered {
 public:
  /// With `keeps_last`, the result is the last pass's value as it is.
  Gathered(Type type, bool keeps_last) : type_(type), keeps_last_(keeps_last) {}

  void add(Value result);
  /// On the thread that made the passes, while their results are in its cache.
  void close() { geometries_.close_run(); }
  void add(Gathered&& later);
  /// Geometries joined, and single values as a column.
  Value finish() &&;

 private:
  Type type_;
  bool keeps_last_;
  JoinList geometries_;
  std::vector<Value> singles_;
};

}  // namespace scree
