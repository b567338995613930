#include "nodes/curves/families.hpp"

#include "nodes/nodes.hpp"

namespace scree {

void add_curve_nodes(Registry& registry) {
  curves::add_primitive_nodes(registry);
  curves::add_conversion_nodes(registry);
  curves::add_reshaping_nodes(registry);
  curves::add_query_nodes(registry);
  curves::add_surface_nodes(registry);
}

namespace curves {

Component curves_of(const Geometry& geometry, std::string_view socket) {
  if (geometry.size(ComponentKind::Curves) > 0) return *geometry.find(ComponentKind::Curves);
  for (const ComponentKind kind : all_components) {
    if (geometry.size(kind) == 0) continue;
    throw Error(fmt::format("'{}' has a {} component, but no curves", socket, name_of(kind)),
                geometry.size(kind, Domain::Edge) > 0 ? "make curves of its edges with mesh_to_curves"
                                                      : "make curves of its points with points_to_curves");
  }
  return make_curve(Array(Type::Vector, 0), false);
}

}  // namespace curves
}  // namespace scree
