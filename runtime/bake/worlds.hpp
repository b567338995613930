// The live physics worlds in a simulation's state, as bytes that only their own engine can read.
#pragma once

#include "runtime/bake/decoder.hpp"

namespace scree::bake {

/// By the item that holds each.
using Worlds = std::map<std::string, std::string>;

bool has_worlds(const State& state);
Worlds save_worlds(const State& state);
/// Gives the reason if they cannot continue exactly, and then the state has none.
std::optional<std::string> restore_worlds(State& state, const Worlds& worlds);

void add_worlds(Encoder& encoder, ByteWriter& out, const Worlds& worlds);
Worlds read_worlds(Decoder& decoder, ByteReader& in);

/// The engine that the current run would use.
std::string current_engine();
/// Whether the current run may take what this engine made for its own. One that did not ask for an engine
/// also takes the work of one that it lacks, so that a bake can be read on any machine.
bool accepts_engine(std::string_view name);

}  // namespace scree::bake
