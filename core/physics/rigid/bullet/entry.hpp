#pragma once

#include "core/physics/rigid/engine_entry.hpp"

namespace scree::physics {

EngineEntry bullet_entry();

namespace bullet {
MakeEngine make_engine;
}

}  // namespace scree::physics
