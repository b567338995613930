#include "runtime/analyze/sketch.hpp"

#include <set>

namespace scree {
namespace {

using namespace ir;
using Kind = Entry::Kind;

EntryId frame_of(const Graph& graph, EntryId id) {
  for (; graph.entries[id].parent != none; id = graph.entries[id].parent) {
    const Entry& parent = graph.entries[graph.entries[id].parent];
    if ((parent.is_zone() || parent.is_group) && !graph.entries[id].is_in_place) break;
  }
  return graph.entries[id].parent;
}

/// Which entries lead which values to a time_step.
class WorldPath {
 public:
  explicit WorldPath(const Graph& graph) : graph_(graph) {
    for (const Op& op : graph.ops) {
      for (const Operand& operand : op.operands) {
        for (EntryId at = op.entry; operand.on_world_path && at != none; at = graph.entries[at].parent)
          readers_.emplace(operand.value, at);
      }
    }
  }

  bool holds(const Link& link) const {
    const Entry& reader = graph_.entries[link.to];
    if (reader.kind != Kind::Output || reader.parent == none)
      return readers_.contains({link.value, reader.kind == Kind::Next ? reader.parent : link.to});
    const auto any = readers_.lower_bound({link.value, 0});
    return any != readers_.end() && any->first == link.value;
  }

 private:
  const Graph& graph_;
  std::set<std::pair<ValueId, EntryId>> readers_;
};

/// The boxes that stand for the sockets of zones and groups.
class Ports {
 public:
  Ports(const Graph& graph, std::span<const Sketch::Box> boxes) : graph_(graph) {
    for (const auto& [id, frame] : boxes)
      by_name_[{frame, graph.entries[id].kind, graph.entries[id].name}] = id;
    for (const Given& given : graph.given) {
      const Entry& entry = graph.entries[given.entry];
      if (entry.kind == Kind::Output) output_names_.try_emplace({entry.parent, given.value}, entry.name);
    }
  }

  void attach(Sketch::Wire& wire) const {
    if (graph_.entries[wire.from].is_zone()) enter(wire.from, Kind::Next, "next");
    if (graph_.entries[wire.from].is_group) {
      const auto main = output_names_.find({wire.from, wire.value});
      const bool is_main = wire.output.empty() && main != output_names_.end();
      if (enter(wire.from, Kind::Output, is_main ? main->second : wire.output)) wire.output.clear();
    }
    const Entry& reader = graph_.entries[wire.to];
    if (!reader.is_zone() && !reader.is_group) return;
    if (enter(wire.to, reader.is_group ? Kind::Input : Kind::State, wire.socket)) return wire.socket.clear();
    if (reader.is_group) return;
    const std::string& own_name = find_zone_kind(graph_.constant(reader.resolved_type)->text())->own_name;
    own_name.empty() ? enter(wire.to, Kind::Next, "next") : enter(wire.to, Kind::State, own_name);
  }

 private:
  bool enter(EntryId& end, Kind kind, const std::string& name) const {
    const auto port = by_name_.find({end, kind, name});
    if (port != by_name_.end()) end = port->second;
    return port != by_name_.end();
  }

  const Graph& graph_;
  std::map<std::tuple<EntryId, Kind, std::string>, EntryId> by_name_;
  std::map<std::pair<EntryId, ValueId>, std::string> output_names_;
};

}  // namespace

Sketch::Sketch(const Program& program, bool opens_groups) {
  const Graph& graph = program.graph;
  std::vector<bool> is_drawn(graph.entries.size());
  for (EntryId id = 0; id < graph.entries.size(); ++id) {
    const Entry& entry = graph.entries[id];
    if (entry.is_discarded || entry.name.empty() || (entry.parent != none && !is_drawn[entry.parent]))
      continue;
    const EntryId frame = frame_of(graph, id);
    is_drawn[id] = opens_groups || frame == none || !graph.entries[frame].is_group;
    if (is_drawn[id]) boxes.push_back({id, frame});
  }
  const WorldPath world(graph);
  const Ports ports(graph, boxes);
  std::set<std::tuple<EntryId, EntryId, std::string, std::string>> known;
  for (const Link& link : graph.links) {
    if (link.from == none || link.to == none || !is_drawn[link.from] || !is_drawn[link.to]) continue;
    Wire wire{link.from, link.to, link.output, link.socket, link.value, world.holds(link)};
    ports.attach(wire);
    if (known.emplace(wire.from, wire.to, wire.output, wire.socket).second) wires.push_back(std::move(wire));
  }
}

}  // namespace scree
