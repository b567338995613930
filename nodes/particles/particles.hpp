#pragma once

#include "core/node/registry.hpp"

namespace scree::particles {

void add_step(Registry& registry);
void add_collision(Registry& registry);
void add_surface_nodes(Registry& registry);

/// Whether there are particles to move. Warns if the geometry holds only something else.
bool has_particles(const Geometry& geometry);
/// Raises an error for a single value that is negative or not finite.
void check_not_negative(const char* name, const Field<float>& value);

}  // namespace scree::particles
