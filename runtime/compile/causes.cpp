#include "runtime/compile/causes.hpp"

#include <unordered_map>

#include "runtime/compile/order.hpp"

namespace scree {
namespace {

using namespace ir;

bool merge(Causes& into, const Causes& from) {
  const Causes before = into;
  into.bits |= from.bits;
  into.zones |= from.zones;
  return into != before;
}

/// A loop or a step outside a simulation keeps 1 / fps unless it depends on time itself: a pile that was
/// settled beforehand must not be settled anew for the substeps.
bool keeps_own_delta_time(const Op& op) {
  return op.kind == Op::Kind::Zone || (op.node != nullptr && op.node->world_role == WorldRole::Steps);
}

void inherit_causes(Graph& graph, Op& op) {
  Causes causes;
  if (op.kind == Op::Kind::Frame) causes.bits = Causes::Frame;
  if (op.kind == Op::Kind::Time) causes.bits = Causes::Frame | Causes::Time;
  if (op.kind == Op::Kind::DeltaTime) causes.bits = Causes::DeltaTime;
  if (op.kind == Op::Kind::Parameter) causes.zones.set(graph.zones[op.zone].depth);
  for (const Operand& operand : op.operands) merge(causes, graph.producer(operand.value).causes);
  if (op.kind == Op::Kind::Zone) {
    const Zone& zone = graph.zones[op.index];
    causes.zones.reset(zone.depth);
    if (zone.kind->spans_frames()) causes.bits |= Causes::Frame | Causes::Simulation;
  }
  merge(op.causes, causes);
  if (keeps_own_delta_time(op)) op.causes.bits &= ~Causes::DeltaTime;
}

/// Passes an operation's causes up the paths of the worlds that it takes. True if any were new.
bool raise_world_paths(Graph& graph, const Op& op) {
  bool changed = false;
  for (size_t i = 0; i < op.operands.size(); ++i) {
    Op& source = graph.ops[graph.values[op.operands[i].value].producer];
    if (!op.operands[i].on_world_path || !source.runs()) continue;
    Causes causes = op.causes;
    if (op.kind == Op::Kind::Zone) {
      const Zone& zone = graph.zones[op.index];
      if (zone.kind->spans_frames()) causes = {.bits = Causes::Restart};
      if (zone.is_read_in_body(i)) causes = {.zones = decltype(causes.zones)().set(zone.depth)};
    }
    causes.bits &= ~Causes::DeltaTime;
    changed = merge(source.causes, causes) || changed;
  }
  return changed;
}

const Function& substep_length() {
  static const Function function{
      "delta_time",
      {{"fps", Type::Float}, {"substeps", Type::Int}},
      Type::Float,
      [](std::span<const Value> in) {
        const double substeps = std::max(in[1].as<int32_t>(), 1);
        return Value(static_cast<float>(1 / (double(in[0].as<float>()) * substeps)));
      }};
  return function;
}

/// Points one simulation's body at its own clock, and at copies of what depends on the clock.
class ClockFollower {
 public:
  ClockFollower(Graph& graph, ZoneId simulation, double fps) : graph_(graph), simulation_(simulation) {
    const ValueInfo number{.type = {Type::Float}};
    graph.constants.emplace_back(static_cast<float>(fps));
    const ValueId rate =
        graph.add({.index = static_cast<uint32_t>(graph.constants.size() - 1)}, {&number, 1});
    const Op& zone = graph.ops[graph.zones[simulation].op];
    delta_time_ = graph.add({.kind = Op::Kind::Function,
                             .entry = zone.entry,
                             .place = zone.place,
                             .operands = {{rate}, zone.operands[Zone::passes]},
                             .function = &substep_length()},
                            {&number, 1});
  }

  void run() {
    for (OpId id = 0; id < graph_.ops.size(); ++id) {
      const Op& op = graph_.ops[id];
      if (!op.discarded && (graph_.is_within(op.zone, simulation_) || id == graph_.zones[simulation_].op)) {
        pending_.push_back(id);
      }
    }
    while (!pending_.empty()) {
      const OpId id = pending_.back();
      pending_.pop_back();
      for (size_t i = 0; i < graph_.ops[id].operands.size(); ++i) {
        if (graph_.reading_zone(graph_.ops[id], i) == none) continue;
        const ValueId replacement = follow(graph_.ops[id].operands[i].value);
        Operand& operand = graph_.ops[id].operands[i];
        // A copy must not take the world that its original steps.
        const bool from_outside = graph_.producer(replacement).zone == none;
        if (from_outside && operand.on_world_path) operand = {operand.value, operand.place};
        operand.value = replacement;
      }
    }
  }

