// A simulation's state between a machine's slots and the form in which it is stored.
#pragma once

#include "runtime/bake/encoder.hpp"
#include "runtime/exec/machine.hpp"

namespace scree {

const Code::Simulation& find_simulation(const Code& code, ir::OpId zone);

/// The items that the machine computes and that can be stored.
bake::State get_state(const ir::Graph& graph, Machine& machine, const Code::Simulation& simulation);
/// Leaves the items that the state lacks as they are.
void set_state(const ir::Graph& graph, Machine& machine, const Code::Simulation& simulation,
               bake::State state);

/// Whether a fork_world after the simulation may borrow one of its worlds.
bool may_be_forked(const ir::Graph& graph, const Code& code, ir::OpId zone);

}  // namespace scree
