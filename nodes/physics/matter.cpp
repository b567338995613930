// The nodes that make matter, and that draw it.
#include "core/curves/curves.hpp"
#include "core/field/build/inputs.hpp"
#include "core/field/build/math.hpp"
#include "core/mesh/faces.hpp"
#include "core/physics/matter/making.hpp"
#include "core/physics/matter/soft_body.hpp"
#include "core/spatial/surface.hpp"
#include "nodes/physics/families.hpp"

namespace scree::body_nodes {
namespace {

using Floats = Input<Field<float>>;

/// What all kinds of matter take.
AttributeSockets common_sockets(Node* node) {
  return {node,
          {&matter::pinned, &builtin::velocity, &builtin::color, &builtin::name, &builtin::friction,
           &matter::damping, &builtin::collision_group, &builtin::collision_mask}};
}

constexpr const char* tear_description = "It tears where it is longer than at rest by this share.";

struct Cloth final : Node {
  Cloth() : Node("cloth", "Makes cloth of a mesh.") {
    details =
        "Its points are the mesh's, with their attributes, and its faces become triangles. It is at rest in "
        "the shape that it has. It "
        "moves once it is in a `physics_world`.";
  }
  Input<Geometry> mesh{this, "mesh", required(), "Its shape."};
  Floats density{this, "density", "0.2", "In kg/m²."};
  Floats thickness{this, "thickness", "0.005", "The whole, for collisions."};
  Floats stretch_stiffness{this, "stretch_stiffness", "1e4",
                           "In N/m: the force for each meter of width and each unit of strain."};
  Floats bend_stiffness{this, "bend_stiffness", "1e-5", "In N m."};
  Floats pressure{this, "pressure", "0", "In Pa, within a closed mesh."};
  Floats tear_strain{this, "tear_strain", ".inf", tear_description};
  Input<Field<bool>> self_collision{this, "self_collision", "true", "Whether it collides with itself."};
  AttributeSockets common = common_sockets(this);
  Output<Geometry> result{this, "geometry", "The matter."};

  void run(Call& call) const override {
    const Geometry given = call.take(mesh);
    if (find_faces(given) == nullptr && given.size(ComponentKind::Mesh) == 0)
      return call.set(result, Geometry(Component(matter_kind)));
    Component made = *given.find(ComponentKind::Mesh);
    const std::vector<Array> sizes =
        field::evaluate(made, Domain::Point, std::array<AnyField, 2>{call.get(density), call.get(thickness)});
    common.assign(call, made,
                  {{&matter::stretch_stiffness, call.get(stretch_stiffness)},
                   {&matter::bend_stiffness, call.get(bend_stiffness)},
                   {&matter::pressure, call.get(pressure)},
                   {&matter::tear_strain, call.get(tear_strain)},
                   {&matter::self_collision, call.get(self_collision)}});
    const MeshView view(made);
    require_finite(view);
    apply(triangulate_faces(view, Array::filled(view.face_count(), true)), made);
    call.set(result, Geometry(matter::make_cloth(std::move(made), sizes[0], sizes[1])));
  }
};

struct Rope final : Node {
  Rope() : Node("rope", "Makes a rope of each curve.") {
    details =
        "Its points are the curves', with their attributes, and it bends only at those. Its bending "
        "stiffness pulls it straight. Without curves it takes the edges of a mesh or of points, which makes "
        "a net.";
  }
  Input<Geometry> curves{this, "curves", required(), "Where the ropes lie."};
  Floats radius{this, "radius", "0.01", "For collisions."};
  Floats density{this, "density", "0.1", "In kg/m."};
  Floats stretch_stiffness{this, "stretch_stiffness", "1e5", "In N for each unit of strain."};
  Floats bend_stiffness{this, "bend_stiffness", "0", "In N m²."};
  Floats tear_strain{this, "tear_strain", ".inf", tear_description};
  AttributeSockets common = common_sockets(this);
  Output<Geometry> result{this, "geometry", "The matter."};

