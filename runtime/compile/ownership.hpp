// Settles who owns each physics world, so that none is ever copied unasked.
#pragma once

#include "runtime/compile/ir.hpp"

namespace scree {

/// How the error begins when a node lacks a world. The language server takes that as a sign of a group.
inline constexpr std::string_view no_world_reaches = "no physics world reaches";

/// Follows each world backwards from every time_step and fork_world, and sets Operand::world on the way.
void assign_worlds(ir::Graph& graph, Report& report);

}  // namespace scree
