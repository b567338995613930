// The nodes that add, turn or cut up faces, and make no points.
#include "core/mesh/faces.hpp"

#include "core/field/run/evaluate.hpp"
#include "core/geometry/references.hpp"
#include "core/geometry/topology.hpp"
#include "core/mesh/merge.hpp"
#include "core/mesh/new_faces.hpp"
#include "core/mesh/orient.hpp"
#include "core/mesh/shading.hpp"
#include "nodes/modeling/families.hpp"
#include "nodes/modeling/marks.hpp"

namespace scree::modeling {
namespace {

struct AddFaces final : Node {
  AddFaces() : Node("add_faces", "Adds a face for each selected point, on the points that it names.") {
    details =
        "Particles become a mesh, with their links as edges and without their instances, and follow any mesh "
        "that the geometry has. Neighboring corners on the same point count once, so a quad may shrink to a "
        "triangle.";
  }

  Input<Geometry> geometry{this, "geometry", required(), "Points or a mesh."};
  Input<std::vector<Field<int32_t>>> corners{
      this, "corners", required(),
      "Three or more indices of points, counterclockwise as seen from the front."};
  Input<Field<bool>> selection{this, "selection", "true", "The points that each add a face."};
  Input<ComponentKind> component =
      component_socket(this, omissible(), "The component to work on: by default the points, else the mesh.");
  Output<Geometry> result{this, "geometry", "The geometry, with the new faces after those it had."};

  void check(Check& check) const override {
    if (check.given(corners) && check.types(corners).size() < 3)
      check.error(&corners, "a face needs three corners or more",
                  "write them as a list, as in [index, index + 1, 0]");
  }

  void run(Call& call) const override {
    Geometry edited = call.take(geometry);
    const ComponentKind kind = call.find(component).value_or(
        edited.size(ComponentKind::Points) > 0 ? ComponentKind::Points : ComponentKind::Mesh);
    if (edited.size(kind) == 0) {
      mesh_of(edited);
      return call.set(result, std::move(edited));
    }
    Component mesh = *edited.find(kind);
    const std::vector<Field<int32_t>> indices = call.get(corners);
    const std::vector<Array> arrays =
        evaluate_selected(mesh, Domain::Point, {indices.begin(), indices.end()}, call.get(selection));
    mesh = as_mesh(std::move(mesh));
    MeshEdit edit = append_faces(MeshView(mesh),
                                 faces_from_indices(std::span(arrays).first(indices.size()), arrays.back()));
    // Normals on the points hold for the new faces too.
    if (mesh.points().find(builtin::normal.name) != nullptr) edit.new_faces = 0;
    apply(edit, mesh);
    if (kind == ComponentKind::Points) {
      edit_points(edited, kind, [&] { edited.remove(kind); });
      if (edited.size(ComponentKind::Mesh) > 0)
        return call.set(result, join(std::array{edited, Geometry(std::move(mesh))}));
    }
    edited.set(std::move(mesh));
    call.set(result, std::move(edited));
  }
};

struct FlipFaces final : MeshEditor {
  FlipFaces() : MeshEditor("flip_faces", "Turns faces to look the other way, with their normals.") {}

  Input<Field<bool>> selection{this, "selection", "true", "The faces to turn."};

  void edit(Call& call, Component& mesh) const override {
    if (mesh[Domain::Face].size() == 0) return;
    const Array selected = field::evaluate(mesh, Domain::Face, call.get(selection));
    apply(flip_faces(MeshView(mesh), selected), mesh);
    reverse_normals(mesh, selected);
  }
};

struct OrientFaces final : MeshEditor {
  OrientFaces() : MeshEditor("orient_faces", "Turns faces so that neighbors look the same way.") {
    details =
        "Faces that alone share an edge form a patch. A closed patch comes to look outwards, also if it was "
        "a "
        "void, and an open one the way that most of its area does.";
  }

  void edit(Call& /*call*/, Component& mesh) const override {
    if (mesh[Domain::Face].size() == 0) return;
    const MeshView view(mesh);
    const Array turned = misoriented_faces(view);
    if (std::ranges::count(turned.ints(), 1) == 0) return;
    apply(flip_faces(view, turned), mesh);
    reverse_normals(mesh, turned);
  }
};

struct Triangulate final : MeshEditor {
  Triangulate() : MeshEditor("triangulate", "Cuts faces into triangles, concave ones too.") {
    details =
        "A face that is not flat is cut as previews, rays and files cut it, so the shape stays the same.";
  }

  Input<Field<bool>> selection{this, "selection", "true", "The faces to cut."};

  void edit(Call& call, Component& mesh) const override {
    if (mesh[Domain::Face].size() == 0) return;
    apply(triangulate_faces(MeshView(mesh), field::evaluate(mesh, Domain::Face, call.get(selection))), mesh);
  }
};

/// Whether over a third of the faces' points lie at the place of an earlier one.
bool runs_along_seams(const PlainMesh& mesh, const NewFaces& faces) {
  Array on_rim = Array::filled(mesh.point_count, false);
  Word* flags = on_rim.edit_plane();
  for (const int32_t point : faces.corner_points) flags[point] = 1;
  const List<int32_t> targets = merge_targets(mesh.positions, on_rim, 0);
  size_t doubles = 0;
  for (int32_t point = 0; point < mesh.point_count; ++point) doubles += targets[point] != point ? 1 : 0;
  return 3 * doubles > faces.corner_points.size();
}

struct FillHoles final : MeshEditor {
  FillHoles() : MeshEditor("fill_holes", "Closes each hole in a mesh with one face.") {
    details =
        "A hole is a ring of edges at the mesh's border, and need not be flat. Its face has the values of a "
        "face beside it. A mesh that is split along its seams needs `merge_by_distance` first.";
  }

  Input<Field<bool>> selection{this, "selection", "true",
                               "A hole is filled if all of its edges are selected."};
  Input<int32_t> max_edges{this, "max_edges", omissible(),
                           "A hole with more edges stays open. By default, no limit."};
  Input<bool> warns{this, "warn", "true", "Whether to warn of borders that form no ring, or are seams."};
  Output<Field<bool>> filled{this, "filled", "Selects the new faces, which come last."};

  void edit(Call& call, Component& mesh) const override {
    const int32_t most = call.find(max_edges).value_or(INT32_MAX);
    if (most < 0) fail("'max_edges' must not be negative, but is {}", most);
    if (mesh[Domain::Face].size() == 0) return call.set(filled, false);
    const MeshView view(mesh);
    size_t unclosed = 0;
    const NewFaces faces =
        faces_over_holes(view, field::evaluate(mesh, Domain::Edge, call.get(selection)), most, unclosed);
    if (unclosed > 0 && call.get(warns))
      warn(fmt::format("{} edges of the border form no ring, and stay open", unclosed),
           "the faces beside them look different ways; use orient_faces first");
    if (call.get(warns) && runs_along_seams(view, faces))
      warn("most of the holes are seams, where the mesh's points are split, so its parts get backs",
           "join them with merge_by_distance first");
    const Marks marks(mesh, faces.corner_points.size());
    if (!faces.corner_counts.empty()) apply(append_faces(view, faces), mesh);
    call.set(filled, marks.add_last(mesh, "filled", faces.corner_counts.size()));
  }
};

}  // namespace

void add_face_nodes(Registry& registry) {
  registry.add<AddFaces>();
  registry.add<FlipFaces>();
  registry.add<OrientFaces>();
  registry.add<Triangulate>();
  registry.add<FillHoles>();
}

}  // namespace scree::modeling
