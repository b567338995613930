#include "core/base/execution.hpp"

#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include <cfenv>
#include <chrono>
#include <map>
#include <mutex>

#include "core/base/error.hpp"
#include "core/base/option_names.hpp"
#include "core/base/pool.hpp"
#include "core/base/thread_state.hpp"
#include "core/platform/library.hpp"

namespace scree {
namespace {

using Clock = std::chrono::steady_clock;

/// In a wheel or a tarball our TBB is a private copy, which knows nothing of the host's limit.
size_t hosts_thread_limit() {
  void* const active_value = platform::find_shared_symbol("_ZN3tbb6detail2r127global_control_active_valueEi");
  if (active_value == nullptr) return SIZE_MAX;
  return reinterpret_cast<size_t (*)(int)>(active_value)(tbb::global_control::max_allowed_parallelism);
}

/// TBB prints a warning when an arena asks for more threads than the process allows.
int arena_size(int threads) {
  const size_t own = tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism),
               allowed = std::min(own, hosts_thread_limit());
  if (threads > 0) return static_cast<int>(std::min<size_t>(threads, allowed));
  return allowed < own ? static_cast<int>(allowed) : tbb::task_arena::automatic;
}

/// A host may flush denormals or round another way, which would change our results.
class DefaultFloatMode {
 public:
  DefaultFloatMode() {
    std::fegetenv(&hosts_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~DefaultFloatMode() { std::fesetenv(&hosts_); }

 private:
  std::fenv_t hosts_{};
};

}  // namespace

struct Execution::Private {
  tbb::task_arena arena;
  std::mutex mutex;
  std::map<const void*, std::shared_ptr<void>> shared;
  std::optional<Clock::time_point> started;
  Clock::duration spent{};
  std::atomic<bool> timed_out = false;
};

Execution::Execution(RunOptions options)
    : options_(std::move(options)),
      pool_(make_pool(options_.max_memory)),
      private_(new Private{tbb::task_arena(arena_size(options_.threads))}) {}

Execution::~Execution() = default;

Execution& Execution::current() {
  if (this_thread.execution != nullptr) return *this_thread.execution;
  static auto* const outside_any_run = new Execution();  // Never destroyed: TBB may be gone by then.
  return *outside_any_run;
}

void Execution::run(FunctionRef<void()> work) {
  if (this_thread.execution == this) return work();
  struct Stopwatch {
    Private& state;
    ~Stopwatch() {
      state.spent += Clock::now() - *std::exchange(state.started, std::nullopt);
      if (state.timed_out.exchange(false)) state.spent = {};
    }
  };
  private_->started = Clock::now();
  const Stopwatch stopwatch{*private_};
  const DefaultFloatMode mode;
  private_->arena.execute([&] {
    const Scope scope(*this);
    work();
  });
}

Execution::Scope::Scope(Execution& execution) : outer_(std::exchange(this_thread.execution, &execution)) {
  use_pool(execution.pool().get());
}

Execution::Scope::~Scope() {
  this_thread.execution = outer_;
  use_pool(outer_ != nullptr ? outer_->pool().get() : nullptr);
}

void Execution::restart_clock() { private_->spent = {}; }

void Execution::check() const {
  if (canceled_.load(std::memory_order_relaxed) || is_abandoned(this_thread.task)) throw Canceled();
  if (options_.timeout <= 0 || !private_->started) return;
  const std::chrono::duration<double> spent = private_->spent + (Clock::now() - *private_->started);
  if (spent.count() > options_.timeout) {
    private_->timed_out = true;
    throw Error(fmt::format("the run is past its time limit of {} s", options_.timeout),
                "raise the limit with " + option_name("timeout"));
  }
}

void* Execution::find_shared(const void* key, std::shared_ptr<void> (*make)()) {
  const std::lock_guard lock(private_->mutex);
  std::shared_ptr<void>& entry = private_->shared[key];
  if (!entry) entry = make();
  return entry.get();
}

void warn(const std::string& message, const std::string& hint) {
  if (const auto& report = Execution::current().on_warning) report(message, hint);
}

}  // namespace scree
