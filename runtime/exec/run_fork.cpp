// Runs a block task by task: side by side where that pays, and from the cache where that has the result.
#include "runtime/exec/recall.hpp"
#include "runtime/exec/runner.hpp"

namespace scree {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

/// Each level of tasks takes stack, and a graph may nest far deeper than that allows.
constexpr int deepest_tasks = 24;
/// Waking a thread costs about this much.
constexpr Clock::duration least_gain = 50us;
/// After this many runs that gained less, a fork runs straight through for a while. Then its work may have
/// grown.
constexpr uint32_t patience = 4;
constexpr Clock::duration rest = 5ms;

}  // namespace

class Runner::ForkRun {
 public:
  ForkRun(Runner& outer, uint32_t id)
      : outer_(outer),
        space_(outer.space_),
        id_(id),
        fork_(outer.code_.forks[id]),
        tasks_(fork_.tasks.size()) {}

  /// Backwards, so that what only feeds a cached result is not even looked for.
  void look_in_cache() {
    for (size_t i = 0; i < tasks_.size(); ++i) tasks_[i].is_needed = fork_.tasks[i].is_read_outside;
    for (size_t i = tasks_.size(); i-- > 0;) {
      const Code::Task& task = fork_.tasks[i];
      if (!tasks_[i].is_needed) continue;
      if (task.is_storable) tasks_[i].found = recall().find(task);
      if (tasks_[i].found) continue;
      for (const uint32_t source : task.sources) tasks_[source].is_needed = true;
    }
  }

  void run_in_turn() {
    finish(run_tasks_in_turn(tasks_.size(), [&](size_t i) { run_task(i, outer_.is_shared_); }));
  }

  void run_side_by_side() {
    for (const Code::Task& task : fork_.tasks) {
      for (const Slot slot : task.held) ++space_.holders[slot];
    }
    finish(outer_.spread(tasks_.size(), &fork_.order, [&](size_t i) {
      run_task(i, true);
      for (const Slot slot : fork_.tasks[i].held) --space_.holders[slot];
    }));
    for (const Code::Task& task : fork_.tasks) release(task.held);

    Clock::duration total{}, longest{};
    for (const Task& task : tasks_) {
      total += task.time;
      longest = std::max(longest, task.time);
    }
    Workspace::Trials& trials = space_.trials[id_];
    trials.failed = total - longest < least_gain ? trials.failed + 1 : 0;
    if (trials.failed >= patience) trials.next = Clock::now() + rest;
  }

 private:
  struct Task {
    bool is_needed = true;
    std::optional<Recall::Result> found;
    Notes notes;
    Clock::duration time{};
  };

  Recall& recall() const { return *outer_.machine_.options_.recall; }

  void release(const std::vector<Slot>& slots) {
    for (const Slot slot : slots) {
      if (space_.may_empty(slot)) space_.slots[slot].release();
    }
  }

  void run_task(size_t i, bool is_shared) {
    const Code::Task& code = fork_.tasks[i];
    Task& task = tasks_[i];
    if (task.is_needed && !task.found) {
      compute(code, task, is_shared);
    } else {
      release(code.ended);
    }
    if (task.found) {
      for (size_t k = 0; k < code.results.size(); ++k) {
        if (code.results[k] != ir::none) space_.slots[code.results[k]] = std::move(task.found->values[k]);
      }
      task.notes = std::move(task.found->notes);
    }
    if (fork_.is_cached && code.op != ir::none) outer_.machine_.result_notes_[code.op] = task.notes;
  }

  void compute(const Code::Task& code, Task& task, bool is_shared) {
    const Clock::time_point start = Clock::now();
    outer_.hand_out(space_, is_shared, task.notes,
                    [&](Runner& runner) { runner.run(&outer_.code_.instructions[code.start], id_); });
    task.time = Clock::now() - start;
    if (!code.is_storable) return;
    Recall::Result result{.notes = task.notes};
    for (const Slot slot : code.results)
      result.values.push_back(slot != ir::none ? space_.slots[slot] : Value());
    recall().keep(code, std::move(result), task.time);
  }

  void finish(const std::optional<TaskFailure>& failure) {
    for (size_t i = 0; i < (failure ? failure->task + 1 : tasks_.size()); ++i)
      outer_.notes.add(tasks_[i].notes);
    if (failure) std::rethrow_exception(failure->exception);
  }

  Runner& outer_;
  Workspace& space_;
  uint32_t id_;
  const Code::Fork& fork_;
  std::vector<Task> tasks_;
};

const Instruction* Runner::enter_fork(uint32_t id, const Instruction* next) {
  const Code::Fork& fork = code_.forks[id];
  const Workspace::Trials& trials = space_.trials[id];
  const bool spreads =
      fork.is_wide && machine_.options_.spreads && (trials.failed < patience || Clock::now() >= trials.next);
  if ((!spreads && !fork.is_cached) || depth_ >= deepest_tasks) return next;
  ForkRun run(*this, id);
  if (fork.is_cached) run.look_in_cache();
  spreads ? run.run_side_by_side() : run.run_in_turn();
  return &code_.instructions[fork.end];
}

}  // namespace scree
