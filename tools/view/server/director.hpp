// Decides, on a thread of its own, what is computed next: an edit comes first, then an export, then what the
// tabs wait for, and last the frames ahead.
#pragma once

#include <condition_variable>
#include <thread>

#include "tools/view/server/export.hpp"
#include "tools/view/server/live_graph.hpp"

namespace scree::view {

/// For any thread.
class Director {
 public:
  /// Must not block or call back.
  using Deliver = std::function<void(std::shared_ptr<const Sight>)>;

  Director(const Options& options, Board& board);
  ~Director();

  Files& files() { return files_; }
  /// Opens the graph whose path `provide` gives. Throws Error if one is open already.
  void open(FunctionRef<std::string()> provide);
  /// Compiles and runs again, also what was stopped.
  void reload();
  /// Without a text it takes the setting back. Throws Error if the input does not take it.
  void set(const std::string& name, const std::optional<std::string>& text);

  struct State {
    /// The last that compiled.
    std::shared_ptr<const Program> program;
    std::vector<Setting> settings;
  };
  /// Throws Error if no program has compiled yet.
  State state() const;

  /// Delivers the view, and again after each change, until `forget`. `deliver` must stay until then.
  void follow(const Deliver& deliver, const View& view);
  void forget(const Deliver& deliver);
  /// Throws Error if one is running.
  void start_export(Export job);
  /// Ends whatever is running.
  void stop();

 private:
  using Clock = std::chrono::steady_clock;
  using Lock = std::unique_lock<std::mutex>;

  struct Follower {
    const Deliver* deliver;
    View view;
    bool is_waiting = true;
    /// Why the view went bare.
    Faults faults;
  };
  struct Step {
    enum class Kind : uint8_t { Edit, Export, View, Ahead };
    Kind kind;
    /// With the frame that it computes.
    View view;
    int target = 0;
    Clock::time_point start = Clock::now();
    bool is_superseded = false;
  };

  void work();
  /// Runs it without the lock. Gives nothing if it gave way to other work.
  std::optional<Faults> attempt(Lock& lock, const Step& step, FunctionRef<void()> work);
  Diagnostic stop_notice(const Step& step) const;
  void take_edits(Lock& lock);
  void run_export(Lock& lock);
  void serve(Lock& lock, const Follower& follower);
  void plan_ahead();
  void run_ahead(Lock& lock);
  void report_status(Lock& lock);

  void note_edit();
  void tick();
  void give_way();
  void report_activity();
  void report_settings();

  const Options& options_;
  Board& board_;
  Files files_;
  LiveGraph live_;

  mutable std::mutex mutex_;
  std::condition_variable wake_;
  std::string path_;
  State state_;
  bool is_edited_ = false, is_stale_ = false, is_over_ = false, wants_stop_ = false, live_simulates_ = false;
  /// The one that asked last is last, and is served first.
  std::vector<Follower> followers_;
  std::optional<Export> export_;
  std::optional<Step> step_;
  /// Since when somebody has been waiting.
  std::optional<Clock::time_point> busy_since_;
  Clock::time_point next_activity_;
  std::atomic<float> export_progress_ = 0;

  // The rest is the worker's alone.
  Faults compile_faults_, ahead_faults_;
  View last_view_;
  std::optional<int> ahead_;
  Clock::time_point ahead_from_, next_status_;
  Clock::duration ahead_step_time_{};
  bool owes_status_ = false;
  /// Of the last step.
  bool was_on_the_way_ = false, was_stopped_ = false;

  std::thread worker_, ticker_;
};

}  // namespace scree::view
