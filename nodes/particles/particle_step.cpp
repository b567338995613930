#include "core/base/execution.hpp"
#include "core/field/build/inputs.hpp"
#include "core/field/build/math.hpp"
#include "core/field/run/evaluate.hpp"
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

void particles::add_step(Registry& registry) { registry.add<ParticleStep>(); }

}  // namespace scree
