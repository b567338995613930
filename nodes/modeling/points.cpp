// The nodes that work on nearby points, of a mesh or not.
#include <ranges>

#include "core/curves/reshape.hpp"
#include "core/field/build/math.hpp"
#include "core/field/run/evaluate.hpp"
#include "core/geometry/references.hpp"
#include "core/geometry/topology.hpp"
#include "core/mesh/blur.hpp"
#include "core/mesh/merge.hpp"
#include "core/mesh/shading.hpp"
#include "nodes/modeling/families.hpp"

namespace scree::modeling {
namespace {

struct MergeByDistance final : Node {
  MergeByDistance()
      : Node("merge_by_distance",
             "Joins points that lie close together, in a mesh, on curves or among particles.") {
    details =
        "In index order, each point joins the first that stays and is in reach. That one keeps its place, id "
        "and values. Edges and faces that shrink to nothing go. Faces that end up on the same points in the "
        "same order become one, unless that would open a closed mesh. Normals and texture coordinates on a "
        "mesh's points move to its corners, so seams stay. On a curve, only points that follow each other "
        "join.";
  }

  Input<Geometry> geometry{this, "geometry", required(), "The geometry to edit. Bodies are left alone."};
  Input<float> distance{this, "distance", "0.0001", "The reach. 0 joins only points at the same place."};
  ElementSockets elements{this, false};
  Output<Geometry> result{this, "geometry", "The geometry with the points that stay, in their order."};

  void run(Call& call) const override {
    const float reach = call.get(distance);
    if (!std::isfinite(reach) || reach < 0)
      fail("the distance must be finite and not negative, but is {}", reach);
    if (call.find(elements.component) == ComponentKind::Physics)
      throw Error("bodies cannot be merged", "remove those that are too close with delete");
    Geometry edited = call.take(geometry);
    for (const ComponentKind kind : elements.to_edit(call, edited)) {
      if (kind == ComponentKind::Physics) continue;
      const Array selected = field::evaluate(*edited.find(kind), Domain::Point, call.get(elements.selection));
      if (kind == ComponentKind::Curves) {
        const List<int32_t> kept = points_apart(CurvesView(*edited.find(kind)), selected, reach);
        edit_points(edited, kind, [&] { keep_points(edited.edit(kind), kept); });
        continue;
      }
      const MeshView view(*edited.find(kind));
      const List<int32_t> targets = merge_targets(view.positions, selected, reach);
      if (std::ranges::equal(targets, std::views::iota(0, view.point_count))) continue;
      edit_points(edited, kind, [&] {
        move_shading_to_corners(edited.edit(kind));
        apply(merge_points(view, targets), edited.edit(kind));
      });
    }
    call.set(result, std::move(edited));
  }
};

struct BlurAttribute final : Node {
  BlurAttribute() : Node("blur_attribute", "Evens values out between neighbors, and stores them.") {
    details =
        "Points are neighbors if an edge joins them, and faces if they alone share one. Each pass moves "
        "every selected value towards the mean of its neighbors'. The others stay as they are, and so hold "
        "the rest in place. Blurring `position` smooths a mesh, and shrinks it.";
  }

  Input<Geometry> geometry{this, "geometry", required(), "A mesh, curves, or points with links."};
  Input<Named> values{
      this, "values", required(),
      "The floats, vectors or colors to start from, as for `set_attributes`: `{f@heat: f@heat}`."};
  Input<int32_t> iterations{this, "iterations", "1",
                            "The number of passes. Four times as many reach twice as far."};
  Input<Field<float>> weight{this, "weight", "0.5",
                             "The share of the way to the mean that a pass goes, from 0 to 1."};
  Input<Field<bool>> selection{this, "selection", "true", "The elements whose values move."};
  Input<std::string> domain{this, "domain", "point", "The kind of element.", {"point", "face"}};
  Input<ComponentKind> component = component_socket(this, omissible(), "The only component to edit.");
  Output<Geometry> result{this, "geometry", "The geometry with the blurred values."};

  void run(Call& call) const override {
    if (call.get(iterations) < 0)
      fail("the number of iterations must be at least 0, but is {}", call.get(iterations));
    const Domain on = call.get(domain) == "face" ? Domain::Face : Domain::Point;
    const std::span<const std::string> names = call.labels(values);
    std::vector<AnyField> fields;
    for (const std::string& name : names) {
      const Type type = fields.emplace_back(call.values(values)[fields.size()].field()).type;
      if (!has_float_planes(type) || type == Type::Rotation)
        throw Error(fmt::format("'{}' cannot be blurred", spelling_of(name, type)),
                    "only floats, vectors and colors can");
      const Builtin* known = find_builtin(name);
      if (known != nullptr && known->domain != on &&
          (known->is(Builtin::Physics) || known == &builtin::position))
        throw Error(fmt::format("'{}' belongs on the {} domain", name, name_of(known->domain)),
                    "store the blurred value under a name of your own");
    }
    fields.push_back(field::select(call.get(selection), field::clamp(call.get(weight), 0.0F, 1.0F), 0.0F));
    Geometry edited = call.take(geometry);
    for (const ComponentKind kind : all_components) {
      if (edited.size(kind, on) == 0 || call.find(component).value_or(kind) != kind) continue;
      Component& elements = edited.edit(kind);
      const Component linked = kind == ComponentKind::Curves ? linked_points(elements) : elements;
      if (linked.edges().size() == 0)
        warn(fmt::format("the {} component has no edges, so nothing in it is blurred", name_of(kind)),
             "link the points with add_edges, or use neighbor_mean");
      const std::vector<Array> arrays = field::evaluate(elements, on, fields);
      const Adjacency neighbors = neighbors_on(MeshView(linked), on);
      for (size_t i = 0; i < names.size(); ++i)
        elements[on].set(names[i], blur(arrays[i], neighbors, arrays.back(), call.get(iterations)));
    }
    call.set(result, std::move(edited));
  }
};

}  // namespace

void add_point_nodes(Registry& registry) {
  registry.add<MergeByDistance>();
  registry.add<BlurAttribute>();
}

}  // namespace scree::modeling
