#include "core/base/execution.hpp"
#include "core/field/evaluate.hpp"
#include "core/field/inputs.hpp"
#include "core/field/math.hpp"
#include "nodes/nodes.hpp"
#include "nodes/particles/particles.hpp"

namespace scree {
namespace {

struct ParticleStep final : Node {
  ParticleStep() : Node("particle_step", "Moves particles on by one step of time.") {
    details =
        "On the `points` component: velocity += (`gravity` + force / mass)·dt, then position += velocity·dt "
        "and age += dt. The force is cleared, even if dt is 0. A particle with no mass feels only gravity.";
  }
  Input<Geometry> geometry{this, "geometry", required(), "The particles."};
  Input<FloatField> delta_time{this, "delta_time", "delta_time", "The length of the step, in seconds."};
  Input<VectorField> gravity{this, "gravity", "[0, 0, -9.81]", "In m/s²."};
  Input<BoolField> selection{this, "selection", "true",
                             "The particles to move. The others stay as they are, like pins."};
  Output<Geometry> result{this, "geometry", "The particles after the step."};

  void run(Call& call) const override {
    const FloatField dt = call.get(delta_time);
    particles::check_not_negative("delta_time", dt);
    Geometry moved = call.take(geometry);
    if (particles::has_particles(moved)) {
      Component& points = moved.edit(ComponentKind::Points);
      VectorField acceleration = call.get(gravity);
      if (points.points().find(builtin::force.name) != nullptr) {
        acceleration =
            acceleration + field::attribute<Vector>(builtin::force) / field::attribute<float>(builtin::mass);
      }
      const VectorField velocity = field::attribute<Vector>(builtin::velocity) + acceleration * dt;
      const std::array<field::Assignment, 3> step{{
          {"position", field::attribute<Vector>(builtin::position) + velocity * dt},
          {"velocity", velocity},
          {"age", field::attribute<float>(builtin::age) + dt},
      }};
      field::assign(points, Domain::Point, step, call.get(selection));
      points.points().remove(builtin::force.name);
    }
    call.set(result, std::move(moved));
  }
};

}  // namespace

bool particles::has_particles(const Geometry& geometry) {
  if (geometry.find(ComponentKind::Points) != nullptr) return geometry.size(ComponentKind::Points) > 0;
  if (geometry.size(ComponentKind::Physics) > 0) {
    warn("the geometry has bodies but no particles", "time_step moves bodies");
  } else if (geometry.size(ComponentKind::Mesh) > 0) {
    warn("the geometry has a mesh but no particles", "make them with mesh_to_points or scatter_on_mesh");
  }
  return false;
}

void particles::check_not_negative(const char* name, const Field<float>& value) {
  const float known = value.constant().value_or(0);
  if (known < 0 || !std::isfinite(known)) fail("{} must be finite and 0 or more, not {}", name, known);
}

void add_particle_nodes(Registry& registry) {
  registry.add<ParticleStep>();
  particles::add_collision(registry);
  particles::add_surface_nodes(registry);
}

}  // namespace scree
