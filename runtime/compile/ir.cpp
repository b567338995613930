#include "runtime/compile/ir.hpp"

#include <algorithm>

namespace scree::ir {
namespace {

std::optional<size_t> find_geometry(const std::vector<Socket>& sockets) {
  for (size_t i = 0; i < sockets.size(); ++i) {
    if (sockets[i].type == Type::Geometry && sockets[i].name == "geometry") return i;
  }
  return std::nullopt;
}

}  // namespace

ValueId Graph::add(Op op, std::span<const ValueInfo> outputs) {
  const auto id = static_cast<OpId>(ops.size());
  op.first_output = static_cast<ValueId>(values.size());
  op.output_count = static_cast<uint32_t>(outputs.size());
  for (const ValueInfo& output : outputs) values.push_back({id, output.type, output.per_pair});
  order.push_back(id);
  return ops.emplace_back(std::move(op)).first_output;
}

bool Graph::is_within(ZoneId zone, ZoneId outer) const {
  while (zone != none && zone != outer) zone = zones[zone].parent;
  return zone == outer;
}

std::string Graph::label(EntryId entry) const {
  std::string path;
  for (; entry != none; entry = entries[entry].parent)
    path.insert(0, entries[entry].name + (path.empty() ? "" : "."));
  return path;
}

std::vector<Diagnostic::Note> Graph::uses_of_groups(EntryId entry) const {
  constexpr size_t most = 4;
  std::vector<Diagnostic::Note> notes;
  while (entry != none && (entry = entries[entry].parent) != none) {
    const Entry& outer = entries[entry];
    if (!outer.is_group) continue;
    // The outermost is in the user's own file, so it is always kept.
    if (notes.size() == most) notes.pop_back();
    notes.push_back({outer.place, fmt::format("in the group {}, which is used here", outer.type)});
  }
  return notes;
}

std::pair<size_t, size_t> geometry_operands(const Graph& graph, const Op& op) {
  const std::optional<size_t> socket = op.node != nullptr ? find_geometry(op.node->inputs) : std::nullopt;
  if (!socket) return {0, 0};
  const CallSite& site = graph.sites[op.index];
  return {site.first[*socket], site.first[*socket + 1]};
}

ValueId geometry_output(const Op& op) {
  const std::optional<size_t> socket = op.node != nullptr ? find_geometry(op.node->outputs) : std::nullopt;
  return socket ? op.first_output + static_cast<ValueId>(*socket) : none;
}

std::vector<bool> find_feeders(const Graph& graph, OpId reader, bool with_probes) {
  std::vector<bool> feeds(graph.ops.size());
  for (std::vector<OpId> pending{reader}; !pending.empty();) {
    const OpId id = pending.back();
    pending.pop_back();
    if (feeds[id]) continue;
    feeds[id] = true;
    const Op& op = graph.ops[id];
    for (size_t i = 0; i < op.operands.size(); ++i) {
      const bool probed = op.kind == Op::Kind::Zone && i > Zone::stop &&
                          graph.zones[op.index].items[Zone::item_of(i)].is_probe;
      if (with_probes || !probed) pending.push_back(graph.values[op.operands[i].value].producer);
    }
  }
  return feeds;
}

}  // namespace scree::ir
