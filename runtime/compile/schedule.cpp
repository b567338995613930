#include "runtime/compile/schedule.hpp"

#include <algorithm>
#include <numeric>
#include <queue>
#include <set>
#include <unordered_map>

#include "runtime/compile/tree.hpp"

namespace scree {

using namespace ir;

namespace {

class Scheduler {
 public:
  Scheduler(const Graph& graph, const ScheduleOptions& options)
      : graph_(graph),
        options_(options),
        runs_(graph.ops.size()),
        tuned_(graph.ops.size()),
        uses_(graph.ops.size()) {
    plan_.needed.resize(graph.values.size());
    plan_.block_of.resize(graph.ops.size(), none);
    plan_.first_inner = plan_.block_of;
    plan_.on_demand.resize(graph.ops.size());
  }

  Schedule run() {
    std::vector<size_t> outputs = options_.outputs;
    if (outputs.empty()) {
      outputs.resize(graph_.outputs.size());
      std::iota(outputs.begin(), outputs.end(), size_t{0});
    }
    find_needed(outputs);
    find_tuned();
    for (const size_t output : outputs) add_output(output);
    const std::vector<OpId> order = readers_first();
    for (auto id = order.rbegin(); id != order.rend(); ++id) place(*id);
    for (Schedule::Block& block : plan_.blocks) std::reverse(block.ops.begin(), block.ops.end());
    return std::move(plan_);
  }

 private:
  OpId producer(const Operand& operand) const { return graph_.values[operand.value].producer; }

  template <class Visit>
  void for_each_read(OpId id, const Visit& visit) const {
    const Op& op = graph_.ops[id];
    for (size_t i = 0; i < op.operands.size(); ++i) {
      if (plan_.is_read(graph_, op, i)) visit(op.operands[i], i);
    }
  }

  /// A zone's items are needed one by one, by a reader outside or by a needed part of the body.
  void find_needed(const std::vector<size_t>& outputs) {
    std::vector<ValueId> pending;
    for (const size_t output : outputs) pending.push_back(graph_.outputs[output].value);
    const auto need_item = [&](const Op& zone, size_t item) {
      pending.insert(pending.end(),
                     {zone.operands[Zone::initial(item)].value, zone.operands[Zone::next(item)].value});
    };
    while (!pending.empty()) {
      const ValueId value = pending.back();
      pending.pop_back();
      if (plan_.needed[value]) continue;
      plan_.needed[value] = true;
      const OpId id = graph_.values[value].producer;
      const Op& op = graph_.ops[id];
      if (op.kind == Op::Kind::Parameter && value != graph_.zones[op.zone].clock) {
        need_item(graph_.ops[graph_.zones[op.zone].op], op.index);
      } else if (op.kind == Op::Kind::Zone && value - op.first_output < graph_.zones[op.index].items.size()) {
        need_item(op, value - op.first_output);
      }
      if (runs_[id] || !op.runs()) continue;
      runs_[id] = true;
      const size_t always_read = op.kind == Op::Kind::Zone ? Zone::initial(0) : op.operands.size();
      for (size_t i = 0; i < always_read; ++i) pending.push_back(op.operands[i].value);
      if (options_.whole_simulations && graph_.is_simulation(op)) {
        for (ValueId i = 0; i + 1 < op.output_count; ++i) pending.push_back(op.first_output + i);
      }
    }
  }

  /// What depends on a tuned input, and the paths of the worlds that it takes.
  void find_tuned() {
    const auto& inputs = options_.tuned_inputs;
    for (bool changed = !inputs.empty(); changed;) {
      changed = false;
      for (const OpId id : graph_.order) {
        const Op& op = graph_.ops[id];
        if (op.kind == Op::Kind::Input)
          tuned_[id] = std::count(inputs.begin(), inputs.end(), graph_.input_parts[op.index].input) > 0;
        if (runs_[id])
          for_each_read(id, [&](const Operand& operand, size_t) {
            tuned_[id] = tuned_[id] || tuned_[producer(operand)];
          });
      }
      for (auto id = graph_.order.rbegin(); id != graph_.order.rend(); ++id) {
        if (!runs_[*id] || !tuned_[*id]) continue;
        for_each_read(*id, [&](const Operand& operand, size_t) {
          if (!operand.on_world_path || tuned_[producer(operand)]) return;
          tuned_[producer(operand)] = true;
          changed = true;
        });
      }
    }
  }

