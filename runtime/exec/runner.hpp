// Runs instructions on one thread. Each task, and each run of a for_each's passes, has a runner of its own.
// Its parts are in runner.cpp, run_fork.cpp and run_for_each.cpp.
#pragma once

#include "runtime/exec/machine.hpp"

namespace scree {

class Gathered;

class Runner {
 public:
  Runner(Machine& machine, Workspace& space) : machine_(machine), code_(machine.code()), space_(space) {}

  /// Up to a Stop, or to the end of a task of this fork. Throws Failure.
  void run(const Instruction* start, uint32_t fork = ir::none);

  /// The one that is running on this thread, if any.
  static Runner* current();
  const Machine& machine() const { return machine_; }
  ir::OpId current_op() const { return current_op_; }

  Notes notes;

 private:
  /// A routine that has begun.
  struct Open {
    const Instruction* resume;
    uint32_t routine;
    Notes outer_notes;
  };
  class ForkRun;

  /// Gives work to a new runner, perhaps on another thread. Its notes go to `into`, also if it fails.
  void hand_out(Workspace& space, bool is_shared, Notes& into, FunctionRef<void(Runner&)> work) const;
  /// Side by side if the machine may, and else in turn.
  std::optional<TaskFailure> spread(size_t count, const TaskOrder* order, FunctionRef<void(size_t)> task);
  void interpret(const Instruction* next, uint32_t fork);
  /// These give the instruction to go on with.
  const Instruction* demand(uint32_t routine, const Instruction* next);
  const Instruction* close_routine(const Failure& failure = {});
  const Instruction* enter_fork(uint32_t fork, const Instruction* next);
  void take_outcome(const Workspace::Outcome& outcome);
  void import(uint32_t routine);
  void run_for_each(uint32_t level, size_t count);
  void run_passes(const Code::Level& level, size_t begin, size_t end, std::span<Gathered> results);
  Value fetch(const Code::Read& read);
  void call_function(const Code::Call& call);
  void call_node(const Code::Call& call, Call::Memo& memo);

  Machine& machine_;
  const Code& code_;
  Workspace& space_;
  /// Whether other threads may be running on the workspace.
  bool is_shared_ = false;
  /// How many runners it is inside.
  int depth_ = 0;
  std::vector<Open> open_;
  std::vector<Value> arguments_, results_;
  ir::OpId current_op_ = ir::none;
  uint32_t passes_ = 0;
};

}  // namespace scree
