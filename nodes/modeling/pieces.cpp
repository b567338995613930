// The nodes that take a mesh apart.
#include "core/field/run/evaluate.hpp"
#include "core/geometry/instances.hpp"
#include "core/geometry/references.hpp"
#include "core/geometry/topology.hpp"
#include "core/mesh/cut.hpp"
#include "core/mesh/split.hpp"
#include "nodes/modeling/families.hpp"
#include "nodes/modeling/marks.hpp"

namespace scree::modeling {
namespace {

struct SplitPieces final : Node {
  SplitPieces() : Node("split_pieces", "Takes a mesh apart, into an instance for each piece.") {
    details =
        "The pieces come in the order of their first faces. Each has its pivot in the middle of its bounds, "
        "a bounding `radius`, a `name`, and `i@piece`. An int `by` gives `i@piece`, and a string gives the "
        "name. Points and edges that lie on no face are left out, with a warning.";
  }

  Input<Geometry> geometry{this, "geometry", required(), "Its mesh is taken apart."};
  Input<AnyField> by{
      this, "by", omissible(),
      "An int or a string on faces. Those with the same value are a piece. By default, each island is."};
  Output<Geometry> result{this, "geometry", "The pieces in place of the mesh, after any points it had."};

  void check(Check& check) const override { check_group_key(check, by); }

  void run(Call& call) const override {
    Geometry rest = call.take(geometry);
    const Component mesh = mesh_of(rest);
    if (mesh.points().size() == 0) return call.set(result, std::move(rest));
    std::optional<Array> keys;
    if (call.has(by)) keys = field::evaluate(mesh, Domain::Face, call.get(by));
    Component pieces = split_into_pieces(mesh, keys);
    edit_points(rest, ComponentKind::Mesh, [&] { rest.remove(ComponentKind::Mesh); });
    if (rest.size(ComponentKind::Points) > 0)
      return call.set(result, join(std::array{rest, Geometry(std::move(pieces))}));
    rest.set(std::move(pieces));
    call.set(result, std::move(rest));
  }
};

struct CutMesh final : Node {
  CutMesh() : Node("cut_mesh", "Cuts a mesh in two by a plane.") {
    details =
        "With caps, both halves of a closed mesh are closed, and their volumes add up to the whole. The "
        "plane may go through points, along edges and in faces; a point within the rounding of floats counts "
        "as on it. A face in the plane goes to the half that it bounds, and a face that is cut and not flat "
        "is cut as its triangles. A cap is one face, or a few if it has holes. It has the values of a face "
        "at its rim, and its corners have the rim's.";
  }

  Input<Geometry> geometry{this, "geometry", required(), "Its mesh is cut."};
  Input<Vector> position{this, "position", "0", "A place in the plane."};
  Input<Vector> normal{this, "normal", "[0, 0, 1]", "Points from below to above. Of any length but zero."};
  Input<bool> caps{this, "caps", "true", "Whether to close the cut with faces."};
  Output<Geometry> below{this, "below", "The mesh behind the plane."};
  Output<Geometry> above{this, "above", "The mesh in front of it."};
  Output<Field<bool>> cap{this, "cap", "Selects the caps of either half, which come last."};

  void run(Call& call) const override {
    const Vector origin = call.get(position), up = call.get(normal);
    if (!is_finite(origin) || !is_finite(up)) fail("the plane's position and normal must be finite");
    if (up == Vector{}) throw Error("the plane's normal is zero", "give a direction, as in [0, 0, 1]");
    const Geometry whole = call.take(geometry);
    const Component mesh = mesh_of(whole);
    for (const ComponentKind kind : all_components) {
      if (kind != ComponentKind::Mesh && whole.size(kind) > 0)
        warn(fmt::format("only the mesh is cut, and the {} component is in neither half", name_of(kind)),
             has_instances(*whole.find(kind)) ? "realize_instances turns instances into a mesh"
                                              : "take the mesh alone with extract_component");
    }
    const MeshView view(mesh);
    require_finite(view);
    const Cut cut = cut_mesh(view, origin, up, call.get(caps));
    if (cut.uncapped > 0)
      warn("the mesh is open where it is cut, so that part of the cut has no cap",
           "close it with merge_by_distance and fill_holes, or set `caps: false`");
    const Marks marks(mesh, hash_of(Array::of(std::vector{origin, up})));
    for (size_t side = 0; side < cut.halves.size(); ++side) {
      if (!call.wants(side == 0 ? below : above) && !call.wants(cap)) continue;
      Component half = mesh;
      apply(cut.halves[side], half);
      call.set(cap, marks.add_last(half, "cap", cut.halves[side].new_faces));
      call.set(side == 0 ? below : above, geometry_of(std::move(half)));
    }
  }
};

}  // namespace

void add_piece_nodes(Registry& registry) {
  registry.add<SplitPieces>();
  registry.add<CutMesh>();
}

}  // namespace scree::modeling
