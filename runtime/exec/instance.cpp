#include "runtime/exec/instance.hpp"

#include <algorithm>

#include "runtime/compile/builder.hpp"

namespace scree {
namespace {

constexpr int always = INT32_MIN;

}  // namespace

Instance::Instance(std::shared_ptr<const Program> program, InstanceOptions options)
    : program_(std::move(program)),
      execution_(std::move(options.run)),
      code_(program_->code),
      inputs_(program_->inputs.size()),
      applied_(inputs_.size()) {
  for (const std::string& name : options.outputs) {
    const size_t index = program_->output_index(name);
    if (std::count(schedule_.outputs.begin(), schedule_.outputs.end(), index) == 0)
      schedule_.outputs.push_back(index);
  }
  if (!code_) {
    code_ = std::make_shared<Code>();
  } else if (!schedule_.outputs.empty() && schedule_.outputs.size() < program_->outputs.size()) {
    code_ = std::make_shared<Code>(generate_code(program_->graph, schedule_));
  }
  for (size_t i = 0; i < inputs_.size(); ++i) {
    if (const std::optional<Value>& fallback = program_->inputs[i].default_value)
      inputs_[i][always] = *fallback;
  }
  if (options.profile) costs_.resize(program_->graph.ops.size());
  execution_.on_warning = [this](const std::string& message, const std::string& hint) {
    add_warning(message, hint);
  };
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
  if (frame_ >= frame) frame_.reset();
  // Only an input that changes is worth the boundary that keeps the rest of the graph's results.
  std::vector<size_t>& tuned = schedule_.tuned_inputs;
  if ((machine_ || frame != always) && std::count(tuned.begin(), tuned.end(), input) == 0) {
    tuned.push_back(input);
    reschedule_ = true;
  }
}

void Instance::check_runnable(int frame) const {
  std::vector<Diagnostic> faults;
  for (size_t i = 0; i < inputs_.size(); ++i) {
    const InputInfo& input = program_->inputs[i];
    if (!input.required || inputs_[i].contains(always)) continue;
    const bool is_file =
        input.type == Type::Geometry || input.type == Type::Path || input.type == Type::Graph;
    faults.push_back({input.place, fmt::format("the input '{}' has no default, and was not set", input.name),
                      fmt::format("give it {}, as with --set {}={}", described({input.type}), input.name,
                                  is_file ? "FILE" : "VALUE")});
  }
  if (frame < program_->frames.start) {
    faults.push_back({{},
                      fmt::format("frame {} is before the start frame of {}, which is {}", frame,
                                  program_->path, program_->frames.start)});
  }
  if (!faults.empty()) throw GraphError(GraphError::Stage::Invalid, std::move(faults));
}

void Instance::evaluate(int frame) {
  check_runnable(frame);
  if (this->frame() == frame) return;
  outputs_ready_ = false;
  std::optional<Diagnostic> fault;
  try {
    return execution_.run([&] {
      play_to(frame);
      machine_->compute_outputs();
      outputs_ready_ = true;
    });
  } catch (const Error& problem) {
    fault = describe(problem.what(), problem.hint());
  } catch (const std::bad_alloc&) {
    fault = describe("there is not enough memory", "use fewer elements");
  } catch (const std::logic_error& problem) {
    fault = describe(fmt::format("internal error: {}", problem.what()),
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
}

void Instance::play_to(int frame) {
  if (!machine_ || reschedule_) build_machine();
  if (!simulates()) return enter(frame, Machine::Phase::Hold);
  if (!frame_ || *frame_ > frame) {
    machine_->forget_run();
    enter(program_->frames.start, Machine::Phase::Start);
  }
  while (*frame_ < frame) enter(*frame_ + 1, Machine::Phase::Advance);
}

void Instance::enter(int frame, Machine::Phase phase) {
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
  machine_->enter_frame(frame, phase);
  frame_ = frame;
  if (on_frame) on_frame(frame);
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
    const auto to = std::find_if(code_->simulations.begin(), code_->simulations.end(),
                                 [&](const Code::Simulation& other) { return other.op == from.op; });
    for (size_t i = 0; i < from.items.size(); ++i) {
      if (from.items[i] != ir::none) machine_->slot(to->items[i]) = std::move(old->slot(from.items[i]));
    }
  }
  enter(*frame_, Machine::Phase::Hold);
}

const Value& Instance::output(std::string_view name) {
  const size_t index = program_->output_index(name);
  if (!frame()) fail("no frame has been evaluated with the current inputs");
  const Slot slot = machine_->code().outputs[index];
  if (slot == ir::none) fail("the output '{}' is not among those that were asked for", name);
  return machine_->slot(slot);
}

Diagnostic Instance::describe(std::string message, std::string hint) const {
  const ir::OpId id = machine_ ? machine_->current_op() : ir::none;
  if (id == ir::none) {
    Diagnostic fault{{}, fmt::format("on frame {}: {}", running_frame_, message), std::move(hint)};
    fault.location.file = program_->path;
    return fault;
  }
  const ir::Graph& graph = program_->graph;
  const ir::Op& op = graph.ops[id];
  const ir::Entry& entry = graph.entries[op.entry];
  return {
      op.place.source != nullptr ? op.place : entry.place,
      fmt::format("in '{}' ({}), frame {}: {}", graph.label(op.entry), entry.type, running_frame_, message),
      std::move(hint), graph.uses_of_groups(op.entry)};
}

void Instance::add_warning(const std::string& message, const std::string& hint) {
  // The same warning with another count in it is no news.
  std::string topic = message;
  std::erase_if(topic, [](char c) { return (c >= '0' && c <= '9') || c == 's' || c == '.'; });
  const ir::OpId id = machine_ ? machine_->current_op() : ir::none;
  if (!warned_.emplace(id != ir::none ? program_->graph.ops[id].entry : ir::none, topic).second) return;
  warnings_.push_back(id != ir::none ? describe(message, hint) : Diagnostic{{}, message, hint});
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
