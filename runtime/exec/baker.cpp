#include "runtime/exec/baker.hpp"

#include <algorithm>

#include "core/base/option_names.hpp"
#include "runtime/exec/state.hpp"

namespace scree {
namespace {

using Phase = Machine::Phase;

/// A fault of the bake as a whole, which is not tied to a node or a frame.
[[noreturn]] void refuse(std::string message, std::string hint) {
  throw GraphError(GraphError::Stage::Running, {{{}, std::move(message), std::move(hint)}});
}

}  // namespace

Baker::Baker(const Program& program, const Code& code, const ScheduleOptions& schedule, BakeOptions options,
             const std::vector<bake::Timeline>& inputs)
    : program_(program), options_(std::move(options)), history_(program, inputs) {
  const ir::Graph& graph = program.graph;
  for (const Code::Simulation& simulation : code.simulations) {
    Track& track = tracks_.emplace_back(program, simulation.op, options_.folder, history_);
    track.needs_worlds = may_be_forked(graph, code, simulation.op);
    for (size_t i = 0; i < simulation.items.size(); ++i) {
      if (track.needs_step || bake::is_storable(graph, simulation.op, i)) continue;
      track.needs_step =
          make_schedule(graph, {schedule.outputs}).needed[graph.ops[simulation.op].first_output + i];
    }
  }
}

void Baker::play_to(Machine& machine, int frame, bool live, Enter enter) {
  machine_ = &machine;
  wants_live_ = live;
  mended_.clear();
  for (std::optional<int> next = frame; next;) {
    try {
      next = play(*next, frame, enter);
    } catch (const bake::Stale& stale) {
      replace(*current_, stale);
      next = frame;
    }
  }
  for (Track& track : tracks_) track.catching_up.reset();
}

/// Enters the frame if all simulations can, and gives the one to try next; nothing once the target is
/// reached.
std::optional<int> Baker::play(int frame, int target, Enter enter) {
  const std::vector<Code::Simulation>& simulations = machine_->code().simulations;
  std::vector<Phase> phases(simulations.size());
  const auto phase_of = [&](const Track& track) -> Phase& {
    return phases[&find_simulation(machine_->code(), track.zone) - simulations.data()];
  };
  int earliest = frame;
  for (Track& track : tracks_) {
    current_ = &track;
    const std::optional<Phase> phase = prepare(track, frame, target);
    phase_of(track) = phase.value_or(Phase::Hold);
    if (!phase) earliest = std::min(earliest, track.catching_up->first);
  }
  if (earliest < frame) return earliest;

  // The worlds that a simulation starts from were used up the last time.
  if (std::count(phases.begin(), phases.end(), Phase::Start) > 0) machine_->forget_run();
  const auto start = std::chrono::steady_clock::now();
  enter(frame, phases);
  const std::chrono::nanoseconds work = std::chrono::steady_clock::now() - start;
  for (Track& track : tracks_) {
    track.frame = frame;
    track.live = track.live || phase_of(track) != Phase::Hold;
  }

  bool mended = false;
  for (Track& track : tracks_) {
    current_ = &track;
    if (phase_of(track) == Phase::Hold) continue;
    for (const Track& other : tracks_) {
      if (&other != &track && track.bake.is_fed_by(other.zone)) track.bake.inherit_files(other.bake);
    }
    if (track.bake.is_damaged(frame) && mended_.emplace(track.zone, frame).second) mended = true;
    const Code::Simulation& simulation = find_simulation(machine_->code(), track.zone);
    track.bake.store(frame, get_state(program_.graph, *machine_, simulation), work, track.prepared);
  }
  if (frame == target) return std::nullopt;
  if (!mended) return frame + 1;
  // The frames that needed the damaged one may be whole again.
  for (Track& track : tracks_) track.catching_up.reset();
  return target;
}

std::optional<Phase> Baker::prepare(Track& track, int frame, int target) {
  const bool needs_live = track.needs_worlds || (wants_live_ && frame == target);
  const bool catching_up =
      track.catching_up && frame >= track.catching_up->first && frame <= track.catching_up->second;
  const bool can_advance = track.live && track.frame && *track.frame < frame && *track.frame + 1 == frame;
  if (!catching_up && !track.needs_step) {
    if (track.frame == frame && (track.live || !needs_live)) return Phase::Hold;
    std::optional<bake::SimulationBake::Frame> baked = track.bake.read(frame);
    if (baked && (baked->live || !needs_live)) {
      load(track, std::move(*baked));
      return Phase::Hold;
    }
  }
  if (!track.prepared && !track.bake.has(frame)) begin_writing(track);
  if (can_advance) return Phase::Advance;
  if (frame == program_.frames.start) {
    track.live = false;
    return Phase::Start;
  }
  if (!catching_up || frame == track.catching_up->first) catch_up(track, frame);
  return track.catching_up->first == frame ? std::optional(Phase::Advance) : std::nullopt;
}

void Baker::catch_up(Track& track, int frame) {
  const std::optional<int> held = track.live && track.frame < frame ? track.frame : std::nullopt;
  if (std::optional<bake::SimulationBake::Frame> found = track.bake.find_live(held, frame)) {
    load(track, std::move(*found));
  } else if (!held) {
    track.frame.reset();
  }
  track.catching_up = {track.frame ? *track.frame + 1 : program_.frames.start,
                       track.catching_up ? std::max(frame, track.catching_up->second) : frame};
}

void Baker::load(Track& track, bake::SimulationBake::Frame frame) {
  set_state(program_.graph, *machine_, find_simulation(machine_->code(), track.zone), std::move(frame.state));
  track.frame = frame.number;
  track.live = frame.live;
}

void Baker::lock() {
  try {
    if (!lock_) lock_.emplace(options_.folder);
  } catch (const Error& problem) {
    refuse(problem.what(), problem.hint());
  }
}

void Baker::begin_writing(Track& track) {
  lock();
  track.bake.prepare_to_write();
  track.prepared = true;
}

void Baker::replace(Track& track, const bake::Stale& stale) {
  if (!options_.replace_stale) {
    refuse(fmt::format("the bake '{}' is stale: {}", track.bake.folder(), stale.what()),
           "bake it again with " + option_name("replace_stale") + ", or bake into another folder");
  }
  lock();
  // What was simulated from frames that are now replaced has no record that would show it.
  for (Track& other : tracks_) {
    other.catching_up.reset();
    if (&other == &track || !stale.diverged || !other.bake.is_fed_by(track.zone)) continue;
    other.bake.remove_stale(stale);
    other.frame.reset();
  }
  track.bake.remove_stale(stale);
  // Its state may be of a frame that now has to be stored.
  if (track.frame >= stale.frame) track.frame.reset();
}

void Baker::forget_machine() {
  for (Track& track : tracks_) {
    track.frame.reset();
    track.catching_up.reset();
    track.bake.forget_notes();
    track.warnings_reported = 0;
  }
}

void Baker::note_file(ir::OpId op, const std::string& path, std::optional<std::string_view> contents) {
  std::optional<bake::Digest> digest;
  for (Track& track : tracks_) {
    if (!track.bake.is_fed_by(op)) continue;
    if (!digest) digest = contents ? bake::digest_of(*contents) : bake::Digest{};
    track.bake.note_file(path, *digest);
  }
}

void Baker::note_warning(ir::OpId op, int frame, const std::string& message, const std::string& hint) {
  for (Track& track : tracks_) {
    if (track.bake.is_fed_by(op))
      track.bake.note_warning({program_.graph.label(program_.graph.ops[op].entry), frame, message, hint});
  }
}

void Baker::report_warnings(FunctionRef<void(ir::OpId op, const bake::Warning& warning)> report) {
  const ir::Graph& graph = program_.graph;
  for (Track& track : tracks_) {
    while (track.warnings_reported < track.bake.warnings().size()) {
      const bake::Warning& warning = track.bake.warnings()[track.warnings_reported++];
      ir::OpId source = track.zone;
      for (ir::OpId id = 0; id < graph.ops.size(); ++id) {
        if (track.bake.is_fed_by(id) && graph.ops[id].runs() &&
            graph.label(graph.ops[id].entry) == warning.label)
          source = id;
      }
      report(source, warning);
    }
  }
}

}  // namespace scree
