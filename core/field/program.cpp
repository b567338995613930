#include "core/field/program.hpp"

namespace scree::field {
namespace {

using Kind = Term::Kind;

class Scheduler {
 public:
  Scheduler(const Structure& structure, Program& program)
      : structure_(structure), terms_(structure.terms), program_(program), values_(terms_.size()) {}

  void run() {
    count_uses();
    // The index comes first, where it does not interrupt a run of operations.
    for (Id id = 0; id < terms_.size(); ++id) {
      if (terms_[id].kind == Kind::Stream) values_[id].slot = terms_[id].in[0];
      if (terms_[id].kind == Kind::Index && values_[id].uses > 0) {
        program_.steps.push_back({.kind = Step::Kind::Index, .out = values_[id].slot = take_register()});
      }
    }
    for (Id id = 0; id < terms_.size(); ++id) {
      if (values_[id].uses == 0) continue;
      if (terms_[id].kind == Kind::Operation) add_operation(id);
      if (terms_[id].kind == Kind::Call) add_call(id);
    }
    add_results();
  }

 private:
  struct Value {
    uint32_t uses = 0;
    Slot slot = 0;
  };

  bool is_output(Id id) const { return id < terms_.size() && terms_[id].kind == Kind::Output; }

  void count_uses() {
    for (const Id result : structure_.results) ++values_[result].uses;
    for (Id id = terms_.size(); id-- > 0;) {
      // A call without outputs is a check.
      if (terms_[id].kind == Kind::Call && !is_output(id + 1)) ++values_[id].uses;
      if (values_[id].uses == 0) continue;
      for (const Id operand : structure_.operands(id)) ++values_[operand].uses;
    }
  }

  Slot take_register() {
    if (free_.empty()) return program_.first_register() + program_.register_count++;
    const Slot slot = free_.back();
    free_.pop_back();
    return slot;
  }

  void release(Id id) {
    if (--values_[id].uses == 0 && terms_[id].kind > Kind::Stream) free_.push_back(values_[id].slot);
  }

  Step step_of(Op op, std::span<const Id> in) const {
    Step step{Step::Kind::Operation, op};
    for (size_t i = 0; i < in.size(); ++i) {
      const bool constant = terms_[in[i]].kind == Kind::Constant;
      step.in[i] = constant ? terms_[in[i]].in[0] : values_[in[i]].slot;
      step.constants |= (constant ? 1U : 0U) << i;
    }
    return step;
  }

  Slot copy(Id id, Slot to) {
    program_.steps.push_back(step_of(Op::Copy, {&id, 1}));
    return program_.steps.back().out = to;
  }

  void add_operation(Id id) {
    Step step = step_of(terms_[id].op, structure_.operands(id));
    for (const Id operand : structure_.operands(id)) release(operand);
    step.out = values_[id].slot = take_register();
    program_.steps.push_back(step);
  }

  void add_call(Id id) {
    const auto inputs = structure_.operands(id);
    std::vector<Slot>& slots = program_.call_slots;
    Step step{.kind = Step::Kind::Call, .in = {terms_[id].in[0], Slot(slots.size()), Slot(inputs.size())}};
    std::vector<Slot> brief;
    for (const Id input : inputs) {
      const bool constant = terms_[input].kind == Kind::Constant;
      slots.push_back(constant ? brief.emplace_back(copy(input, take_register())) : values_[input].slot);
    }
    for (Id output = id + 1; is_output(output); ++output) {
      slots.push_back(values_[output].slot = take_register());
      if (values_[output].uses == 0) brief.push_back(slots.back());
      ++step.out;
    }
    for (const Id input : inputs) release(input);
    free_.insert(free_.end(), brief.begin(), brief.end());
    program_.steps.push_back(step);
    program_.widest_call = std::max(program_.widest_call, inputs.size() + step.out);
    ++program_.call_count;
  }

  void add_results() {
    const std::vector<Id>& results = structure_.results;
    // An earlier result may overwrite a stream that a later one is, as in a swap.
    for (size_t i = 1; i < results.size(); ++i) {
      Value& value = values_[results[i]];
      if (terms_[results[i]].kind == Kind::Stream && value.slot < program_.stream_count) {
        value.slot = copy(results[i], take_register());
      }
    }
    for (size_t i = 0; i < results.size(); ++i) copy(results[i], program_.stream_count + i);
  }

  const Structure& structure_;
  const std::vector<Term>& terms_;
  Program& program_;
  std::vector<Value> values_;
  std::vector<Slot> free_;
};

}  // namespace

Program::Program(const Structure& structure) : result_count(structure.results.size()) {
  for (const Term& term : structure.terms) stream_count += term.kind == Kind::Stream ? 1 : 0;
  Scheduler(structure, *this).run();
}

}  // namespace scree::field
