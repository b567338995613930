// How each engine's folder makes itself known, whether or not the engine was built in.
#pragma once

#include "core/physics/rigid/engine.hpp"
#include "core/physics/rigid/engines.hpp"

namespace scree::physics {

struct EngineEntry {
  EngineInfo info;
  /// Null if it is not built in.
  MakeEngine* make;
  const char* how_to_get;
};

}  // namespace scree::physics
