#include "runtime/compile/code.hpp"

#include <algorithm>
#include <numeric>

#include "runtime/compile/liveness.hpp"

namespace scree {
namespace {

using namespace ir;
using Kind = Instruction::Kind;

bool is_word(StaticType type) { return !type.field && type.type <= Type::Float; }

Kind scalar_kind(field::Op op) {
  switch (op) {
    case field::Op::Add: return Kind::Add;
    case field::Op::Subtract: return Kind::Subtract;
    case field::Op::Multiply: return Kind::Multiply;
    case field::Op::AddInt: return Kind::AddInt;
    default: return Kind::Scalar;
  }
}

class Generator {
 public:
  Generator(const Graph& graph, const ScheduleOptions& options)
      : graph_(graph),
        plan_(make_schedule(graph, options)),
        liveness_(find_liveness(graph, plan_)),
        slots_(graph.values.size(), none),
        routines_(plan_.blocks.size(), none) {}

  Code run() {
    code_.frame = add_slot(0);
    code_.time = add_slot(0.0F);
    code_.delta_time = add_slot(0.0F);
    never_ = add_slot(false);
    code_.inputs.resize(graph_.input_parts.size(), none);
    code_.outputs.resize(graph_.outputs.size(), none);
    for (BlockId block = 0; block < plan_.blocks.size(); ++block) {
      if (plan_.blocks[block].kind != Schedule::Block::Kind::OnDemand) continue;
      routines_[block] = static_cast<uint32_t>(code_.routines.size());
      code_.routines.push_back(0);
      if (Code::Remembered* group = remembered(block)) group->routines.push_back(routines_[block]);
    }
    // Later blocks hold earlier operations, so this lists each simulation after those that it reads.
    for (auto block = static_cast<BlockId>(plan_.blocks.size()); block-- > 0;) {
      if (routines_[block] != none) emit_routine(block);
    }
    for (const BlockId root : plan_.roots) code_.roots.push_back(routines_[root]);
    return std::move(code_);
  }

 private:
  Slot add_slot(Value initial) {
    code_.slots.push_back(std::move(initial));
    return static_cast<Slot>(code_.slots.size() - 1);
  }

  Slot slot(ValueId value) {
    if (slots_[value] != none) return slots_[value];
    const Op& op = graph_.producer(value);
    if (op.kind == Op::Kind::Frame) return code_.frame;
    if (op.kind == Op::Kind::Time) return code_.time;
    if (op.kind == Op::Kind::DeltaTime) return code_.delta_time;
    slots_[value] = add_slot(op.kind == Op::Kind::Constant ? graph_.constants[op.index]
                                                           : Value::zero(graph_.type(value).type));
    if (op.kind == Op::Kind::Input) code_.inputs[op.index] = slots_[value];
    return slots_[value];
  }

  /// Null for what is remembered forever.
  Code::Remembered* remembered(BlockId block) {
    const Lifetime lifetime = plan_.blocks[block].lifetime;
    if (lifetime.span == Lifetime::Span::Forever) return nullptr;
    if (lifetime.span != Lifetime::Span::Pass) {
      return &code_.forgettable[lifetime.span == Lifetime::Span::Run ? Code::per_run : Code::per_frame];
    }
    const auto [entry, added] =
        per_pass_.try_emplace(lifetime.zone, static_cast<uint32_t>(code_.forgettable.size()));
    if (added) code_.forgettable.emplace_back();
    return &code_.forgettable[entry->second];
  }

  uint32_t here() const { return static_cast<uint32_t>(code_.instructions.size()); }
  uint32_t emit(Instruction instruction) {
    code_.instructions.push_back(instruction);
    return here() - 1;
  }
  void land(uint32_t jump) { code_.instructions[jump].d = last_label_ = here(); }

