#include "runtime/bake/worlds.hpp"

#include <algorithm>

#include "core/base/execution.hpp"
#include "core/physics/rigid/engines.hpp"
#include "core/physics/world/world.hpp"

namespace scree::bake {

bool has_worlds(const State& state) {
  return std::ranges::any_of(state, has_world, &State::value_type::second);
}

Worlds save_worlds(const State& state) {
  Worlds worlds;
  for (const auto& item : state) {
    if (has_world(item.second)) worlds[item.first] = save_world(item.second.geometry());
  }
  return worlds;
}

std::optional<std::string> restore_worlds(State& state, const Worlds& worlds) {
  State live = state;
  for (const auto& [name, bytes] : worlds) {
    const auto item = live.find(name);
    // An item that this run does not compute.
    if (item == live.end()) continue;
    require(item->second.type() == Type::Geometry);
    std::optional<std::string> refusal = restore_world(item->second.edit_geometry(), bytes);
    // Running out of time is no fault of the world's.
    check_canceled();
    if (refusal) return refusal;
  }
  state = std::move(live);
  return std::nullopt;
}

void add_worlds(Encoder& encoder, ByteWriter& out, const Worlds& worlds) {
  out.count(worlds.size());
  for (const auto& [name, bytes] : worlds) {
    out.text(name);
    encoder.add_bytes(out, bytes);
  }
}

Worlds read_worlds(Decoder& decoder, ByteReader& in) {
  Worlds worlds;
  for (size_t left = in.count(1); left > 0; --left) {
    const std::string name = in.text();
    worlds[name] = decoder.read_bytes(in);
  }
  return worlds;
}

std::string current_engine() { return std::string(scree::current_engine().name); }

bool accepts_engine(std::string_view name) {
  const std::span<const EngineInfo> engines = built_in_engines();
  const bool is_here = std::any_of(engines.begin(), engines.end(), [&](const EngineInfo& engine) {
    return engine.name == name && engine.runs_here;
  });
  return (!is_here && Execution::current().options().engine.empty()) || name == current_engine();
}

}  // namespace scree::bake
