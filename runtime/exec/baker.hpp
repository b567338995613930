// Plays a machine's simulations to a frame by way of a bake: reads what is there, and simulates and stores
// the rest. Each simulation has a bake of its own, so one may be read while another runs.
#pragma once

#include "runtime/bake/simulation_bake.hpp"
#include "runtime/exec/instance.hpp"

namespace scree {

class Baker {
 public:
  using Enter = FunctionRef<void(int frame, std::span<const Machine::Phase> phases)>;

  /// The program and the inputs must outlive it.
  Baker(const Program& program, const Code& code, const ScheduleOptions& schedule, BakeOptions options,
        const std::vector<bake::Timeline>& inputs);

  /// `live` asks for worlds that can go on, and not just for what the outputs need.
  void play_to(Machine& machine, int frame, bool live, Enter enter);
  /// The next machine starts with no state, and reads all files anew.
  void forget_machine();
  void forget_input(size_t input, int frame) { history_.forget(input, frame); }

  /// `contents` is absent for a file that is about to be looked for.
  void note_file(ir::OpId op, const std::string& path, std::optional<std::string_view> contents);
  void note_warning(ir::OpId op, int frame, const std::string& message, const std::string& hint);
  /// Gives the warnings that frames have brought since the last call.
  void report_warnings(FunctionRef<void(ir::OpId op, const bake::Warning& warning)> report);

 private:
  struct Track {
    Track(const Program& program, ir::OpId zone, const std::string& folder, bake::InputHistory& history)
        : zone(zone), bake(program, zone, folder, history) {}

    ir::OpId zone;
    bake::SimulationBake bake;
    /// Whether the run reads more of it than a frame holds: its worlds, or items that cannot be stored.
    bool needs_worlds = false, needs_step = false;
    bool prepared = false;
    size_t warnings_reported = 0;
    /// The frame that its state is at, and whether it can go on from there.
    std::optional<int> frame;
    bool live = false;
    /// While it catches up: the frames that it simulates whether they are baked or not.
    std::optional<std::pair<int, int>> catching_up;
  };

  std::optional<int> play(int frame, int target, Enter enter);
  /// Either gives the phase in which the track enters the frame, or sets it catching up from an earlier one.
  std::optional<Machine::Phase> prepare(Track& track, int frame, int target);
  void catch_up(Track& track, int frame);
  void load(Track& track, bake::SimulationBake::Frame frame);
  void begin_writing(Track& track);
  void replace(Track& track, const bake::Stale& stale);
  void lock();

  const Program& program_;
  BakeOptions options_;
  bake::InputHistory history_;
  /// Each after those that feed it.
  std::deque<Track> tracks_;
  std::optional<bake::WriteLock> lock_;
  // For the length of play_to.
  Machine* machine_ = nullptr;
  Track* current_ = nullptr;
  bool wants_live_ = false;
  std::set<std::pair<ir::OpId, int>> mended_;
};

}  // namespace scree
