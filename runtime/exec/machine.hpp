// Runs a program's instructions for one frame at a time, and holds the slots between frames.
#pragma once

#include <chrono>
#include <vector>

#include "runtime/compile/program.hpp"
#include "runtime/exec/workspace.hpp"

namespace scree {

class Recall;

/// What one operation has cost so far.
struct Cost {
  uint64_t calls = 0;
  std::chrono::nanoseconds time{};
  uint64_t bytes_copied = 0;
};

class Machine {
 public:
  /// What a simulation does on a frame. One that is idle has no state for it, and nothing may read it.
  enum class Phase : uint8_t { Start, Advance, Hold, Idle };

  struct Options {
    /// By operation; added to unless it is null.
    std::vector<Cost>* costs = nullptr;
    /// Required for cached code.
    Recall* recall = nullptr;
    /// Whether tasks and passes may run side by side. Their costs are then only rough.
    bool spreads = true;
  };

  Machine(const Program& program, std::shared_ptr<const Code> code, Options options);

  const Code& code() const { return *code_; }
  /// For a simulation's items and the outputs.
  Value& slot(Slot slot) { return space_.slots[slot]; }

  /// Null stands for a computed default.
  void set_input(size_t input, const Value* value);
  /// Forgets what depends on a tuned input, and the worlds that simulations started from.
  void forget_run() { space_.forget(code_->forgettable[Code::per_run]); }

  /// Sets the clock, and runs each of Code::simulations in its phase. After an exception the machine must not
  /// run again.
  void enter_frame(int frame, std::span<const Phase> phases);
  /// Lets go of all that was computed for the frame, but for the simulations' items.
  void leave_frame() { space_.forget(code_->forgettable[Code::per_frame]); }
  /// Fills the output slots for the frame that was entered.
  void compute_outputs() { run(code_->compute_outputs); }

  /// The warnings of all that the last of those two calls needed, even if it failed.
  const Notes& notes() const { return notes_; }
  /// Those of one simulation on the frame that was entered.
  const Notes* notes_of(const Code::Simulation& simulation) const;
  /// The operation that this thread is running, or else the one that failed, or none.
  ir::OpId current_op() const;
  /// Gives the warning to the operation that this thread is running. False if there is none.
  bool note(const std::string& message, const std::string& hint) const;
  /// Whether anything has run side by side.
  bool has_spread() const { return has_spread_; }

 private:
  friend class Runner;
  void run(uint32_t start);

  const Program& program_;
  std::shared_ptr<const Code> code_;
  Options options_;
  Workspace space_;
  /// In cached code, by operation: the notes that come with its result.
  std::vector<Notes> result_notes_;
  Notes notes_;
  ir::OpId failed_op_ = ir::none;
  int frame_ = 0;
  std::atomic<bool> has_spread_ = false;
};

}  // namespace scree