  /// Makes sure that the value is there.
  Slot demand(ValueId value) {
    const OpId producer = graph_.values[value].producer;
    if (plan_.on_demand[producer]) emit({.kind = Kind::Demand, .a = routines_[plan_.block_of[producer]]});
    return slot(value);
  }

  uint32_t add_read(Slot from, StaticType type, bool move, WorldUse world) {
    code_.reads.push_back({from, move, type.type == Type::Geometry, world});
    return static_cast<uint32_t>(code_.reads.size() - 1);
  }

  uint32_t read(OpId id, size_t i) {
    const Operand& operand = graph_.ops[id].operands[i];
    return add_read(demand(operand.value), graph_.type(operand.value), liveness_.moves(id, i), operand.world);
  }

  void copy(Slot from, Slot to, StaticType type, bool move, WorldUse world = WorldUse::Share) {
    if (from == to) return;
    emit(is_word(type)
             ? Instruction{.kind = Kind::CopyWord, .a = from, .d = to}
             : Instruction{.kind = Kind::Transfer, .a = add_read(from, type, move, world), .d = to});
  }

  template <class Key>
  void release(const std::unordered_map<Key, std::vector<ValueId>>& lists, Key key) {
    const auto found = lists.find(key);
    if (found == lists.end()) return;
    for (const ValueId value : found->second) emit({.kind = Kind::Release, .a = slot(value)});
  }

  void emit_routine(BlockId block) {
    code_.routines[routines_[block]] = last_label_ = here();
    emit_ops(block);
    std::vector<Slot> kept;
    for (const size_t i : plan_.blocks[block].outputs) {
      const ValueId value = graph_.outputs[i].value;
      kept.push_back(code_.outputs[i] = add_slot(Value::zero(graph_.type(value).type)));
      copy(demand(value), kept.back(), graph_.type(value), liveness_.output_moves[i], WorldUse::Drop);
    }
    if (plan_.blocks[block].outputs.empty()) {
      const Op& op = graph_.ops[plan_.blocks[block].ops.back()];
      for (ValueId value = op.first_output; value < op.first_output + op.output_count; ++value) {
        if (plan_.needed[value]) kept.push_back(slot(value));
      }
    }
    if (Code::Remembered* group = remembered(block))
      group->slots.insert(group->slots.end(), kept.begin(), kept.end());
    release(liveness_.release_at_end, block);
    emit({.kind = Kind::Return, .a = routines_[block]});
  }

  void emit_ops(BlockId block) {
    for (const OpId id : plan_.blocks[block].ops) {
      const Op& op = graph_.ops[id];
      if (op.kind == Op::Kind::Switch) {
        emit_switch(id);
      } else if (op.kind == Op::Kind::Zone) {
        graph_.zones[op.index].simulation ? emit_simulation(id) : emit_repeat(id);
      } else if (!emit_scalar(op)) {
        emit_call(id);
      }
      release(liveness_.release_after, id);
    }
  }

  bool emit_scalar(const Op& op) {
    if (op.kind == Op::Kind::Node || !is_word(graph_.type(op.first_output))) return false;
    Instruction instruction{.kind = Kind::CopyWord};
    if (op.kind == Op::Kind::Function) {
      const auto is_scalar = [&](const Operand& operand) { return is_word(graph_.type(operand.value)); };
      if (!op.function->op || !std::all_of(op.operands.begin(), op.operands.end(), is_scalar)) return false;
      instruction = {scalar_kind(*op.function->op), *op.function->op};
    } else if (graph_.type(op.first_output).type == Type::Float) {
      instruction = {Kind::Scalar, field::Op::IntToFloat};
    }
    const std::array<uint32_t*, 3> sources{&instruction.a, &instruction.b, &instruction.c};
    for (size_t i = 0; i < op.operands.size(); ++i) *sources.at(i) = demand(op.operands[i].value);
    instruction.d = slot(op.first_output);
    emit(instruction);
    return true;
  }

