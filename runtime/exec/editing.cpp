// What a host changes in a running instance: its inputs, its program, and how much of its past it keeps.
#include <algorithm>

#include "core/base/pool.hpp"
#include "runtime/exec/baker.hpp"
#include "runtime/exec/saving.hpp"

namespace scree {

using bake::always;

/// Outside the instance's own run, so that a request to cancel waits for the call that it is meant for.
void Instance::keep_books(FunctionRef<void()> work) {
  if (!bookkeeping_) bookkeeping_.emplace(resolving_here({.threads = 1}));
  bookkeeping_->run(work);
}

void Instance::set_aside() {
  if (machine_) inherited_ ? player_->forget_machine() : player_->set_aside(*machine_);
}

void Instance::set_input(std::string_view name, const Value& value) { set_input_from(always, name, value); }

void Instance::set_input_from(int frame, std::string_view name, const Value& value) {
  const size_t input = program_->input_index(name);
  Value admitted = program_->inputs[input].admit(value);
  if (frame <= program_->frames.start) frame = always;
  if (frame != always && frame <= inputs_->horizon(input)) {
    throw Error(fmt::format("'{}' cannot change on frame {}, since its values up to frame {} were forgotten",
                            name, frame, inputs_->horizon(input)),
                "change it on a later frame, or for all frames");
  }
  // Naming a file again is how a host says that it has changed.
  const bool names_file = admitted.type() == Type::Path;
  // A node that keeps what it has read tells by the value whether the file was named again.
  if (names_file) admitted = Path{admitted.text()};
  const bool changes_the_past = frame_ >= frame;
  bool is_same = false;
  if (changes_the_past) {
    keep_books([&] {
      is_same = !names_file && inputs_->has_already(input, frame, admitted);
      if (!is_same) set_aside();
    });
  }
  if (changes_the_past && !is_same) {
    baker_ ? abandon() : frame_.reset();
    if (cache_) cache_->age();
  }
  inputs_->set_from(input, frame, std::move(admitted));
  if (is_same) return;

  if (inherited_ && inherited_->frame >= frame) drop_inherited();
  if (applied_[input] >= frame) applied_[input].reset();
  if (baker_) baker_->forget_input(input, frame);
  checks_files_ = checks_files_ || (names_file && frame == always);
  // Only an input that changes is worth the boundary that keeps the rest of the graph's results.
  if (machine_ || frame != always) mark_tuned(input);
}

void Instance::mark_tuned(size_t input) {
  std::vector<size_t>& tuned = schedule_.tuned_inputs;
  if (std::count(tuned.begin(), tuned.end(), input) > 0) return;
  tuned.push_back(input);
  reschedule_ = true;
}

void Instance::update(std::shared_ptr<const Program> program, UpdateOptions options) {
  for (const std::string& name : options.outputs.value_or(output_names_)) program->output_index(name);
  auto inputs = std::make_unique<Timelines>(*program, execution_.pool());
  if (options.keeps_inputs) inputs->take_settings(*program, *program_, *inputs_);

  keep_books([&] {
    set_aside();
    close_files();
  });
  abandon();
  if (cache_) cache_->age();
  if (options.outputs) output_names_ = std::move(*options.outputs);
  if (options.resolver) resolver_ = std::move(*options.resolver);
  inputs->take_reservation(*inputs_);
  start_program(std::move(program), std::move(inputs));
  if (!inherited_) return;
  drop_inherited();
  execution_.on_warning(
      "another version of Scree saved the instance, and the edited graph gives this one's results", "");
}

void Instance::close_files() {
  if (follows_files_ && files_.close([&](ir::OpId op) { return recall_->keys().name(op); })) return;
  if (cache_) cache_->clear();
  snapshots_ = {};
}

void Instance::check_files() {
  checks_files_ = false;
  set_aside();
  frame_.reset();
  close_files();
  recall_->forget_keys();
  if (!follows_files_) return;
  recall_->keys();
  if (files_.found_changes()) abandon();
}

void Instance::forget_before(int frame) {
  if (!bake_.folder.empty()) {
    throw Error("an instance that bakes cannot forget its inputs",
                "a bake tells by them whether it is stale");
  }
  if (frame <= program_->frames.start) return;
  const int base = simulates() ? anchor_near(frame) : frame;
  keep_books([&] {
    inputs_->close_before(frame);
    inputs_->drop_before(base);
  });
  std::fill(applied_.begin(), applied_.end(), std::nullopt);
}

/// Gives the last frame up to this one from which the simulations can be replayed.
///
/// A host that forgets all but a window of frames, again and again, never pays for a replay: each call leaves
/// an anchor at the present frame, which serves once the window has passed it.
int Instance::anchor_near(int frame) {
  using Clock = std::chrono::steady_clock;
  auto& anchors = snapshots_.anchors;
  keep_books([&] { player_->drop_stale_anchors(*code_); });
  const auto base = [&] {
    const auto after = anchors.upper_bound(frame);
    return after != anchors.begin() ? std::prev(after)->first : program_->frames.start;
  };
  const auto anchor = [&](int at) {
    reach(at, true);
    const Clock::time_point start = Clock::now();
    execution_.run([&] { player_->anchor(*machine_); });
    // A host that forgets on every frame must not spend its time on copying worlds.
    constexpr int patience = 20;
    next_anchor_ = Clock::now() + patience * (Clock::now() - start);
  };
  const int present = frame_.value_or(frame);
  const int64_t window = int64_t{present} - frame;
  const bool is_pending = anchors.upper_bound(frame) != anchors.end();
  if (window > 0 && !is_pending && frame - base() > window + 1) anchor(frame);
  // The changes pile up during the wait, so one slow copy must not let them reach the limit.
  const Pool& pool = *execution_.pool();
  const bool is_due = Clock::now() >= next_anchor_ || used_bytes(pool) > limit_bytes(pool) / 2;
  if (!anchors.contains(present) && (window > 0 ? !is_pending : is_due)) anchor(present);
  anchors.erase(anchors.begin(), anchors.lower_bound(base()));
  return base();
}

}  // namespace scree
