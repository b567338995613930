// The nodes that wrap points in a solid, or fill a solid with points.
#include "core/curves/curves.hpp"
#include "core/field/run/evaluate.hpp"
#include "core/mesh/convex_hull.hpp"
#include "core/spatial/solid.hpp"
#include "nodes/modeling/families.hpp"

namespace scree::modeling {
namespace {

struct ConvexHull final : Node {
  ConvexHull() : Node("convex_hull", "Makes the smallest convex mesh that holds some points.") {
    details =
        "Its points keep their ids and values. Points that lie exactly in one plane share a face, which has "
        "the values of an old face at one of its corners. A flat hull is two faces back to back, and a "
        "straight one an edge. An instance counts as its pivot.";
  }

  Input<Geometry> geometry{this, "geometry", required(), "Points, curves or a mesh."};
  Input<Field<bool>> selection{this, "selection", "true", "The points to hold."};
  Input<ComponentKind> component = component_socket(this);
  Output<Geometry> result{this, "geometry", "The hull alone."};

  void run(Call& call) const override {
    const Geometry source = call.get(geometry);
    const Component* points =
        call.has(component) ? source.find(call.get(component)) : only_component(source, Domain::Point);
    if (points == nullptr || points->points().size() == 0) return call.set(result, Geometry());
    Component mesh = as_mesh(points->kind == ComponentKind::Curves ? curve_points(*points) : *points);
    apply(convex_hull(MeshView(mesh), field::evaluate(*points, Domain::Point, call.get(selection))), mesh);
    call.set(result, geometry_of(std::move(mesh)));
  }
};

struct PointsInMesh final : Node {
  PointsInMesh() : Node("points_in_mesh", "Fills a closed mesh with points on a grid.") {
    details =
        "The grid starts half a spacing inside the lowest corner of the mesh's bounds, and X runs fastest. "
        "Parts of the mesh may overlap. A point that the jitter would take outside stays on the grid.";
  }

  Input<Geometry> mesh{this, "mesh", required(),
                       "It must be closed, once its points at one place are joined."};
  Input<float> spacing{this, "spacing", required(), "The distance from each point to the next."};
  Input<float> jitter{this, "jitter", "0",
                      "From 0 to 1, at which a point lies anywhere in its cell of the grid."};
  Input<int32_t> seed{this, "seed", "0", "Another seed gives another jitter."};
  Output<Geometry> result{this, "geometry", "The points."};

  void run(Call& call) const override {
    const float step = call.get(spacing), shake = share("jitter", call.get(jitter));
    if (!std::isfinite(step) || step <= 0) fail("the spacing must be finite and above 0, but is {}", step);
    const Component faces = mesh_of(call.get(mesh));
    const Solid solid(faces);
    if (!solid.is_closed()) {
      require_finite(MeshView(faces));
      throw Error("the mesh is not closed, so it has no inside",
                  "close it with merge_by_distance and fill_holes");
    }
    Array places = solid.grid_inside(step, shake, call.get(seed));
    if (places.size() == 0 && faces[Domain::Face].size() > 0)
      warn("no point of the grid lies inside the mesh", "lower `spacing`");
    Component points(ComponentKind::Points, places.size());
    points.points().set(builtin::position.name, std::move(places));
    call.set(result, Geometry(std::move(points)));
  }
};

}  // namespace

void add_solid_nodes(Registry& registry) {
  registry.add<ConvexHull>();
  registry.add<PointsInMesh>();
}

}  // namespace scree::modeling
