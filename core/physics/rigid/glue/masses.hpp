// Bodies' masses in the form in which they add up.
#pragma once

#include "core/physics/rigid/bodies.hpp"
#include "core/physics/rigid/precise_turns.hpp"

namespace scree::physics {

/// If its center of mass and principal axes had this pose.
Spring mass_of(const Bodies& bodies, BodySlot slot, const Pose& pose);
MassFrame principal_frame(const Spring& mass);

}  // namespace scree::physics
