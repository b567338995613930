// The nodes that lift faces out of a mesh, and join them to it again.
#include "core/mesh/extrude.hpp"
#include "nodes/modeling/families.hpp"
#include "nodes/modeling/marks.hpp"

namespace scree::modeling {
namespace {

using Operation = MeshEdit (*)(const MeshView&, const Array& selected, const Array& amounts, bool individual);

/// Gives the selections of the faces that moved, and of the quads round them.
std::array<Field<bool>, 2> lift(Component& mesh, Operation operation, const Field<bool>& selection,
                                const AnyField& amount, bool individual) {
  const size_t old_count = mesh[Domain::Face].size();
  if (old_count == 0) return {false, false};
  const std::vector<Array> arrays = evaluate_selected(mesh, Domain::Face, {amount}, selection);
  const Marks marks(mesh, hash_of(arrays[0]) + 3 * hash_of(arrays[1]) + int(individual));
  apply(operation(MeshView(mesh), arrays[1], arrays[0], individual), mesh);
  const size_t added = mesh[Domain::Face].size() - old_count;
  return {marks.add(mesh, "moved", concatenate(std::array{arrays[1], Array::filled(added, false)})),
          marks.add_last(mesh, "added", added)};
}

struct Extrude final : MeshEditor {
  Extrude()
      : MeshEditor("extrude", "Moves faces out, and joins them to where they were by a wall of quads.") {
    details =
        "The faces keep their indices, and the wall comes last. Each of its quads has the values of the face "
        "that it holds up. Where faces meet at an angle, their points move so that each face moves by the "
        "distance. No face is left behind, so an open mesh gets no bottom.";
  }

  Input<Field<bool>> selection{this, "selection", "true", "The faces to move."};
  Input<Field<float>> distance{this, "distance", "1", "How far each face moves along its normal."};
  Input<Field<Vector>> offset{this, "offset", omissible(), "How each face moves, in place of `distance`."};
  Input<bool> individual{this, "individual", "false",
                         "Whether neighboring faces each get a wall of their own."};
  Output<Field<bool>> top{this, "top", "Selects the faces that moved."};
  Output<Field<bool>> side{this, "side", "Selects the wall."};

  void check(Check& check) const override { check.forbid_both(*this, distance, offset); }

  void edit(Call& call, Component& mesh) const override {
    const AnyField move = call.has(offset) ? AnyField(call.get(offset)) : call.get(distance);
    const auto marks = lift(mesh, extrude_faces, call.get(selection), move, call.get(individual));
    call.set(top, marks[0]);
    call.set(side, marks[1]);
  }
};

struct Inset final : MeshEditor {
  Inset() : MeshEditor("inset", "Shrinks faces, and fills the rim that they leave with quads.") {
    details =
        "The faces keep their indices, and the rim comes last. A texture stays where it was on the surface. "
        "A distance that is too large for a face turns that face inside out.";
  }

  Input<Field<bool>> selection{this, "selection", "true", "The faces to shrink."};
  Input<Field<float>> distance{this, "distance", "0.1", "The width of the rim."};
  Input<bool> individual{this, "individual", "false",
                         "Whether neighboring faces each get a rim of their own."};
  Output<Field<bool>> inner{this, "inner", "Selects the faces that shrank."};
  Output<Field<bool>> rim{this, "rim", "Selects the rim."};

  static MeshEdit inset_or_warn(const MeshView& mesh, const Array& selected, const Array& distances,
                                bool individual) {
    MeshEdit edit = inset_faces(mesh, selected, distances, individual);
    if (edit[Domain::Face]->size() == selected.size() && std::ranges::count(selected.ints(), 1) > 0)
      warn("the selected faces have no border, so nothing is inset",
           "to inset each face, add `individual: true`");
    return edit;
  }

  void edit(Call& call, Component& mesh) const override {
    const auto marks =
        lift(mesh, inset_or_warn, call.get(selection), call.get(distance), call.get(individual));
    call.set(inner, marks[0]);
    call.set(rim, marks[1]);
  }
};

}  // namespace

void add_extrusion_nodes(Registry& registry) {
  registry.add<Extrude>();
  registry.add<Inset>();
}

}  // namespace scree::modeling
