// The code of zones.
#include <algorithm>
#include <numeric>

#include "runtime/compile/generator.hpp"

namespace scree {

using namespace ir;

/// A block is numbered after the one that holds its operation, and a block on demand after its zone's body.
void Generator::find_levels() {
  for (BlockId block = 0; block < plan_.blocks.size(); ++block) {
    const Schedule::Block& own = plan_.blocks[block];
    if (own.kind == Schedule::Block::Kind::OnDemand && own.lifetime.span == Lifetime::Span::Pass)
      levels_[block] = levels_[plan_.block_of[graph_.values[graph_.zones[own.lifetime.zone].clock].producer]];
    for (const OpId id : own.ops) {
      const Op& op = graph_.ops[id];
      for (uint32_t i = 0; i < Schedule::inner_count(graph_, op); ++i)
        levels_[plan_.inner(id, i)] = levels_[block];
      if (op.kind != Op::Kind::Zone || !graph_.zones[op.index].kind->is_independent()) continue;
      levels_[plan_.inner(id, 0)] = static_cast<uint32_t>(code_.levels.size());
      code_.levels.push_back({.op = id, .parent = levels_[block]});
    }
  }
}

void Generator::capture(ValueId value) {
  if (graph_.producer(value).kind == Op::Kind::Constant) return;
  const BlockId home = plan_.block_of[graph_.values[value].producer];
  for (uint32_t level = level_; level != (home != none ? levels_[home] : 0);
       level = code_.levels[level].parent)
    code_.levels[level].captured.push_back(slot(value));
}

void Generator::emit_zone(OpId id) {
  // Two loops that run side by side must not write to one cache line, or to a pair of them.
  const auto keep_apart = [&] { code_.slots.resize(code_.slots.size() + 128 / sizeof(Value) + 1); };
  keep_apart();
  switch (graph_.zones[graph_.ops[id].index].kind->passes) {
    case ZoneKind::Passes::InTurn: emit_repeat(id); break;
    case ZoneKind::Passes::AcrossFrames: emit_simulation(id); break;
    case ZoneKind::Passes::Independent: emit_for_each(id); break;
  }
  keep_apart();
}

std::vector<Slot> Generator::item_slots(const Op& op) {
  std::vector<Slot> slots;
  for (const Zone::Item& item : graph_.zones[op.index].items) {
    const ValueId next = op.operands[Zone::next(slots.size())].value;
    slots.push_back(!plan_.has_item(graph_, op, slots.size()) ? none
                    : item.parameter != none                  ? slot(item.parameter)
                                             : add_slot(Value::zero(graph_.type(next).type)));
  }
  return slots;
}

void Generator::set_initial(OpId id, const std::vector<Slot>& items, bool outputs_only) {
  const Op& op = graph_.ops[id];
  for (uint32_t i = 0; i < items.size(); ++i) {
    const bool is_output = graph_.zones[op.index].items[i].parameter == none;
    if (items[i] == none || (outputs_only && !is_output)) continue;
    const Operand& initial = op.operands[Zone::initial(i)];
    const Slot from = demand(initial.value);
    copy(from, items[i], graph_.type(op.first_output + i), moves(id, Zone::initial(i)), initial.world);
  }
}

void Generator::emit_passes(OpId id, BlockId body, const std::vector<Slot>& items, Slot counter, Slot count) {
  const Op& op = graph_.ops[id];
  const Zone& zone = graph_.zones[op.index];
  const uint32_t skip = emit({.kind = Kind::BeginPasses, .a = counter, .b = count});
  const uint32_t top = last_label_ = here();
  if (zone.kind->spans_frames())
    emit({.kind = Kind::SetSubstepTime, .a = counter, .b = count, .d = slot(zone.clock)});
  for (size_t i = 0; i < items.size(); ++i) {
    // Last pass's outputs would share the arrays that this pass edits.
    if (items[i] != none && zone.items[i].parameter == none) emit({.kind = Kind::Release, .a = items[i]});
  }
  emit_block(body);
  const Slot stop = zone.kind->stops_from_body ? assign_stop(id) : never_;
  end_pass(id, body, items);
  emit({.kind = Kind::EndPass, .a = counter, .b = count, .c = stop, .d = top});
  land(skip);
}

void Generator::end_pass(OpId id, BlockId body, const std::vector<Slot>& items) {
  assign_next(id, items);
  release(liveness_.release_at_end, body);
  if (const auto per_pass = per_pass_.find(graph_.ops[id].index); per_pass != per_pass_.end())
    emit({.kind = Kind::Forget, .a = per_pass->second});
}

bool Generator::is_parameter(ValueId value, const Op& zone) const {
  return graph_.producer(value).kind == Op::Kind::Parameter && graph_.producer(value).zone == zone.index;
}

Slot Generator::assign_stop(OpId id) {
  const ValueId until = graph_.ops[id].operands[Zone::stop].value;
  if (!is_parameter(until, graph_.ops[id])) return demand(until);
  const Slot stop = add_slot(false);
  copy(slot(until), stop, {Type::Bool}, false);
  return stop;
}

/// All at once: everything is computed, and items that feed other items are set aside, before any
/// item changes.
void Generator::assign_next(OpId id, const std::vector<Slot>& items) {
  const Op& op = graph_.ops[id];
  std::vector<Slot> sources(items.size(), none);
  for (size_t i = 0; i < items.size(); ++i) {
    if (items[i] != none) sources[i] = demand(op.operands[Zone::next(i)].value);
  }
  std::vector<bool> set_aside(items.size());
  for (size_t i = 0; i < items.size(); ++i) {
    const ValueId next = op.operands[Zone::next(i)].value;
    if (items[i] == none || !is_parameter(next, op) || sources[i] == items[i]) continue;
    const Slot aside = add_slot(Value::zero(graph_.type(next).type));
    const bool also_kept =
        std::inner_product(sources.begin(), sources.end(), items.begin(), false, std::logical_or<>(),
                           [&](Slot from, Slot to) { return from == to && from == sources[i]; });
    copy(sources[i], aside, graph_.type(next), liveness_.moves(id, Zone::next(i)) && !also_kept,
         op.operands[Zone::next(i)].world);
    sources[i] = aside;
    set_aside[i] = true;
  }
  for (size_t i = 0; i < items.size(); ++i) {
    const Operand& next = op.operands[Zone::next(i)];
    if (items[i] == none || writes_in_place(op, sources, i, items[i])) continue;
    copy(sources[i], items[i], graph_.type(next.value), set_aside[i] || liveness_.moves(id, Zone::next(i)),
         next.world);
  }
}

/// Lets the arithmetic that was just emitted store straight into the item, which halves the latency
/// of a tight loop.
bool Generator::writes_in_place(const Op& zone, const std::vector<Slot>& sources, size_t item, Slot to) {
  if (last_label_ == here()) return false;
  Instruction& last = code_.instructions.back();
  const ValueId value = zone.operands[Zone::next(item)].value;
  const bool only_reader = std::count(sources.begin(), sources.end(), sources[item]) == 1 &&
                           zone.operands[Zone::stop].value != value;
  if (last.kind > Kind::Scalar || last.d != sources[item] || !only_reader) return false;
  last.d = to;
  return true;
}

void Generator::publish(const Op& op, const std::vector<Slot>& items, bool move) {
  for (ValueId i = 0; i < items.size(); ++i) {
    const ValueId result = op.first_output + i;
    if (plan_.needed[result]) {
      copy(items[i], slot(result), graph_.type(result), move);
    } else if (items[i] != none && move) {
      emit({.kind = Kind::Release, .a = items[i]});
    }
  }
}

void Generator::emit_repeat(OpId id) {
  const Op& op = graph_.ops[id];
  const Zone& zone = graph_.zones[op.index];
  const std::vector<Slot> items = item_slots(op);
  const Slot count = demand(op.operands[Zone::passes].value);
  set_initial(id, items, false);
  emit_passes(id, plan_.inner(id, 0), items, slot(zone.clock), count);
  publish(op, items, true);
  copy(slot(zone.clock), slot(op.first_output + op.output_count - 1), {Type::Int}, false);
}

void Generator::emit_simulation(OpId id) {
  const Op& op = graph_.ops[id];
  const Code::Simulation simulation{
      id, routines_[plan_.block_of[id]], add_slot(false), add_slot(false), add_slot(false), item_slots(op)};
  std::vector<uint32_t> to_end{emit({.kind = Kind::JumpIf, .a = simulation.holds})};
  const uint32_t advance = emit({.kind = Kind::JumpUnless, .a = simulation.starts});
  emit_block(plan_.inner(id, 0));
  set_initial(id, simulation.items, false);
  release(liveness_.release_at_end, plan_.inner(id, 0));
  to_end.push_back(emit({.kind = Kind::Jump}));

  land(advance);
  set_initial(id, simulation.items, true);
  emit_block(plan_.inner(id, 1));
  const uint32_t skip = emit({.kind = Kind::JumpIf, .a = demand(op.operands[Zone::stop].value)});
  const Slot substeps = demand(op.operands[Zone::passes].value);
  emit({.kind = Kind::CheckSubsteps, .a = substeps, .b = id});
  emit_passes(id, plan_.inner(id, 2), simulation.items, add_slot(0), substeps);
  land(skip);
  release(liveness_.release_at_end, plan_.inner(id, 1));
  for (const uint32_t jump : to_end) land(jump);
  publish(op, simulation.items, false);
  code_.simulations.push_back(simulation);
}

void Generator::emit_for_each(OpId id) {
  const Op& op = graph_.ops[id];
  const Zone& zone = graph_.zones[op.index];
  const BlockId body = plan_.inner(id, 0);
  const std::vector<Slot> items = item_slots(op);
  const Slot count = demand(op.operands[Zone::passes].value);
  const uint32_t skip = emit({.kind = Kind::ForEach, .a = levels_[body], .b = count});
  const uint32_t outer = std::exchange(level_, levels_[body]);
  Code::Level& level = code_.levels[level_];
  level.start = last_label_ = here();
  level.iteration = slot(zone.clock);
  for (ValueId i = 0; i < items.size(); ++i) {
    if (items[i] == none) continue;
    level.items.push_back({items[i], slot(op.first_output + i),
                           graph_.type(op.operands[Zone::next(i)].value).type, zone.items[i].is_probe});
  }
  emit_block(body);
  end_pass(id, body, items);
  emit({.kind = Kind::Stop});
  level_ = outer;
  land(skip);
  copy(count, slot(op.first_output + op.output_count - 1), {Type::Int}, false);
}

}  // namespace scree
