// The node that measures a mesh.
#include "core/mesh/measure.hpp"
#include "nodes/modeling/families.hpp"

namespace scree::modeling {
namespace {

struct MeasureMesh final : Node {
  MeasureMesh() : Node("measure_mesh", "Measures a mesh, and each of its faces and edges.") {
    details =
        "It stores `f@area` and `v@face_normal` on faces, and `i@island` on points. On edges it stores "
        "`b@boundary`, which is true where there is exactly one face, and `f@angle`. That is the turn "
        "between two faces in degrees, positive where they are convex, and 0 where there are not exactly "
        "two.";
  }

  Input<Geometry> geometry{this, "geometry", required(), "Its mesh is measured."};
  Output<Geometry> result{this, "geometry", "The geometry with those attributes."};
  Output<float> volume{this, "volume", "What a closed mesh holds. It is negative if the faces look inwards."};
  Output<float> area{this, "area", "Of all faces."};
  Output<bool> closed{this, "closed", "Whether the faces use each edge equally often in both directions."};
  Output<int32_t> islands{this, "islands", "The number of parts that no edge joins. A lone point is one."};

  void run(Call& call) const override {
    Geometry measured = call.take(geometry);
    Component mesh = mesh_of(measured);
    const MeshView view(mesh);
    const bool stores = call.wants(result);
    if (stores || call.wants(volume) || call.wants(area)) {
      const FaceMeasures faces = measure_faces(view);
      call.set(volume, float(faces.volume));
      call.set(area, float(faces.area));
      mesh[Domain::Face].set("area", faces.areas);
      mesh[Domain::Face].set("face_normal", faces.normals);
    }
    if (stores || call.wants(islands)) {
      const Islands found = find_islands(view);
      call.set(islands, found.count);
      mesh.points().set("island", found.numbers);
    }
    if (!stores && !call.wants(closed)) return;
    const List<EdgeUse> uses = edge_uses(view);
    call.set(closed, std::ranges::all_of(uses, [](const EdgeUse& use) { return use.net == 0; }));
    if (!stores) return;
    Array boundary(Type::Bool, uses.size());
    std::ranges::transform(uses, boundary.edit_plane(), [](const EdgeUse& use) { return use.count == 1; });
    mesh.edges().set("angle", edge_angles(view, uses, *mesh[Domain::Face].find("face_normal")));
    mesh.edges().set("boundary", std::move(boundary));
    if (view.point_count > 0) measured.set(std::move(mesh));
    call.set(result, std::move(measured));
  }
};

}  // namespace

void add_measure_mesh_node(Registry& registry) { registry.add<MeasureMesh>(); }

}  // namespace scree::modeling
