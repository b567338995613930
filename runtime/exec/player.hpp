// Brings a machine's simulations to a frame, from the nearest states that are still good: those that it was
// at, and those in the cache. Each simulation has its own, so one may be looked up while another runs.
#pragma once

#include "runtime/exec/machine.hpp"
#include "runtime/exec/snapshots.hpp"

namespace scree {

class Player {
 public:
  using Enter = FunctionRef<void(int frame, std::span<const Machine::Phase> phases)>;

  /// All must outlive it.
  Player(const Program& program, Recall& recall, Snapshots& snapshots)
      : program_(program), recall_(recall), snapshots_(snapshots) {}

  /// `live` asks for worlds that can go on, and not just for what the outputs need.
  void play_to(Machine& machine, int frame, bool live, Enter enter);
  /// The frame that the machine's simulations are at, if they are at one.
  std::optional<int> frame() const { return frame_; }
  bool lacks_worlds() const { return std::ranges::any_of(tracks_, &Track::lacks_worlds); }
  /// The warnings of all frames up to that one, or up to a failure.
  Notes notes() const;

  /// Moves the state out of the machine, before an edit or an input makes it impossible to say what it is of.
  void set_aside(Machine& machine);
  /// The machine's state is of no use.
  void forget_machine() {
    frame_.reset();
    tracks_.clear();
  }
  /// The machine was given a state from elsewhere.
  void take_over(const Machine& machine, int frame, bool has_worlds);
  /// Keeps a copy of the state, which must be live, for when there can be no replay from the start.
  void anchor(Machine& machine);
  void drop_stale_anchors(const Code& code);

 private:
  struct Track {
    ir::OpId op;
    Notes notes;
    bool lacks_worlds = false;
    /// The simulating since its worlds were last cached, and what that took.
    std::chrono::nanoseconds unsaved_work{}, saving_time{};
    uint32_t checkpoints = 0;

    // Its part in a call of play_to.
    /// The frame that it enters first, and what it does on that one.
    int first = 0;
    Machine::Phase first_phase = Machine::Phase::Start;
    /// If it need not run: its states, from the first frame on.
    std::vector<std::shared_ptr<const Kept>> states;
  };

  Track& track_of(const Code::Simulation& simulation);
  void plan(Machine& machine, int target, bool live);
  bool plan_to_look_up(const Code::Simulation& simulation, int first, int last);
  void plan_to_run(Machine& machine, const Code::Simulation& simulation, int needed);
  bool fits(const Snapshot& snapshot, const Code::Simulation& simulation, int needed);
  /// The latest checkpoint after `held` from which the frame can be reached.
  std::optional<Snapshot> find_checkpoint(const Code::Simulation& simulation, int64_t held, int needed);
  void refuse_replay_of_forgotten(const Code::Simulation& simulation);
  void resume(Machine& machine, const Code::Simulation& simulation, Snapshot snapshot, int needed);
  Snapshot snapshot_of(Machine& machine, const Code::Simulation& simulation, int frame);
  Kept state_of(Machine& machine, const Code::Simulation& simulation);
  void load(Machine& machine, const Code::Simulation& simulation, Kept state);
  void store(Machine& machine, const Code::Simulation& simulation, int frame, std::chrono::nanoseconds work);
  bool feeds(ir::OpId simulation, ir::OpId reader);

  const Program& program_;
  Recall& recall_;
  Snapshots& snapshots_;
  std::vector<Track> tracks_;
  std::vector<Machine::Phase> phases_;
  std::optional<int> frame_;
  std::map<ir::OpId, std::vector<bool>> feeders_;
};

}  // namespace scree
