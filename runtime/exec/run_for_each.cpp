// Runs a zone's independent passes side by side, each thread on a workspace of its own.
#include "core/base/execution.hpp"
#include "core/base/parallel.hpp"
#include "runtime/compile/for_each.hpp"
#include "runtime/exec/runner.hpp"

namespace scree {
namespace {

/// A workspace for a level inside another's, with the values that the level reads from outside.
class Borrowed {
 public:
  Borrowed(const Code& code, Workspace& outer, uint32_t level) : code_(code), outer_(outer) {
    std::unique_lock lock(outer.mutex);
    if (outer.spare.empty()) {
      lock.unlock();
      space_ = std::make_unique<Workspace>(code, &outer);
      lock.lock();
    } else {
      space_ = std::move(outer.spare.back());
      outer.spare.pop_back();
    }
    space_->level = level;
    for (const Slot slot : code.levels[level].captured) space_->slots[slot] = outer.slots[slot];
  }

  Workspace& operator*() const { return *space_; }

  /// Not after a failure, which leaves the slots in disorder.
  void give_back() {
    const Code::Level& level = code_.levels[space_->level];
    for (const Slot slot : level.captured) space_->slots[slot].release();
    for (const uint32_t routine : std::exchange(space_->imported, {})) {
      space_->forget(routine);
      for (const Slot slot : code_.routines[routine].results) space_->slots[slot].release();
    }
    // Which passes share a remembered object shows in the result, so it must not depend on the threads.
    for (const uint32_t call : level.calls_that_make_objects) space_->memos[call] = {};
    const std::lock_guard lock(outer_.mutex);
    outer_.spare.push_back(std::move(space_));
  }

 private:
  const Code& code_;
  Workspace& outer_;
  std::unique_ptr<Workspace> space_;
};

}  // namespace

void Runner::import(uint32_t routine) {
  const Instruction ask[] = {{.kind = Instruction::Kind::Demand, .a = routine}, {Instruction::Kind::Stop}};
  Workspace& outer = *space_.parent;
  hand_out(outer, true, notes, [&](Runner& runner) { runner.run(ask); });
  const std::scoped_lock lock(outer.mutex, space_.mutex);
  space_.imported.push_back(routine);
  for (const Slot slot : code_.routines[routine].results) space_.slots[slot] = outer.slots[slot];
}

void Runner::run_passes(const Code::Level& level, size_t begin, size_t end, std::span<Gathered> results) {
  for (size_t pass = begin; pass < end; ++pass) {
    space_.slots[level.iteration] = static_cast<int32_t>(pass);
    run(&code_.instructions[level.start]);
    for (size_t i = 0; i < results.size(); ++i) results[i].add(std::move(space_.slots[level.items[i].given]));
  }
  for (Gathered& result : results) result.close();
}

void Runner::run_for_each(uint32_t id, size_t count) {
  const Code::Level& level = code_.levels[id];
  current_op_ = level.op;
  require_memory(count * level.items.size() * 2 * sizeof(Value));
  std::vector<Gathered> all;
  for (const Code::Level::Item& item : level.items) all.emplace_back(item.type, item.is_probe);

  const size_t grain = std::clamp<size_t>(count / 256, 1, 256);
  std::vector<std::vector<Gathered>> results(range_count(count, grain), all);
  std::vector<Notes> range_notes(range_count(count, grain));
  const auto run_range = [&](size_t range) {
    check_canceled();
    Borrowed space(code_, space_, id);
    hand_out(*space, false, range_notes[range], [&](Runner& runner) {
      runner.run_passes(level, range * grain, std::min(count, (range + 1) * grain), results[range]);
    });
    space.give_back();
  };
  const std::optional<TaskFailure> failure = spread(range_notes.size(), nullptr, run_range);
  for (size_t i = 0; i < (failure ? failure->task + 1 : range_notes.size()); ++i) notes.add(range_notes[i]);
  if (failure) std::rethrow_exception(failure->exception);

  for (size_t i = 0; i < all.size(); ++i) {
    for (std::vector<Gathered>& range : results) all[i].add(std::move(range[i]));
    space_.slots[level.items[i].gathered] = std::move(all[i]).finish();
  }
  current_op_ = ir::none;
}

}  // namespace scree
