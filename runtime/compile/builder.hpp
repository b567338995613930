// Adds typed operations to a graph: picks overloads, widens, folds constants, and reports what does not
// fit. Given `none`, a value whose error is already reported, each gives `none` and stays silent.
#pragma once

#include <string>
#include <vector>

#include "core/node/registry.hpp"
#include "runtime/compile/ir.hpp"

namespace scree {

class Builder {
 public:
  Builder(ir::Graph& graph, const Registry& registry, Report& report)
      : graph(graph), registry(registry), report(report) {}

  /// Reports with notes on the groups that the current entry is in.
  ir::ValueId error(Place place, std::string message, std::string hint = {});

  /// Adds an operation to the current zone and entry.
  ir::ValueId add(ir::Op op, std::span<const ir::ValueInfo> outputs);
  ir::ValueId add(ir::Op::Kind kind, StaticType type, Place place, std::vector<ir::Operand> operands = {});
  ir::ValueId constant(Value value, Place place = {});
  /// Frame, Time or DeltaTime.
  ir::ValueId clock(ir::Op::Kind kind);

  /// A function or an operator, by name.
  ir::ValueId call(std::string_view name, std::vector<ir::ValueId> arguments, Place place);
  ir::ValueId call(const Function& function, const std::vector<ir::ValueId>& arguments, Place place);
  /// A node that the compiler adds, with a value on each socket and one output.
  ir::ValueId call(const Node& node, const std::vector<ir::ValueId>& arguments, StaticType result,
                   Place place);
  /// `condition` is a bool. Only the chosen side runs, unless it is a field.
  ir::ValueId choose(ir::Operand condition, ir::Operand then, ir::Operand otherwise, Place place);

  /// Whether `from` becomes `to` without being asked.
  static bool converts(Type from, Type to);
  /// The narrowest type that both convert to.
  static std::optional<Type> common_type(Type a, Type b);
  /// `subject` names what takes the value, as in "'count'".
  ir::ValueId convert(ir::ValueId value, Type type, Place place, std::string_view subject);
  ir::ValueId require_single(ir::ValueId value, Place place, std::string_view subject);

  /// Counts toward the limit on a graph's size.
  void count_operations(size_t count, Place place);

  ir::Graph& graph;
  const Registry& registry;
  Report& report;
  ir::ZoneId zone = ir::none;
  ir::EntryId entry = ir::none;

 private:
  ir::ValueId widen_to(ir::ValueId value, Type type, Place place);
  ir::ValueId report_no_overload(std::string_view name, const std::vector<ir::ValueId>& arguments,
                                 Place place);

  ir::ValueId clocks_[3] = {ir::none, ir::none, ir::none};
  size_t operations_ = 0;
};

/// Where the reader finds the nodes, or with a subject after a space, that part of them.
std::string reference_name(std::string_view subject = {});

/// "a float", "an int field".
std::string described(StaticType type);

}  // namespace scree
