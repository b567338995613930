// One running copy of a program: its inputs, its simulations' state, and what it has computed so far.
// Any frame, asked for in any order, gives the same result as playing from the start.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "core/base/execution.hpp"
#include "runtime/exec/player.hpp"
#include "runtime/exec/recall.hpp"
#include "runtime/exec/warnings.hpp"

namespace scree {

class Baker;
struct InheritedMoment;

struct BakeOptions {
  /// Where the simulations' frames are stored and read. Empty bakes nothing.
  std::string folder;
  /// Whether frames that another graph, or other inputs or files, made are replaced rather than refused.
  /// Also, with or without a folder: if another version saved the instance and this one computes a
  /// different state, whether to take the new state instead of failing.
  bool replace_stale = false;
};

struct InstanceOptions {
  RunOptions run;
  /// The outputs to compute, by name; empty is all.
  std::vector<std::string> outputs;
  bool profile = false;
  BakeOptions bake;
  /// Bytes for results and frames that may be asked for again. With a bake, none are kept.
  size_t cache_budget = 0;
  /// Whether files are hashed as they are read, which an edit needs in order to keep anything. A cache
  /// implies it.
  bool follows_files = false;
  /// For a viewer. Simulations compute all their items, so that asking for another output replays nothing,
  /// and there is a rough profile, for which nodes still run side by side.
  bool is_watched = false;
};

struct UpdateOptions {
  /// What is absent stays as it was.
  std::optional<std::vector<std::string>> outputs;
  std::optional<FileResolver> resolver;
  /// Whether inputs keep the values that were set on those of their names.
  bool keeps_inputs = true;
};

/// What one node has cost, with the expressions on its sockets.
struct ProfileRow {
  std::string label;
  std::string type;
  Cost cost;
};

/// One thread at a time may use an instance; Execution::cancel is for any. An error leaves it usable.
class Instance {
 public:
  /// Throws Error for an unknown output.
  explicit Instance(const std::shared_ptr<const Program>& program, InstanceOptions options = {});
  ~Instance();

  const Program& program() const { return *program_; }
  Execution& execution() { return execution_; }

  /// For all frames. Throws Error if the input does not take the value.
  void set_input(std::string_view name, const Value& value);
  /// For this frame and all later ones. The change is kept, so that a replay gives the same result.
  void set_input_from(int frame, std::string_view name, const Value& value);
  /// Lets go of the changes that ended before this frame. Earlier frames are refused from then on. It may
  /// evaluate, and throws what that does.
  void forget_before(int frame);
  /// Goes on with an edited program, and keeps the results that the edit and changed files do not feed.
  /// Throws Error, and then changes nothing, if an output is gone or an input's value no longer fits.
  void update(std::shared_ptr<const Program> program, UpdateOptions options = {});

  /// Throws GraphError or Canceled.
  void evaluate(int frame);
  /// The same without the outputs, as a step on the way to a later frame.
  void simulate(int frame);
  /// The ranges of frames up to `last` for which the cache holds all simulations.
  std::vector<std::pair<int, int>> simulated_frames(int last);
  /// Of the frame that was last evaluated. A copy stays unchanged for as long as it is held, but makes the
  /// next step copy the arrays that it edits. Throws Error if there is no such output or frame.
  const Value& output(std::string_view name);
  /// The frame that was last evaluated, unless an input has changed for it since.
  std::optional<int> frame() const { return outputs_ready_ ? frame_ : std::nullopt; }
  /// Whether a frame depends on those before it.
  bool simulates() const { return !code_->simulations.empty(); }

  /// The frame, the simulations' state, and the inputs with their recorded changes. Throws Error or Canceled.
  std::string save();
  /// Takes over what an instance of the same graph saved, and evaluates its frame. Throws Error, and then
  /// changes nothing, for another graph's bytes or damaged ones; and whatever `evaluate` throws.
  void restore(std::string_view bytes);

  /// Each once, in the order they arose, since the program was given.
  const std::vector<Diagnostic>& warnings() const { return warnings_.all(); }
  /// Those that a new instance would have if it evaluated this frame.
  std::vector<Diagnostic> frame_warnings() const;
  size_t cached_bytes() const { return cache_ ? cache_->bytes() : 0; }
  /// The slowest first.
  std::vector<ProfileRow> profile() const;
  /// By operation, since the program was given.
  std::span<const Cost> costs() const { return costs_; }

  /// Called, while evaluating, after the simulations have reached each frame.
  std::function<void(int frame)> on_frame;

 private:
  // instance.cpp
  RunOptions resolving_here(RunOptions options);
  void start_program(std::shared_ptr<const Program> program, std::unique_ptr<Timelines> inputs);
  void take_inputs(std::unique_ptr<Timelines> inputs);
  void note_file(const std::string& path, std::optional<std::string_view> contents);
  void check_runnable(int frame) const;
  /// `live` asks for state that can go on, and not just for what the outputs need.
  void reach(int frame, bool live, bool with_outputs = true);
  void reach_within_limit(int frame, bool live, bool with_outputs);
  void compute(int frame, bool live, bool with_outputs);
  void play_to(int frame, bool live);
  void play_baked(int frame, bool live);
  void enter(int frame, std::span<const Machine::Phase> phases);
  void enter_quietly(int frame, std::span<const Machine::Phase> phases);
  void build_machine();
  void be_frugal(bool frugal);
  void collect_notes();
  void abandon();
  ir::OpId current_op() const { return machine_ ? machine_->current_op() : ir::none; }

  // saving.cpp
  /// Before any frame is played: stays at the inherited moment, or replays to it and compares.
  void follow_inherited(int frame);
  bool is_at(const InheritedMoment& moment);
  void drop_inherited();

  // editing.cpp
  void set_aside();
  void keep_books(FunctionRef<void()> work);
  void mark_tuned(size_t input);
  void close_files();
  void check_files();
  int anchor_near(int frame);

  // These outlive the program.
  FileResolver resolver_;
  std::mutex file_mutex_;
  Execution execution_;
  std::optional<Execution> bookkeeping_;
  std::vector<std::string> output_names_;
  BakeOptions bake_;
  bool profiles_, follows_files_, is_watched_;
  std::optional<Cache> cache_;
  FilesRead files_;
  Snapshots snapshots_;
  std::chrono::steady_clock::time_point next_anchor_;

  std::shared_ptr<const Program> program_;
  ScheduleOptions schedule_;
  std::shared_ptr<const Code> code_;
  std::unique_ptr<Timelines> inputs_;
  std::optional<Recall> recall_;
  std::optional<Player> player_;
  /// Made on the first evaluation that bakes, in the player's place.
  std::unique_ptr<Baker> baker_;
  std::unique_ptr<Machine> machine_;
  /// By input: the frame from which the value that the machine has holds, if it has a current one.
  std::vector<std::optional<int>> applied_;
  /// The frame that the simulations are at, if their state is good.
  std::optional<int> frame_;
  /// Why the simulations cannot go on from the state that was restored; empty if they can.
  std::string stalled_;
  std::unique_ptr<InheritedMoment> inherited_;
  int running_frame_ = 0;
  bool outputs_ready_ = false, reschedule_ = false, checks_files_ = false;
  /// Whether it does without the cache and runs one thing at a time, since memory ran out otherwise.
  bool is_frugal_ = false;
  std::atomic<bool> memory_ran_out_ = false;
  std::vector<Cost> costs_;
  WarningList warnings_;
  /// Those of the frame that was last reached, and those that a bake's frames have brought.
  Notes notes_, baked_notes_;
};

}  // namespace scree
