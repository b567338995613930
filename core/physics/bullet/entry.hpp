#pragma once

#include "core/physics/engine_entry.hpp"

namespace scree::physics {

EngineEntry bullet_entry();

namespace bullet {
MakeEngine make_engine;
}

}  // namespace scree::physics
