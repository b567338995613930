// The nodes that make curves of points and edges, and points of curves.
#include "core/base/execution.hpp"
#include "core/curves/chains.hpp"
#include "core/geometry/topology.hpp"
#include "nodes/curves/families.hpp"

namespace scree::curves {
namespace {

struct PointsToCurves final : Node {
  PointsToCurves() : Node("points_to_curves", "Joins points into curves.") {
    details = "The curves come in the order of their first points. The points keep their ids and attributes.";
  }

  Input<Geometry> points{this, "points", required(), "The points of any component."};
  Input<AnyField> by{this, "by", "0", "An int or a string. Points with the same value make one curve."};
  Input<Field<float>> order{this, "order", "index", "Each curve runs from the lowest value to the highest."};
  Input<Field<bool>> closed{this, "closed", "false",
                            "Whether a curve's last point is joined to its first. Read on the first."};
  ElementSockets elements{this, false};
  Output<Geometry> result{this, "geometry", "The curves alone."};

  void check(Check& check) const override { check_group_key(check, by); }

  void run(Call& call) const override {
    const Geometry source = call.get(points);
    const Component* found = elements.to_read(call, source);
    if (found == nullptr) return call.set(result, Geometry());
    const Field<bool> selection = call.get(elements.selection);
    const std::vector<Array> arrays =
        evaluate_selected(*found, Domain::Point, {call.get(order), call.get(closed)}, selection);
    const Groups groups = group_by(*found, Domain::Point, call.get(by), selection);
    call.set(result, geometry_of(curves_from_groups(*found, groups, arrays[0], arrays[1])));
  }
};

struct MeshToCurves final : Node {
  MeshToCurves() : Node("mesh_to_curves", "Makes a curve of each chain of edges.") {
    details =
        "A chain ends where other than two selected edges meet, and one that comes back to its start is "
        "closed. "
        "It runs the way that its first edge does. Each point also gets the attributes of the edge that "
        "leaves "
        "it. Curves that the geometry has already come first.";
  }

  Input<Geometry> mesh{this, "mesh", required(),
                       "A mesh, or points with links, such as the lines of an OBJ."};
  Input<Field<bool>> selection{this, "selection", "true", "The edges to follow."};
  Input<ComponentKind> component = component_socket(this, omissible(), "The only component to read.");
  Output<Geometry> result{this, "geometry", "The curves alone."};

  void run(Call& call) const override {
    const Geometry source = call.get(mesh);
    std::vector<Geometry> parts;
    bool has_points = false;
    for (const ComponentKind kind : all_components) {
      if (source.size(kind) == 0 || call.find(component).value_or(kind) != kind) continue;
      const Component& linked = *source.find(kind);
      has_points = true;
      if (kind == ComponentKind::Curves) parts.emplace(parts.begin(), linked);
      if (linked.edges().size() == 0) continue;
      const Array selected = field::evaluate(linked, Domain::Edge, call.get(selection));
      parts.push_back(geometry_of(curves_from_edges(linked, indices_where(selected, true))));
    }
    if (has_points && parts.empty())
      warn("the geometry has no edges, so there are no curves",
           "points_to_curves joins points in their order");
    call.set(result, join(std::move(parts)));
  }
};

struct CurvesToPoints final : Node {
  CurvesToPoints() : Node("curves_to_points", "Makes particles of the points of curves.") {
    details =
        "They keep their ids and attributes, and get those of their curves, and `i@curve`. For points at "
        "even "
        "steps that are turned along the curve, use `resample_curves` and `measure_curves` first.";
  }

  Input<Geometry> curves{this, "curves", required(), "The curves."};
  Output<Geometry> result{this, "geometry", "The points alone."};

  void run(Call& call) const override {
    call.set(result, geometry_of(curve_points(curves_of(call.get(curves), "curves"))));
  }
};

}  // namespace

void add_conversion_nodes(Registry& registry) {
  registry.add<PointsToCurves>();
  registry.add<MeshToCurves>();
  registry.add<CurvesToPoints>();
}

}  // namespace scree::curves
