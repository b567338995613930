#pragma once

#include "core/physics/rigid/engine_entry.hpp"

namespace scree::physics {

EngineEntry jolt_entry();

}  // namespace scree::physics
