// The part of Constraints that is about glue, which an engine never sees.
#include "core/shape/bonds.hpp"
#include "core/physics/rigid/constraints.hpp"

namespace scree::physics {
namespace {

/// An attribute that is absent reads as its default.
Array column_of(const Attributes& attributes, const Builtin& attribute) {
  const Array* stored = attributes.find(attribute.name);
  if (stored == nullptr) return Array::filled(attribute.type, attributes.size(), attribute.default_words);
  if (stored->type() != attribute.type)
    fail("attribute '{}' of the constraints is a {}, and glue needs a {}", attribute.name,
         name_of(stored->type()), name_of(attribute.type));
  return *stored;
}

}  // namespace

bool Constraints::is_holding_bond(BodySlot slot, const Bodies& bodies) const {
  const ConstraintValues& values = mirror_[slot];
  return mirror_.row(slot) >= 0 && values.kind == ConstraintKind::Glue && values.enabled != 0 &&
         (bodies.is_dynamic(values.body1) || bodies.is_dynamic(values.body2)) &&
         bodies.are_solid(values.body1, values.body2);
}

void Constraints::loosen(BodySlot slot) {
  for (const BodySlot body : {links_[slot].body1, links_[slot].body2}) {
    if (body != the_world) loosened_.push_back(body);
  }
}

void Constraints::break_bond(const Load& load, Bodies& bodies) {
  JointEdits none;
  break_one(load, bodies, none);
}

void Constraints::follow_bonds(const Attributes& attributes, const Changes& changes, Bodies& bodies) {
  std::array<uint64_t, 3> versions{};
  for (size_t i = 0; const Builtin* attribute : {&bond::strength, &bond::area, &bond::outline}) {
    const Array* stored = attributes.find(attribute->name);
    versions[i++] = stored != nullptr ? stored->version() : 0;
  }
  if (std::exchange(bond_versions_, versions) == versions && !changes.rows_moved && changes.changed.empty())
    return;
  const Array strengths = column_of(attributes, bond::strength), areas = column_of(attributes, bond::area),
              outlines = column_of(attributes, bond::outline);
  column_of(attributes, bond::stress);
  bonds_.resize(mirror_.slot_count());
  for (size_t row = 0; row < attributes.size(); ++row) {
    const BodySlot slot = mirror_.slots()[row];
    if (mirror_[slot].kind != ConstraintKind::Glue) continue;
    const BondValues now{strengths.view<float>()[row], areas.view<float>()[row],
                         outlines.view<Vector>()[row]};
    if (mirror_[slot].body2 == the_world) fail("{} is glue, which needs two bodies", label_of(slot, bodies));
    if (!(now.strength >= 0))
      fail("the strength of {} is {}, and must not be negative", label_of(slot, bodies), now.strength);
    if (!(now.area >= 1e-20F && now.area <= 1e20F))
      fail("the area of {} is {}, and must be finite and above zero", label_of(slot, bodies), now.area);
    if (!(now.outline.x > 0 && now.outline.y > 0 && is_finite(now.outline)))
      fail("{} has no face", label_of(slot, bodies));
    if (std::exchange(bonds_[slot], now) == now) continue;
    loosen(slot);
    bodies.disturb(links_[slot].body1);
    bodies.disturb(links_[slot].body2);
  }
}

void Constraints::break_parted_bonds(const Changes& changes, const Changes& of_bodies, Bodies& bodies) {
  bool any_placed = false;
  for (const auto [slot, bits] : of_bodies.changed) {
    if ((bits & Bodies::Placement) == 0 || bodies.glides(slot)) continue;
    body_flags_[slot] = 1;
    any_placed = true;
  }
  const auto check = [&](BodySlot slot, bool is_new) {
    const ConstraintValues& values = mirror_[slot];
    if (!is_holding_bond(slot, bodies)) return;
    const uint32_t placed = body_flags_[values.body1] + body_flags_[values.body2];
    if (placed == 0 && !is_new) return;
    const Pose on_first = bodies.anchor_on(values.body1, values.anchor1),
               on_second = bodies.anchor_on(values.body2, values.anchor2),
               first = bodies[values.body1].pose * on_first, second = bodies[values.body2].pose * on_second;
    // Bodies that are moved together, or were scaled a little after they were glued, keep their bond.
    const float give = placed == 1 && !is_new ? 1e-4F : 0.05F;
    const float reach =
        std::min(length(on_first.position), length(on_second.position)) + std::sqrt(bonds_[slot].area);
    const float grain =
        1e-6F * (length(first.position) + length(on_first.position) + length(on_second.position));
    if (length(first.position - second.position) > give * reach + grain ||
        length(turning_rate(first.rotation * inverse(second.rotation))) > give)
      break_bond({slot, 0, 0, 0}, bodies);
  };
  std::vector<bool> is_new(changes.changed.empty() ? 0 : mirror_.slot_count());
  for (const auto [slot, bits] : changes.changed) {
    is_new[slot] = true;
    check(slot, true);
  }
  for (const BodySlot slot : any_placed ? mirror_.slots() : std::span<const BodySlot>()) {
    if (is_new.empty() || !is_new[slot]) check(slot, false);
  }
  for (const auto [slot, bits] : of_bodies.changed) body_flags_[slot] = 0;
}

void Constraints::write_stresses(Attributes& attributes) const {
  float* stresses = nullptr;
  for (const BodySlot slot : unwritten_) {
    if (mirror_[slot].kind != ConstraintKind::Glue) continue;
    if (stresses == nullptr) {
      if (attributes.find(bond::stress.name) == nullptr)
        attributes.set(bond::stress.name, column_of(attributes, bond::stress));
      Array& stored = *attributes.find(bond::stress.name);
      if (stored.type() != Type::Float) column_of(attributes, bond::stress);
      stresses = stored.edit_plane<float>();
    }
    stresses[mirror_.row(slot)] = links_[slot].stress;
  }
}

}  // namespace scree::physics
