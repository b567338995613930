// Runs a program's instructions for one frame at a time, and holds the slots between frames.
#pragma once

#include <chrono>
#include <vector>

#include "runtime/compile/code.hpp"
#include "runtime/compile/program.hpp"

namespace scree {

/// What one operation has cost so far.
struct Cost {
  uint64_t calls = 0;
  std::chrono::nanoseconds time{};
  uint64_t bytes_copied = 0;
};

class Machine {
 public:
  /// What a simulation does on a frame.
  enum class Phase : uint8_t { Start, Advance, Hold };

  /// `costs`, by operation, is added to unless it is null.
  Machine(const Program& program, std::shared_ptr<const Code> code, std::vector<Cost>* costs);

  const Code& code() const { return *code_; }
  /// For a simulation's items and the outputs.
  Value& slot(Slot slot) { return slots_[slot]; }

  /// Null stands for a computed default.
  void set_input(size_t input, const Value* value);
  /// Forgets what depends on a tuned input, and the worlds that simulations started from.
  void forget_run() { forget(code_->forgettable[Code::per_run]); }

  /// Sets the clock, and runs each of Code::simulations in its phase. After an exception the machine must not
  /// be used again.
  void enter_frame(int frame, std::span<const Phase> phases);
  /// Fills the output slots for the frame that was entered.
  void compute_outputs();

  /// The operation that is running, or that failed; none between operations.
  ir::OpId current_op() const { return current_op_; }

 private:
  void run(uint32_t routine);
  void forget(const Code::Remembered& group);
  Value fetch(const Code::Read& read);
  void call_function(const Code::Call& call);
  void call_node(const Code::Call& call, Call::Memo& memo);

  const Program& program_;
  std::shared_ptr<const Code> code_;
  std::vector<Cost>* costs_;
  std::vector<Value> slots_;
  /// By routine.
  std::vector<uint8_t> remembered_;
  /// By call.
  std::vector<Call::Memo> memos_;
  std::vector<const Instruction*> returns_;
  std::vector<Value> arguments_, results_;
  ir::OpId current_op_ = ir::none;
  int frame_ = 0;
  uint32_t passes_ = 0;
};

}  // namespace scree
