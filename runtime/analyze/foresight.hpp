// Faults that only a time_step raises, but that the text already shows.
#pragma once

#include "runtime/compile/ir.hpp"

namespace scree {

/// Reports each of Graph::foreseen whose geometry can reach a step unmended. The graph must have no errors.
void report_foreseen(const ir::Graph& graph, Report& report);

}  // namespace scree
