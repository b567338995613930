#include "core/field/compile/sequence.hpp"

namespace scree::field {
namespace {

class Scheduler {
 public:
  Scheduler(const Structure& structure, Sequence& sequence)
      : structure_(structure), terms_(structure.terms), sequence_(sequence), values_(terms_.size()) {}

  void run() {
    count_uses();
    // The index comes first, where it does not interrupt a run of operations.
    for (Id id = 0; id < terms_.size(); ++id) {
      if (terms_[id].kind == TapeTerm::Kind::Stream) values_[id].slot = terms_[id].in[0];
      if (terms_[id].kind == TapeTerm::Kind::Index && values_[id].uses > 0) {
        sequence_.steps.push_back({.kind = Step::Kind::Index, .out = values_[id].slot = take_register()});
      }
    }
    const Id first_late_call = add_early_calls();
    for (Id id = 0; id < terms_.size(); ++id) {
      if (values_[id].uses == 0) continue;
      if (terms_[id].kind == TapeTerm::Kind::Operation) add_operation(id);
      if (terms_[id].kind == TapeTerm::Kind::Call && id >= first_late_call) add_call(id);
    }
    add_results();
  }

 private:
  struct Value {
    uint32_t uses = 0;
    ChunkSlot slot = 0;
  };

  bool is_output(Id id) const { return id < terms_.size() && terms_[id].kind == TapeTerm::Kind::Output; }

  void count_uses() {
    for (const Id result : structure_.results) ++values_[result].uses;
    for (Id id = terms_.size(); id-- > 0;) {
      // A call without outputs is a check.
      if (terms_[id].kind == TapeTerm::Kind::Call && !is_output(id + 1)) ++values_[id].uses;
      if (values_[id].uses == 0) continue;
      for (const Id operand : structure_.operands(id)) ++values_[operand].uses;
    }
  }

  ChunkSlot take_register() {
    if (free_.empty()) return sequence_.first_register() + sequence_.register_count++;
    const ChunkSlot slot = free_.back();
    free_.pop_back();
    return slot;
  }

  void release(Id id) {
    if (--values_[id].uses == 0 && terms_[id].kind > TapeTerm::Kind::Stream)
      free_.push_back(values_[id].slot);
  }

  Step step_of(Op op, std::span<const Id> in) const {
    Step step{Step::Kind::Operation, op};
    for (size_t i = 0; i < in.size(); ++i) {
      const bool constant = terms_[in[i]].kind == TapeTerm::Kind::Constant;
      step.in[i] = constant ? terms_[in[i]].in[0] : values_[in[i]].slot;
      step.constants |= (constant ? 1U : 0U) << i;
    }
    return step;
  }

  ChunkSlot copy(Id id, ChunkSlot to) {
    sequence_.steps.push_back(step_of(Op::Copy, {&id, 1}));
    return sequence_.steps.back().out = to;
  }

  void add_operation(Id id) {
    Step step = step_of(terms_[id].op, structure_.operands(id));
    for (const Id operand : structure_.operands(id)) release(operand);
    step.out = values_[id].slot = take_register();
    sequence_.steps.push_back(step);
  }

  void add_call(Id id) {
    const auto inputs = structure_.operands(id);
    std::vector<ChunkSlot>& slots = sequence_.call_slots;
    Step step{.kind = Step::Kind::Call,
              .in = {terms_[id].in[0], ChunkSlot(slots.size()), ChunkSlot(inputs.size())}};
    std::vector<ChunkSlot> brief;
    for (const Id input : inputs) {
      const bool constant = terms_[input].kind == TapeTerm::Kind::Constant;
      slots.push_back(constant ? brief.emplace_back(copy(input, take_register())) : values_[input].slot);
    }
    for (Id output = id + 1; is_output(output); ++output) {
      slots.push_back(values_[output].slot = take_register());
      if (values_[output].uses == 0) brief.push_back(slots.back());
      ++step.out;
    }
    for (const Id input : inputs) release(input);
    free_.insert(free_.end(), brief.begin(), brief.end());
    sequence_.steps.push_back(step);
    sequence_.widest_call = std::max(sequence_.widest_call, inputs.size() + step.out);
    ++sequence_.call_count;
  }

  /// The first few calls also come first if they wait for no operation. More would hold too many registers.
  /// Returns the term at which it stopped.
  Id add_early_calls() {
    const auto is_ready = [&](Id input) { return terms_[input].kind <= TapeTerm::Kind::Index; };
    for (Id id = 0; id < terms_.size(); ++id) {
      if (terms_[id].kind != TapeTerm::Kind::Call || values_[id].uses == 0) continue;
      if (sequence_.call_count == 4 || !std::ranges::all_of(structure_.operands(id), is_ready)) return id;
      add_call(id);
    }
    return terms_.size();
  }

  void add_results() {
    const std::vector<Id>& results = structure_.results;
    // An earlier result may overwrite a stream that a later one is, as in a swap.
    for (size_t i = 1; i < results.size(); ++i) {
      Value& value = values_[results[i]];
      if (terms_[results[i]].kind == TapeTerm::Kind::Stream && value.slot < sequence_.stream_count) {
        value.slot = copy(results[i], take_register());
      }
    }
    for (size_t i = 0; i < results.size(); ++i) copy(results[i], sequence_.stream_count + i);
  }

  const Structure& structure_;
  const std::vector<TapeTerm>& terms_;
  Sequence& sequence_;
  std::vector<Value> values_;
  std::vector<ChunkSlot> free_;
};

}  // namespace

Sequence::Sequence(const Structure& structure) : result_count(structure.results.size()) {
  for (const TapeTerm& term : structure.terms) stream_count += term.kind == TapeTerm::Kind::Stream ? 1 : 0;
  Scheduler(structure, *this).run();
}

}  // namespace scree::field