 private:
  ValueId follow(ValueId value) {
    const OpId id = graph_.values[value].producer;
    const Op& op = graph_.ops[id];
    if (op.kind == Op::Kind::Time) return graph_.zones[simulation_].clock;
    if (op.kind == Op::Kind::DeltaTime) return delta_time_;
    const bool clocked = (op.causes.bits & (Causes::Time | Causes::DeltaTime)) != 0 &&
                         (op.causes.bits & Causes::Simulation) == 0;
    // Another zone's body is reached only through that zone's copy.
    if (op.zone == none ? !clocked : graph_.is_within(op.zone, simulation_)) return value;
    const ValueId port = value - op.first_output;
    return graph_.ops[copy_of(id)].first_output + port;
  }

  OpId copy_of(OpId id) {
    if (const auto known = copies_.find(id); known != copies_.end()) return known->second;
    Op op = graph_.ops[id];
    op.zone = op.zone == none ? simulation_ : zone_copies_.at(op.zone);
    const OpId copy = copies_[id] = static_cast<OpId>(graph_.ops.size());
    const ZoneId original_zone = op.index;
    if (op.kind == Op::Kind::Zone) {
      Zone zone = graph_.zones[original_zone];
      zone.parent = op.zone;
      zone.depth = graph_.zones[op.zone].depth + 1;
      zone.op = copy;
      op.index = zone_copies_[original_zone] = static_cast<ZoneId>(graph_.zones.size());
      graph_.zones.push_back(std::move(zone));
    }
    const std::vector<ValueInfo> outputs(graph_.values.begin() + op.first_output,
                                         graph_.values.begin() + op.first_output + op.output_count);
    const bool is_zone = op.kind == Op::Kind::Zone;
    graph_.add(std::move(op), outputs);
    pending_.push_back(copy);
    if (is_zone) {
      Zone& zone = graph_.zones.back();
      zone.clock = follow(zone.clock);
      for (Zone::Item& item : zone.items) {
        if (item.parameter != none) item.parameter = follow(item.parameter);
      }
    }
    return copy;
  }

  Graph& graph_;
  ZoneId simulation_;
  ValueId delta_time_;
  std::vector<OpId> pending_;
  std::unordered_map<OpId, OpId> copies_;
  std::unordered_map<ZoneId, ZoneId> zone_copies_;
};

}  // namespace

void find_causes(Graph& graph) {
  for (Op& op : graph.ops) op.causes = {};
  for (bool changed = true; changed;) {
    changed = false;
    for (const OpId id : graph.order) {
      if (!graph.ops[id].discarded) inherit_causes(graph, graph.ops[id]);
    }
    for (auto id = graph.order.rbegin(); id != graph.order.rend(); ++id) {
      if (!graph.ops[*id].discarded) changed = raise_world_paths(graph, graph.ops[*id]) || changed;
    }
  }
}

void follow_substeps(Graph& graph, double fps) {
  const size_t op_count = graph.ops.size();
  for (OpId id = 0; id < op_count; ++id) {
    const Op& op = graph.ops[id];
    if (!graph.is_simulation(op)) continue;
    const Value* substeps = graph.constant(op.operands[Zone::passes].value);
    if (substeps == nullptr || substeps->as<int32_t>() != 1) ClockFollower(graph, op.index, fps).run();
  }
  if (graph.ops.size() == op_count) return;

  std::vector<std::pair<uint32_t, uint32_t>> reads;
  for (OpId id = 0; id < graph.ops.size(); ++id) {
    if (graph.ops[id].discarded) continue;
    for (const Operand& operand : graph.ops[id].operands)
      reads.emplace_back(id, graph.values[operand.value].producer);
  }
  graph.order = dependency_order(graph.ops.size(), reads);
  find_causes(graph);
}

}  // namespace scree
