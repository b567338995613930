// Long pieces of work that run side by side, and give what they would give one after the other.
#pragma once

#include <atomic>
#include <cstdint>
#include <exception>
#include <memory>
#include <optional>
#include <vector>

#include "core/base/function_ref.hpp"

namespace scree {

/// Which tasks wait for which. Each waits only for earlier ones.
struct TaskOrder {
  void add_task() {
    waits.push_back(0);
    followers.emplace_back();
  }
  /// Makes the last task wait for this one.
  void wait_for(uint32_t earlier) {
    const auto last = static_cast<uint32_t>(waits.size() - 1);
    if (!followers[earlier].empty() && followers[earlier].back() == last) return;
    followers[earlier].push_back(last);
    ++waits[last];
  }

  std::vector<uint32_t> waits;
  std::vector<std::vector<uint32_t>> followers;
};

struct TaskFailure {
  size_t task;
  std::exception_ptr exception;
};

/// Runs the tasks on the current run's threads, the earliest ready one first. Without an order, none waits.
/// Gives the failure of the earliest task that fails, whatever the timing. The tasks before that one all
/// finish, and those after it are canceled.
std::optional<TaskFailure> run_tasks(size_t count, const TaskOrder* order, FunctionRef<void(size_t)> task);
/// The same on the calling thread alone.
std::optional<TaskFailure> run_tasks_in_turn(size_t count, FunctionRef<void(size_t)> task);

/// For a library with parallel loops of its own. While they wait, its threads take up none of our tasks.
void run_isolated(FunctionRef<void()> work);

/// Work that several tasks need. The first to ask does it, and the others help with its parallel loops.
class SharedWork {
 public:
  SharedWork();
  ~SharedWork();
  SharedWork(const SharedWork&) = delete;
  SharedWork& operator=(const SharedWork&) = delete;

  bool is_done() const { return state_.load(std::memory_order_acquire) == State::Done; }
  /// True if the caller is to do the work, and then call `finish` on the same thread. Meanwhile another
  /// task's failure does not cancel it, since an earlier task may need the result. False once it is done.
  bool begin();
  void finish();
  /// For when no other thread can ask.
  void set_done(bool done) { state_.store(done ? State::Done : State::Waiting, std::memory_order_relaxed); }

 private:
  enum class State : uint8_t { Waiting, Running, Done };
  struct Waiter;

  std::atomic<State> state_ = State::Waiting;
  std::unique_ptr<Waiter> waiters_;
};

}  // namespace scree
