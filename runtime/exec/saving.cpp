// An instance as bytes: one pack that holds all its blocks.
#include "runtime/exec/saving.hpp"

#include <algorithm>

#include "core/base/files.hpp"
#include "runtime/exec/baker.hpp"
#include "runtime/exec/state.hpp"

namespace scree {
namespace {

using namespace bake;

struct SavedSimulation {
  State state;
  Worlds worlds;
};

struct Saved {
  std::vector<Timeline> inputs;
  std::optional<int> frame;
  /// Why its worlds are missing, if they are.
  std::string stalled;
  std::map<std::string, SavedSimulation> simulations;
  uint32_t revision = results_revision;
  /// The inputs whose earlier values were forgotten.
  std::vector<size_t> forgotten;
};

Timeline read_timeline(const Program& program, size_t input, Decoder& decoder, ByteReader& in) {
  Timeline timeline;
  for (size_t left = in.count(1); left > 0; --left) {
    const auto frame = in.get<int32_t>();
    Value value = decoder.read_value(in);
    if (value.type() == Type::Path && !value.text().empty())
      value = Path{path_beside(program.path, value.text())};
    timeline[frame] = program.inputs[input].admit(value);
  }
  return timeline;
}

Saved decode(const Program& program, std::string_view bytes) {
  const Pack pack(bytes);
  const PackSource source(pack);
  Decoder decoder(source);
  ByteReader in(pack.record());
  require(in.text() == "instance", "they are another part of a bake");
  const std::vector<std::string> changes =
      differences(Recipe::decode(source.block(in.get<Digest>())), recipe_of(program));
  if (!changes.empty()) {
    throw Error(
        fmt::format("the instance was saved from another graph than {}: {}", program.path, listed(changes)),
        "restore it into an instance of the graph that it was saved from");
  }

  Saved saved{std::vector<Timeline>(program.inputs.size())};
  for (size_t left = in.count(1); left > 0; --left) {
    const size_t input = program.input_index(in.text());
    saved.inputs[input] = read_timeline(program, input, decoder, in);
  }
  if (!in.get<bool>()) return saved;
  saved.frame = in.get<int32_t>();
  require(saved.frame >= program.frames.start);
  saved.stalled = in.text();
  for (size_t left = in.count(1); left > 0; --left) {
    const std::string name = in.text();
    saved.simulations[name] = {decoder.read_state(in.get<Digest>()), read_worlds(decoder, in)};
  }
  saved.revision = read_revision(in);
  for (size_t left = in.rest().empty() ? 0 : in.count(1); left > 0; --left)
    saved.forgotten.push_back(program.input_index(in.text()));
  return saved;
}

/// Whether the state has every item that the code computes.
bool is_enough(const ir::Graph& graph, const Code::Simulation& simulation, const State& state) {
  const ir::Op& op = graph.ops[simulation.op];
  for (size_t i = 0; i < simulation.items.size(); ++i) {
    if (simulation.items[i] == ir::none) continue;
    const auto item = state.find(graph.zones[op.index].items[i].name);
    if (item == state.end() || item->second.type() != graph.type(op.first_output + i).type) return false;
  }
  return true;
}

std::string difference_at(int frame) {
  return fmt::format(
      "another version of Scree saved the instance, and this one gives another result on frame {}", frame);
}

}  // namespace

std::string Instance::save() {
  std::vector<std::string> forgotten;
  for (size_t i = 0; i < program_->inputs.size(); ++i) {
    if (inputs_->horizon(i) == always) continue;
    forgotten.push_back(program_->inputs[i].name);
    // Without a moment, there would be nothing to go on from.
    if (!frame_ || *frame_ < inputs_->horizon(i)) reach(inputs_->last_horizon(), true);
  }
  if (frame_ && (baker_ || player_->lacks_worlds())) reach(*frame_, true);
  std::string bytes;
  execution_.run([&] {
    Encoder encoder;
    ByteWriter out;
    out.text("instance");
    out.put(encoder.add_block(recipe_of(*program_).encode()));
    out.count(program_->inputs.size());
    for (size_t i = 0; i < program_->inputs.size(); ++i) {
      const Timeline& timeline = program_->inputs[i].type != Type::Graph ? inputs_->all()[i] : Timeline();
      out.text(program_->inputs[i].name);
      out.count(timeline.size());
      for (const auto& [frame, value] : timeline) {
        out.put(int32_t{frame});
        encoder.add_value(out, portable(*program_, i, value));
      }
    }
    out.put(frame_.has_value());
    std::deque<SavedSimulation> simulations;
    if (frame_) {
      out.put(int32_t{*frame_});
      out.text(stalled_);
      out.count(machine_->code().simulations.size());
      for (const Code::Simulation& simulation : machine_->code().simulations) {
        SavedSimulation& saved =
            simulations.emplace_back(SavedSimulation{get_state(program_->graph, *machine_, simulation)});
        saved.worlds = save_worlds(saved.state);
        out.text(name_of_simulation(program_->graph, simulation.op));
        out.put(encoder.add_state(saved.state));
        add_worlds(encoder, out, saved.worlds);
      }
      out.put(inherited_ ? inherited_->revision : results_revision);
    }
    if (!forgotten.empty()) out.count(forgotten.size());
    for (const std::string& name : forgotten) out.text(name);
    write_pack(out.bytes, encoder.blocks(), [&](std::string_view part) { bytes += part; });
  });
  return bytes;
}

void Instance::restore(std::string_view bytes) {
  const ir::Graph& graph = program_->graph;
  Saved saved;
  try {
    execution_.run([&] {
      saved = decode(*program_, bytes);
      if (saved.revision != results_revision) return void(saved.stalled = other_revision);
      for (auto& [name, simulation] : saved.simulations) {
        if (const auto refusal = restore_worlds(simulation.state, simulation.worlds))
          saved.stalled = *refusal;
      }
    });
  } catch (const Damaged& fault) {
    fail("the saved instance is damaged, or is not one: {}", fault.what());
  }

  if (!saved.forgotten.empty() && !bake_.folder.empty())
    fail("an instance that bakes cannot take over one that forgot its inputs");
  auto inputs = std::make_unique<Timelines>(*program_, execution_.pool());
  keep_books([&] {
    for (size_t i = 0; i < saved.inputs.size(); ++i)
      inputs->restore(program_->inputs[i], i, std::move(saved.inputs[i]));
    for (const size_t input : saved.forgotten) inputs->restore_horizon(input, *saved.frame);
  });

  // What was kept may have come from other files, or from another version.
  abandon();
  inherited_.reset();
  if (cache_) cache_->clear();
  snapshots_ = {};
  take_inputs(std::move(inputs));
  if (!saved.frame) return;

  // Where the saved state will not do, evaluating plays from the start, or from the bake, to the same result.
  const auto state_of = [&](const Code::Simulation& simulation) -> State& {
    return saved.simulations[name_of_simulation(graph, simulation.op)].state;
  };
  const auto will_do = [&](const Code::Simulation& simulation) {
    return is_enough(graph, simulation, state_of(simulation)) &&
           (saved.stalled.empty() || !may_be_forked(graph, *code_, simulation.op));
  };
  std::unique_ptr<InheritedMoment> moment;
  if (saved.revision != results_revision && simulates()) {
    moment = std::make_unique<InheritedMoment>(InheritedMoment{*saved.frame, saved.revision});
    for (const auto& [name, simulation] : saved.simulations) moment->states[name] = simulation.state;
  }
  if (bake_.folder.empty() && std::all_of(code_->simulations.begin(), code_->simulations.end(), will_do)) {
    execution_.run([&] { build_machine(); });
    for (const Code::Simulation& simulation : code_->simulations)
      set_state(graph, *machine_, simulation, std::move(state_of(simulation)));
    frame_ = saved.frame;
    stalled_ = saved.stalled;
    player_->take_over(*machine_, *frame_, stalled_.empty());
    if (!saved.forgotten.empty() && stalled_.empty()) execution_.run([&] { player_->anchor(*machine_); });
    inherited_ = std::exchange(moment, nullptr);
  }
  reach(*saved.frame, false);
  execution_.run([&] {
    if (moment && !is_at(*moment)) warn(difference_at(moment->frame), "this version's result is used");
  });
}

void Instance::follow_inherited(int frame) {
  const int saved = inherited_->frame;
  if (frame == saved) {
    if (frame_ == saved) return;
    for (const Code::Simulation& simulation : machine_->code().simulations) {
      set_state(program_->graph, *machine_, simulation,
                inherited_->states[name_of_simulation(program_->graph, simulation.op)]);
    }
    frame_ = saved;
    stalled_ = other_revision;
    return player_->take_over(*machine_, saved, false);
  }
  warn(fmt::format("replaying from the start in order to go on from frame {}: {}", saved, other_revision));
  frame_.reset();
  player_->forget_machine();
  if (cache_) cache_->clear();
  play_to(saved, false);
  if (!is_at(*inherited_)) {
    if (!bake_.replace_stale) {
      if (cache_) cache_->clear();
      throw Error(difference_at(saved),
                  "to take this version's results, restore it into an instance that has `replace_stale`");
    }
    warn(difference_at(saved), "this version's result is used");
  }
  drop_inherited();
}

/// What was computed from it is under the keys of this version's results.
void Instance::drop_inherited() {
  inherited_.reset();
  if (cache_) cache_->clear();
}

/// Compares the items that both have.
bool Instance::is_at(const InheritedMoment& moment) {
  return std::ranges::all_of(machine_->code().simulations, [&](const Code::Simulation& simulation) {
    const auto found = moment.states.find(name_of_simulation(program_->graph, simulation.op));
    if (found == moment.states.end()) return true;
    State then = found->second, now = get_state(program_->graph, *machine_, simulation);
    std::erase_if(then, [&](const auto& item) { return !now.contains(item.first); });
    std::erase_if(now, [&](const auto& item) { return !then.contains(item.first); });
    return Encoder::likeness(then) == Encoder::likeness(now);
  });
}

}  // namespace scree
