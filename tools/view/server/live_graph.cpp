#include "tools/view/server/live_graph.hpp"

#include "core/geometry/topology.hpp"
#include "core/shape/shape.hpp"
#include "runtime/api/destinations.hpp"
#include "runtime/api/visible.hpp"
#include "tools/view/server/outline.hpp"

namespace scree::view {
namespace {

using Tap = CompileOptions::Tap;

template <class Resolve>
RunOptions resolving(RunOptions options, Resolve resolve) {
  options.resolver = resolve;
  return options;
}

bool is_for_compiler(const Setting& setting, const Program& program) {
  const auto input = std::ranges::find(program.inputs, setting.name, &InputInfo::name);
  return setting.names_socket() || (input != program.inputs.end() && input->type == Type::Graph);
}

bool has_type(const ir::Graph& graph, ir::ValueId value, Type type) {
  return value != ir::none && graph.type(value).type == type;
}

bool is_geometry(const ir::Graph& graph, ir::ValueId value) { return has_type(graph, value, Type::Geometry); }

bool is_output_of_program(const ir::Entry& entry) {
  return entry.kind == ir::Entry::Kind::Output && entry.parent == ir::none;
}

}  // namespace

LiveGraph::LiveGraph(const Options& options, Files& files)
    : options_(options),
      files_(files),
      compiler_(resolving(options.run, [this](const std::string& path) -> std::optional<std::string> {
        for (size_t i = 0; is_tapping_ && i < program_->documents.size(); ++i) {
          if (program_->documents[i]->source.path == path) return program_->documents[i]->source.text;
        }
        files_.watch(path, true);
        texts_read_.push_back(path);
        return std::nullopt;
      })) {}

std::shared_ptr<const Program> LiveGraph::compile_with(const std::string& path,
                                                       const CompileOptions& options) {
  std::shared_ptr<const Program> program;
  is_tapping_ = !options.taps.empty();
  texts_read_.clear();
  compiler_.restart_clock();
  compiler_.run([&] { program = compile_file(path, options_.registry, options); });
  return program;
}

void LiveGraph::compile(const std::string& path, const std::vector<Setting>& settings) {
  std::shared_ptr<const Program> program;
  try {
    program = compile_with(path, with_settings(settings, {.keep_links = true}));
  } catch (const GraphError&) {
    files_.open(texts_read_, false);
    throw;
  }
  files_.open(texts_read_, true);
  std::map<std::string, float> times;
  for (size_t i = 0; i < times_.size(); ++i) times[keys_[i]] = times_[i];
  program_ = std::move(program);
  compiled_settings_ = settings;
  keys_ = keys_of(*program_);
  times_.clear();
  for (const std::string& key : keys_) times_.push_back(times[key]);
  inputs_.clear();
  view_.reset();
}

bool LiveGraph::must_compile_for(const std::vector<Setting>& settings) const {
  const auto those_for_compiler = [&](std::vector<Setting> all) {
    std::erase_if(all, [&](const Setting& setting) { return !is_for_compiler(setting, *program_); });
    return all;
  };
  return !program_ || those_for_compiler(settings) != those_for_compiler(compiled_settings_);
}

bool LiveGraph::set_inputs(const std::vector<Setting>& settings, Faults& unfit) {
  decltype(inputs_) inputs;
  for (const Setting& setting : settings) {
    if (is_for_compiler(setting, *program_)) continue;
    for (Diagnostic& fault : faults_of([&] {
           inputs[setting.name] = {setting.text, parse_input(*program_, setting.name, setting.text)};
         })) {
      fault.message = fmt::format("{}={} is left out: {}", setting.name, setting.text, fault.message);
      fault.severity = Diagnostic::Severity::Warning;
      unfit.push_back(std::move(fault));
    }
  }
  // Only a new start brings a default back.
  bool has_changed =
      !std::ranges::all_of(inputs_, [&](const auto& old) { return inputs.contains(old.first); });
  if (has_changed) view_.reset();
  for (const auto& [name, input] : inputs) {
    if (inputs_.contains(name) && inputs_[name].first == input.first) continue;
    has_changed = true;
    if (view_) instance_->set_input(name, input.second);
  }
  inputs_ = std::move(inputs);
  if (has_changed) forget_frames();
  return has_changed;
}

void LiveGraph::forget_frames() {
  knows_computed_ = false;
  reached_.reset();
}

LiveGraph::Target LiveGraph::find(const View& view) const {
  const ir::Graph& graph = program_->graph;
  Target best;
  int best_rank = -1;
  for (const ir::Given& given : graph.given) {
    const ir::Entry& entry = graph.entries[given.entry];
    const bool is_named = !view.node.empty() && keys_[given.entry] == view.node;
    if (!is_named && !is_output_of_program(entry)) continue;
    const std::string& name = is_named ? given.name : entry.name;
    const int rank = (is_named ? 8 : 0) + (is_named && name == view.output    ? 4
                                           : !is_geometry(graph, given.value) ? 0
                                           : name == "scene"                  ? 3
                                           : name == "geometry"               ? 2
                                                                              : 1);
    if (rank <= best_rank) continue;
    best = {{given.entry, given.name}, given.value};
    best_rank = rank;
  }
  return best;
}

std::vector<Tap> LiveGraph::contacts_feeding(ir::ValueId value) const {
  const ir::Graph& graph = program_->graph;
  const std::vector<bool> feeds = ir::find_feeders(graph, graph.values[value].producer);
  std::vector<Tap> taps;
  for (ir::OpId id = 0; id < graph.ops.size(); ++id) {
    const ir::Op& op = graph.ops[id];
    if (feeds[id] && op.node != nullptr && op.node == program_->registry->find_built_in("time_step"))
      taps.push_back({op.entry, "contacts"});
  }
  return taps;
}

std::string LiveGraph::aim(const View& view) {
  View wanted = view;
  wanted.frame = 0;
  if (view_ == wanted) return value_name_;
  const ir::Graph& graph = program_->graph;
  std::vector<Tap> taps;
  std::vector<std::string> outputs;
  const auto ask_for = [&](const Tap& tap) {
    if (is_output_of_program(graph.entries[tap.entry]))
      return outputs.emplace_back(graph.entries[tap.entry].name);
    taps.push_back(tap);
    return outputs.emplace_back(tap_name(taps.size() - 1));
  };
  // Without its `graph` inputs a program has no values to tap, and running it says so.
  const Target target = find(program_->code ? view : View());
  const bool shows_itself = has_type(graph, target.value, Type::Geometry) ||
                            has_type(graph, target.value, Type::Shape) ||
                            has_type(graph, target.value, Type::Sdf);
  const Target scene = shows_itself || view.is_bare ? target : find({});
  const std::string value_name = ask_for(target.tap);
  const std::string scene_name = !is_geometry(graph, scene.value) ? ""
                                 : scene.tap == target.tap        ? value_name
                                                                  : ask_for(scene.tap);
  std::vector<std::string> contact_names;
  if (view.has_contacts && !view.is_bare && !scene_name.empty() && program_->code) {
    for (const Tap& tap : contacts_feeding(scene.value)) contact_names.push_back(ask_for(tap));
  }
  if (!view_ || taps != taps_ || outputs != outputs_) run_for(std::move(taps), std::move(outputs));
  view_ = wanted;
  target_ = target;
  value_name_ = value_name;
  scene_name_ = scene_name;
  contact_names_ = std::move(contact_names);
  return value_name;
}

void LiveGraph::run_for(std::vector<Tap> taps, std::vector<std::string> outputs) {
  const std::shared_ptr<const Program> program =
      taps.empty() ? program_
                   : compile_with(program_->path, with_settings(compiled_settings_, {.taps = taps}));
  view_.reset();
  if (instance_) {
    instance_->update(program, {.outputs = outputs, .keeps_inputs = false});
  } else {
    const RunOptions run = resolving(options_.run, [this](const std::string& path) {
      files_.watch(path, false);
      return std::nullopt;
    });
    const std::lock_guard lock(instance_mutex_);
    instance_ = std::make_unique<Instance>(program, InstanceOptions{.run = run,
                                                                    .outputs = outputs,
                                                                    .bake = options_.bake,
                                                                    .cache_budget = options_.cache_budget,
                                                                    .follows_files = true,
                                                                    .is_watched = true});
  }
  for (const auto& [name, input] : inputs_) instance_->set_input(name, input.second);
  taps_ = std::move(taps);
  outputs_ = std::move(outputs);
  costs_.clear();
  forget_frames();
}

bool LiveGraph::can_run_ahead() const {
  return view_ && instance_->simulates() && options_.cache_budget > 0 && options_.bake.folder.empty();
}

const LiveGraph::Ranges& LiveGraph::computed_frames() {
  if (!view_) return computed_;
  const int start = program_->frames.start;
  if (!instance_->simulates()) {
    computed_ = {{start, INT32_MAX}};
  } else if (can_run_ahead()) {
    computed_ = instance_->simulated_frames(furthest_);
  } else {
    if (!knows_computed_) computed_.clear();
    const bool is_baked = !options_.bake.folder.empty();
    if (reached_ && (!is_baked || computed_.empty() || computed_[0].second < *reached_))
      computed_ = {{is_baked ? start : *reached_, *reached_}};
  }
  knows_computed_ = true;
  return computed_;
}

/// Work is cut into frames since a cancellation within one costs the live world, and one between them
/// nothing.
int LiveGraph::next_step_to(int frame) {
  if (!can_run_ahead() || frame <= program_->frames.start) return frame;
  if (reached_ && *reached_ == frame - 1) return frame;
  int next = reached_ && *reached_ < frame ? *reached_ + 1 : program_->frames.start;
  for (const auto& [first, last] : known_frames()) {
    if (first <= frame) next = std::max(next, std::min(last, frame - 1) + 1);
  }
  return next;
}

void LiveGraph::step(int frame, FunctionRef<void()> work) {
  int frames = 0;
  instance_->on_frame = [&](int /*frame*/) { ++frames; };
  instance_->execution().restart_clock();
  reached_.reset();
  const auto start = std::chrono::steady_clock::now();
  try {
    work();
  } catch (...) {
    take_times(frames + 1);
    // Arithmetic on single numbers is not timed, so the slowest node need not be where the time went.
    const std::chrono::duration<float, std::milli> time = std::chrono::steady_clock::now() - start;
    if (slowest_ != ir::none && times_[slowest_] * float(frames + 1) < time.count() / 20) slowest_ = ir::none;
    throw;
  }
  take_times(frames);
  reached_ = frame;
  furthest_ = std::max(furthest_, frame);
  for (auto& [first, last] : computed_) {
    if (last + int64_t{1} == frame && can_run_ahead()) last = frame;
  }
}

void LiveGraph::simulate(int frame) {
  step(frame, [&] { instance_->simulate(frame); });
}

Sight LiveGraph::look(int frame) {
  step(frame, [&] { instance_->evaluate(frame); });
  const auto output = [&](const std::string& name) {
    Value value = instance_->output(name);
    drop_world(value);
    return value;
  };
  Sight sight{frame, keys_[target_.tap.entry], target_.tap.output, output(value_name_)};
  if (!scene_name_.empty()) sight.geometry = output(scene_name_).geometry();
  std::vector<Geometry> contacts;
  for (const std::string& name : contact_names_) contacts.push_back(output(name).geometry());
  if (!contacts.empty()) sight.contacts = join(std::move(contacts));
  const Type type = sight.value->type();
  if (type == Type::Shape && sight.value->as<ShapePtr>())
    sight.geometry = Geometry(shape_mesh(*sight.value->as<ShapePtr>()));
  if (type == Type::Sdf)
    as_part_of_run(instance_->execution(), [&] { sight.geometry = visible_geometry(*sight.value); });
  // A force that is the same everywhere has become a single value.
  sight.is_field =
      sight.value->is_field() || type == Type::SoftVolume ||
      (type == Type::Vector && program_->graph.entries[target_.tap.entry].type.ends_with("_field"));
  sight.faults = instance_->frame_warnings();
  return sight;
}

void LiveGraph::take_times(int frames) {
  instance_->on_frame = nullptr;
  const std::span<const Cost> costs = instance_->costs();
  costs_.resize(costs.size());
  std::map<ir::EntryId, float> spent;
  for (size_t op = 0; op < costs.size(); ++op) {
    const Cost before = std::exchange(costs_[op], costs[op]);
    if (costs[op].calls == before.calls) continue;
    const auto runs = std::min<uint64_t>(costs[op].calls - before.calls, std::max(frames, 1));
    spent[instance_->program().graph.ops[op].entry] +=
        std::chrono::duration<float, std::milli>(costs[op].time - before.time).count() / float(runs);
  }
  slowest_ = ir::none;
  for (const auto& [entry, time] : spent) {
    if (entry >= times_.size()) continue;
    times_[entry] = time;
    if (slowest_ == ir::none || time > times_[slowest_]) slowest_ = entry;
  }
}

Json LiveGraph::times() const {
  Json json = Json::object();
  for (size_t i = 0; i < times_.size(); ++i) {
    if (times_[i] >= 0.005F) json[keys_[i]] = std::round(double(times_[i]) * 100) / 100;
  }
  return json;
}

void LiveGraph::cancel() {
  const std::lock_guard lock(instance_mutex_);
  compiler_.cancel();
  if (instance_) instance_->execution().cancel();
}

void LiveGraph::resume() {
  const std::lock_guard lock(instance_mutex_);
  compiler_.resume();
  if (instance_) instance_->execution().resume();
}

}  // namespace scree::view
