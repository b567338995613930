#include "core/base/execution.hpp"
#include "core/field/run/evaluate.hpp"
#include "core/node/elements.hpp"
#include "nodes/forces/force_field.hpp"

namespace scree {
namespace {

struct ApplyForceField final : Node {
  enum class Mode : uint8_t { Force, Acceleration };

  ApplyForceField() : Node("apply_force_field", "Adds to the `force` on particles and bodies.") {
    details = "Their next step applies the force throughout its length, and then clears it.";
  }
  Input<Geometry> geometry{this, "geometry", required(), "The particles and bodies."};
  Input<std::vector<VectorField>> force{this, "force", required(), "The forces, which are summed."};
  Input<Mode> mode{this,
                   "mode",
                   "force",
                   "With `acceleration` the forces are evaluated as if each mass were 1, then multiplied by "
                   "the mass, so that heavy and light things move alike.",
                   {"force", "acceleration"}};
  ElementSockets elements{this, false};
  Output<Geometry> result{this, "geometry", "The same, with the force added."};

  void run(Call& call) const override {
    VectorField sum;
    for (const VectorField& term : call.get(force)) sum = forces::plus(sum, term);
    if (call.get(mode) == Mode::Acceleration) {
      sum = VectorField(field::substitute(sum, builtin::mass.name, FloatField(1.0F))) *
            field::attribute<float>(builtin::mass);
    }
    const field::Assignment added{std::string(builtin::force.name),
                                  field::attribute<Vector>(builtin::force) + sum};
    Geometry pushed = call.take(geometry);
    const std::vector<ComponentKind> kinds = elements.to_edit(call, pushed);
    for (const ComponentKind kind : kinds) {
      if (kind != ComponentKind::Mesh || call.has(elements.component)) {
        field::assign(pushed.edit(kind), Domain::Point, {&added, 1}, call.get(elements.selection));
      } else if (kinds.size() == 1 && !pushed.find(ComponentKind::Points) &&
                 !pushed.find(ComponentKind::Physics)) {
        warn("the geometry is a mesh, and forces act on particles and bodies",
             "make those with mesh_to_points, scatter_on_mesh or rigid_bodies");
      }
    }
    call.set(result, std::move(pushed));
  }
};

}  // namespace

void forces::add_apply_force_field(Registry& registry) { registry.add<ApplyForceField>(); }

}  // namespace scree
