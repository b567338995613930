#include "nodes/nodes.hpp"

namespace scree {

void add_standard_nodes(Registry& registry) {
  add_functions(registry);
  registry.begin_category("Geometry");
  add_geometry_nodes(registry);
  registry.begin_category("Modeling");
  add_modeling_nodes(registry);
  registry.begin_category("Curves");
  add_curve_nodes(registry);
  registry.begin_category("Distance fields");
  add_sdf_nodes(registry);
  registry.begin_category("Files");
  add_file_nodes(registry);
  registry.begin_category("Force fields");
  add_force_nodes(registry);
  registry.begin_category("Soft volumes");
  add_soft_volume_nodes(registry);
  registry.begin_category("Particles");
  add_particle_nodes(registry);
  registry.begin_category("Rigid bodies");
  add_physics_nodes(registry);
  registry.begin_category("Destruction");
  add_destruction_nodes(registry);
}

}  // namespace scree
