#include "core/base/parallel.hpp"

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <exception>
#include <mutex>

#include "core/base/execution.hpp"
#include "core/base/handoff.hpp"
#include "core/base/thread_state.hpp"

namespace scree {

void parallel_for(size_t size, size_t grain, FunctionRef<void(size_t, size_t)> body) {
  if (size == 0) return;
  if (size <= grain) {
    check_canceled();
    return body(0, size);
  }

  // The first range that fails is the one reported, so errors do not depend on timing either.
  Execution& execution = Execution::current();
  RunningTask* const task = this_thread.task;
  std::mutex mutex;
  std::atomic<size_t> first_failed = SIZE_MAX;
  std::exception_ptr failure;
  tbb::task_group_context context(
      tbb::task_group_context::isolated,
      tbb::task_group_context::default_traits | tbb::task_group_context::fp_settings);
  const auto run_ranges = [&](size_t first, size_t last) {
    const Execution::Scope scope(execution);
    const WorkingFor working(task);
    for (size_t i = first; i != last && i < first_failed; ++i) {
      try {
        execution.check();
        body(i * grain, std::min(size, (i + 1) * grain));
      } catch (...) {
        const std::lock_guard lock(mutex);
        if (i < first_failed) {
          first_failed = i;
          failure = std::current_exception();
        }
      }
    }
  };
  Handoff start, end;
  const auto handed = [&](const tbb::blocked_range<size_t>& ranges) SCREE_CALLED_BY_TBB {
    start.take();
    run_ranges(ranges.begin(), ranges.end());
    end.give();
  };
  // While it waits, this thread may take up the work of another task.
  const WorkingFor nobody(nullptr);
  start.give();
  tbb::parallel_for(tbb::blocked_range<size_t>(0, range_count(size, grain)), handed, context);
  end.take();
  if (failure) std::rethrow_exception(failure);
}

int thread_count() { return tbb::this_task_arena::max_concurrency(); }

std::shared_ptr<void> allow_threads(int threads) {
  return std::make_shared<tbb::global_control>(tbb::global_control::max_allowed_parallelism, threads);
}

}  // namespace scree
