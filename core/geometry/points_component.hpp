// Particles, and links between them.
#pragma once

#include "core/geometry/component_type.hpp"

namespace scree {

extern const ComponentType points_component;

}  // namespace scree
