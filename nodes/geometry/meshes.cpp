// The nodes that make meshes, and those that only meshes need.
#include "core/base/execution.hpp"
#include "core/geometry/builtin.hpp"
#include "core/mesh/normals.hpp"
#include "core/mesh/primitives.hpp"
#include "nodes/geometry/families.hpp"

namespace scree {
namespace {

struct Primitive : Node {
  using Node::Node;
  Output<Geometry> result{this, "geometry", "The mesh, with texture coordinates in `v@uv` on its corners."};
};

struct BoxMesh final : Primitive {
  BoxMesh() : Primitive("box_mesh", "Makes a box, centered on the origin.") {}

  Input<Vector> size{this, "size", "1", "The lengths of its edges."};

  void run(Call& call) const override { call.set(result, Geometry(make_box(call.get(size)))); }
};

struct SphereMesh final : Primitive {
  SphereMesh() : Primitive("sphere_mesh", "Makes a sphere, centered on the origin with its poles on Z.") {}

  Input<float> radius{this, "radius", "0.5", "The distance of its points from the center."};
  Input<int32_t> segments{this, "segments", "32", "The faces round the equator; at least 3."};
  Input<int32_t> rings{this, "rings", "16", "The faces from pole to pole; at least 2."};

  void run(Call& call) const override {
    call.set(result, Geometry(make_sphere(call.get(radius), call.get(segments), call.get(rings))));
  }
};

struct CylinderMesh final : Primitive {
  CylinderMesh() : Primitive("cylinder_mesh", "Makes a closed cylinder along Z, centered on the origin.") {}

  Input<float> radius{this, "radius", "0.5", "The distance of its points from the axis."};
  Input<float> height{this, "height", "2", "From end to end."};
  Input<int32_t> segments{this, "segments", "32", "The faces round the axis; at least 3."};

  void run(Call& call) const override {
    call.set(result, Geometry(make_cylinder(call.get(radius), call.get(height), call.get(segments))));
  }
};

struct IcoSphereMesh final : Primitive {
  IcoSphereMesh()
      : Primitive("ico_sphere_mesh", "Makes a sphere of nearly equal triangles, centered on the origin.") {}

  Input<float> radius{this, "radius", "0.5", "The distance of its points from the center."};
  Input<int32_t> levels{this, "levels", "2", "0 gives 20 triangles, and each level four times as many."};

  void run(Call& call) const override {
    call.set(result, Geometry(make_ico_sphere(call.get(radius), call.get(levels))));
  }
};

struct ConeMesh final : Primitive {
  ConeMesh()
      : Primitive("cone_mesh", "Makes a closed cone along Z, with half its height below the origin.") {}

  Input<float> radius{this, "radius", "0.5", "At the bottom."};
  Input<float> top_radius{this, "top_radius", "0", "At the top; 0 gives a tip."};
  Input<float> height{this, "height", "2", "From end to end."};
  Input<int32_t> segments{this, "segments", "32", "The faces round the axis; at least 3."};

  void run(Call& call) const override {
    call.set(result, Geometry(make_cone(call.get(radius), call.get(top_radius), call.get(height),
                                        call.get(segments))));
  }
};

struct TorusMesh final : Primitive {
  TorusMesh() : Primitive("torus_mesh", "Makes a ring round Z, centered on the origin.") {}

  Input<float> radius{this, "radius", "0.5", "From the axis to the middle of the tube."};
  Input<float> tube_radius{this, "tube_radius", "0.125", "From the middle of the tube to its points."};
  Input<int32_t> segments{this, "segments", "32", "The faces round the axis; at least 3."};
  Input<int32_t> rings{this, "rings", "16", "The faces round the tube; at least 3."};

  void run(Call& call) const override {
    call.set(result, Geometry(make_torus(call.get(radius), call.get(tube_radius), call.get(segments),
                                         call.get(rings))));
  }
};

struct GridMesh final : Primitive {
  GridMesh()
      : Primitive("grid_mesh", "Makes a level sheet of faces, centered on the origin and facing up.") {}

  Input<Vector> size{this, "size", "1", "Its extent along X and Y. Z is not used."};
  Input<int32_t> columns{this, "columns", "1", "The faces along X."};
  Input<int32_t> rows{this, "rows", "1", "The faces along Y."};

  void run(Call& call) const override {
    const Vector extent = call.get(size);
    call.set(result, Geometry(make_grid(extent.x, extent.y, call.get(columns), call.get(rows))));
  }
};

struct SmoothNormals final : Node {
  SmoothNormals()
      : Node("smooth_normals", "Sets `normal` on a mesh's points from the faces that meet there.") {
    details =
        "It replaces any normals that the mesh had. Use it before moving points along `normal`, and again "
        "afterwards for smooth shading. Each face counts by its angle at the point.";
  }

  Input<Geometry> geometry{this, "geometry", required(), "Its mesh is changed."};
  Output<Geometry> result{this, "geometry", "The geometry with the normals."};

  void run(Call& call) const override {
    Geometry edited = call.take(geometry);
    if (edited.size(ComponentKind::Mesh) > 0) {
      Component& mesh = edited.edit(ComponentKind::Mesh);
      for (Attributes& elements : mesh.domains) elements.remove(builtin::normal.name);
      mesh.points().set(builtin::normal.name, smooth_normals(mesh));
    }
    call.set(result, std::move(edited));
  }
};

struct MeshToPoints final : Node {
  MeshToPoints() : Node("mesh_to_points", "Turns a mesh's points into particles, with their attributes.") {}

  Input<Geometry> mesh{this, "mesh", required(), "The mesh."};
  Input<bool> edges{this, "edges", "false", "Whether its edges come along as links."};
  Output<Geometry> result{this, "geometry", "The points."};

  void run(Call& call) const override {
    const Geometry source = call.get(mesh);
    Component points(ComponentKind::Points);
    if (const Component* from = source.find(ComponentKind::Mesh)) {
      points.points() = from->points();
      points.next_id = from->next_id;
      points.order = from->order;
      if (call.get(edges)) points.edges() = from->edges();
    } else if (source.size(ComponentKind::Curves) > 0) {
      warn("the geometry has curves but no mesh", "use curves_to_points");
    }
    call.set(result, Geometry(std::move(points)));
  }
};

}  // namespace

void add_mesh_nodes(Registry& registry) {
  registry.add<BoxMesh>();
  registry.add<SphereMesh>();
  registry.add<CylinderMesh>();
  registry.add<IcoSphereMesh>();
  registry.add<ConeMesh>();
  registry.add<TorusMesh>();
  registry.add<GridMesh>();
  registry.add<SmoothNormals>();
  registry.add<MeshToPoints>();
}

}  // namespace scree
