// Bounces a particle off bodies, which may have moved during its step.
#pragma once

#include "core/spatial/body_scene.hpp"
#include "core/spatial/bounce.hpp"

namespace scree {

/// As for triangles, with each body where the step left it. The scene's history must cover `delta_time`. A
/// particle that is inside a solid part at the end is put out by the shortest way.
bool bounce(const BodyScene& bodies, Particle& particle, float delta_time, float restitution, float friction);

}  // namespace scree
