// A graph as boxes and wires, for whoever draws it.
#pragma once

#include "runtime/compile/program.hpp"

namespace scree {

struct Sketch {
  struct Box {
    ir::EntryId entry;
    /// The zone or the group that it is drawn in. What gives one of those its arguments is outside it.
    ir::EntryId frame;
  };
  /// A wire of a zone or an open group ends at the box inside that stands for its socket.
  struct Wire {
    ir::EntryId from, to;
    /// Empty where that box bears the name.
    std::string output, socket;
    ir::ValueId value;
    bool carries_world;
  };

  /// The program must have been compiled with `keep_links`. It may have errors.
  Sketch(const Program& program, bool opens_groups);

  /// Each comes after its frame.
  std::vector<Box> boxes;
  std::vector<Wire> wires;
};

}  // namespace scree
