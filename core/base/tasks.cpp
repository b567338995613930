// TBB's tasks here are only invitations to take work from a run's own queue. A thread that waits inside a
// node or for shared work would otherwise steal a task that needs that very work, and wait for itself.
#include "core/base/tasks.hpp"

#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <mutex>
#include <queue>

#include "core/base/execution.hpp"
#include "core/base/handoff.hpp"
#include "core/base/parallel.hpp"
#include "core/base/thread_state.hpp"

namespace scree {

struct RunningTask {
  const TaskRun* run;
  size_t index;
  /// How many pieces of shared work it is in the middle of.
  int shared_work = 0;
};

class TaskRun {
 public:
  TaskRun(size_t count, const TaskOrder* order, FunctionRef<void(size_t)> task) : order_(order), task_(task) {
    if (order != nullptr) waits_ = order->waits;
    for (size_t i = 0; i < count; ++i) {
      if (order == nullptr || waits_[i] == 0) ready_.push(i);
    }
  }

  std::optional<TaskFailure> run() {
    work(std::unique_lock(mutex_));
    const WorkingFor waiting(nullptr, this);
    invitations_.wait();
    end_.take();
    return failure_ ? std::optional(TaskFailure{first_failed_, failure_}) : std::nullopt;
  }

  bool has_failed_before(size_t task) const { return first_failed_.load(std::memory_order_relaxed) < task; }
  const RunningTask* parent() const { return parent_; }

 private:
  bool has_work() const { return !ready_.empty() && !has_failed_before(ready_.top()); }

  void work(std::unique_lock<std::mutex> lock) {
    while (has_work()) {
      RunningTask running{this, ready_.top()};
      ready_.pop();
      const bool invites = has_work() && invited_ < helpers_;
      invited_ += invites ? 1 : 0;
      lock.unlock();
      std::exception_ptr failure;
      try {
        if (invites)
          invitations_.run([this]() SCREE_CALLED_BY_TBB {
            accept();
            end_.give();
          });
        const WorkingFor scope(&running);
        task_(running.index);
      } catch (...) {
        failure = std::current_exception();
      }
      lock.lock();
      failure ? note_failure(running.index, failure) : release_followers(running.index);
    }
  }

  void note_failure(size_t task, const std::exception_ptr& failure) {
    if (has_failed_before(task)) return;
    first_failed_ = task;
    failure_ = failure;
  }

  void release_followers(size_t task) {
    if (order_ == nullptr) return;
    for (const uint32_t follower : order_->followers[task]) {
      if (--waits_[follower] == 0) ready_.push(follower);
    }
  }

  /// A thread may work here if it has nothing else on its stack, or only waits for what this run is part of.
  bool admits_this_thread() const {
    if (this_thread.execution == nullptr) return true;
    const TaskRun* run = this;
    while (run != nullptr && run != this_thread.awaited)
      run = run->parent_ != nullptr ? run->parent_->run : nullptr;
    return run != nullptr;
  }

  void accept() {
    std::unique_lock lock(mutex_);
    --invited_;
    if (!admits_this_thread()) return;
    const Execution::Scope scope(execution_);
    work(std::move(lock));
  }

  const TaskOrder* order_;
  FunctionRef<void(size_t)> task_;
  Execution& execution_ = Execution::current();
  const RunningTask* parent_ = this_thread.task;
  int helpers_ = thread_count() - 1;
  tbb::task_group_context context_{
      tbb::task_group_context::isolated,
      tbb::task_group_context::default_traits | tbb::task_group_context::fp_settings};
  tbb::task_group invitations_{context_};
  Handoff end_;

  std::mutex mutex_;
  std::vector<uint32_t> waits_;
  std::priority_queue<size_t, std::vector<size_t>, std::greater<>> ready_;
  int invited_ = 0;
  std::atomic<size_t> first_failed_ = SIZE_MAX;
  std::exception_ptr failure_;
};

std::optional<TaskFailure> run_tasks(size_t count, const TaskOrder* order, FunctionRef<void(size_t)> task) {
  return TaskRun(count, order, task).run();
}

std::optional<TaskFailure> run_tasks_in_turn(size_t count, FunctionRef<void(size_t)> task) {
  for (size_t i = 0; i < count; ++i) {
    try {
      task(i);
    } catch (...) {
      return TaskFailure{i, std::current_exception()};
    }
  }
  return std::nullopt;
}

// Entering the arena anew leaves the caller's task group. Otherwise a group that the library keeps, as each
// of Embree's scenes does, would point to ours after that is gone, and the next cancellation would follow it.
void run_isolated(FunctionRef<void()> work) {
  tbb::task_arena(tbb::attach()).execute([&] { tbb::this_task_arena::isolate(work); });
}

bool is_abandoned(const RunningTask* task) {
  for (; task != nullptr && task->shared_work == 0; task = task->run->parent()) {
    if (task->run->has_failed_before(task->index)) return true;
  }
  return false;
}

/// Its task keeps a thread in task_group::wait, where that steals work, until it is destroyed.
struct SharedWork::Waiter {
  tbb::task_handle never_run;
  std::unique_ptr<Waiter> next;
};

namespace {
std::mutex waiters_mutex;
}

SharedWork::SharedWork() = default;
SharedWork::~SharedWork() = default;

bool SharedWork::begin() {
  State seen = State::Waiting;
  if (state_.compare_exchange_strong(seen, State::Running, std::memory_order_acquire)) {
    if (this_thread.task != nullptr) ++this_thread.task->shared_work;
    return true;
  }
  tbb::task_group_context context(tbb::task_group_context::isolated);
  tbb::task_group group(context);
  if (const std::lock_guard lock(waiters_mutex); !is_done())
    waiters_ = std::make_unique<Waiter>(Waiter{group.defer([] {}), std::move(waiters_)});
  const WorkingFor nobody(nullptr);
  group.wait();
  return !is_done();
}

void SharedWork::finish() {
  if (this_thread.task != nullptr) --this_thread.task->shared_work;
  const std::lock_guard lock(waiters_mutex);
  state_.store(State::Done, std::memory_order_release);
  waiters_.reset();
}

}  // namespace scree
