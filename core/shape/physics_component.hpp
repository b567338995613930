// Bodies, and constraints between them. The world that moves them is in core/physics.
#pragma once

#include "core/geometry/component_type.hpp"

namespace scree {

extern const ComponentType physics_component;

}  // namespace scree
