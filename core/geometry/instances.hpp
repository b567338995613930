// Turning instances into plain meshes.
#pragma once

#include "core/geometry/geometry.hpp"

namespace scree {

/// Whether any point or body shows an instance.
bool has_instances(const Component& component);

/// One mesh of the instances that the points or bodies show, in their order. With `carry_attributes`,
/// each point's name, color, velocity, age and custom attributes go to the points of its copy.
Component realize_instances(const Component& component, bool carry_attributes = true);

}  // namespace scree
