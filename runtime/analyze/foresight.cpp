#include "runtime/analyze/foresight.hpp"

#include <algorithm>

namespace scree {
namespace {

using namespace ir;

/// A host's node may do anything.
bool may_mend(const Graph& graph, const Op& op, const std::string& attribute) {
  return !op.node->variant.empty() || std::ranges::count(graph.sites[op.index].labels, attribute) > 0 ||
         std::ranges::count(op.node->inputs, Type::Shape, &Socket::type) > 0;
}

/// The values that an operand's geometry goes on as.
std::vector<ValueId> onward(const Graph& graph, const Op& op, size_t operand, const std::string& attribute) {
  if (op.kind == Op::Kind::Switch) return {op.first_output};
  if (op.kind == Op::Kind::Zone) {
    const auto item = static_cast<ValueId>(Zone::item_of(operand));
    return {op.first_output + item, graph.zones[op.index].items[item].parameter};
  }
  if (op.kind != Op::Kind::Node || may_mend(graph, op, attribute)) return {};
  const auto [begin, end] = geometry_operands(graph, op);
  const bool passes = op.node->world_role == WorldRole::Creates || (operand >= begin && operand < end);
  return {passes ? geometry_output(op) : none};
}

}  // namespace

void report_foreseen(const Graph& graph, Report& report) {
  if (graph.foreseen.empty()) return;
  std::vector<std::vector<std::pair<OpId, size_t>>> readers(graph.values.size());
  for (OpId id = 0; id < graph.ops.size(); ++id) {
    const Op& op = graph.ops[id];
    for (size_t i = 0; i < op.operands.size() && !op.discarded; ++i) {
      if (op.operands[i].value != none) readers[op.operands[i].value].emplace_back(id, i);
    }
  }
  for (const Foreseen& foreseen : graph.foreseen) {
    std::vector<bool> seen(graph.values.size());
    for (std::vector<ValueId> pending{geometry_output(graph.ops[foreseen.op])}; !pending.empty();) {
      const ValueId value = pending.back();
      pending.pop_back();
      if (value == none || seen[value]) continue;
      seen[value] = true;
      for (const auto& [id, operand] : readers[value]) {
        const Op& op = graph.ops[id];
        if (op.node != nullptr && op.node->world_role == WorldRole::Steps) report.add(foreseen.fault);
        std::ranges::copy(onward(graph, op, operand, foreseen.attribute), std::back_inserter(pending));
      }
    }
  }
}

}  // namespace scree
