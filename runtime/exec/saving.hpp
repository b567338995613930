// What an instance keeps of one that a version of Scree with other results saved.
#pragma once

#include "runtime/bake/encoder.hpp"

namespace scree {

/// It can be shown, but other frames follow from it only if this version arrives at it too.
struct InheritedMoment {
  int frame;
  uint32_t revision;
  /// By simulation.
  std::map<std::string, bake::State> states;
};

}  // namespace scree
