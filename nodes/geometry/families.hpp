// Each file here adds its nodes.
#pragma once

#include "core/node/elements.hpp"
#include "core/node/grouping.hpp"
#include "core/node/registry.hpp"

namespace scree {

void add_point_nodes(Registry& registry);
void add_mesh_nodes(Registry& registry);
void add_attribute_nodes(Registry& registry);
void add_topology_nodes(Registry& registry);
void add_transform_nodes(Registry& registry);
void add_sampling_nodes(Registry& registry);
void add_keyframe_nodes(Registry& registry);
void add_instance_nodes(Registry& registry);
void add_instance_reach_node(Registry& registry);
void add_edge_neighbors_node(Registry& registry);
void add_accumulate_node(Registry& registry);
void add_statistic_nodes(Registry& registry);
void add_warning_node(Registry& registry);

/// The component that the socket names, or else each one. Those without points are left out.
std::vector<ComponentKind> chosen_components(const Call& call, const Input<ComponentKind>& socket,
                                             const Geometry& geometry);

}  // namespace scree
