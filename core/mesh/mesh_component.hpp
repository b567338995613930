// Surfaces.
#pragma once

#include "core/geometry/component_type.hpp"

namespace scree {

extern const ComponentType mesh_component;

}  // namespace scree
