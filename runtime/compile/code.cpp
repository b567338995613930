#include <algorithm>

#include "core/base/algorithms.hpp"
#include "runtime/compile/generator.hpp"

namespace scree {

using namespace ir;

namespace {

using Kind = Instruction::Kind;

bool is_word(StaticType type) { return !type.field && widens_to(type.type, Type::Float); }

Kind scalar_kind(field::Op op) {
  switch (op) {
    case field::Op::Add: return Kind::Add;
    case field::Op::Subtract: return Kind::Subtract;
    case field::Op::Multiply: return Kind::Multiply;
    case field::Op::AddInt: return Kind::AddInt;
    default: return Kind::Scalar;
  }
}

}  // namespace

Generator::Generator(const Graph& graph, const ScheduleOptions& options)
    : graph_(graph),
      plan_(make_schedule(graph, options)),
      liveness_(find_liveness(graph, plan_)),
      forks_(graph, plan_, liveness_, options.cached),
      slots_(graph.values.size(), none),
      routines_(plan_.blocks.size(), none),
      levels_(plan_.blocks.size()) {
  code_.is_cached = options.cached;
  for (const BlockId block : plan_.block_of) code_.runs.push_back(block != none);
}

Code Generator::run() {
  code_.frame = add_slot(0);
  code_.time = add_slot(0.0F);
  code_.delta_time = add_slot(0.0F);
  never_ = add_slot(false);
  code_.inputs.resize(graph_.input_parts.size(), none);
  code_.outputs.resize(graph_.outputs.size(), none);
  find_levels();
  for (BlockId block = 0; block < plan_.blocks.size(); ++block) {
    if (plan_.blocks[block].kind != Schedule::Block::Kind::OnDemand) continue;
    routines_[block] = static_cast<uint32_t>(code_.routines.size());
    code_.routines.push_back({.level = levels_[block]});
    if (Code::Remembered* group = remembered(block)) group->routines.push_back(routines_[block]);
  }
  // Later blocks hold earlier operations, so this lists each simulation after those that it reads.
  for (auto block = static_cast<BlockId>(plan_.blocks.size()); block-- > 0;) {
    if (routines_[block] != none) emit_routine(block);
  }
  forks_.finish(code_.forks);

  std::vector<std::pair<uint32_t, Slot>> simulations, roots;
  for (const Code::Simulation& each : code_.simulations) simulations.emplace_back(each.routine, each.idles);
  for (const BlockId root : plan_.roots) roots.emplace_back(routines_[root], never_);
  code_.run_simulations = emit_entry(simulations);
  code_.compute_outputs = emit_entry(roots);
  guard_reads();
  for (Code::Level& level : code_.levels) {
    sort_unique(level.captured);
  }
  return std::move(code_);
}

Slot Generator::add_slot(Value initial) {
  code_.slots.push_back(std::move(initial));
  return static_cast<Slot>(code_.slots.size() - 1);
}

Slot Generator::slot(ValueId value) {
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
Code::Remembered* Generator::remembered(BlockId block) {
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

uint32_t Generator::emit(Instruction instruction) {
  code_.instructions.push_back(instruction);
  return here() - 1;
}

Slot Generator::demand(ValueId value) {
  const OpId producer = graph_.values[value].producer;
  const BlockId home = plan_.block_of[producer];
  forks_.note_read(value, slot(value));
  if (plan_.on_demand[producer]) {
    emit({.kind = Kind::Demand, .a = routines_[home]});
    return slot(value);
  }
  if (forks_.follows_work(producer) && forks_.is_cached(home)) emit({.kind = Kind::TakeNotes, .a = producer});
  capture(value);
  return slot(value);
}

uint32_t Generator::add_read(Slot from, StaticType type, bool move, WorldUse world) {
  code_.reads.push_back({from, move, type.type == Type::Geometry, world});
  return static_cast<uint32_t>(code_.reads.size() - 1);
}

uint32_t Generator::read(OpId id, size_t i) {
  const Operand& operand = graph_.ops[id].operands[i];
  const Slot from = demand(operand.value);
  return add_read(from, graph_.type(operand.value), moves(id, i), operand.world);
}

/// Ask only for an operand that is being read, and after `demand`.
bool Generator::moves(OpId id, size_t operand) {
  if (!liveness_.moves(id, operand)) return false;
  const ValueId value = graph_.ops[id].operands[operand].value;
  forks_.note_end(value, slot(value));
  return true;
}

void Generator::copy(Slot from, Slot to, StaticType type, bool move, WorldUse world) {
  if (from == to) return;
  emit(is_word(type) ? Instruction{.kind = Kind::CopyWord, .a = from, .d = to}
                     : Instruction{.kind = Kind::Transfer, .a = add_read(from, type, move, world), .d = to});
}

void Generator::release(const std::unordered_map<uint32_t, std::vector<ValueId>>& lists, uint32_t key) {
  const auto found = lists.find(key);
  if (found == lists.end()) return;
  for (const ValueId value : found->second) {
    forks_.note_end(value, slot(value));
    emit({.kind = Kind::Release, .a = slot(value)});
  }
}

void Generator::emit_routine(BlockId block) {
  code_.routines[routines_[block]].start = last_label_ = here();
  level_ = levels_[block];
  forks_.begin_routine(block);
  emit_block(block);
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
  code_.routines[routines_[block]].results = std::move(kept);
  release(liveness_.release_at_end, block);
  emit({.kind = Kind::Return, .a = routines_[block]});
}

/// Asks for each routine unless its bool is true. One that needs another waits for it by asking.
uint32_t Generator::emit_entry(const std::vector<std::pair<uint32_t, Slot>>& routines) {
  const auto id = static_cast<uint32_t>(code_.forks.size());
  const uint32_t start = emit({.kind = Kind::Fork, .a = id});
  Code::Fork& fork = code_.forks.emplace_back(Code::Fork{.is_wide = routines.size() > 1});
  for (const auto& [routine, idles] : routines) {
    fork.order.add_task();
    const uint32_t skip = emit({.kind = Kind::JumpIf, .a = idles});
    fork.tasks.push_back({.start = skip});
    emit({.kind = Kind::Demand, .a = routine});
    land(skip);
    emit({.kind = Kind::EndTask, .a = id, .b = none});
  }
  fork.end = emit({.kind = Kind::Stop});
  return start;
}

void Generator::emit_block(BlockId block) {
  std::vector<ForkPlanner::Draft> drafts = forks_.cut(block);
  if (drafts.empty()) {
    for (const OpId id : plan_.blocks[block].ops) emit_op(id);
    return;
  }
  const auto id = static_cast<uint32_t>(code_.forks.size());
  code_.forks.emplace_back();
  Code::Fork fork{.is_cached = forks_.is_cached(block)};
  emit({.kind = Kind::Fork, .a = id});
  for (ForkPlanner::Draft& draft : drafts) {
    Code::Task& task = fork.tasks.emplace_back(Code::Task{.start = here()});
    draft.first_use = forks_.use_count();
    if (draft.ops.empty()) demand(graph_.ops[draft.fetched].first_output);
    for (const OpId op : draft.ops) emit_op(task.op = op);
    draft.end_use = forks_.use_count();
    emit({.kind = Kind::EndTask, .a = id, .b = fork.is_cached ? task.op : none});
    if (!fork.is_cached || task.op == none) continue;
    const Op& last = graph_.ops[task.op];
    for (ValueId value = last.first_output; value < last.first_output + last.output_count; ++value)
      task.results.push_back(plan_.needed[value] ? slot(value) : none);
  }
  fork.end = here();
  forks_.connect(fork, drafts);
  code_.forks[id] = std::move(fork);
}

void Generator::emit_op(OpId id) {
  const Op& op = graph_.ops[id];
  if (op.kind == Op::Kind::Switch) {
    emit_switch(id);
  } else if (op.kind == Op::Kind::Zone) {
    emit_zone(id);
  } else if (!emit_scalar(op)) {
    emit_call(id);
  }
  release(liveness_.release_after, id);
}

bool Generator::emit_scalar(const Op& op) {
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

void Generator::emit_call(OpId id) {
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
  if (level_ != 0 && op.kind == Op::Kind::Node && !can_be_field(graph_.type(op.first_output).type))
    code_.levels[level_].calls_that_make_objects.push_back(static_cast<uint32_t>(code_.calls.size()));
  code_.calls.push_back(std::move(call));
  emit({.kind = op.kind == Op::Kind::Node ? Kind::Node : Kind::Function,
        .a = static_cast<uint32_t>(code_.calls.size() - 1)});
}

void Generator::emit_switch(OpId id) {
  const Op& op = graph_.ops[id];
  uint32_t jump = emit({.kind = Kind::JumpUnless, .a = demand(op.operands[0].value)});
  for (uint32_t side = 0; side < 2; ++side) {
    emit_block(plan_.inner(id, side));
    const Operand& chosen = op.operands[1 + side];
    const Slot from = demand(chosen.value);
    copy(from, slot(op.first_output), graph_.type(op.first_output), moves(id, 1 + side), chosen.world);
    release(liveness_.release_at_end, plan_.inner(id, side));
    land(side == 0 ? std::exchange(jump, emit({.kind = Kind::Jump})) : jump);
  }
}

void Generator::guard_reads() {
  std::vector<bool> loses_world(code_.slots.size());
  for (const Code::Read& read : code_.reads) {
    if (read.world == WorldUse::Take) loses_world[read.slot] = true;
  }
  for (Code::Read& read : code_.reads) read.is_guarded = loses_world[read.slot];
}

Code generate_code(const Graph& graph, const ScheduleOptions& options) {
  return Generator(graph, options).run();
}

}  // namespace scree