  void emit_call(OpId id) {
    const Op& op = graph_.ops[id];
    if (op.kind == Op::Kind::Widen) {
      const auto type = static_cast<uint32_t>(graph_.type(op.first_output).type);
      emit({.kind = Kind::Widen, .a = read(id, 0), .b = type, .d = slot(op.first_output)});
      return;
    }
    Code::Call call{id, static_cast<uint32_t>(code_.reads.size()), static_cast<uint32_t>(op.operands.size())};
    for (size_t i = 0; i < op.operands.size(); ++i) read(id, i);
    if (op.kind == Op::Kind::Node) call.site = graph_.sites[op.index];
    for (ValueId value = op.first_output; value < op.first_output + op.output_count; ++value) {
      call.results.push_back(plan_.needed[value] ? slot(value) : none);
      if (op.kind == Op::Kind::Node) call.site.wanted.push_back(plan_.needed[value]);
    }
    if (const ValueId output = geometry_output(op);
        output != none && op.node->world_role == WorldRole::Carries) {
      std::tie(call.carried_begin, call.carried_end) = geometry_operands(graph_, op);
      call.carrier = output - op.first_output;
    }
    code_.calls.push_back(std::move(call));
    emit({.kind = op.kind == Op::Kind::Node ? Kind::Node : Kind::Function,
          .a = static_cast<uint32_t>(code_.calls.size() - 1)});
  }

  void emit_switch(OpId id) {
    const Op& op = graph_.ops[id];
    uint32_t jump = emit({.kind = Kind::JumpUnless, .a = demand(op.operands[0].value)});
    for (uint32_t side = 0; side < 2; ++side) {
      emit_ops(plan_.inner(id, side));
      const Operand& chosen = op.operands[1 + side];
      copy(demand(chosen.value), slot(op.first_output), graph_.type(op.first_output),
           liveness_.moves(id, 1 + side), chosen.world);
      release(liveness_.release_at_end, plan_.inner(id, side));
      land(side == 0 ? std::exchange(jump, emit({.kind = Kind::Jump})) : jump);
    }
  }

  /// Where each item lives while the zone runs; none for those that nothing reads.
  std::vector<Slot> item_slots(const Op& op) {
    std::vector<Slot> slots;
    for (const Zone::Item& item : graph_.zones[op.index].items) {
      const auto result = static_cast<ValueId>(op.first_output + slots.size());
      slots.push_back(!plan_.has_item(graph_, op, slots.size()) ? none
                      : item.parameter != none                  ? slot(item.parameter)
                                               : add_slot(Value::zero(graph_.type(result).type)));
    }
    return slots;
  }

  void set_initial(OpId id, const std::vector<Slot>& items, bool outputs_only) {
    const Op& op = graph_.ops[id];
    for (uint32_t i = 0; i < items.size(); ++i) {
      const bool is_output = graph_.zones[op.index].items[i].parameter == none;
      if (items[i] == none || (outputs_only && !is_output)) continue;
      const Operand& initial = op.operands[Zone::initial(i)];
      copy(demand(initial.value), items[i], graph_.type(op.first_output + i),
           liveness_.moves(id, Zone::initial(i)), initial.world);
    }
  }

  void emit_passes(OpId id, BlockId body, const std::vector<Slot>& items, Slot counter, Slot count) {
    const Op& op = graph_.ops[id];
    const Zone& zone = graph_.zones[op.index];
    const uint32_t skip = emit({.kind = Kind::BeginPasses, .a = counter, .b = count});
    const uint32_t top = last_label_ = here();
    if (zone.simulation)
      emit({.kind = Kind::SetSubstepTime, .a = counter, .b = count, .d = slot(zone.clock)});
    for (size_t i = 0; i < items.size(); ++i) {
      // Last pass's outputs would share the arrays that this pass edits.
      if (items[i] != none && zone.items[i].parameter == none) emit({.kind = Kind::Release, .a = items[i]});
    }
    emit_ops(body);
    const Slot stop = zone.simulation ? never_ : assign_stop(id);
    assign_next(id, items);
    release(liveness_.release_at_end, body);
    if (const auto per_pass = per_pass_.find(op.index); per_pass != per_pass_.end())
      emit({.kind = Kind::Forget, .a = per_pass->second});
    emit({.kind = Kind::EndPass, .a = counter, .b = count, .c = stop, .d = top});
    land(skip);
  }

