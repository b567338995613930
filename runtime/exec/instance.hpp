// One running copy of a program: its inputs, its simulations' state, and what it has computed so far.
// Any frame, asked for in any order, gives the same result as playing from the start.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "core/base/execution.hpp"
#include "runtime/exec/machine.hpp"

namespace scree {

class Baker;
struct InheritedMoment;

struct BakeOptions {
  /// Where the simulations' frames are stored and read. Empty bakes nothing.
  std::string folder;
  /// Whether frames that another graph, or other inputs or files, made are replaced rather than refused.
  /// Also, with or without a folder, whether a restored moment that this version does not arrive at is.
  bool replace_stale = false;
};

struct InstanceOptions {
  RunOptions run;
  /// The outputs to compute, by name; empty is all.
  std::vector<std::string> outputs;
  bool profile = false;
  BakeOptions bake;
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
  explicit Instance(std::shared_ptr<const Program> program, InstanceOptions options = {});
  ~Instance();

  const Program& program() const { return *program_; }
  Execution& execution() { return execution_; }

  /// For all frames. Throws Error if the input does not take the value.
  void set_input(std::string_view name, const Value& value);
  /// For this frame and all later ones. The change is kept, so that a replay gives the same result.
  void set_input_from(int frame, std::string_view name, const Value& value);

  /// Throws GraphError or Canceled.
  void evaluate(int frame);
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

  /// Each once, in the order they arose.
  const std::vector<Diagnostic>& warnings() const { return warnings_; }
  /// The slowest first.
  std::vector<ProfileRow> profile() const;

  /// Called, while evaluating, after the simulations have reached each frame.
  std::function<void(int frame)> on_frame;

 private:
  /// An input's values by the frame from which each holds.
  using Timeline = std::map<int, Value>;

  RunOptions watching_files(RunOptions options, bool bakes);
  void mark_tuned(size_t input);
  void check_runnable(int frame) const;
  /// `live` asks a bake for state that can go on, and not just for what the outputs need.
  void reach(int frame, bool live);
  void play_to(int frame);
  /// Before any frame is played: stays at the inherited moment, or replays to it and compares.
  void follow_inherited(int frame);
  bool is_at(const InheritedMoment& moment);
  void play_baked(int frame, bool live);
  void enter(int frame, Machine::Phase phase);
  void enter(int frame, std::span<const Machine::Phase> phases);
  void enter_quietly(int frame, std::span<const Machine::Phase> phases);
  void build_machine();
  void abandon();
  ir::OpId current_op() const { return machine_ ? machine_->current_op() : ir::none; }
  void note_file(const std::string& path, std::optional<std::string_view> contents);
  void add_warning(ir::OpId op, int frame, const std::string& message, const std::string& hint);
  Diagnostic describe(ir::OpId op, int frame, std::string message, std::string hint) const;

  std::shared_ptr<const Program> program_;
  Execution execution_;
  ScheduleOptions schedule_;
  std::shared_ptr<const Code> code_;
  std::vector<Timeline> inputs_;
  std::unique_ptr<Machine> machine_;
  /// By input: the frame from which the value that the machine has holds, if it has a current one.
  std::vector<std::optional<int>> applied_;
  /// The frame that the simulations are at, if their state is good.
  std::optional<int> frame_;
  /// Why the simulations cannot go on from the state that was restored; empty if they can.
  std::string stalled_;
  std::unique_ptr<InheritedMoment> inherited_;
  std::vector<Machine::Phase> phases_;
  BakeOptions bake_;
  /// Made on the first evaluation that bakes.
  std::unique_ptr<Baker> baker_;
  int running_frame_ = 0;
  bool outputs_ready_ = false;
  bool reschedule_ = false;
  std::vector<Cost> costs_;
  std::vector<Diagnostic> warnings_;
  std::set<std::pair<ir::EntryId, std::string>> warned_;
};

}  // namespace scree
