#include "nodes/forces/force_field.hpp"
#include "nodes/nodes.hpp"

namespace scree {

void add_force_nodes(Registry& registry) {
  forces::add_apply_force_field(registry);
  forces::add_distance_fields(registry);
  forces::add_velocity_fields(registry);
  forces::add_collection(registry);
}

}  // namespace scree
