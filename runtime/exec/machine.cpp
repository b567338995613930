#include "runtime/exec/machine.hpp"

#include "core/base/execution.hpp"
#include "core/base/parallel.hpp"
#include "runtime/exec/recall.hpp"
#include "runtime/exec/runner.hpp"

namespace scree {

Machine::Machine(const Program& program, std::shared_ptr<const Code> code, Options options)
    : program_(program),
      code_(std::move(code)),
      options_(options),
      space_(*code_, nullptr),
      result_notes_(code_->is_cached ? program.graph.ops.size() : 0) {
  options_.spreads = options_.spreads && thread_count() > 1;
  slot(code_->delta_time) = static_cast<float>(1 / program.frames.fps);
}

void Machine::set_input(size_t input, const Value* value) {
  const bool is_file =
      value != nullptr && program_.inputs[input].type == Type::Geometry && value->type() == Type::Path;
  for (size_t i = 0; i < code_->inputs.size(); ++i) {
    const ir::InputPart part = program_.graph.input_parts[i];
    if (part.input != input || code_->inputs[i] == ir::none) continue;
    Value& slot = space_.slots[code_->inputs[i]];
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
  notes_ = {};
  check_canceled();
  leave_frame();
  if (options_.recall != nullptr) options_.recall->enter_frame(*code_, frame);
  frame_ = frame;
  slot(code_->frame) = frame;
  slot(code_->time) = static_cast<float>((double(frame) - program_.frames.start) / program_.frames.fps);
  for (size_t i = 0; i < phases.size(); ++i) {
    slot(code_->simulations[i].starts) = phases[i] == Phase::Start;
    slot(code_->simulations[i].holds) = phases[i] == Phase::Hold;
    slot(code_->simulations[i].idles) = phases[i] == Phase::Idle;
  }
  run(code_->run_simulations);
}

void Machine::run(uint32_t start) {
  Runner runner(*this, space_);
  try {
    runner.run(&code_->instructions[start]);
  } catch (const Failure& failure) {
    notes_ = std::move(runner.notes);
    failed_op_ = failure.op;
    std::rethrow_exception(failure.exception);
  }
  notes_ = std::move(runner.notes);
}

const Notes* Machine::notes_of(const Code::Simulation& simulation) const {
  const auto& outcome = space_.routines[simulation.routine].outcome;
  return outcome ? &outcome->notes : nullptr;
}

ir::OpId Machine::current_op() const {
  const Runner* runner = Runner::current();
  return runner != nullptr && &runner->machine() == this ? runner->current_op() : failed_op_;
}

bool Machine::note(const std::string& message, const std::string& hint) const {
  Runner* runner = Runner::current();
  if (runner == nullptr || &runner->machine() != this || runner->current_op() == ir::none) return false;
  runner->notes.add(
      {runner->current_op(), std::make_shared<Note::Text>(Note::Text{message, hint, topic_of(message)})});
  return true;
}

}  // namespace scree
