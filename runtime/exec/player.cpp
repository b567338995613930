#include "runtime/exec/player.hpp"

#include <bit>

#include "core/base/cancel_poll.hpp"
#include "core/physics/world/world.hpp"
#include "runtime/exec/recall.hpp"
#include "runtime/exec/state.hpp"

namespace scree {
namespace {

using Phase = Machine::Phase;
using Clock = std::chrono::steady_clock;

/// Worlds are saved once simulating has taken this many times as long as saving does.
constexpr int checkpoint_patience = 25;

/// Where a frame is kept with its worlds.
Cache::Key checkpoint_key(Cache::Key key) { return {{key.entry.high, key.entry.low}, key.family}; }

/// Every second item of a series is worth twice as much, every fourth four times, and so on. So a full cache
/// thins the series out evenly.
double worth_in_series(uint32_t number) { return std::ldexp(1.0, std::min(std::countr_zero(number), 10)); }

/// A field is a recipe whose memory cannot be weighed, so a state in the cache is without those.
bool gives_fields(const ir::Graph& graph, const Code::Simulation& simulation) {
  for (uint32_t i = 0; i < simulation.items.size(); ++i) {
    if (simulation.items[i] != ir::none && graph.type(graph.ops[simulation.op].first_output + i).field)
      return true;
  }
  return false;
}

void fork_worlds(Kept& state) {
  for (Value& value : state.values) {
    if (has_world(value)) fork_world(value.edit_geometry());
  }
}

Snapshot copy_to_go_on_from(Snapshot anchor) {
  if (std::ranges::any_of(anchor.state.values, has_world) && !worlds_are_exact()) {
    warn(fmt::format("going on from a copy of frame {}, which on this engine may drift from the first run",
                     anchor.frame),
         "the inputs of earlier frames were forgotten, so there can be no replay");
  }
  fork_worlds(anchor.state);
  return anchor;
}

std::optional<Kept> with_worlds(Kept state) {
  for (const auto& [item, bytes] : std::exchange(state.worlds, {})) {
    if (restore_world(state.values[item].edit_geometry(), {bytes.data(), bytes.size()})) return std::nullopt;
  }
  return state;
}

}  // namespace

Player::Track& Player::track_of(const Code::Simulation& simulation) {
  const auto found = std::ranges::find(tracks_, simulation.op, &Track::op);
  return found != tracks_.end() ? *found : tracks_.emplace_back(Track{simulation.op});
}

bool Player::feeds(ir::OpId simulation, ir::OpId reader) {
  std::vector<bool>& known = feeders_[reader];
  if (known.empty()) known = ir::find_feeders(program_.graph, reader, true);
  return known[simulation];
}

void Player::play_to(Machine& machine, int target, bool live, Enter enter) {
  const std::vector<Code::Simulation>& simulations = machine.code().simulations;
  plan(machine, target, live);
  frame_.reset();
  phases_.resize(simulations.size());
  for (int frame = std::ranges::min(tracks_, {}, &Track::first).first;; ++frame) {
    for (size_t i = 0; i < simulations.size(); ++i) {
      Track& track = track_of(simulations[i]);
      phases_[i] = frame < track.first    ? Phase::Idle
                   : frame == track.first ? track.first_phase
                                          : Phase::Advance;
      if (track.states.empty() || frame < track.first) continue;
      load(machine, simulations[i], *std::exchange(track.states[frame - track.first], nullptr));
      phases_[i] = Phase::Hold;
    }
    // The worlds that a simulation starts from were used up the last time.
    if (std::ranges::count(phases_, Phase::Start) > 0) machine.forget_run();
    const Clock::time_point start = recall_.cache() != nullptr ? Clock::now() : Clock::time_point();
    enter(frame, phases_);
    const Clock::duration work = recall_.cache() != nullptr ? Clock::now() - start : Clock::duration();
    for (size_t i = 0; i < simulations.size(); ++i) {
      if (phases_[i] != Phase::Start && phases_[i] != Phase::Advance) continue;
      if (const Notes* notes = machine.notes_of(simulations[i]))
        track_of(simulations[i]).notes.add(*notes, frame);
      if (recall_.cache() != nullptr) store(machine, simulations[i], frame, work);
    }
    if (frame == target) break;
  }
  frame_ = target;
}

void Player::plan(Machine& machine, int target, bool live) {
  const std::vector<Code::Simulation>& simulations = machine.code().simulations;
  for (const Code::Simulation& simulation : simulations) track_of(simulation).states.clear();
  if (frame_ && *frame_ <= target && (recall_.cache() == nullptr || *frame_ == target) && !lacks_worlds()) {
    for (Track& track : tracks_) {
      track.first = std::min(*frame_ + 1, target);
      track.first_phase = *frame_ < target ? Phase::Advance : Phase::Hold;
    }
    return;
  }

  set_aside(machine);
  for (auto simulation = simulations.rbegin(); simulation != simulations.rend(); ++simulation) {
    int needed = target;
    for (auto reader = simulations.rbegin(); reader != simulation; ++reader) {
      if (const int first = track_of(*reader).first; first < needed && feeds(simulation->op, reader->op))
        needed = first;
    }
    if (live || may_be_forked(program_.graph, machine.code(), simulation->op) ||
        !plan_to_look_up(*simulation, needed, target)) {
      plan_to_run(machine, *simulation, needed);
    }
  }
  // With a cache, those of before the last edit and the last jump may be wanted again.
  const size_t spare = recall_.cache() != nullptr ? 2 * simulations.size() : 0;
  std::erase_if(snapshots_.left, [](const Snapshot& left) { return left.state.lacks_worlds; });
  while (snapshots_.left.size() > spare) snapshots_.left.pop_front();
}

bool Player::plan_to_look_up(const Code::Simulation& simulation, int first, int last) {
  std::vector<std::shared_ptr<const Kept>> states;
  for (int64_t frame = first; frame <= last; ++frame) {
    const Cache::Key key = recall_.key_of(simulation, static_cast<int>(frame));
    const auto left = std::ranges::find(snapshots_.left, key.entry, &Snapshot::key);
    if (left != snapshots_.left.end() && !left->state.lacks_worlds && first == last) return false;
    if (left != snapshots_.left.end() && left->state.lacks_worlds) {
      states.push_back(std::make_shared<const Kept>(left->state));
    } else if (recall_.cache() != nullptr && !gives_fields(program_.graph, simulation)) {
      states.push_back(recall_.cache()->find(key));
    }
    if (states.size() <= size_t(frame - first) || !states.back()) return false;
  }
  Track& track = track_of(simulation);
  track.first = first;
  track.states = std::move(states);
  return true;
}

bool Player::fits(const Snapshot& snapshot, const Code::Simulation& simulation, int needed) {
  if (snapshot.frame > needed || snapshot.state.lacks_worlds) return false;
  const Digest key = (snapshot.frame < needed ? recall_.essential_key_of(simulation, snapshot.frame)
                                              : recall_.key_of(simulation, snapshot.frame))
                         .entry;
  return key == snapshot.key || key == snapshot.essential_key;
}

void Player::plan_to_run(Machine& machine, const Code::Simulation& simulation, int needed) {
  const auto is_of_use = [&](const Snapshot& snapshot) { return fits(snapshot, simulation, needed); };
  auto left = snapshots_.left.end();
  for (auto each = snapshots_.left.begin(); each != snapshots_.left.end(); ++each) {
    if ((left == snapshots_.left.end() || each->frame > left->frame) && is_of_use(*each)) left = each;
  }
  const Snapshot* anchor = nullptr;
  for (const auto& [frame, all] : snapshots_.anchors) {
    if (const auto found = std::ranges::find_if(all, is_of_use); found != all.end()) anchor = &*found;
  }
  const bool has_left = left != snapshots_.left.end() && (anchor == nullptr || left->frame >= anchor->frame);
  if (!has_left && anchor == nullptr) refuse_replay_of_forgotten(simulation);
  const int64_t held = has_left            ? left->frame
                       : anchor != nullptr ? anchor->frame
                                           : int64_t{program_.frames.start} - 1;

  if (std::optional<Snapshot> checkpoint = find_checkpoint(simulation, held, needed)) {
    resume(machine, simulation, std::move(*checkpoint), needed);
  } else if (has_left) {
    resume(machine, simulation, std::move(*left), needed);
    snapshots_.left.erase(left);
  } else if (anchor != nullptr) {
    resume(machine, simulation, copy_to_go_on_from(*anchor), needed);
  } else {
    track_of(simulation) = {.op = simulation.op, .first = program_.frames.start};
  }
}

void Player::refuse_replay_of_forgotten(const Code::Simulation& simulation) {
  const std::optional<size_t> forgotten = recall_.forgotten_input(simulation.op);
  if (!forgotten) return;
  const std::string& name = program_.inputs[*forgotten].name;
  throw Error(
      fmt::format("the simulation '{}' must be replayed, but the earlier values of '{}' were forgotten",
                  program_.graph.label(program_.graph.ops[simulation.op].entry), name),
      fmt::format("undo the change that calls for it, or start afresh by setting '{}' for all frames", name));
}

std::optional<Snapshot> Player::find_checkpoint(const Code::Simulation& simulation, int64_t held,
                                                int needed) {
  // A checkpoint holds no fields or probes, so a step has to compute those.
  const bool is_whole = !gives_fields(program_.graph, simulation) &&
                        recall_.essential_items(simulation) == simulation.items.size();
  CancelPoll poll;
  for (int64_t frame = needed - (is_whole ? 0 : 1); frame > held && recall_.cache() != nullptr; --frame) {
    poll();
    const Cache::Key key = recall_.essential_key_of(simulation, static_cast<int>(frame));
    std::shared_ptr<const Kept> found = recall_.cache()->find(key);
    if (!found || found->lacks_worlds) found = recall_.cache()->find(checkpoint_key(key));
    if (std::optional<Kept> state = found ? with_worlds(*found) : std::nullopt)
      return Snapshot{key.entry, key.entry, static_cast<int>(frame), std::move(*state)};
  }
  return std::nullopt;
}

void Player::resume(Machine& machine, const Code::Simulation& simulation, Snapshot snapshot, int needed) {
  if (snapshot.frame < needed) snapshot.state.values.resize(recall_.essential_items(simulation));
  load(machine, simulation, std::move(snapshot.state));
  Track& track = track_of(simulation);
  track.first = std::min(snapshot.frame + 1, needed);
  track.first_phase = snapshot.frame < needed ? Phase::Advance : Phase::Hold;
}

Snapshot Player::snapshot_of(Machine& machine, const Code::Simulation& simulation, int frame) {
  return {recall_.key_of(simulation, frame).entry, recall_.essential_key_of(simulation, frame).entry, frame,
          state_of(machine, simulation)};
}

Kept Player::state_of(Machine& machine, const Code::Simulation& simulation) {
  const Track& track = track_of(simulation);
  Kept state{.warnings = recall_.keys().detach(track.notes), .lacks_worlds = track.lacks_worlds};
  for (const Slot slot : simulation.items)
    state.values.push_back(slot != ir::none ? machine.slot(slot) : Value());
  return state;
}

void Player::load(Machine& machine, const Code::Simulation& simulation, Kept state) {
  Track& track = track_of(simulation);
  track.notes = recall_.keys().attach(state.warnings, machine.code());
  track.lacks_worlds = state.lacks_worlds;
  for (size_t i = 0; i < std::min(simulation.items.size(), state.values.size()); ++i) {
    if (simulation.items[i] != ir::none) machine.slot(simulation.items[i]) = std::move(state.values[i]);
  }
}

void Player::store(Machine& machine, const Code::Simulation& simulation, int frame,
                   std::chrono::nanoseconds work) {
  Track& track = track_of(simulation);
  const Cache::Key key = recall_.essential_key_of(simulation, frame);
  Kept state = state_of(machine, simulation);
  track.unsaved_work += work;
  const bool saves = track.unsaved_work >= checkpoint_patience * track.saving_time &&
                     std::ranges::any_of(state.values, has_world) && worlds_are_exact();
  std::map<size_t, Scratch<char>> worlds;
  const Clock::time_point start = Clock::now();
  for (size_t i = 0; i < state.values.size(); ++i) {
    Value& value = state.values[i];
    if (saves && has_world(value)) {
      const std::string bytes = save_world(value.geometry());
      std::ranges::copy(bytes, (worlds[i] = Scratch<char>(bytes.size())).begin());
    }
    state.lacks_worlds = drop_world(value) || state.lacks_worlds;
    if (value.is_field()) value = Value::zero(value.type());
  }
  const auto worth = work * worth_in_series(uint32_t(frame) - uint32_t(program_.frames.start));
  if (const size_t essential = recall_.essential_items(simulation); essential < state.values.size()) {
    recall_.cache()->keep(recall_.key_of(simulation, frame),
                          {state.values, state.warnings, {}, state.lacks_worlds}, worth);
    state.values.resize(essential);
  }
  if (saves) {
    track.saving_time = Clock::now() - start;
    // Frames that were thinned out can only be had again by way of these.
    constexpr double preference = 4;
    recall_.cache()->keep(
        checkpoint_key(key), {state.values, state.warnings, std::move(worlds)},
        std::exchange(track.unsaved_work, {}) * preference * worth_in_series(track.checkpoints++));
  }
  recall_.cache()->keep(key, std::move(state), worth);
}

Notes Player::notes() const {
  std::vector<Note> all;
  for (const Track& track : tracks_) all.insert(all.end(), track.notes.begin(), track.notes.end());
  std::ranges::stable_sort(all, {}, &Note::frame);
  Notes notes;
  for (const Note& note : all) notes.add(note);
  return notes;
}

void Player::set_aside(Machine& machine) {
  const std::optional<int> frame = std::exchange(frame_, std::nullopt);
  if (!frame) return;
  // It lets go of the copies that the simulations gave out, so that each world has one owner.
  machine.leave_frame();
  for (const Code::Simulation& simulation : machine.code().simulations) {
    snapshots_.left.push_back(snapshot_of(machine, simulation, *frame));
    for (const Slot slot : simulation.items) {
      if (slot != ir::none) machine.slot(slot).release();
    }
  }
}

void Player::take_over(const Machine& machine, int frame, bool has_worlds) {
  for (const Code::Simulation& simulation : machine.code().simulations)
    track_of(simulation) = {.op = simulation.op, .lacks_worlds = !has_worlds};
  frame_ = frame;
}

void Player::anchor(Machine& machine) {
  std::vector<Snapshot> copies;
  for (const Code::Simulation& simulation : machine.code().simulations) {
    copies.push_back(snapshot_of(machine, simulation, *frame_));
    fork_worlds(copies.back().state);
  }
  snapshots_.anchors[*frame_] = std::move(copies);
}

void Player::drop_stale_anchors(const Code& code) {
  std::erase_if(snapshots_.anchors, [&](const auto& anchor) {
    return std::ranges::any_of(code.simulations, [&](const Code::Simulation& simulation) {
      return std::ranges::count(anchor.second, recall_.key_of(simulation, anchor.first).entry,
                                &Snapshot::key) == 0;
    });
  });
}

}  // namespace scree
