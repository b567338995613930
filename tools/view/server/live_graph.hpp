// The last program that compiled, and the one instance that runs it through all edits.
#pragma once

#include "tools/view/server/files.hpp"
#include "tools/view/server/options.hpp"
#include "tools/view/server/sight.hpp"

namespace scree::view {

/// For one thread, but for `cancel` and `resume`. Whatever compiles or runs may throw Canceled.
class LiveGraph {
 public:
  using Ranges = std::vector<std::pair<int, int>>;

  LiveGraph(const Options& options, Files& files);

  /// Throws GraphError, and then keeps the program that it had.
  void compile(const std::string& path, const std::vector<Setting>& settings);
  /// Whether these differ from those of the last compile in what the compiler reads.
  bool must_compile_for(const std::vector<Setting>& settings) const;
  /// Whether any changed. One that does not fit is left out, with a warning.
  bool set_inputs(const std::vector<Setting>& settings, Faults& unfit);
  /// Null until one has compiled.
  const std::shared_ptr<const Program>& program() const { return program_; }
  const std::vector<std::string>& keys() const { return keys_; }

  /// Makes the instance compute what the view shows, and gives that value's name among its outputs.
  std::string aim(const View& view);
  /// Whether that is more than the value.
  bool has_extras() const { return outputs_.size() > 1; }
  /// The next `aim` starts the instance anew, with no warnings. What it has computed stays.
  void lose_aim() { view_.reset(); }
  Instance& instance() { return *instance_; }
  /// After `aim`: the frame to simulate on the way to this one, or itself once it is near enough.
  int next_step_to(int frame);
  void simulate(int frame);
  Sight look(int frame);
  /// Whether frames can be simulated before they are asked for.
  bool can_run_ahead() const;

  /// Those that need no replay. It asks the cache anew.
  const Ranges& computed_frames();
  /// The same, but perhaps with some that the cache has dropped since.
  const Ranges& known_frames() { return knows_computed_ ? computed_ : computed_frames(); }
  /// By key: the milliseconds of the frame on which it last ran.
  Json times() const;
  /// The node that took the most of the step that was stopped, if it took much.
  ir::EntryId slowest() const { return slowest_; }

  void cancel();
  void resume();

 private:
  /// An output of an entry.
  struct Target {
    CompileOptions::Tap tap{ir::none};
    ir::ValueId value = ir::none;
  };

  std::shared_ptr<const Program> compile_with(const std::string& path, const CompileOptions& options);
  Target find(const View& view) const;
  std::vector<CompileOptions::Tap> contacts_feeding(ir::ValueId value) const;
  void run_for(std::vector<CompileOptions::Tap> taps, std::vector<std::string> outputs);
  void forget_frames();
  void step(int frame, FunctionRef<void()> work);
  void take_times(int frames);

  const Options& options_;
  Files& files_;
  Execution compiler_;
  /// While it compiles for taps, the texts come from `program_` and not from the disk.
  bool is_tapping_ = false;
  std::vector<std::string> texts_read_;
  std::shared_ptr<const Program> program_;
  std::vector<Setting> compiled_settings_;
  std::vector<std::string> keys_;
  std::map<std::string, std::pair<std::string, Value>> inputs_;

  std::mutex instance_mutex_;
  std::unique_ptr<Instance> instance_;
  /// What the instance runs for. Absent if it lacks the program or an input's default.
  std::optional<View> view_;
  std::vector<CompileOptions::Tap> taps_;
  std::vector<std::string> outputs_;
  Target target_;
  std::string value_name_, scene_name_;
  std::vector<std::string> contact_names_;

  Ranges computed_;
  bool knows_computed_ = false;
  std::optional<int> reached_;
  int furthest_ = INT32_MIN;
  std::vector<Cost> costs_;
  std::vector<float> times_;
  ir::EntryId slowest_ = ir::none;
};

}  // namespace scree::view