  void run(Call& call) const override {
    const Geometry given = call.take(curves);
    const auto has = [&](ComponentKind kind) { return given.size(kind) > 0; };
    const ComponentKind kind = has(ComponentKind::Curves) ? ComponentKind::Curves
                               : has(ComponentKind::Mesh) ? ComponentKind::Mesh
                                                          : ComponentKind::Points;
    if (!has(kind)) return call.set(result, Geometry(Component(matter_kind)));
    Component from = *given.find(kind);
    if (kind != ComponentKind::Curves && from.edges().size() == 0)
      throw Error("the geometry has neither curves nor edges", "join its points with points_to_curves");
    const Array densities = field::evaluate(from, Domain::Point, call.get(density));
    common.assign(call, from,
                  {{&builtin::radius, call.get(radius)},
                   {&matter::stretch_stiffness, call.get(stretch_stiffness)},
                   {&matter::bend_stiffness, call.get(bend_stiffness)},
                   {&matter::tear_strain, call.get(tear_strain)}});
    Component lines = kind == ComponentKind::Curves ? curve_points(from) : from;
    if (kind == ComponentKind::Curves) lines.edges() = linked_points(from).edges();
    lines[Domain::Face] = lines[Domain::Corner] = Attributes();
    call.set(result, Geometry(matter::make_rope(std::move(lines), densities)));
  }
};

struct SoftBody final : Node {
  SoftBody() : Node("soft_body", "Makes an elastic solid of a closed mesh.") {
    details =
        "Its points are the corners of tetrahedra, and the fields are evaluated there, with the attributes "
        "of the mesh's nearest points. The "
        "mesh rides in the tetrahedra, and `matter_to_geometry` gives it back.";
  }
  Input<Geometry> mesh{this, "mesh", required(), "Its shape."};
  Floats density{this, "density", "1000", "In kg/m³."};
  Floats stiffness{this, "stiffness", "1e5", "Young's modulus, in Pa."};
  Floats poisson{this, "poisson", "0.3",
                 "From 0, where it does not bulge when pressed, to 0.5, where it keeps its volume."};
  Input<float> spacing{this, "spacing", omissible(),
                       "Of its tetrahedra. By default a tenth of the mesh's diagonal."};
  AttributeSockets common = common_sockets(this);
  Output<Geometry> result{this, "geometry", "The matter."};

  void run(Call& call) const override {
    const Geometry given = call.take(mesh);
    const Component* found = find_faces(given);
    if (found == nullptr) return call.set(result, Geometry(Component(matter_kind)));
    Component shown = *found;
    // A color is evaluated on the mesh too, which is finer.
    for (const field::Assignment& assignment : common.given(call)) {
      if (assignment.attribute == builtin::color.name) field::assign(shown, Domain::Point, {&assignment, 1});
      if (assignment.attribute == builtin::name.name) shown.points().remove(assignment.attribute);
    }
    Component made = matter::tetrahedra_for(std::move(shown), call.find(spacing));
    matter::require_positive(field::evaluate(made, Domain::Point, call.get(density)), "density");
    common.assign(call, made,
                  {{&builtin::mass, field::attribute<float>(builtin::mass) * call.get(density)},
                   {&matter::stiffness, call.get(stiffness)},
                   {&matter::poisson, call.get(poisson)}});
    matter::finish_making(made, matter::Stuff::Soft);
    call.set(result, Geometry(std::move(made)));
  }
};

struct MatterToGeometry final : Node {
  MatterToGeometry()
      : Node("matter_to_geometry", "Gives cloth and soft bodies as a mesh, and ropes as curves.") {
    details =
        "Loose points become points, and all else in the geometry is left out. Files and previews show "
        "matter this way unasked.";
  }
  Input<Geometry> geometry{this, "geometry", required(), "The matter."};
  Output<Geometry> result{this, "geometry", "The mesh, with its UVs and with normals, and the curves."};

  void run(Call& call) const override {
    const Geometry given = call.take(geometry);
    call.set(result, given.size(matter_kind) > 0 ? matter_to_geometry(*given.find(matter_kind)) : Geometry());
  }
};

}  // namespace

void add_matter(Registry& registry) {
  registry.add<Cloth>();
  registry.add<Rope>();
  registry.add<SoftBody>();
  registry.add<MatterToGeometry>();
}

}  // namespace scree::body_nodes
