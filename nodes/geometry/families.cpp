#include "nodes/geometry/families.hpp"

#include "nodes/nodes.hpp"

namespace scree {

void add_geometry_nodes(Registry& registry) {
  add_point_nodes(registry);
  add_mesh_nodes(registry);
  add_attribute_nodes(registry);
  add_topology_nodes(registry);
  add_transform_nodes(registry);
  add_sampling_nodes(registry);
  add_keyframe_nodes(registry);
  add_instance_nodes(registry);
  add_instance_reach_node(registry);
  add_edge_neighbors_node(registry);
  add_accumulate_node(registry);
  add_statistic_nodes(registry);
  add_warning_node(registry);
}

std::vector<ComponentKind> chosen_components(const Call& call, const Input<ComponentKind>& socket,
                                             const Geometry& geometry) {
  const std::optional<ComponentKind> named = call.find(socket);
  std::vector<ComponentKind> kinds;
  for (const ComponentKind kind : all_components) {
    if (named.value_or(kind) == kind && geometry.size(kind) > 0) kinds.push_back(kind);
  }
  return kinds;
}

}  // namespace scree
