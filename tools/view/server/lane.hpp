// A thread that runs jobs in order, inside an execution of its own.
#pragma once

#include <condition_variable>
#include <deque>
#include <thread>

#include "core/base/error.hpp"
#include "core/base/execution.hpp"

namespace scree::view {

class Lane {
 public:
  explicit Lane(RunOptions options = {}) : execution_(std::move(options)), thread_([this] { work(); }) {}
  ~Lane() { abandon(); }

  /// Waits for the jobs that were posted. Later ones never run.
  void finish() {
    post(nullptr);
    if (thread_.joinable()) thread_.join();
  }

  /// The same, but it cancels them.
  void abandon() {
    execution_.cancel();
    finish();
  }

  /// The job may throw Canceled, and nothing else.
  void post(std::function<void()> job) {
    const std::lock_guard lock(mutex_);
    jobs_.push_back(std::move(job));
    wake_.notify_one();
  }

 private:
  void work() {
    for (std::unique_lock lock(mutex_);; lock.lock()) {
      wake_.wait(lock, [&] { return !jobs_.empty(); });
      const std::function<void()> job = std::move(jobs_.front());
      jobs_.pop_front();
      lock.unlock();
      if (!job) return;
      try {
        execution_.check();
        execution_.run(job);
      } catch (const Canceled&) {
        return;
      }
    }
  }

  Execution execution_;
  std::mutex mutex_;
  std::condition_variable wake_;
  std::deque<std::function<void()>> jobs_;
  std::thread thread_;
};

}  // namespace scree::view
