#include "core/field/build/inputs.hpp"
#include "core/field/build/math.hpp"
#include "core/geometry/component_type.hpp"
#include "core/geometry/topology.hpp"
#include "core/node/elements.hpp"
#include "core/physics/rigid/bodies.hpp"
#include "core/shape/anchors.hpp"
#include "nodes/physics/families.hpp"

namespace scree::body_nodes {
namespace {

struct ApplyTorque final : Node {
  ApplyTorque() : Node("apply_torque", "Adds to the `torque` on bodies.") {
    details = "Their next step applies the torque throughout its length, and then clears it.";
  }
  Input<Geometry> geometry{this, "geometry", required(), "The bodies."};
  Input<VectorField> torque{this, "torque", required(), "In N m, about world axes."};
  Input<BoolField> selection{this, "selection", "true", "The bodies to turn."};
  Output<Geometry> result{this, "geometry", "The same, with the torque added."};

  void run(Call& call) const override {
    Geometry turned = call.take(geometry);
    const field::Assignment added{std::string(builtin::torque.name),
                                  field::attribute<Vector>(builtin::torque) + call.get(torque)};
    if (has_bodies(turned))
      field::assign(turned.edit(ComponentKind::Physics), Domain::Point, {&added, 1}, call.get(selection));
    call.set(result, std::move(turned));
  }
};

/// `places` is null for impulses through the centers of mass.
void strike_bodies(Attributes& bodies, std::span<const int32_t> struck, const Array& impulses,
                   const Array* places) {
  if (places != nullptr) physics::update_inertia(bodies);
  const Array motions = read(bodies, builtin::motion), masses = read(bodies, builtin::mass);
  std::vector<int32_t> moved;
  for (const int32_t i : struck) {
    const Vector impulse = impulses.view<Vector>()[i];
    if (!is_finite(impulse) || (places != nullptr && !is_finite(places->view<Vector>()[i])))
      fail("the impulse on {}, or its place, is not finite", physics::body_label(bodies, i));
    if (impulse != Vector{} && motions.text(i) == "dynamic" && masses.view<float>()[i] > 0)
      moved.push_back(i);
  }
  if (moved.empty()) return;
  const EditView<Vector> velocities = materialize(bodies, builtin::velocity).edit<Vector>();
  const EditView<bool> asleep = materialize(bodies, builtin::asleep).edit<bool>();
  for (const int32_t i : moved) {
    velocities.set(i, velocities[i] + impulses.view<Vector>()[i] / masses.view<float>()[i]);
    asleep.set(i, false);
  }
  if (places == nullptr) return;

  const Array shapes = read(bodies, builtin::shape), scales = read(bodies, builtin::scale),
              positions = read(bodies, builtin::position), rotations = read(bodies, builtin::rotation),
              inertias = read(bodies, builtin::inertia), centers = read(bodies, builtin::center_of_mass),
              shape_inertias = read(bodies, builtin::shape_inertia);
  const std::vector<physics::Solid> solids = physics::solids_of(shapes);
  const EditView<Vector> spins = materialize(bodies, builtin::angular_velocity).edit<Vector>();
  for (const int32_t i : moved) {
    const physics::MassFrame frame = physics::mass_frame(
        solids[shapes.plane()[i]], masses.view<float>()[i], scales.view<Vector>()[i],
        {inertias.view<Vector>()[i], centers.view<Vector>()[i], shape_inertias.view<Vector>()[i]});
    // The step reports a body that has no inertia.
    if (!(frame.moments.x > 0 && frame.moments.y > 0 && frame.moments.z > 0)) continue;
    const physics::Pose pose =
        physics::Pose{positions.view<Vector>()[i], normalize(rotations.view<Rotation>()[i])} * frame.pose;
    const Vector turning = cross(places->view<Vector>()[i] - pose.position, impulses.view<Vector>()[i]);
    spins.set(i, spins[i] + physics::spin_from(turning, pose.rotation, frame.moments));
  }
}

struct ApplyImpulse final : Node {
  ApplyImpulse()
      : Node("apply_impulse",
             "Strikes particles, matter and dynamic bodies, which changes their velocity at once.") {}
  Input<Geometry> geometry{this, "geometry", required(), "The particles and bodies."};
  Input<VectorField> impulse{this, "impulse", required(),
                             "In N s. The velocity changes by this over the mass."};
  Input<VectorField> at{
      this, "at", omissible(),
      "Where it strikes a body, in world space. Away from the center of mass it also sets the body turning."};
  ElementSockets elements{this, false};
  Output<Geometry> result{this, "geometry", "The same, with the new velocities."};

  void run(Call& call) const override {
    Geometry struck = call.take(geometry);
    for (const ComponentKind kind : elements.to_edit(call, struck)) {
      if (kind == ComponentKind::Physics) {
        Component& bodies = struck.edit(kind);
        const std::vector<Array> values =
            field::evaluate(bodies, Domain::Point,
                            std::array<AnyField, 3>{call.get(elements.selection), call.get(impulse),
                                                    call.find(at).value_or(Vector{})});
        strike_bodies(bodies.points(), indices_where(values[0], true), values[1],
                      call.has(at) ? &values[2] : nullptr);
      } else if (type_of_component(kind).is_stepped || call.has(elements.component)) {
        const field::Assignment added{std::string(builtin::velocity.name),
                                      field::attribute<Vector>(builtin::velocity) +
                                          call.get(impulse) / field::attribute<float>(builtin::mass)};
        field::assign(struck.edit(kind), Domain::Point, {&added, 1}, call.get(elements.selection));
      }
    }
    call.set(result, std::move(struck));
  }
};

}  // namespace

void add_loads(Registry& registry) {
  registry.add<ApplyTorque>();
  registry.add<ApplyImpulse>();
}

}  // namespace scree::body_nodes
