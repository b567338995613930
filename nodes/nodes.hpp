// Each folder here adds its family of nodes to a registry.
#pragma once

#include "core/node/registry.hpp"

namespace scree {

void add_functions(Registry& registry);
void add_geometry_nodes(Registry& registry);
void add_modeling_nodes(Registry& registry);
void add_curve_nodes(Registry& registry);
void add_sdf_nodes(Registry& registry);
void add_destruction_nodes(Registry& registry);
void add_file_nodes(Registry& registry);
void add_force_nodes(Registry& registry);
void add_soft_volume_nodes(Registry& registry);
void add_particle_nodes(Registry& registry);
void add_physics_nodes(Registry& registry);

/// All of the above.
void add_standard_nodes(Registry& registry);

}  // namespace scree
