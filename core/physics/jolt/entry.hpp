#pragma once

#include "core/physics/engine_entry.hpp"

namespace scree::physics {

EngineEntry jolt_entry();

}  // namespace scree::physics
