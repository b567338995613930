#include "core/geometry/edge_neighbors.hpp"

#include "core/curves/curves.hpp"
#include "core/field/run/evaluate.hpp"
#include "core/geometry/topology.hpp"
#include "core/node/elements.hpp"
#include "nodes/geometry/families.hpp"

namespace scree {
namespace {

struct EdgeNeighbors final : Node {
  EdgeNeighbors() : Node("edge_neighbors", "Lists the points that an edge joins to each point.") {
    details =
        "It works on particles, a mesh, bodies or the segments of curves. Row i lists each such point once, "
        "by rising index, and "
        "never point i itself. A constraint to the world adds nothing. The lists serve for as long as no "
        "point is added, removed or reordered.";
  }

  Input<Geometry> geometry{this, "geometry", required(), "The points and their edges."};
  Input<Field<bool>> selection{this, "selection", "true", "The edges to follow."};
  Input<ComponentKind> component =
      component_socket(this, omissible(), "The component to read, where several have edges.");
  Output<Geometry> result{this, "geometry", "The same, unchanged."};
  Output<Shared<Neighbors>> neighbors{this, "neighbors",
                                      "The lists, for the neighbor functions and for links."};

  const Component* to_read(const Call& call, const Geometry& source) const {
    if (call.has(component)) return source.find(call.get(component));
    const Component* linked = only_component(source, Domain::Edge);
    return linked != nullptr ? linked : only_component(source, Domain::Point);
  }

  void run(Call& call) const override {
    Geometry source = call.take(geometry);
    const Component* found = to_read(call, source);
    Component points = found != nullptr ? *found : Component(ComponentKind::Points);
    if (points.kind == ComponentKind::Curves) points = linked_points(points);
    const Scratch<int32_t> edges =
        indices_where(field::evaluate(points, Domain::Edge, call.get(selection)), true);
    call.set(neighbors, std::make_shared<const Neighbors>(neighbors_along_edges(points, edges)));
    call.set(result, std::move(source));
  }
};

}  // namespace

void add_edge_neighbors_node(Registry& registry) { registry.add<EdgeNeighbors>(); }

}  // namespace scree
