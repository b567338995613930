// The slots that code runs on. A machine has one, and each thread that makes passes of a for_each has
// another.
#pragma once

#include <chrono>
#include <mutex>

#include "runtime/compile/code.hpp"
#include "runtime/exec/notes.hpp"

namespace scree {

/// An exception on its way out of the code, with the operation that raised it.
struct Failure {
  std::exception_ptr exception;
  ir::OpId op = ir::none;
};

struct Workspace {
  /// What a routine has for those who ask for it, beside its values.
  struct Outcome {
    Notes notes;
    Failure failure;
  };
  struct Routine {
    SharedWork work;
    /// Null if there is nothing to tell.
    std::unique_ptr<const Outcome> outcome;
  };

  /// Whether it pays to run a fork's tasks side by side.
  struct Trials {
    /// How often in a row it has gained nothing.
    uint32_t failed = 0;
    /// Until then the fork runs straight through.
    std::chrono::steady_clock::time_point next;
  };

  Workspace(const Code& code, Workspace* parent)
      : slots(code.slots),
        holders(code.slots.size()),
        routines(code.routines.size()),
        memos(code.calls.size()),
        trials(code.forks.size()),
        parent(parent) {}

  void forget(uint32_t routine) {
    routines[routine].work.set_done(false);
    routines[routine].outcome.reset();
  }
  void forget(const Code::Remembered& group) {
    for (const uint32_t routine : group.routines) forget(routine);
    for (const Slot slot : group.slots) slots[slot].release();
  }
  /// Whether no task that runs beside the value's last reader still needs it.
  bool may_empty(Slot slot) const { return holders[slot].load(std::memory_order_acquire) == 0; }

  std::vector<Value> slots;
  std::vector<std::atomic<uint32_t>> holders;
  std::vector<Routine> routines;
  /// By call.
  std::vector<Call::Memo> memos;
  /// By fork.
  std::vector<Trials> trials;

  /// Into Code::levels.
  uint32_t level = 0;
  Workspace* parent;
  /// Guards the lists below, and the slots of Code::Read::is_guarded.
  std::mutex mutex;
  /// The routines of outer levels whose results were copied in.
  std::vector<uint32_t> imported;
  /// Workspaces for the levels inside that are not in use.
  std::vector<std::unique_ptr<Workspace>> spare;
};

}  // namespace scree
