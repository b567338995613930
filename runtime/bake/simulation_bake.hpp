// One simulation's bake: which frames are good for this run, and what is added to it.
#pragma once

#include <chrono>

#include "runtime/bake/frame_files.hpp"
#include "runtime/bake/recipe.hpp"

namespace scree::bake {

/// Frames that this run would not have made. `frame` is one of them, and all later ones are too.
class Stale : public Error {
 public:
  Stale(const std::string& reason, int frame, bool diverged = false)
      : Error(reason), frame(frame), diverged(diverged) {}
  int frame;
  /// Whether only simulating shows it, because nothing that the bake records has changed.
  bool diverged;
};

/// By path. A file that was looked for and not found has the zero digest.
using FilesRead = std::map<std::string, Digest>;

struct Warning {
  std::string label;
  int frame;
  std::string message, hint;
};

/// Whatever looks at a frame throws Stale if it is. Only the holder of the WriteLock may change anything.
class SimulationBake {
 public:
  SimulationBake(const Program& program, ir::OpId zone, const std::string& folder, InputHistory& inputs);

  const std::string& folder() const { return files_.folder(); }
  /// Whether the simulation is or reads this operation.
  bool is_fed_by(ir::OpId op) const { return feeds_[op]; }

  struct Frame {
    int number;
    State state;
    /// Whether the simulation can go on from it: it is of this revision, and has its worlds or needs none.
    bool live;
  };
  std::optional<Frame> read(int frame);
  /// The last live frame after `after` and before `before`. Warns if it is of no use to this version or
  /// engine.
  std::optional<Frame> find_live(std::optional<int> after, int before);
  /// Whether its file is there, and it is not known to be damaged.
  bool has(int frame) { return check(frame).has_value(); }
  bool is_damaged(int frame) const { return files_.is_damaged(frame); }

  void prepare_to_write();
  /// Compares a frame that was simulated with the bake's, and writes it if `may_write` and there is none.
  void store(int frame, const State& state, std::chrono::nanoseconds work, bool may_write);
  void remove_stale(const Stale& stale);

  void note_file(const std::string& path, const Digest& digest);
  void note_warning(Warning warning);
  /// Those that were noted, and those of the frames that were read.
  const std::vector<Warning>& warnings() const { return warnings_; }
  /// Takes over the files of a simulation that feeds this one.
  void inherit_files(const SimulationBake& other) {
    files_read_.insert(other.files_read_.begin(), other.files_read_.end());
  }
  void forget_notes();

 private:
  std::map<std::string, InputMark> marks(int frame);
  /// The head of a frame that is not stale, if its records can be read.
  std::optional<Head> check(int frame);
  void check_recipe(int frame, const Head& head);
  void check_files(int frame, const FilesRead& files);
  void check_frames_after(int frame) const;
  void find_last_foreign();
  void warn_of_replay(int frame, const std::string& reason) const;
  std::optional<State> read_state(int frame, const Head& head);
  void save_worlds_if_due(int frame, const Digest& digest, const State& state);

  const Program& program_;
  InputHistory& inputs_;
  FrameFiles files_;
  Recipe recipe_;
  std::string recipe_bytes_;
  Digest recipe_digest_;
  std::vector<bool> feeds_;
  std::map<std::string, Type> item_types_;
  bool uses_engine_ = false;
  /// For a writer: the last frame of another revision.
  std::optional<int> last_foreign_;

  FilesRead files_read_;
  /// The files as they are now, each hashed once.
  FilesRead current_files_;
  std::vector<Warning> warnings_;
  /// The blocks that were last checked or taken over.
  Digest checked_files_, taken_warnings_;
  Encoder::Memory encoded_;
  Decoder::Memory decoded_;
  /// The simulating since the worlds were last saved, and how much of it justifies saving them again.
  std::chrono::nanoseconds unsaved_work_{}, patience_{};
};

/// The name of a simulation's folder in a bake, and of its state in a saved instance.
std::string name_of_simulation(const ir::Graph& graph, ir::OpId zone);
/// False for fields, which are recipes and not data, and for a node that is being inspected.
bool is_storable(const ir::Graph& graph, ir::OpId zone, size_t item);

}  // namespace scree::bake
