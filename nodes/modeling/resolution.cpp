// The nodes that make a mesh finer or coarser.
#include "core/field/run/evaluate.hpp"
#include "core/mesh/shading.hpp"
#include "core/mesh/simplify.hpp"
#include "core/mesh/subdivide.hpp"
#include "nodes/modeling/families.hpp"

namespace scree::modeling {
namespace {

struct Subdivide final : MeshEditor {
  Subdivide() : MeshEditor("subdivide", "Cuts each face into a quad for each corner, and rounds the mesh.") {
    details =
        "The rules are Catmull and Clark's, and the points are not moved on to the limit. Old points come "
        "first, with their ids. What is on points is smoothed as `position` is, and what is on corners is "
        "blended within each face, so seams stay. Borders, and edges with more than two faces, are sharp. "
        "Stored normals are made anew when it smooths.";
  }

  Input<int32_t> levels{this, "levels", "1", "How often to do it. Each level makes four times the faces."};
  Input<bool> smooth{this, "smooth", "true",
                     "With false, the old points stay and the new ones lie between them."};
  Input<Field<float>> crease{
      this, "crease", "0",
      "On edges, from 0 to 1. An edge stays sharp for 10 × crease² levels, and at 1 for all."};
  Input<bool> keep_corners{this, "keep_corners", "false",
                           "Whether a point with only one face stays, as the corners of a grid."};

  void edit(Call& call, Component& mesh) const override {
    const Subdivision how{call.get(levels), call.get(smooth), call.get(keep_corners)};
    if (how.levels < 0) fail("the number of levels must be at least 0, but is {}", how.levels);
    if (how.levels == 0) return;
    subdivide(mesh, how, field::evaluate(mesh, Domain::Edge, call.get(crease)));
    if (how.smooth) shade_smooth(mesh);
  }
};

struct Simplify final : MeshEditor {
  Simplify() : MeshEditor("simplify", "Makes a mesh of fewer triangles, on some of the same points.") {
    details =
        "It keeps the seams of texture coordinates, and the lines between materials. A closed mesh stays "
        "closed. Each triangle has the values of an old face at one of its corners.";
  }

  Input<float> ratio{this, "ratio", "0.5", "The share of the triangles to keep."};
  Input<float> max_error{this, "max_error", omissible(),
                         "It stops before the surface moves by about this distance. By default, no limit."};
  Input<bool> keep_borders{this, "keep_borders", "true",
                           "Whether each point of a border stays. With false, borders are thinned too."};

  void edit(Call& call, Component& mesh) const override {
    const auto triangles = [&] { return mesh[Domain::Corner].size() - 2 * mesh[Domain::Face].size(); };
    const size_t before = triangles();
    Simplification goal{static_cast<size_t>(std::round(double(before) * share("ratio", call.get(ratio)))),
                        call.find(max_error).value_or(INFINITY), call.get(keep_borders)};
    if (!(goal.max_error >= 0)) fail("'max_error' must not be negative, but is {}", goal.max_error);
    if (before == 0) return;
    const MeshView view(mesh);
    require_finite(view);
    for (const auto& [name, array] : mesh[Domain::Corner]) {
      if (is_uv_set(name)) goal.seams.push_back(array);
    }
    if (const Array* materials = mesh[Domain::Face].find(builtin::material.name))
      goal.seams.push_back(gather(*materials, view.topology.corner_faces()));
    apply(simplify(view, goal), mesh);
    if (triangles() == 0 && !call.has(max_error)) warn("no triangle is left", "raise `ratio`");
    if (triangles() > goal.triangles + goal.triangles / 10 + 16 && !call.has(max_error))
      warn(fmt::format("{} of {} triangles are left, not {}, as borders and seams hold them", triangles(),
                       before, goal.triangles),
           "join loose faces with merge_by_distance, or remove v@uv; for an open mesh, set `keep_borders: "
           "false`");
  }
};

}  // namespace

void add_resolution_nodes(Registry& registry) {
  registry.add<Subdivide>();
  registry.add<Simplify>();
}

}  // namespace scree::modeling
