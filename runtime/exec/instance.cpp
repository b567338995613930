#include "runtime/exec/instance.hpp"

#include <algorithm>

#include "runtime/compile/builder.hpp"
#include "runtime/exec/baker.hpp"
#include "runtime/exec/saving.hpp"
#include "runtime/exec/state.hpp"

namespace scree {

using bake::always;

Instance::Instance(std::shared_ptr<const Program> program, InstanceOptions options)
    : program_(std::move(program)),
      execution_(watching_files(std::move(options.run), !options.bake.folder.empty())),
      code_(program_->code),
      inputs_(program_->inputs.size()),
      applied_(inputs_.size()),
      bake_(std::move(options.bake)) {
  // So that a bake holds whatever may be read from it after an edit.
  schedule_.whole_simulations = !bake_.folder.empty();
  for (const std::string& name : options.outputs) {
    const size_t index = program_->output_index(name);
    if (std::count(schedule_.outputs.begin(), schedule_.outputs.end(), index) == 0)
      schedule_.outputs.push_back(index);
  }
  if (!code_) {
    code_ = std::make_shared<Code>();
  } else if (schedule_.whole_simulations ||
             (!schedule_.outputs.empty() && schedule_.outputs.size() < program_->outputs.size())) {
    code_ = std::make_shared<Code>(generate_code(program_->graph, schedule_));
  }
  for (size_t i = 0; i < inputs_.size(); ++i) {
    if (const std::optional<Value>& fallback = program_->inputs[i].default_value)
      inputs_[i][always] = *fallback;
  }
  if (options.profile) costs_.resize(program_->graph.ops.size());
  execution_.on_warning = [this](const std::string& message, const std::string& hint) {
    if (baker_ && current_op() != ir::none) baker_->note_warning(current_op(), running_frame_, message, hint);
    add_warning(current_op(), running_frame_, message, hint);
  };
  if (!bake_.folder.empty())
    execution_.on_file_read = [this](const std::string& path, std::string_view bytes) {
      note_file(path, bytes);
    };
}

/// A file that is looked for and missing, such as a texture, matters to a bake too.
RunOptions Instance::watching_files(RunOptions options, bool bakes) {
  if (!bakes) return options;
  options.resolver = [this, resolver = std::move(options.resolver)](const std::string& path) {
    note_file(path, std::nullopt);
    return resolver ? resolver(path) : std::nullopt;
  };
  return options;
}

void Instance::note_file(const std::string& path, std::optional<std::string_view> contents) {
  if (baker_ && current_op() != ir::none) baker_->note_file(current_op(), path, contents);
}

Instance::~Instance() = default;

void Instance::set_input(std::string_view name, const Value& value) { set_input_from(always, name, value); }

void Instance::set_input_from(int frame, std::string_view name, const Value& value) {
  const size_t input = program_->input_index(name);
  Value admitted = program_->inputs[input].admit(value);
  if (frame <= program_->frames.start) frame = always;
  Timeline& timeline = inputs_[input];
  timeline.erase(timeline.lower_bound(frame), timeline.end());
  timeline[frame] = std::move(admitted);

  if (applied_[input] >= frame) applied_[input].reset();
  if (baker_) baker_->forget_input(input, frame);
  if (baker_ && frame_ >= frame) abandon();
  if (frame_ >= frame) frame_.reset();
  if (inherited_ && inherited_->frame >= frame) inherited_.reset();
  // Only an input that changes is worth the boundary that keeps the rest of the graph's results.
  if (machine_ || frame != always) mark_tuned(input);
}

void Instance::mark_tuned(size_t input) {
  std::vector<size_t>& tuned = schedule_.tuned_inputs;
  if (std::count(tuned.begin(), tuned.end(), input) > 0) return;
  tuned.push_back(input);
  reschedule_ = true;
}

void Instance::check_runnable(int frame) const {
  std::vector<Diagnostic> faults;
  for (size_t i = 0; i < inputs_.size(); ++i) {
    const InputInfo& input = program_->inputs[i];
    if (!input.required || inputs_[i].contains(always)) continue;
    const bool is_file =
        input.type == Type::Geometry || input.type == Type::Path || input.type == Type::Graph;
    faults.push_back({input.place, fmt::format("the input '{}' has no default, and was not set", input.name),
                      fmt::format("give it {}; on the command line, --set {}={}", described({input.type}),
                                  input.name, is_file ? "FILE" : "VALUE")});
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

void Instance::reach(int frame, bool live) {
  check_runnable(frame);
  outputs_ready_ = false;
  std::optional<Diagnostic> fault;
  const auto blame = [&](std::string message, std::string hint) {
    fault = describe(current_op(), running_frame_, std::move(message), std::move(hint));
  };
  try {
    return execution_.run([&] {
      if (!machine_ || reschedule_) build_machine();
      if (inherited_) follow_inherited(frame);
      bake_.folder.empty() ? play_to(frame) : play_baked(frame, live);
      machine_->compute_outputs();
      outputs_ready_ = true;
    });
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
  throw GraphError(GraphError::Stage::Running, {*fault});
}

/// Values may have been moved out of their slots when the run stopped.
void Instance::abandon() {
  machine_.reset();
  frame_.reset();
  stalled_.clear();
  if (baker_) baker_->forget_machine();
}

void Instance::play_to(int frame) {
  if (!simulates() || frame_ == frame) return enter(frame, Machine::Phase::Hold);
  if (frame_ && *frame_ < frame && !stalled_.empty())
    warn(fmt::format("replaying from the start in order to go on from frame {}: {}", *frame_, stalled_));
  if (!frame_ || *frame_ > frame || !stalled_.empty()) {
    stalled_.clear();
    machine_->forget_run();
    enter(program_->frames.start, Machine::Phase::Start);
  }
  while (*frame_ < frame) enter(*frame_ + 1, Machine::Phase::Advance);
}

void Instance::play_baked(int frame, bool live) {
  running_frame_ = frame;
  if (!simulates()) {
    warn("there is nothing to bake, since no simulation feeds the outputs");
    return play_to(frame);
  }
  if (!baker_) baker_ = std::make_unique<Baker>(*program_, *code_, schedule_, bake_, inputs_);
  baker_->play_to(*machine_, frame, live, [&](int next, std::span<const Machine::Phase> phases) {
    baker_->report_warnings([&](ir::OpId op, const bake::Warning& warning) {
      add_warning(op, warning.frame, warning.message, warning.hint);
    });
    enter(next, phases);
  });
}

void Instance::enter(int frame, Machine::Phase phase) {
  phases_.assign(code_->simulations.size(), phase);
  enter(frame, phases_);
}

void Instance::enter(int frame, std::span<const Machine::Phase> phases) {
  enter_quietly(frame, phases);
  if (on_frame) on_frame(frame);
}

void Instance::enter_quietly(int frame, std::span<const Machine::Phase> phases) {
  running_frame_ = frame;
  for (size_t i = 0; i < inputs_.size(); ++i) {
    const auto after = inputs_[i].upper_bound(frame);
    const bool is_set = after != inputs_[i].begin();
    const int since = is_set ? std::prev(after)->first : always;
    if (applied_[i] == since) continue;
    machine_->set_input(i, is_set ? &std::prev(after)->second : nullptr);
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
      machine_, std::make_unique<Machine>(*program_, code_, costs_.empty() ? nullptr : &costs_));
  std::fill(applied_.begin(), applied_.end(), std::nullopt);
  if (!old || !frame_) return;
  for (const Code::Simulation& from : old->code().simulations) {
    const Code::Simulation& to = find_simulation(*code_, from.op);
    for (size_t i = 0; i < from.items.size(); ++i) {
      if (from.items[i] != ir::none) machine_->slot(to.items[i]) = std::move(old->slot(from.items[i]));
    }
  }
  phases_.assign(code_->simulations.size(), Machine::Phase::Hold);
  enter_quietly(*frame_, phases_);
}

const Value& Instance::output(std::string_view name) {
  const size_t index = program_->output_index(name);
  if (!frame()) fail("no frame has been evaluated with the current inputs");
  const Slot slot = machine_->code().outputs[index];
  if (slot == ir::none) fail("the output '{}' is not among those that were asked for", name);
  return machine_->slot(slot);
}

Diagnostic Instance::describe(ir::OpId id, int frame, std::string message, std::string hint) const {
  if (id == ir::none) {
    Diagnostic fault{{}, fmt::format("on frame {}: {}", frame, message), std::move(hint)};
    fault.location.file = program_->path;
    return fault;
  }
  const ir::Graph& graph = program_->graph;
  const ir::Op& op = graph.ops[id];
  const ir::Entry& entry = graph.entries[op.entry];
  return {op.place.source != nullptr ? op.place : entry.place,
          fmt::format("in '{}' ({}), frame {}: {}", graph.label(op.entry), entry.type, frame, message),
          std::move(hint), graph.uses_of_groups(op.entry)};
}

void Instance::add_warning(ir::OpId id, int frame, const std::string& message, const std::string& hint) {
  const ir::EntryId entry = id != ir::none ? program_->graph.ops[id].entry : ir::none;
  if (!warned_.emplace(entry, topic_of(message)).second) return;
  warnings_.push_back(id != ir::none ? describe(id, frame, message, hint) : Diagnostic{{}, message, hint});
  warnings_.back().severity = Diagnostic::Severity::Warning;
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
