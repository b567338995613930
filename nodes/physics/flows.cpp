// The nodes that make grains and liquid, and a liquid's surface.
#include "core/base/execution.hpp"
#include "core/physics/flow/pouring.hpp"
#include "core/sdf/liquid_surface.hpp"
#include "nodes/physics/families.hpp"

namespace scree::body_nodes {
namespace {

using Floats = Input<Field<float>>;

AttributeSockets particle_sockets(Node* node) {
  return {node,
          {&builtin::velocity, &builtin::color, &builtin::name, &builtin::friction, &matter::damping,
           &builtin::collision_group, &builtin::collision_mask}};
}

/// The points alone, or else those of the first other component that has any.
Component loose_points(const Geometry& geometry) {
  Component loose(ComponentKind::Points);
  for (const ComponentKind kind :
       {ComponentKind::Points, ComponentKind::Mesh, ComponentKind::Curves, matter_kind}) {
    if (loose.points().size() == 0 && geometry.size(kind) > 0) loose.points() = geometry.find(kind)->points();
  }
  if (loose.points().size() == 0 &&
      std::ranges::any_of(all_components, [&](ComponentKind kind) { return geometry.size(kind) > 0; }))
    warn("the geometry has no points to make particles of", "fill a mesh with points_in_mesh");
  return loose;
}

struct Grains final : Node {
  Grains() : Node("grains", "Makes a grain of sand of each point.") {
    details =
        "They do not roll, and a heap stands at about the angle whose tangent is `friction`. They keep the "
        "points' attributes, and move once they are in a `physics_world`.";
  }
  Input<Geometry> points{this, "points", required(), "Where they are, at least two radii apart."};
  Floats radius{this, "radius", "radius", "Of each grain."};
  Floats density{this, "density", "2500", "Of one grain, in kg/m³."};
  Floats cohesion{this, "cohesion", "0", "In Pa: the pull that breaks a lump. Wet sand has about 1000."};
  AttributeSockets common = particle_sockets(this);
  Output<Geometry> result{this, "geometry", "The matter."};

  void run(Call& call) const override {
    Component made = loose_points(call.take(points));
    const Array densities = field::evaluate(made, Domain::Point, call.get(density));
    common.assign(call, made,
                  {{&builtin::radius, call.get(radius)}, {&matter::cohesion, call.get(cohesion)}});
    call.set(result, Geometry(matter::make_grains(std::move(made), densities)));
  }
};

struct Liquid final : Node {
  Liquid() : Node("liquid", "Makes a particle of liquid of each point.") {
    details =
        "They keep the points' attributes, and move once they are in a `physics_world`. `liquid_surface` "
        "makes a mesh of them. With a `friction` of 0 the liquid slips along bodies.";
  }
  Input<Geometry> points{this, "points", required(), "Where they are, about a spacing apart."};
  Input<float> spacing{this, "spacing", required(), "Each particle stands for a cube of this size."};
  Floats density{this, "density", "1000", "In kg/m³."};
  Floats viscosity{this, "viscosity", "0.001", "In Pa s. Honey has about 10."};
  Floats surface_tension{this, "surface_tension", "0", "In N/m. Water has 0.07."};
  AttributeSockets common = particle_sockets(this);
  Output<Geometry> result{this, "geometry", "The matter."};

  void run(Call& call) const override {
    Component made = loose_points(call.take(points));
    const Array densities = field::evaluate(made, Domain::Point, call.get(density));
    common.assign(
        call, made,
        {{&matter::viscosity, call.get(viscosity)}, {&matter::surface_tension, call.get(surface_tension)}});
    call.set(result, Geometry(matter::make_liquid(std::move(made), call.get(spacing), densities)));
  }
};

struct LiquidSurface final : Node {
  LiquidSurface() : Node("liquid_surface", "Makes a smooth closed mesh round a liquid.") {
    details =
        "Its points have normals, and the `velocity`, `color` and other attributes of the nearest particles. "
        "Without matter it takes plain points, each as a particle whose spacing is twice its `radius`.";
  }
  Input<Geometry> geometry{this, "geometry", required(), "The liquid. All else in it is left out."};
  Input<float> voxel_size{this, "voxel_size", omissible(),
                          "About the length of the mesh's edges. By default half the spacing."};
  Output<Geometry> result{this, "geometry", "The mesh."};

  void run(Call& call) const override {
    const Geometry given = call.take(geometry);
    const Component* matter = given.find(matter_kind);
    const Attributes drops = matter != nullptr ? matter::liquid_of(*matter)
                             : given.size(ComponentKind::Points) > 0
                                 ? given.find(ComponentKind::Points)->points()
                                 : Attributes();
    if (matter == nullptr && drops.size() == 0 && given.size(ComponentKind::Mesh) > 0)
      warn("the geometry has no liquid", "make some with liquid");
    call.set(result, Geometry(liquid_surface(drops, call.find(voxel_size))));
  }
};

}  // namespace

void add_flows(Registry& registry) {
  registry.add<Grains>();
  registry.add<Liquid>();
  registry.add<LiquidSurface>();
}

}  // namespace scree::body_nodes