  bool is_parameter(ValueId value, const Op& zone) const {
    return graph_.producer(value).kind == Op::Kind::Parameter && graph_.producer(value).zone == zone.index;
  }

  Slot assign_stop(OpId id) {
    const ValueId until = graph_.ops[id].operands[Zone::stop].value;
    if (!is_parameter(until, graph_.ops[id])) return demand(until);
    const Slot stop = add_slot(false);
    copy(slot(until), stop, {Type::Bool}, false);
    return stop;
  }

  /// All at once: everything is computed, and items that feed other items are set aside, before any
  /// item changes.
  void assign_next(OpId id, const std::vector<Slot>& items) {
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
  bool writes_in_place(const Op& zone, const std::vector<Slot>& sources, size_t item, Slot to) {
    if (last_label_ == here()) return false;
    Instruction& last = code_.instructions.back();
    const ValueId value = zone.operands[Zone::next(item)].value;
    const bool only_reader = std::count(sources.begin(), sources.end(), sources[item]) == 1 &&
                             zone.operands[Zone::stop].value != value;
    if (last.kind > Kind::Scalar || last.d != sources[item] || !only_reader) return false;
    last.d = to;
    return true;
  }

  void publish(const Op& op, const std::vector<Slot>& items, bool move) {
    for (ValueId i = 0; i < items.size(); ++i) {
      const ValueId result = op.first_output + i;
      if (plan_.needed[result]) {
        copy(items[i], slot(result), graph_.type(result), move);
      } else if (items[i] != none && move) {
        emit({.kind = Kind::Release, .a = items[i]});
      }
    }
  }

  void emit_repeat(OpId id) {
    const Op& op = graph_.ops[id];
    const Zone& zone = graph_.zones[op.index];
    const std::vector<Slot> items = item_slots(op);
    const Slot count = demand(op.operands[Zone::passes].value);
    set_initial(id, items, false);
    emit_passes(id, plan_.inner(id, 0), items, slot(zone.clock), count);
    publish(op, items, true);
    copy(slot(zone.clock), slot(op.first_output + op.output_count - 1), {Type::Int}, false);
  }

  void emit_simulation(OpId id) {
    const Op& op = graph_.ops[id];
    const Code::Simulation simulation{id, routines_[plan_.block_of[id]], add_slot(false), add_slot(false),
                                      item_slots(op)};
    std::vector<uint32_t> to_end{emit({.kind = Kind::JumpIf, .a = simulation.holds})};
    const uint32_t advance = emit({.kind = Kind::JumpUnless, .a = simulation.starts});
    emit_ops(plan_.inner(id, 0));
    set_initial(id, simulation.items, false);
    release(liveness_.release_at_end, plan_.inner(id, 0));
    to_end.push_back(emit({.kind = Kind::Jump}));

    land(advance);
    set_initial(id, simulation.items, true);
    emit_ops(plan_.inner(id, 1));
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

  const Graph& graph_;
  const Schedule plan_;
  const Liveness liveness_;
  Code code_;
  std::vector<Slot> slots_;
  /// By block.
  std::vector<uint32_t> routines_;
  /// Into Code::forgettable.
  std::map<ZoneId, uint32_t> per_pass_;
  Slot never_ = 0;
  uint32_t last_label_ = 0;
};

}  // namespace

Code generate_code(const Graph& graph, const ScheduleOptions& options) {
  return Generator(graph, options).run();
}

}  // namespace scree
