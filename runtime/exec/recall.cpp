#include "runtime/exec/recall.hpp"

namespace scree {

const Keys& Recall::keys() {
  if (!keys_) keys_.emplace(program_, files_);
  return *keys_;
}

/// The marks of the inputs that feed the operation, or of all inputs if `op` is none.
std::vector<Timelines::Mark> Recall::marks_for(ir::OpId op, int frame) {
  std::vector<Timelines::Mark> marks(program_.inputs.size());
  for (size_t i = 0; i < marks.size(); ++i) {
    if (op == ir::none || keys().reads_input(op, i)) marks[i] = inputs_.mark(i, frame);
  }
  return marks;
}

Cache::Key Recall::key_of(const Code::Simulation& simulation, int frame) {
  return keys().of(simulation.op, simulation.items, frame, marks_for(simulation.op, frame));
}

size_t Recall::essential_items(const Code::Simulation& simulation) const {
  const ir::Op& op = program_.graph.ops[simulation.op];
  const Value* skips = program_.graph.constant(op.operands[ir::Zone::stop].value);
  return simulation.items.size() -
         (skips != nullptr && !skips->as<bool>() ? probe_count(program_.graph, op) : 0);
}

Cache::Key Recall::essential_key_of(const Code::Simulation& simulation, int frame) {
  return keys().of(simulation.op, std::span(simulation.items).first(essential_items(simulation)), frame,
                   marks_for(simulation.op, frame));
}

std::optional<size_t> Recall::forgotten_input(ir::OpId op) {
  for (size_t i = 0; i < program_.inputs.size(); ++i) {
    if (inputs_.horizon(i) != bake::always && keys().reads_input(op, i)) return i;
  }
  return std::nullopt;
}

void Recall::enter_frame(const Code& code, int frame) {
  if (!code.is_cached) return;
  keys();
  code_ = &code;
  frame_ = frame;
  marks_ = marks_for(ir::none, frame);
}

std::optional<Recall::Result> Recall::find(const Code::Task& task) const {
  const std::shared_ptr<const Kept> kept = cache_->find(keys_->of(task.op, task.results, frame_, marks_));
  if (!kept) return std::nullopt;
  return Result{kept->values, keys_->attach(kept->warnings, *code_)};
}

void Recall::keep(const Code::Task& task, Result result, std::chrono::duration<double> time) const {
  for (Value& value : result.values) drop_world(value);
  cache_->keep(keys_->of(task.op, task.results, frame_, marks_),
               {std::move(result.values), keys_->detach(result.notes)}, time);
}

}  // namespace scree
