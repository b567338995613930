// What one run owns and every algorithm may need: threads, memory, cancellation, warnings and files.
// It is reached through the running thread, so that it need not be passed down every call, and
// parallel_for hands it to its workers. Outside any run, a default with no limits stands in.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "core/base/buffer.hpp"
#include "core/base/function_ref.hpp"

namespace scree {

/// Gives a file's contents in place of the disk, or nothing to let the disk answer.
using FileResolver = std::function<std::optional<std::string>(const std::string& path)>;

struct RunOptions {
  int threads = 0;        ///< 0 uses every core.
  size_t max_memory = 0;  ///< Bytes; 0 allows most of the machine's.
  double timeout = 0;     ///< Seconds of running, summed over calls; 0 is unlimited.
  std::string engine;     ///< The physics engine; empty picks the best one present.
  FileResolver resolver;
};

/// Work that the design promises to avoid, counted so that tests and the profile can see it.
struct Counters {
  std::atomic<uint64_t> bytes_copied = 0;  ///< Of arrays that were shared when they were written.
  std::atomic<uint64_t> worlds_built = 0;
  std::atomic<uint64_t> bodies_built = 0;
  std::atomic<uint64_t> shapes_built = 0;
};

class Execution {
 public:
  explicit Execution(RunOptions options = {});
  ~Execution();
  Execution(const Execution&) = delete;
  Execution& operator=(const Execution&) = delete;

  static Execution& current();

  /// Runs the work as this execution: on its threads, in the default floating-point mode.
  void run(FunctionRef<void()> work);

  /// Makes an execution current on a worker thread for as long as it lives.
  class Scope {
   public:
    explicit Scope(Execution& execution);
    ~Scope();
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;

   private:
    Execution* outer_;
  };

  /// Safe from any thread or a signal handler. Holds until `resume`.
  void cancel() { canceled_ = true; }
  void resume() { canceled_ = false; }
  /// Gives the whole time limit again, as running out of it does. Not while it runs.
  void restart_clock();
  /// Throws if the run was canceled or is out of time.
  void check() const;

  const RunOptions& options() const { return options_; }
  const std::shared_ptr<Pool>& pool() const { return pool_; }

  /// This execution's one T, made on first use. T guards itself against concurrent use.
  template <class T>
  T& shared() {
    static const char key = 0;
    return *static_cast<T*>(find_shared(&key, [] { return std::shared_ptr<void>(std::make_shared<T>()); }));
  }

  Counters counters;
  std::function<void(const std::string& message, const std::string& hint)> on_warning;
  std::function<void(const std::string& path, std::string_view contents)> on_file_read;

 private:
  struct Private;
  void* find_shared(const void* key, std::shared_ptr<void> (*make)());

  RunOptions options_;
  std::shared_ptr<Pool> pool_;
  std::atomic<bool> canceled_ = false;
  std::unique_ptr<Private> private_;
};

/// For serial loops that may run longer than a few milliseconds; parallel_for calls it by itself.
inline void check_canceled() { Execution::current().check(); }

/// Tells the user, once per node and run, of something that is allowed but probably unintended.
/// Not for use inside parallel_for.
void warn(const std::string& message, const std::string& hint = {});

}  // namespace scree
