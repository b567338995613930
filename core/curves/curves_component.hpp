// Polylines: points, and curves that each own the next few of them.
#pragma once

#include "core/geometry/component_type.hpp"

namespace scree {

extern const ComponentType curves_component;

}  // namespace scree