  Lifetime lifetime_of(OpId id) const {
    const Op& op = graph_.ops[id];
    for (ZoneId zone = op.zone; zone != none; zone = graph_.zones[zone].parent) {
      if (op.causes.zones[graph_.zones[zone].depth]) return {Lifetime::Span::Pass, zone};
    }
    if ((op.causes.bits & Causes::Frame) != 0) return {Lifetime::Span::Frame};
    return {(op.causes.bits & Causes::Restart) != 0 || tuned_[id] ? Lifetime::Span::Run
                                                                  : Lifetime::Span::Forever};
  }

  /// An order in which a geometry's editor comes after its other readers where it can, since the last
  /// to read a geometry edits it without a copy.
  std::vector<OpId> readers_first() const {
    std::vector<uint32_t> rank(graph_.ops.size()), waiting(graph_.ops.size()),
        readers_left(graph_.values.size());
    std::vector<std::vector<OpId>> readers(graph_.ops.size());
    for (uint32_t i = 0; i < graph_.order.size(); ++i) {
      const OpId id = graph_.order[i];
      rank[id] = i;
      if (!runs_[id]) continue;
      for_each_read(id, [&](const Operand& operand, size_t) {
        ++readers_left[operand.value];
        if (!runs_[producer(operand)]) return;
        readers[producer(operand)].push_back(id);
        ++waiting[id];
      });
    }
    // The geometry that the operation edits, if others have yet to read it.
    const auto contested = [&](OpId id) {
      const Op& op = graph_.ops[id];
      const bool edits = op.kind == Op::Kind::Zone || geometry_output(op) != none;
      ValueId found = none;
      for_each_read(id, [&](const Operand& operand, size_t) {
        if (edits && graph_.type(operand.value).type == Type::Geometry && readers_left[operand.value] > 1)
          found = operand.value;
      });
      return found;
    };

    std::priority_queue<uint32_t, std::vector<uint32_t>, std::greater<>> ready;
    std::set<uint32_t> held;
    std::unordered_map<ValueId, std::vector<uint32_t>> held_for;
    for (OpId id = 0; id < graph_.ops.size(); ++id) {
      if (runs_[id] && waiting[id] == 0) ready.push(rank[id]);
    }
    std::vector<OpId> order;
    while (!ready.empty() || !held.empty()) {
      const bool forced = ready.empty();
      const uint32_t next = forced ? held.extract(held.begin()).value() : ready.top();
      if (!forced) ready.pop();
      const OpId id = graph_.order[next];
      if (const ValueId wanted = forced ? none : contested(id); wanted != none) {
        held.insert(next);
        held_for[wanted].push_back(next);
        continue;
      }
      order.push_back(id);
      for_each_read(id, [&](const Operand& operand, size_t) {
        if (--readers_left[operand.value] != 1 || !held_for.contains(operand.value)) return;
        for (const uint32_t editor : held_for[operand.value]) {
          if (held.erase(editor) > 0) ready.push(editor);
        }
      });
      for (const OpId reader : readers[id]) {
        if (--waiting[reader] == 0) ready.push(rank[reader]);
      }
    }
    return order;
  }

  BlockId add_block(Schedule::Block::Kind kind, Lifetime lifetime, BlockId parent) {
    const bool nests = kind != Schedule::Block::Kind::OnDemand;
    plan_.blocks.push_back({kind, lifetime});
    details_.push_back({.nesting = nests ? details_[parent].nesting + 1 : 0});
    return tree_.add(parent);
  }

  void add_output(size_t output) {
    const OpId id = producer(graph_.outputs[output]);
    const Lifetime lifetime = lifetime_of(id);
    auto root = std::find_if(plan_.roots.begin(), plan_.roots.end(),
                             [&](BlockId b) { return plan_.blocks[b].lifetime == lifetime; });
    if (root == plan_.roots.end())
      root = plan_.roots.insert(root, add_block(Schedule::Block::Kind::OnDemand, lifetime, none));
    plan_.blocks[*root].outputs.push_back(output);
    uses_[id].push_back(*root);
  }

  /// Adds the blocks that are sure to need a value because both sides of a switch in them do.
  void add_certain_uses(std::vector<BlockId>& uses) const {
    if (uses.size() < 2) return;
    std::set<BlockId> known(uses.begin(), uses.end());
    for (size_t i = 0; i < uses.size(); ++i) {
      const BlockId parent = tree_.parent(uses[i]);
      if (known.contains(details_[uses[i]].other_side) && known.insert(parent).second) uses.push_back(parent);
    }
  }

