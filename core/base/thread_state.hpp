// What the calling thread is in the middle of. For this folder's parallel code alone.
#pragma once

#include <utility>

namespace scree {

class Execution;
class TaskRun;
struct RunningTask;

struct ThreadState {
  Execution* execution = nullptr;
  /// The task of run_tasks that it works for, if any.
  RunningTask* task = nullptr;
  /// The call of run_tasks whose end it waits for, unless it has taken up other work meanwhile.
  const TaskRun* awaited = nullptr;
};

inline thread_local constinit ThreadState this_thread;

/// Makes the thread work for a task, or for none, for as long as it lives.
class WorkingFor {
 public:
  explicit WorkingFor(RunningTask* task, const TaskRun* awaited = nullptr)
      : task_(std::exchange(this_thread.task, task)), awaited_(std::exchange(this_thread.awaited, awaited)) {}
  ~WorkingFor() {
    this_thread.task = task_;
    this_thread.awaited = awaited_;
  }
  WorkingFor(const WorkingFor&) = delete;
  WorkingFor& operator=(const WorkingFor&) = delete;

 private:
  RunningTask* task_;
  const TaskRun* awaited_;
};

/// Whether an earlier task has failed, so that nothing will read this one's result.
bool is_abandoned(const RunningTask* task);

}  // namespace scree
