// Rotations from directions, and angles from rotations.
#pragma once

#include "core/field/build/math.hpp"

namespace scree::field {

/// The shortest turn that points `axis` along `direction`; the identity if either is zero.
RotationField align(const VectorField& axis, const VectorField& direction);
/// Points X along `forward`, with Z as near to `up` as that allows. If `up` decides nothing, the shortest
/// turn.
RotationField look_at(const VectorField& forward, const VectorField& up);
/// The degrees that `euler` takes: Y within ±90, and X and Z within ±180. At Y = ±90, X is 0.
VectorField to_euler(const RotationField& rotation);

}  // namespace scree::field