  void place(OpId id) {
    const Op& op = graph_.ops[id];
    const Lifetime lifetime = lifetime_of(id);
    std::vector<BlockId> uses = std::move(uses_[id]);
    add_certain_uses(uses);
    BlockId block = uses[0];
    for (const BlockId use : uses) block = tree_.common_ancestor(block, use);

    // Code for nested blocks is made by recursion, which a block on demand ends.
    constexpr uint32_t deepest = 32;
    const bool fits = block != none && plan_.blocks[block].lifetime == lifetime &&
                      details_[block].nesting < deepest && std::count(uses.begin(), uses.end(), block) > 0 &&
                      !graph_.is_simulation(op);
    if (!fits) {
      while (block != none && plan_.blocks[block].lifetime != lifetime) block = details_[block].outside;
      const BlockId outside = block != none ? details_[block].outside : none;
      block = add_block(Schedule::Block::Kind::OnDemand, lifetime, graph_.is_simulation(op) ? none : block);
      details_[block].outside = outside;
      plan_.on_demand[id] = true;
    }
    plan_.block_of[id] = block;
    plan_.blocks[block].ops.push_back(id);
    add_inner_blocks(id, block, lifetime);
    for_each_read(id, [&](const Operand& operand, size_t i) {
      if (!runs_[producer(operand)]) return;
      std::vector<BlockId>& known = uses_[producer(operand)];
      const BlockId use = plan_.reading_block(graph_, id, i);
      if (known.empty() || known.back() != use) known.push_back(use);
    });
  }

  void add_inner_blocks(OpId id, BlockId block, Lifetime lifetime) {
    const Op& op = graph_.ops[id];
    if (op.kind != Op::Kind::Switch && op.kind != Op::Kind::Zone) return;
    const BlockId first = plan_.first_inner[id] = static_cast<BlockId>(plan_.blocks.size());
    if (op.kind == Op::Kind::Switch || graph_.is_simulation(op)) {
      for (const BlockId other : {first + 1, first}) {
        const BlockId side = add_block(Schedule::Block::Kind::Branch, lifetime, block);
        details_[side].other_side = other;
        details_[side].outside = details_[block].outside;
      }
    }
    if (op.kind == Op::Kind::Switch) return;
    const Zone& zone = graph_.zones[op.index];
    const BlockId parent = zone.kind->spans_frames() ? first + 1 : block;
    const BlockId body = add_block(Schedule::Block::Kind::Body, {Lifetime::Span::Pass, op.index}, parent);
    details_[body].outside = parent;
    for (const Zone::Item& item : zone.items) {
      if (item.parameter != none) plan_.block_of[graph_.values[item.parameter].producer] = body;
    }
    plan_.block_of[graph_.values[zone.clock].producer] = body;
  }

  struct Details {
    uint32_t nesting = 0;
    BlockId other_side = none;
    /// The nearest block around it that has another lifetime.
    BlockId outside = none;
  };

  const Graph& graph_;
  const ScheduleOptions& options_;
  Schedule plan_;
  Tree tree_;
  std::vector<Details> details_;
  std::vector<bool> runs_, tuned_;
  std::vector<std::vector<BlockId>> uses_;
};

}  // namespace

uint32_t Schedule::inner_count(const Graph& graph, const Op& op) {
  if (op.kind == Op::Kind::Zone) return graph.is_simulation(op) ? 3 : 1;
  return op.kind == Op::Kind::Switch ? 2 : 0;
}

BlockId Schedule::reading_block(const Graph& graph, OpId id, size_t operand) const {
  const Op& op = graph.ops[id];
  if (op.kind == Op::Kind::Switch && operand > 0) return inner(id, static_cast<uint32_t>(operand) - 1);
  if (op.kind != Op::Kind::Zone) return block_of[id];
  const Zone& zone = graph.zones[op.index];
  if (!zone.kind->spans_frames()) return zone.is_read_in_body(operand) ? inner(id, 0) : block_of[id];
  return inner(id, zone.is_read_in_body(operand) ? 2 : operand <= Zone::stop ? 1 : 0);
}

bool Schedule::has_item(const Graph& graph, const Op& zone, size_t item) const {
  const ValueId parameter = graph.zones[zone.index].items[item].parameter;
  return needed[zone.first_output + item] || (parameter != none && needed[parameter]);
}

bool Schedule::is_read(const Graph& graph, const Op& op, size_t operand) const {
  return op.kind != Op::Kind::Zone || operand <= Zone::stop || has_item(graph, op, Zone::item_of(operand));
}

Schedule make_schedule(const Graph& graph, const ScheduleOptions& options) {
  return Scheduler(graph, options).run();
}

}  // namespace scree
