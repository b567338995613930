// Bounces a particle off triangles, after the step that may have carried it through them.
#pragma once

#include "core/spatial/triangle_scene.hpp"

namespace scree {

struct Particle {
  Vector position;
  Vector velocity;
};

/// The particle got to its position at its velocity over `delta_time`. Follows that path again, bouncing
/// for the time that is left, and returns whether it met the surface. Friction is Coulomb's.
bool bounce(const TriangleScene& surface, Particle& particle, float delta_time, float restitution,
            float friction);

}  // namespace scree
