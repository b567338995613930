// The gyroscopic effect: how a body's angular velocity changes by its own inertia. The engines' ways of
// working it out lose energy, so the world does it for them.
#pragma once

#include "core/physics/rigid/engine.hpp"

namespace scree::physics {

class Wobble {
 public:
  /// The angular velocity to start a substep with.
  Vector begin(Vector spin, Rotation axes, Vector moments, float duration);
  /// Takes what came of it. The axes are the body's principal ones before and after the substep.
  void end(Vector spin, Rotation before, Rotation after);

 private:
  /// What `begin` gave; zero if there was nothing to add.
  Vector given_;
  /// What loads, joints and contacts added to it in the last substep; the same, turned along with the body;
  /// and what they are expected to add in the next.
  Vector added_, carried_, expected_;
};

}  // namespace scree::physics
