#include "core/physics/rigid/constraints.hpp"

#include <algorithm>
#include <cstddef>

#include "core/base/algorithms.hpp"
#include "core/geometry/topology.hpp"
#include "core/shape/anchors.hpp"
#include "core/shape/bonds.hpp"

namespace scree::physics {
namespace {

enum Change : uint32_t { Joints = 1, Strength = 2 };

constexpr Column joint_columns[] = {
    {&builtin::anchor2, offsetof(ConstraintValues, anchor2.position), Joints},
    {&builtin::frame2, offsetof(ConstraintValues, anchor2.rotation), Joints},
    {&builtin::anchor1, offsetof(ConstraintValues, anchor1.position), Joints},
    {&builtin::frame1, offsetof(ConstraintValues, anchor1.rotation), Joints},
    {&builtin::point1, offsetof(ConstraintValues, body1), Joints},
    {&builtin::point2, offsetof(ConstraintValues, body2), Joints},
    {&builtin::kind, offsetof(ConstraintValues, kind), Joints},
    {&builtin::enabled, offsetof(ConstraintValues, enabled), Joints},
    {&builtin::collide, offsetof(ConstraintValues, collide), Joints},
    {&builtin::break_force, offsetof(ConstraintValues, break_force), Strength},
    {&builtin::break_torque, offsetof(ConstraintValues, break_torque), Strength},
    {&builtin::applied_force, offsetof(ConstraintValues, applied_force), 0},
    {&builtin::applied_torque, offsetof(ConstraintValues, applied_torque), 0},
    {&builtin::min_limit, offsetof(ConstraintValues, min_limit), Joints},
    {&builtin::max_limit, offsetof(ConstraintValues, max_limit), Joints},
    {&builtin::swing_limit, offsetof(ConstraintValues, swing_limit), Joints},
    {&builtin::twist_limit, offsetof(ConstraintValues, twist_limit), Joints},
    {&builtin::min_linear_limit, offsetof(ConstraintValues, min_linear_limit), Joints},
    {&builtin::max_linear_limit, offsetof(ConstraintValues, max_linear_limit), Joints},
    {&builtin::min_angular_limit, offsetof(ConstraintValues, min_angular_limit), Joints},
    {&builtin::max_angular_limit, offsetof(ConstraintValues, max_angular_limit), Joints},
    {&builtin::spring_frequency, offsetof(ConstraintValues, spring_frequency), Joints},
    {&builtin::spring_damping, offsetof(ConstraintValues, spring_damping), Joints},
    {&builtin::motor_speed, offsetof(ConstraintValues, motor_speed), Joints},
    {&builtin::motor_force, offsetof(ConstraintValues, motor_force), Joints},
};

/// A lower limit may be infinite only downward, and a strength or an upper limit only upward.
bool is_not_finite(const Builtin& attribute, float value) {
  const bool unbounded = &attribute == &builtin::motor_force || &attribute == &builtin::swing_limit ||
                         &attribute == &builtin::twist_limit;
  return !std::isfinite(value) &&
         value != (unbounded ? infinity : std::bit_cast<float>(attribute.default_words[0]));
}

bool is_wrongly_negative(const Builtin& attribute, float value) {
  return value < 0 && attribute.type == Type::Float && &attribute != &builtin::min_limit &&
         &attribute != &builtin::max_limit && &attribute != &builtin::motor_speed;
}

Array kind_numbers(const Array& texts) {
  const std::string choices = fmt::format("{} {}", builtin::kind.choices, bond::kind);
  return choice_numbers({.choices = choices}, texts);
}

Array slots_of_ends(const Builtin& end, const Array& rows, std::span<const BodySlot> slots) {
  Array result(Type::Int, rows.size());
  auto* out = result.edit_plane<BodySlot>();
  for (size_t i = 0; i < rows.size(); ++i) {
    const int32_t row = rows.ints()[i];
    const bool is_world = row == -1 && &end == &builtin::point2;
    if (!is_world && size_t(row) >= slots.size())
      fail("constraint {} is on body {}, which does not exist", i, row);
    out[i] = is_world ? the_world : slots[row];
  }
  return result;
}

}  // namespace

Constraints::Constraints() : mirror_(builtin::constraint_handle, joint_columns) {}

std::string Constraints::label_of(BodySlot slot, const Bodies& bodies) const {
  const ConstraintValues& values = mirror_[slot];
  const std::string second =
      values.body2 == the_world ? "the world" : fmt::format("body {}", bodies.rows().row(values.body2));
  return fmt::format("constraint {} (between body {} and {})", mirror_.row(slot),
                     bodies.rows().row(values.body1), second);
}

void Constraints::check_values(BodySlot slot, const Bodies& bodies) const {
  const ConstraintValues& values = mirror_[slot];
  const auto label = [&] { return label_of(slot, bodies); };
  if (values.body1 == values.body2) fail("{} joins a body to itself", label());
  if (values.kind > ConstraintKind::Glue) fail("{} is of an unknown kind", label());
  if (const Builtin* bad = mirror_.find_float(slot, is_not_finite))
    fail("the {} of {} is not finite", bad->name, label());
  if (const Builtin* bad = mirror_.find_float(slot, is_wrongly_negative))
    fail("the {} of {} is negative", bad->name, label());
  if (!(length(values.anchor1.position) + length(values.anchor2.position) <= 1e9F))
    fail("the pivot of {} is not finite, or too far away", label());
  if (values.min_limit > values.max_limit) fail("the min_limit of {} is above its max_limit", label());
  if (values.kind == ConstraintKind::Distance && values.max_limit < 0)
    fail("the max_limit of {} is negative", label());
  for (int axis = 0; axis < 3; ++axis) {
    if (values.min_linear_limit[axis] > values.max_linear_limit[axis])
      fail("the min_linear_limit of {} is above its max_linear_limit", label());
    if (values.min_angular_limit[axis] > values.max_angular_limit[axis])
      fail("the min_angular_limit of {} is above its max_angular_limit", label());
  }
}

void Constraints::JointEdits::send(Engine& engine) const {
  if (!removed.empty()) engine.remove_joints(removed);
  if (!set.empty()) engine.set_joints(set);
}

void Constraints::relink(BodySlot slot, Bodies& bodies, JointEdits& edits) {
  Link& link = links_[slot];
  const ConstraintValues& values = mirror_[slot];
  const bool holds = mirror_.row(slot) >= 0 && values.enabled != 0;
  if (link.excludes) bodies.exclude_pair(link.body1, link.body2, -1);
  if (link.is_bond) loosen(slot);
  link.body1 = holds ? values.body1 : the_world;
  link.body2 = holds ? values.body2 : the_world;
  link.is_bond = holds && values.kind == ConstraintKind::Glue;
  if (link.is_bond) loosen(slot);
  link.excludes = link.body2 != the_world && values.collide == 0 && !link.is_bond;
  if (link.excludes) bodies.exclude_pair(link.body1, link.body2, 1);

  const size_t before = edits.set.size();
  if (!link.is_bond && (bodies.is_dynamic(link.body1) || bodies.is_dynamic(link.body2)))
    add_joints(slot, values, windings_[slot], bodies, edits.set);
  const auto count = static_cast<uint8_t>(edits.set.size() - before);
  for (int i = count; i < link.joint_count; ++i) edits.removed.push_back(2 * slot + i);
  link.joint_count = count;
}

void Constraints::follow(Attributes& attributes, const Changes& of_bodies, Bodies& bodies, Engine& engine) {
  breaks_.clear();
  const auto translate = [&](const Builtin& attribute, const Array& array) {
    return attribute.type == Type::String ? kind_numbers(array)
                                          : slots_of_ends(attribute, array, bodies.rows().slots());
  };
  const Changes changes = mirror_.follow(attributes, translate, of_bodies.rows_moved);
  if (mirror_.slot_count() == 0) return;
  links_.resize(mirror_.slot_count());
  windings_.resize(mirror_.slot_count());
  body_flags_.resize(bodies.rows().slot_count());

  JointEdits edits;
  std::vector<BodySlot> stale = changes.removed;
  const auto disturb_ends = [&](BodySlot slot) {
    bodies.disturb(links_[slot].body1);
    bodies.disturb(links_[slot].body2);
  };
  for (const BodySlot slot : changes.removed) disturb_ends(slot);
  for (const auto [slot, bits] : changes.changed) {
    check_values(slot, bodies);
    disturb_ends(slot);
    if ((bits & Changes::added) != 0) windings_[slot] = {};
    if (links_[slot].is_bond) loosen(slot);
    if ((bits & Joints) == 0) continue;
    windings_[slot].follow(mirror_[slot], bodies, 0);
    stale.push_back(slot);
  }

  uint32_t any_bits = 0;
  for (const auto [slot, bits] : of_bodies.changed) {
    // An engine wakes what an awake body pulls, and the constraints of a new body are new or changed.
    const bool needless = bodies.is_awake(slot) && (bits & (Bodies::Mass | Bodies::Form)) == 0;
    if (!needless && (bits & Changes::added) == 0) any_bits |= body_flags_[slot] = bits;
  }
  for (const BodySlot slot : any_bits != 0 ? mirror_.slots() : std::span<const BodySlot>()) {
    const ConstraintValues& values = mirror_[slot];
    const uint32_t bits =
        body_flags_[values.body1] | (values.body2 == the_world ? 0 : body_flags_[values.body2]);
    if ((bits & (Bodies::Placement | Bodies::Mass | Bodies::Form)) != 0) disturb_ends(slot);
    if ((bits & (Bodies::Mass | Bodies::Form)) != 0) stale.push_back(slot);
  }
  for (const auto [slot, bits] : of_bodies.changed) body_flags_[slot] = 0;

  sort_unique(stale);
  for (const BodySlot slot : stale) {
    relink(slot, bodies, edits);
    disturb_ends(slot);
    if (mirror_.row(slot) < 0) continue;
    if (links_[slot].joint_count == 0) {
      set_applied({slot, 0, 0});
    } else if (mirror_[slot].motor_runs()) {
      bodies.wake(links_[slot].body1);
      bodies.wake(links_[slot].body2);
    }
  }
  edits.send(engine);
  if (!bonds_.empty() || (!changes.changed.empty() && bond::is_among(attributes))) {
    follow_bonds(attributes, changes, bodies);
    break_parted_bonds(changes, of_bodies, bodies);
  }
  if (!of_bodies.changed.empty()) follow_turns(0, bodies, engine);
}

void Constraints::follow_turns(float duration, Bodies& bodies, Engine& engine) {
  JointEdits edits;
  for (const BodySlot slot : mirror_.slots()) {
    if (!std::isnan(windings_[slot].angle) && windings_[slot].follow(mirror_[slot], bodies, duration))
      relink(slot, bodies, edits);
  }
  edits.send(engine);
}

bool Constraints::measure(std::span<const BodyState> awake, float duration, Bodies& bodies, Engine& engine) {
  measured_.clear();
  if (mirror_.slots().empty()) return false;
  for (const BodyState& state : awake) body_flags_[state.slot] = 1;
  std::vector<int32_t> indices;
  for (const BodySlot slot : mirror_.slots()) {
    const Link& link = links_[slot];
    if (link.joint_count == 0) continue;
    if (body_flags_[link.body1] == 0 && (link.body2 == the_world || body_flags_[link.body2] == 0)) continue;
    measured_.push_back({slot, 0, 0});
    for (int i = 0; i < link.joint_count; ++i) indices.push_back(2 * slot + i);
  }
  for (const BodyState& state : awake) body_flags_[state.slot] = 0;
  std::vector<JointImpulse> impulses(indices.size());
  engine.read_joints(indices, impulses);

  const size_t broken_before = breaks_.size();
  JointEdits edits;
  const JointImpulse* impulse = impulses.data();
  for (Load& load : measured_) {
    for (int i = 0; i < links_[load.slot].joint_count; ++i, ++impulse) {
      load.force = std::hypot(load.force, impulse->linear / duration);
      load.torque = std::hypot(load.torque, impulse->angular / duration);
    }
    const ConstraintValues& values = mirror_[load.slot];
    if (load.force > values.break_force || load.torque > values.break_torque) break_one(load, bodies, edits);
  }
  edits.send(engine);
  return breaks_.size() > broken_before;
}

void Constraints::break_one(const Load& load, Bodies& bodies, JointEdits& edits) {
  ConstraintValues& values = mirror_[load.slot];
  const Body& body = bodies[values.body1];
  const Pose anchor{values.anchor1.position * bodies.values(values.body1).scale};
  breaks_.push_back({load, (body.pose * inverse(body.frame.pose) * anchor).position});
  values.enabled = 0;
  bodies.wake(values.body1);
  bodies.wake(values.body2);
  relink(load.slot, bodies, edits);
  set_applied({load.slot, 0, 0});
}

void Constraints::set_applied(const Load& load) {
  if (!std::exchange(links_[load.slot].unwritten, true)) unwritten_.push_back(load.slot);
  mirror_[load.slot].applied_force = load.force;
  mirror_[load.slot].applied_torque = load.torque;
  links_[load.slot].stress = load.stress;
}

void Constraints::count_load(Load load) {
  const ConstraintValues& values = mirror_[load.slot];
  if (values.enabled == 0) return;
  if (links_[load.slot].unwritten) {
    load.force = std::max(load.force, values.applied_force);
    load.torque = std::max(load.torque, values.applied_torque);
    load.stress = std::max(load.stress, links_[load.slot].stress);
  }
  set_applied(load);
}

void Constraints::accept_measurement() {
  for (const Load& load : measured_) count_load(load);
}

void Constraints::write(Attributes& attributes) {
  for (const Builtin* attribute : {&builtin::enabled, &builtin::applied_force, &builtin::applied_torque})
    mirror_.write(attributes, *attribute, unwritten_);
  if (!bonds_.empty()) write_stresses(attributes);
  for (const BodySlot slot : unwritten_) links_[slot].unwritten = false;
  unwritten_.clear();
}

Component Constraints::broken(const Attributes& attributes, const Bodies& bodies) const {
  std::vector<Break> breaks = breaks_;
  std::sort(breaks.begin(), breaks.end(), [&](const Break& a, const Break& b) {
    return mirror_.row(a.load.slot) < mirror_.row(b.load.slot);
  });
  Component result(ComponentKind::Points, breaks.size());
  const auto column = [&](std::string_view name, const auto& value_of) {
    std::vector<decltype(value_of(breaks[0]))> values;
    for (const Break& one : breaks) values.push_back(value_of(one));
    result.points().set(name, Array::of(values));
  };
  column("position", [](const Break& one) { return one.position; });
  column("constraint", [&](const Break& one) { return mirror_.row(one.load.slot); });
  const Array rows = *result.points().find("constraint");
  for (const auto& [name, array] : attributes) {
    if (!is_private(name) && find_builtin(name) == nullptr && name != "constraint")
      result.points().set(name, gather(array, rows.ints()));
  }
  for (const bool first : {true, false}) {
    const auto end = [&](const Break& one) {
      return first ? mirror_[one.load.slot].body1 : mirror_[one.load.slot].body2;
    };
    column(first ? "body1" : "body2",
           [&](const Break& one) { return end(one) < 0 ? -1 : bodies.rows().row(end(one)); });
    column(first ? "id1" : "id2",
           [&](const Break& one) { return end(one) < 0 ? -1 : bodies.values(end(one)).id; });
  }
  column("peak_force", [](const Break& one) { return one.load.force; });
  column("peak_torque", [](const Break& one) { return one.load.torque; });
  if (Array* stresses = result.points().find(bond::stress.name);
      stresses != nullptr && stresses->type() == Type::Float) {
    for (size_t i = 0; i < breaks.size(); ++i) {
      if (mirror_[breaks[i].load.slot].kind == ConstraintKind::Glue)
        stresses->edit_plane<float>()[i] = breaks[i].load.stress;
    }
  }
  return result;
}

void Constraints::transfer(Archive& archive) {
  mirror_.transfer(archive);
  archive(windings_, bonds_);
  Archive::require(windings_.size() == mirror_.slot_count());
}

void Constraints::populate(Bodies& bodies, Engine& engine) {
  links_.assign(mirror_.slot_count(), {});
  body_flags_.assign(bodies.rows().slot_count(), 0);
  const auto exists = [&](BodySlot slot) {
    return size_t(slot) < body_flags_.size() && bodies.rows().row(slot) >= 0;
  };
  JointEdits edits;
  for (const BodySlot slot : mirror_.slots()) {
    Archive::require(exists(mirror_[slot].body1) &&
                     (mirror_[slot].body2 == the_world || exists(mirror_[slot].body2)));
    Archive::require(mirror_[slot].kind != ConstraintKind::Glue ||
                     (size_t(slot) < bonds_.size() && mirror_[slot].body2 != the_world));
    relink(slot, bodies, edits);
  }
  edits.send(engine);
}

}  // namespace scree::physics
