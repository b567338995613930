#include "runtime/exec/machine.hpp"

#include "core/base/execution.hpp"

namespace scree {
namespace {

/// Adds the time and the copying within its life to a cost, if there is one.
class Meter {
 public:
  explicit Meter(Cost* cost) : cost_(cost) {
    if (cost_ == nullptr) return;
    copied_ = Execution::current().counters.bytes_copied;
    start_ = std::chrono::steady_clock::now();
  }
  ~Meter() {
    if (cost_ == nullptr) return;
    cost_->time += std::chrono::steady_clock::now() - start_;
    cost_->bytes_copied += Execution::current().counters.bytes_copied - copied_;
    ++cost_->calls;
  }
  Meter(const Meter&) = delete;
  Meter& operator=(const Meter&) = delete;

 private:
  Cost* cost_;
  uint64_t copied_ = 0;
  std::chrono::steady_clock::time_point start_;
};

}  // namespace

Machine::Machine(const Program& program, std::shared_ptr<const Code> code, std::vector<Cost>* costs)
    : program_(program),
      code_(std::move(code)),
      costs_(costs),
      slots_(code_->slots),
      remembered_(code_->routines.size()),
      memos_(code_->calls.size()) {
  slots_[code_->delta_time] = static_cast<float>(1 / program.frames.fps);
}

void Machine::set_input(size_t input, const Value* value) {
  const bool is_file =
      value != nullptr && program_.inputs[input].type == Type::Geometry && value->type() == Type::Path;
  for (size_t i = 0; i < code_->inputs.size(); ++i) {
    const ir::InputPart part = program_.graph.input_parts[i];
    if (part.input != input || code_->inputs[i] == ir::none) continue;
    Value& slot = slots_[code_->inputs[i]];
    switch (part.role) {
      case ir::InputPart::Role::Value:
        slot = value != nullptr && !is_file ? *value : Value::zero(slot.type());
        break;
      case ir::InputPart::Role::IsSet: slot = value != nullptr; break;
      case ir::InputPart::Role::IsFile: slot = is_file; break;
      case ir::InputPart::Role::File: slot = is_file ? *value : Value::zero(Type::Path); break;
    }
  }
}

void Machine::enter_frame(int frame, std::span<const Phase> phases) {
  check_canceled();
  forget(code_->forgettable[Code::per_frame]);
  frame_ = frame;
  slots_[code_->frame] = frame;
  slots_[code_->time] = static_cast<float>((double(frame) - program_.frames.start) / program_.frames.fps);
  for (size_t i = 0; i < phases.size(); ++i) {
    slots_[code_->simulations[i].starts] = phases[i] == Phase::Start;
    slots_[code_->simulations[i].holds] = phases[i] == Phase::Hold;
  }
  for (const Code::Simulation& simulation : code_->simulations) run(simulation.routine);
}

void Machine::compute_outputs() {
  for (const uint32_t root : code_->roots) run(root);
}

void Machine::forget(const Code::Remembered& group) {
  for (const uint32_t routine : group.routines) remembered_[routine] = 0;
  for (const Slot slot : group.slots) slots_[slot].release();
}

Value Machine::fetch(const Code::Read& read) {
  Value& source = slots_[read.slot];
  Value value = read.move ? std::move(source) : source;
  if (read.is_geometry && read.world != ir::WorldUse::Share && value.geometry().world) {
    if (read.world == ir::WorldUse::Drop) {
      value.edit_geometry().world.reset();
    } else if (!read.move) {
      slots_[read.slot].edit_geometry().world.reset();
    }
  }
  return value;
}

void Machine::call_function(const Code::Call& call) {
  const Meter meter(costs_ != nullptr ? &(*costs_)[call.op] : nullptr);
  current_op_ = call.op;
  for (uint32_t i = 0; i < call.count; ++i) arguments_.push_back(fetch(code_->reads[call.first_read + i]));
  slots_[call.results[0]] = program_.graph.ops[call.op].function->call(arguments_);
  arguments_.clear();
  current_op_ = ir::none;
}

void Machine::call_node(const Code::Call& call, Call::Memo& memo) {
  const Meter meter(costs_ != nullptr ? &(*costs_)[call.op] : nullptr);
  current_op_ = call.op;
  check_canceled();
  const ir::Op& op = program_.graph.ops[call.op];
  for (uint32_t i = 0; i < call.count; ++i) arguments_.push_back(fetch(code_->reads[call.first_read + i]));
  std::shared_ptr<WorldCell> world;
  for (uint32_t i = call.carried_begin; i < call.carried_end; ++i) {
    if (arguments_[i].geometry().world) world = std::move(arguments_[i].edit_geometry().world);
  }
  for (uint32_t i = 0; i < op.output_count; ++i)
    results_.push_back(Value::zero(program_.graph.type(op.first_output + i).type));

  Call arguments(*op.node, call.site, arguments_, results_, memo);
  op.node->run(arguments);

  if (world) results_[call.carrier].edit_geometry().world = std::move(world);
  for (size_t i = 0; i < call.results.size(); ++i) {
    if (call.results[i] != ir::none) slots_[call.results[i]] = std::move(results_[i]);
  }
  arguments_.clear();
  results_.clear();
  current_op_ = ir::none;
}

void Machine::run(uint32_t routine) {
  using Kind = Instruction::Kind;
  using field::Op;
  if (remembered_[routine] != 0) return;
  const Code& code = *code_;
  const Instruction* const first = code.instructions.data();
  Value* const slots = slots_.data();
  const auto word = [slots](Slot slot) -> Word& { return slots[slot].words[0]; };
  const auto whole = [&](Slot slot) { return static_cast<int32_t>(word(slot)); };

  for (const Instruction* next = first + code.routines[routine];;) {
    const Instruction& in = *next++;
    switch (in.kind) {
      case Kind::Add: word(in.d) = field::apply(Op::Add, word(in.a), word(in.b)); break;
      case Kind::Subtract: word(in.d) = field::apply(Op::Subtract, word(in.a), word(in.b)); break;
      case Kind::Multiply: word(in.d) = field::apply(Op::Multiply, word(in.a), word(in.b)); break;
      case Kind::AddInt: word(in.d) = field::apply(Op::AddInt, word(in.a), word(in.b)); break;
      case Kind::Scalar: word(in.d) = field::apply(in.op, word(in.a), word(in.b), word(in.c)); break;
      case Kind::CopyWord: word(in.d) = word(in.a); break;
      case Kind::Transfer: slots[in.d] = fetch(code.reads[in.a]); break;
      case Kind::Widen: slots[in.d] = widen(fetch(code.reads[in.a]), static_cast<Type>(in.b)); break;
      case Kind::Function: call_function(code.calls[in.a]); break;
      case Kind::Node: call_node(code.calls[in.a], memos_[in.a]); break;
      case Kind::Release: slots[in.a].release(); break;
      case Kind::Jump: next = first + in.d; break;
      case Kind::JumpIf:
        if (word(in.a) != 0) next = first + in.d;
        break;
      case Kind::JumpUnless:
        if (word(in.a) == 0) next = first + in.d;
        break;
      case Kind::Demand:
        if (remembered_[in.a] != 0) break;
        returns_.push_back(next);
        next = first + code.routines[in.a];
        break;
      case Kind::Return:
        remembered_[in.a] = 1;
        if (returns_.empty()) return;
        next = returns_.back();
        returns_.pop_back();
        break;
      case Kind::Forget: forget(code.forgettable[in.a]); break;
      case Kind::BeginPasses:
        word(in.a) = 0;
        if (whole(in.b) <= 0) next = first + in.d;
        break;
      case Kind::EndPass:
        if (++word(in.a) != word(in.b) && word(in.c) == 0) next = first + in.d;
        if (++passes_ % 1024 == 0) check_canceled();
        break;
      case Kind::CheckSubsteps:
        if (whole(in.a) > 0) break;
        current_op_ = in.b;
        throw Error(fmt::format("'substeps' must be at least 1, not {}", whole(in.a)),
                    "`skip: true` holds the state");
      case Kind::SetSubstepTime: {
        const double frames =
            double(frame_) - program_.frames.start - 1 + double(whole(in.a) + 1) / whole(in.b);
        word(in.d) = std::bit_cast<Word>(static_cast<float>(frames / program_.frames.fps));
        break;
      }
    }
  }
}

}  // namespace scree
