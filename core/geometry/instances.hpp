// Moving components, and turning instances into plain meshes.
#pragma once

#include "core/geometry/geometry.hpp"

namespace scree {

/// Moves the positions, and with them the normals, velocities, forces and radii that are stored. Points
/// and bodies also get the rotation and the scale. An uneven scale that would shear an instance stretches
/// it along its own axes instead. A mirrored mesh keeps facing outwards.
void transform_component(Component& component, const Transform& transform);

/// Whether any point or body shows an instance.
bool has_instances(const Component& component);

/// One mesh of the instances that the points or bodies show, in their order. With `carry_attributes`,
/// each point's name, color, velocity, age and custom attributes go to the points of its copy.
Component realize_instances(const Component& component, bool carry_attributes = true);

}  // namespace scree
