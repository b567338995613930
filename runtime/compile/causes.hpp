// Works out what each operation changes with, and so how often it has to run.
#pragma once

#include "runtime/compile/ir.hpp"

namespace scree {

/// Sets Op::causes. The path of a world is never cached, so it gets the causes of its time_step too.
void find_causes(ir::Graph& graph);

/// Gives each simulation that has substeps its own copy of the nodes outside it that it reads and that
/// depend on the clock, so that they follow its substeps. Needs the causes, and keeps them current.
void follow_substeps(ir::Graph& graph, double fps);

}  // namespace scree
