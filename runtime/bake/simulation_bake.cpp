#include "runtime/bake/simulation_bake.hpp"

#include <algorithm>

#include "core/base/execution.hpp"
#include "core/base/files.hpp"

namespace scree::bake {
namespace {

std::string encode(const FilesRead& files) {
  ByteWriter out;
  out.count(files.size());
  for (const auto& [path, digest] : files) {
    out.text(path);
    out.put(digest);
  }
  return out.bytes;
}

FilesRead decode_files(std::string_view bytes) {
  ByteReader in(bytes);
  FilesRead files;
  for (size_t left = in.count(1); left > 0; --left) {
    const std::string path = in.text();
    files[path] = in.get<Digest>();
  }
  return files;
}

std::string encode(std::vector<Warning> warnings, int last_frame) {
  std::erase_if(warnings, [&](const Warning& warning) { return warning.frame > last_frame; });
  ByteWriter out;
  out.count(warnings.size());
  for (const Warning& warning : warnings) {
    out.text(warning.label);
    out.put(int32_t{warning.frame});
    out.text(warning.message);
    out.text(warning.hint);
  }
  return out.bytes;
}

}  // namespace

std::string name_of_simulation(const ir::Graph& graph, ir::OpId zone) {
  const std::string label = lasting_label(graph, graph.ops[zone].entry);
  size_t namesakes = 0;
  for (const ir::Zone& other : graph.zones) {
    if (other.kind->spans_frames() && other.op < zone &&
        lasting_label(graph, graph.ops[other.op].entry) == label)
      ++namesakes;
  }
  return namesakes == 0 ? label : fmt::format("{}-{}", label, namesakes + 1);
}

bool is_storable(const ir::Graph& graph, ir::OpId zone, size_t item) {
  const ir::Op& op = graph.ops[zone];
  const StaticType type = graph.type(op.first_output + item);
  return !type.field && type.type != Type::Graph && !graph.zones[op.index].items[item].is_probe;
}

SimulationBake::SimulationBake(const Program& program, ir::OpId zone, const std::string& folder,
                               InputHistory& inputs)
    : program_(program),
      inputs_(inputs),
      files_(folder + (folder.ends_with('/') ? "" : "/") + name_of_simulation(program.graph, zone)),
      recipe_(recipe_of(program, {&program.graph.ops[zone].entry, 1})),
      recipe_bytes_(recipe_.encode()),
      recipe_digest_(digest_of(recipe_bytes_)),
      feeds_(ir::find_feeders(program.graph, zone)) {
  const ir::Graph& graph = program.graph;
  for (ir::OpId id = 0; id < graph.ops.size(); ++id) {
    const Node* node = graph.ops[id].node;
    uses_engine_ = uses_engine_ || (feeds_[id] && node != nullptr && node->world_role == WorldRole::Creates);
  }
  const std::vector<ir::Zone::Item>& items = graph.zones[graph.ops[zone].index].items;
  for (size_t i = 0; i < items.size(); ++i) {
    if (is_storable(graph, zone, i))
      item_types_[items[i].name] = graph.type(graph.ops[zone].first_output + i).type;
  }
}

std::map<std::string, InputMark> SimulationBake::marks(int frame) {
  std::map<std::string, InputMark> all;
  for (const size_t input : recipe_.inputs) all[program_.inputs[input].name] = inputs_.mark(input, frame);
  return all;
}

void SimulationBake::check_recipe(int frame, const Head& head) {
  if (head.recipe == recipe_digest_) return;
  std::vector<std::string> changes;
  files_.read(frame, head, [&](const BlockSource& source) {
    changes = differences(Recipe::decode(source.block(head.recipe)), recipe_);
  });
  throw Stale(changes.empty() ? "the graph changed" : listed(changes), frame);
}

void SimulationBake::check_files(int frame, const FilesRead& files) {
  std::vector<std::string> changes;
  for (const auto& [name, digest] : files) {
    const std::string path = path_beside(program_.path, name);
    if (!current_files_.contains(name)) {
      try {
        current_files_[name] = digest_of(read_file(path).view());
      } catch (const Unreadable&) {
        current_files_[name] = {};
      }
    }
    const Digest now = current_files_[name];
    if (now == digest) continue;
    changes.push_back(fmt::format("the file '{}' {}", path,
                                  now == Digest{}      ? "can no longer be read"
                                  : digest == Digest{} ? "has appeared"
                                                       : "changed"));
  }
  if (!changes.empty()) throw Stale(listed(changes), frame);
}

std::optional<Head> SimulationBake::check(int frame) {
  // Also for a frame that is missing, since note_file needs the inputs' paths while it is simulated.
  const std::map<std::string, InputMark> inputs = marks(frame);
  std::optional<Head> head = files_.head(frame);
  if (!head) return head;
  check_recipe(frame, *head);
  std::vector<std::string> changes;
  for (const auto& [name, mark] : inputs) {
    const InputMark& then = head->inputs[name];
    if (then.history != mark.history)
      changes.push_back(fmt::format("the input '{}' {}", name, change_between(then.shown, mark.shown)));
  }
  if (uses_engine_ && !accepts_engine(head->engine))
    changes.push_back("the engine " + change_between(head->engine, current_engine()));
  if (!changes.empty()) throw Stale(listed(changes), frame);

  const bool whole = files_.read(frame, *head, [&](const BlockSource& source) {
    if (head->files != checked_files_) {
      const FilesRead files = decode_files(source.block(head->files));
      check_files(frame, files);
      files_read_.insert(files.begin(), files.end());
      checked_files_ = head->files;
    }
    if (head->warnings == taken_warnings_) return;
    const std::string bytes = source.block(head->warnings);
    ByteReader in(bytes);
    for (size_t left = in.count(1); left > 0; --left)
      note_warning({in.text(), in.get<int32_t>(), in.text(), in.text()});
    taken_warnings_ = head->warnings;
  });
  return whole ? head : std::nullopt;
}

std::optional<State> SimulationBake::read_state(int frame, const Head& head) {
  State state;
  const bool whole = files_.read(frame, head, [&](const BlockSource& source) {
    Decoder decoder(source, std::exchange(decoded_, {}));
    state = decoder.read_state(head.state);
    for (const auto& [name, type] : item_types_) require(state.contains(name) && state[name].type() == type);
    decoded_ = decoder.take_memory();
  });
  return whole ? std::optional(std::move(state)) : std::nullopt;
}

std::optional<SimulationBake::Frame> SimulationBake::read(int frame) {
  const std::optional<Head> head = check(frame);
  std::optional<State> state = head ? read_state(frame, *head) : std::nullopt;
  if (!state) return std::nullopt;
  return Frame{frame, std::move(*state), !head->has_worlds && head->revision == results_revision};
}

std::optional<SimulationBake::Frame> SimulationBake::find_live(std::optional<int> after, int before) {
  const std::vector<int> frames = files_.list();
  for (auto at = std::lower_bound(frames.begin(), frames.end(), before); at != frames.begin();) {
    const int frame = *--at;
    if (frame <= after) break;
    const std::optional<Head> head = check(frame);
    if (!head) continue;
    if (head->revision != results_revision) {
      warn_of_replay(frame, other_revision);
      break;
    }
    const std::optional<Worlds> worlds = head->has_worlds ? files_.read_worlds(frame, head->state) : Worlds();
    std::optional<State> state = worlds ? read_state(frame, *head) : std::nullopt;
    if (!state) continue;
    // Arrays that were kept for the next read would make the next step copy them.
    decoded_ = {};
    const std::optional<std::string> refusal = restore_worlds(*state, *worlds);
    if (!refusal) return Frame{frame, std::move(*state), true};
    warn_of_replay(frame, *refusal);
    break;
  }
  return std::nullopt;
}

void SimulationBake::warn_of_replay(int frame, const std::string& reason) const {
  warn(fmt::format("replaying the bake '{}' in order to go on from frame {}: {}", folder(), frame, reason));
}

void SimulationBake::find_last_foreign() {
  last_foreign_.reset();
  for (const int frame : files_.list()) {
    const std::optional<Head> head = files_.head(frame);
    if (head && head->revision != results_revision) last_foreign_ = frame;
  }
}

/// A frame that fills a gap is compared with nothing, so those after it need not follow from it.
void SimulationBake::check_frames_after(int frame) const {
  if (!(last_foreign_ > frame)) return;
  throw Stale(
      fmt::format("frame {} is missing or damaged, and another version of Scree made later ones", frame),
      frame, true);
}

void SimulationBake::prepare_to_write() {
  // Frames that this run never visits may be another graph's.
  const std::vector<int> frames = files_.list();
  for (auto frame = frames.rbegin(); frame != frames.rend(); ++frame) {
    const std::optional<Head> head = files_.head(*frame);
    if (!head) continue;
    check_recipe(*frame, *head);
    break;
  }
  find_last_foreign();
  files_.remove_leftovers();
}

void SimulationBake::store(int frame, const State& state, std::chrono::nanoseconds work, bool may_write) {
  decoded_.arrays.clear();
  const std::optional<Head> old = check(frame);
  if (old) {
    // Reading it all finds damage now, while the frame can still be written again.
    if (const std::optional<State> baked = read_state(frame, *old)) {
      if (Encoder::likeness(*baked) != Encoder::likeness(state)) {
        throw Stale(
            fmt::format("simulating frame {} again gives another result, as after an update of Scree, "
                        "its physics engine or a plugin",
                        frame),
            frame, true);
      }
      unsaved_work_ += work;
      if (may_write && !files_.has_saved_worlds(frame)) save_worlds_if_due(frame, old->state, state);
      return;
    }
  }
  if (!may_write) return;
  check_frames_after(frame);

  Head head{.engine = uses_engine_ ? current_engine() : "",
            .has_worlds = has_worlds(state),
            .inputs = marks(frame)};
  Encoder encoder = files_.begin(frame, std::exchange(encoded_, {}));
  head.recipe = encoder.add_block(recipe_bytes_);
  head.files = encoder.add_block(encode(files_read_));
  head.warnings = encoder.add_block(encode(warnings_, frame));
  head.state = encoder.add_state(state);
  // First, so that whoever finds the frame finds its worlds.
  unsaved_work_ += work;
  save_worlds_if_due(frame, head.state, state);
  files_.write(frame, head, encoder);
  encoded_ = encoder.take_memory();
}

/// A large world is many times the size of its attributes, so it is saved only once simulating has taken many
/// times as long as saving does. That bounds both the cost of baking and the work that a restart repeats.
void SimulationBake::save_worlds_if_due(int frame, const Digest& digest, const State& state) {
  constexpr size_t small_world = size_t{128} << 10U;
  constexpr int work_per_saving = 30;
  if (!has_worlds(state) || (unsaved_work_ < patience_ && frame != program_.frames.end)) return;
  const auto start = std::chrono::steady_clock::now();
  const size_t size = files_.write_worlds(frame, digest, save_worlds(state));
  patience_ = (std::chrono::steady_clock::now() - start) * (size > small_world ? work_per_saving : 0);
  unsaved_work_ = {};
}

void SimulationBake::remove_stale(const Stale& stale) {
  // From the last, so that being killed halfway leaves no frame without those that it needs.
  const std::vector<int> frames = files_.list();
  for (auto frame = frames.rbegin(); frame != frames.rend(); ++frame) {
    try {
      if (*frame < stale.frame && (stale.diverged || check(*frame))) break;
    } catch (const Stale&) {
      files_.remove(*frame);
      continue;
    }
    files_.remove(*frame);
  }
  find_last_foreign();
}

void SimulationBake::note_file(const std::string& path, const Digest& digest) {
  // A file is followed as the project moves, unless an absolute path led to it or to a file that names it.
  const std::string relative = path_from_graph(program_, path);
  const auto leads_to_it = [&](const std::string& absolute) {
    const std::string_view fixed = std::string_view(absolute).substr(0, absolute.find('$'));
    const std::string_view folder = fixed.substr(0, fixed.rfind('/') + 1);
    return path == absolute || (folder.size() > 1 && path.starts_with(folder) &&
                                (relative.starts_with("../") || fixed.size() < absolute.size()));
  };
  const bool stays = std::ranges::any_of(recipe_.absolute_paths, leads_to_it) ||
                     std::ranges::any_of(inputs_.absolute_paths(), leads_to_it);
  const std::string& name = stays ? path : relative;
  Digest& known = files_read_[name];
  if (digest == Digest{}) return;
  if (known != Digest{} && known != digest) fail("the file '{}' changed while it was used for a bake", path);
  known = current_files_[name] = digest;
}

void SimulationBake::note_warning(Warning warning) {
  const std::string topic = topic_of(warning.message);
  const auto is_same = [&](const Warning& known) {
    return known.label == warning.label && topic_of(known.message) == topic;
  };
  if (std::none_of(warnings_.begin(), warnings_.end(), is_same)) warnings_.push_back(std::move(warning));
}

void SimulationBake::forget_notes() {
  files_read_.clear();
  current_files_.clear();
  warnings_.clear();
  checked_files_ = taken_warnings_ = {};
}

}  // namespace scree::bake
