#include "runtime/exec/instance.hpp"

#include <algorithm>

#include "core/base/option_names.hpp"
#include "runtime/compile/builder.hpp"
#include "runtime/exec/baker.hpp"
#include "runtime/exec/saving.hpp"
#include "runtime/exec/state.hpp"

namespace scree {

using bake::always;

Instance::Instance(const std::shared_ptr<const Program>& program, InstanceOptions options)
    : resolver_(options.run.resolver),
      execution_(resolving_here(std::move(options.run))),
      output_names_(std::move(options.outputs)),
      bake_(std::move(options.bake)),
      profiles_(options.profile),
      follows_files_(bake_.folder.empty() && (options.follows_files || options.cache_budget > 0)),
      is_watched_(options.is_watched) {
  if (options.cache_budget > 0 && bake_.folder.empty()) cache_.emplace(options.cache_budget);
  start_program(program, std::make_unique<Timelines>(*program, execution_.pool()));
  set_reclaimer(*execution_.pool(), [this](size_t lacking) {
    const bool helps = cache_ && cache_->give_back(lacking);
    memory_ran_out_ = memory_ran_out_ || !helps;
    return helps;
  });
  execution_.on_warning = [this](const std::string& message, const std::string& hint) {
    if (!machine_ || !machine_->note(message, hint))
      warnings_.add(*program_, ir::none, running_frame_, {message, hint, topic_of(message)});
  };
  execution_.on_file_read = [this](const std::string& path, std::string_view bytes) {
    note_file(path, bytes);
  };
}

Instance::~Instance() { set_reclaimer(*execution_.pool(), {}); }

void Instance::start_program(std::shared_ptr<const Program> program, std::unique_ptr<Timelines> inputs) {
  is_frugal_ = false;
  program_ = std::move(program);
  // So that a bake holds whatever may be read from it after an edit.
  schedule_ = {.whole_simulations = !bake_.folder.empty() || is_watched_, .cached = cache_.has_value()};
  for (const std::string& name : output_names_) {
    const size_t index = program_->output_index(name);
    if (std::ranges::count(schedule_.outputs, index) == 0) schedule_.outputs.push_back(index);
  }
  take_inputs(std::move(inputs));
  const bool is_plain = !schedule_.whole_simulations && !schedule_.cached && schedule_.tuned_inputs.empty() &&
                        (schedule_.outputs.empty() || schedule_.outputs.size() == program_->outputs.size());
  code_ = !program_->code ? std::make_shared<Code>()
          : is_plain      ? program_->code
                          : std::make_shared<Code>(generate_code(program_->graph, schedule_));
  costs_.assign(profiles_ || is_watched_ ? program_->graph.ops.size() : 0, {});
  reschedule_ = checks_files_ = false;
  warnings_ = {};
}

void Instance::take_inputs(std::unique_ptr<Timelines> inputs) {
  baker_.reset();
  inputs_ = std::move(inputs);
  for (size_t i = 0; i < program_->inputs.size(); ++i) {
    if (inputs_->all()[i].upper_bound(always) != inputs_->all()[i].end()) mark_tuned(i);
  }
  recall_.emplace(*program_, *inputs_, files_).use(schedule_.cached ? &*cache_ : nullptr);
  player_.emplace(*program_, *recall_, snapshots_);
  applied_.assign(program_->inputs.size(), std::nullopt);
}

/// A file that is looked for and missing, such as a texture, matters to a bake and a cache too.
RunOptions Instance::resolving_here(RunOptions options) {
  options.resolver = [this](const std::string& path) {
    note_file(path, std::nullopt);
    const std::lock_guard lock(file_mutex_);
    return resolver_ ? resolver_(path) : std::nullopt;
  };
  return options;
}

void Instance::note_file(const std::string& path, std::optional<std::string_view> contents) {
  const ir::OpId op = current_op();
  if (op == ir::none) return;
  if (follows_files_) files_.note(op, path, contents ? bake::digest_of(*contents) : Digest{});
  const std::lock_guard lock(file_mutex_);
  if (baker_) baker_->note_file(op, path, contents);
}

void Instance::check_runnable(int frame) const {
  std::vector<Diagnostic> faults;
  for (size_t i = 0; i < program_->inputs.size(); ++i) {
    const InputInfo& input = program_->inputs[i];
    if (frame < inputs_->horizon(i)) {
      faults.push_back(
          {input.place,
           fmt::format("frame {} is before frame {}, up to which the values of '{}' were forgotten", frame,
                       inputs_->horizon(i), input.name),
           "setting the input for all frames starts afresh"});
    }
    if (!input.required || inputs_->all()[i].contains(always)) continue;
    const bool is_file =
        input.type == Type::Geometry || input.type == Type::Path || input.type == Type::Graph;
    faults.push_back(
        {input.place, fmt::format("the input '{}' has no default, and was not set", input.name),
         "give it " + described({input.type}) +
             (is_command_line() ? fmt::format(": --set {}={}", input.name, is_file ? "FILE" : "VALUE")
                                : "")});
  }
  if (frame < program_->frames.start) {
    faults.push_back({{},
                      fmt::format("frame {} is before the start frame of {}, which is {}", frame,
                                  program_->path, program_->frames.start)});
  }
  if (!faults.empty()) throw GraphError(GraphError::Stage::Invalid, std::move(faults));
}

void Instance::evaluate(int frame) {
  if (this->frame() != frame) reach(frame, false);
}

void Instance::simulate(int frame) { reach(frame, false, false); }

std::vector<std::pair<int, int>> Instance::simulated_frames(int last) {
  std::vector<std::pair<int, int>> ranges;
  if (recall_->cache() == nullptr) return ranges;
  keep_books([&] {
    for (int64_t each = program_->frames.start; each <= last; ++each) {
      const int frame = static_cast<int>(each);
      const bool is_held = std::ranges::all_of(code_->simulations, [&](const Code::Simulation& simulation) {
        return cache_->has(recall_->essential_key_of(simulation, frame));
      });
      if (!is_held) continue;
      if (ranges.empty() || ranges.back().second + 1 < frame) ranges.emplace_back(frame, frame);
      ranges.back().second = frame;
    }
  });
  return ranges;
}

void Instance::reach(int frame, bool live, bool with_outputs) {
  check_runnable(frame);
  outputs_ready_ = false;
  std::optional<Diagnostic> fault;
  const auto blame = [&](std::string message, std::string hint) {
    fault = describe(*program_, current_op(), running_frame_, std::move(message), std::move(hint));
  };
  try {
    return execution_.run([&] { reach_within_limit(frame, live, with_outputs); });
  } catch (const Error& problem) {
    blame(problem.what(), problem.hint());
  } catch (const std::bad_alloc&) {
    blame("there is not enough memory", "use fewer elements");
  } catch (const std::logic_error& problem) {
    blame(fmt::format("internal error: {}", problem.what()),
          "this is a fault in Scree: please report it with the graph");
  } catch (...) {
    abandon();
    throw;
  }
  abandon();
  // The way out may be to mend a file.
  checks_files_ = true;
  throw GraphError(GraphError::Stage::Running, {*fault});
}

/// Sharing arrays with the cache and running things side by side take memory that the run could do without,
/// so a run that hits the limit is tried again without them.
void Instance::reach_within_limit(int frame, bool live, bool with_outputs) {
  memory_ran_out_ = false;
  try {
    return compute(frame, live, with_outputs);
  } catch (const Error&) {
    if (!memory_ran_out_ || is_frugal_ || !(cache_ || (machine_ && machine_->has_spread()))) throw;
  }
  be_frugal(true);
  try {
    compute(frame, live, with_outputs);
  } catch (const Error&) {
    be_frugal(false);
    throw;
  }
}

void Instance::be_frugal(bool frugal) {
  if (frugal) {
    abandon();
    snapshots_.left.clear();
    if (cache_) cache_->clear();
  }
  is_frugal_ = frugal;
  schedule_.cached = cache_ && !frugal;
  recall_->use(schedule_.cached ? &*cache_ : nullptr);
  reschedule_ = true;
}

void Instance::compute(int frame, bool live, bool with_outputs) {
  running_frame_ = frame;
  if (checks_files_) check_files();
  if (!machine_ || reschedule_) build_machine();
  try {
    if (inherited_) follow_inherited(frame);
    bake_.folder.empty() ? play_to(frame, live) : play_baked(frame, live);
    if (with_outputs) machine_->compute_outputs();
  } catch (...) {
    collect_notes();
    // What comes after the simulations leaves their state alone.
    if (cache_ || follows_files_) keep_books([&] { set_aside(); });
    throw;
  }
  collect_notes();
  outputs_ready_ = with_outputs;
}

void Instance::collect_notes() {
  notes_ = player_->notes();
  for (const Note& note : baked_notes_) {
    if (note.frame <= running_frame_) notes_.add(note);
  }
  notes_.add(machine_->notes(), running_frame_);
  warnings_.add(*program_, notes_);
}

/// Values may have been moved out of their slots when the run stopped.
void Instance::abandon() {
  machine_.reset();
  frame_.reset();
  stalled_.clear();
  baked_notes_ = {};
  player_->forget_machine();
  if (baker_) baker_->forget_machine();
}

void Instance::play_to(int frame, bool live) {
  if (!simulates()) return enter(frame, {});
  if (frame_ && *frame_ < frame && !stalled_.empty())
    warn(fmt::format("replaying from the start in order to go on from frame {}: {}", *frame_, stalled_));
  if (frame_ != frame) stalled_.clear();
  player_->play_to(*machine_, frame, live && stalled_.empty(),
                   [&](int next, std::span<const Machine::Phase> phases) { enter(next, phases); });
}

void Instance::play_baked(int frame, bool live) {
  if (!simulates()) {
    warn("there is nothing to bake, since no simulation feeds the outputs");
    return play_to(frame, live);
  }
  if (!baker_) baker_ = std::make_unique<Baker>(*program_, *code_, schedule_, bake_, inputs_->all());
  baker_->play_to(*machine_, frame, live, [&](int next, std::span<const Machine::Phase> phases) {
    baker_->report_warnings([&](ir::OpId op, const bake::Warning& warning) {
      const Note::Text text{warning.message, warning.hint, topic_of(warning.message)};
      baked_notes_.add({op, std::make_shared<const Note::Text>(text), warning.frame});
    });
    enter(next, phases);
    baked_notes_.add(machine_->notes(), next);
    for (const Note& note : machine_->notes())
      baker_->note_warning(note.op, next, note.text->message, note.text->hint);
  });
}

void Instance::enter(int frame, std::span<const Machine::Phase> phases) {
  enter_quietly(frame, phases);
  if (on_frame) on_frame(frame);
}

void Instance::enter_quietly(int frame, std::span<const Machine::Phase> phases) {
  running_frame_ = frame;
  for (size_t i = 0; i < applied_.size(); ++i) {
    const bake::Timeline::value_type* change = inputs_->at(i, frame);
    const int since = change != nullptr ? change->first : always;
    if (applied_[i] == since) continue;
    machine_->set_input(i, change != nullptr ? &change->second : nullptr);
    machine_->forget_run();
    applied_[i] = since;
  }
  machine_->enter_frame(frame, phases);
  frame_ = frame;
}

/// Carries the simulations' state over from the machine before, if there was one.
void Instance::build_machine() {
  if (std::exchange(reschedule_, false))
    code_ = std::make_shared<Code>(generate_code(program_->graph, schedule_));
  const std::unique_ptr<Machine> old = std::exchange(
      machine_, std::make_unique<Machine>(*program_, code_,
                                          Machine::Options{costs_.empty() ? nullptr : &costs_, &*recall_,
                                                           !is_frugal_ && !profiles_}));
  std::fill(applied_.begin(), applied_.end(), std::nullopt);
  if (!old || !frame_) return;
  for (const Code::Simulation& from : old->code().simulations) {
    const Code::Simulation& to = find_simulation(*code_, from.op);
    for (size_t i = 0; i < from.items.size(); ++i) {
      if (from.items[i] != ir::none) machine_->slot(to.items[i]) = std::move(old->slot(from.items[i]));
    }
  }
  enter_quietly(*frame_, std::vector(code_->simulations.size(), Machine::Phase::Hold));
}

const Value& Instance::output(std::string_view name) {
  const size_t index = program_->output_index(name);
  if (!frame()) fail("no frame has been evaluated with the current inputs");
  const Slot slot = machine_->code().outputs[index];
  if (slot == ir::none) fail("the output '{}' is not among those that were asked for", name);
  return machine_->slot(slot);
}

std::vector<Diagnostic> Instance::frame_warnings() const {
  WarningList list;
  if (frame()) list.add(*program_, notes_);
  return list.all();
}

std::vector<ProfileRow> Instance::profile() const {
  const ir::Graph& graph = program_->graph;
  std::map<ir::EntryId, Cost> by_entry;
  for (size_t id = 0; id < costs_.size(); ++id) {
    if (costs_[id].calls == 0) continue;
    Cost& total = by_entry[graph.ops[id].entry];
    total.calls = std::max(total.calls, costs_[id].calls);
    total.time += costs_[id].time;
    total.bytes_copied += costs_[id].bytes_copied;
  }
  std::vector<ProfileRow> rows;
  for (const auto& [entry, cost] : by_entry)
    rows.push_back({graph.label(entry), graph.entries[entry].type, cost});
  std::stable_sort(rows.begin(), rows.end(),
                   [](const ProfileRow& a, const ProfileRow& b) { return a.cost.time > b.cost.time; });
  return rows;
}

}  // namespace scree
