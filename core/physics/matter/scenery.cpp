#include "core/physics/matter/scenery.hpp"

namespace scree::matter {

const Relief& Scenery::Form::relief(size_t piece, const Shape& shape) const {
  if (!reliefs[piece]) reliefs[piece] = std::make_unique<Relief>(collider->pieces[piece], shape.parts[piece]);
  return *reliefs[piece];
}

const Scenery::Form& Scenery::form_of(const physics::Bodies& bodies, BodySlot slot) {
  if (size_t(slot) >= forms_.size()) forms_.resize(bodies.rows().slot_count());
  const std::shared_ptr<const physics::Collider>& collider = bodies.shared_collider(slot);
  if (forms_[slot] && forms_[slot]->collider == collider) return *forms_[slot];
  forms_[slot] = shared_.get(reinterpret_cast<uintptr_t>(collider.get()), [&] {
    const auto form = std::make_shared<Form>(Form{collider});
    for (const physics::Collider::Piece& piece : collider->pieces) {
      form->piece_bounds.push_back(
          placed(bounds_of(piece), Axes(piece.pose.rotation), quad(piece.pose.position)));
      form->bounds.add(form->piece_bounds.back());
    }
    form->reliefs.resize(collider->pieces.size());
    return form;
  });
  return *forms_[slot];
}

const Relief& Scenery::relief_of(const physics::MovingMesh& mesh) {
  return deforming_.try_emplace(&mesh, mesh).first->second;
}

Span Scenery::reach_of(const Coupling& coupling, BodySlot slot, float time, int remaining) {
  const physics::Bodies& bodies = coupling.bodies();
  const physics::Body& body = bodies[slot];
  const Span own = form_of(bodies, slot).bounds;
  Span bounds = placed(own, Axes(body.pose.rotation), quad(body.pose.position));
  if (!bodies.is_awake(slot)) return bounds;
  for (const physics::MovingMesh& mesh : coupling.deforming_meshes()) {
    if (mesh.owner != slot) continue;
    const Box box = relief_of(mesh).tree.bounds();
    bounds.add({quad(box.low), quad(box.high)});
  }
  const bool is_dynamic = bodies.is_dynamic(slot);
  const physics::Whole whole =
      is_dynamic ? physics::Whole{.velocity = body.velocity, .angular_velocity = body.angular_velocity}
                 : coupling.whole_of(slot, time, remaining);
  const float radius = length(greater(own.high, -own.low));
  const Quad way = quad(whole.velocity) * time;
  bounds.add({bounds.low + way, bounds.high + way});
  return bounds.widened(std::min(length(whole.angular_velocity) * time, 2.0F) * radius +
                        (is_dynamic ? 30 * time * time : 0));
}

}  // namespace scree::matter
