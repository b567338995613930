// A program as the page draws it: its nodes, wires, inputs and outputs.
#pragma once

#include "runtime/compile/program.hpp"
#include "tools/view/server/board.hpp"

namespace scree::view {

/// By entry: a name that is its alone, and that outlasts edits elsewhere. Empty for one that is left over.
std::vector<std::string> keys_of(const Program& program);

/// The program was compiled with `keep_links`.
Json outline_of(const Program& program, const std::vector<std::string>& keys);

}  // namespace scree::view
