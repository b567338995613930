// The way from the attributes to the engine. motion.cpp has the way back.
#include "core/physics/rigid/bodies.hpp"

#include <algorithm>
#include <cstddef>

#include "core/base/execution.hpp"
#include "core/physics/rigid/pile_up.hpp"
#include "core/shape/anchors.hpp"
#include "core/shape/deforming.hpp"

namespace scree::physics {
namespace {

constexpr Column columns[] = {
    {&builtin::position, offsetof(BodyValues, pivot.position), Bodies::Placement},
    {&builtin::rotation, offsetof(BodyValues, pivot.rotation), Bodies::Placement},
    {&builtin::velocity, offsetof(BodyValues, velocity), Bodies::Velocity},
    {&builtin::angular_velocity, offsetof(BodyValues, angular_velocity), Bodies::Velocity},
    {&builtin::asleep, offsetof(BodyValues, asleep), Bodies::Sleep},
    {&builtin::can_sleep, offsetof(BodyValues, can_sleep), Bodies::Surfacing},
    {&builtin::motion, offsetof(BodyValues, motion), Bodies::Presence | Bodies::Mass | Bodies::Velocity},
    {&builtin::linear_sleep_threshold, offsetof(BodyValues, linear_sleep_threshold), Bodies::Surfacing},
    {&builtin::angular_sleep_threshold, offsetof(BodyValues, angular_sleep_threshold), Bodies::Surfacing},
    {&builtin::linear_damping, offsetof(BodyValues, linear_damping), Bodies::Surfacing},
    {&builtin::angular_damping, offsetof(BodyValues, angular_damping), Bodies::Surfacing},
    {&builtin::mass, offsetof(BodyValues, mass), Bodies::Mass},
    {&builtin::friction, offsetof(BodyValues, friction), Bodies::Surfacing},
    {&builtin::restitution, offsetof(BodyValues, restitution), Bodies::Surfacing},
    {&builtin::rolling_friction, offsetof(BodyValues, rolling_friction), Bodies::Surfacing},
    {&builtin::spinning_friction, offsetof(BodyValues, spinning_friction), Bodies::Surfacing},
    {&builtin::continuous, offsetof(BodyValues, continuous), Bodies::Surfacing},
    {&builtin::trigger, offsetof(BodyValues, trigger), Bodies::Presence},
    {&builtin::collision_group, offsetof(BodyValues, collision_group), Bodies::Presence},
    {&builtin::collision_mask, offsetof(BodyValues, collision_mask), Bodies::Presence},
    {&builtin::id, offsetof(BodyValues, id), 0},
    {&builtin::scale, offsetof(BodyValues, scale), Bodies::Form},
    {&builtin::inertia, offsetof(BodyValues, spread.inertia), Bodies::Mass},
    {&builtin::center_of_mass, offsetof(BodyValues, spread.center), Bodies::Mass},
    {&builtin::shape_inertia, offsetof(BodyValues, spread.shape_inertia), Bodies::Mass},
    {&builtin::shape_center, offsetof(BodyValues, spread.shape_center), Bodies::Mass},
    {&builtin::shape, offsetof(BodyValues, shape), Bodies::Form},
};

constexpr float least_mass = 1e-9F, most_mass = 1e12F, farthest = 1e9F;
constexpr float least_inertia = 1e-18F, most_inertia = 1e24F;

Array translate(const Builtin& attribute, const Array& array) {
  if (attribute.type == Type::String) return choice_numbers(attribute, array);
  std::vector<Vector> digests;
  for (const ObjectPtr& shape : array.table()) {
    const uint64_t digest = shape ? static_cast<const Shape&>(*shape).digest : 0;
    digests.push_back(from_words<Vector>({Word(digest), Word(digest >> 32U)}));
  }
  return gather(Array::of(digests), array.ints());
}

bool is_negative(const Builtin& attribute, float value) { return attribute.type == Type::Float && value < 0; }

void check_values(const Mirror<BodyValues>& mirror, BodySlot slot, const Attributes& attributes) {
  const BodyValues& values = mirror[slot];
  const auto label = [&] { return body_label(attributes, mirror.row(slot)); };
  if (const Builtin* bad = mirror.find_float(slot, [](const Builtin&, float x) { return !std::isfinite(x); }))
    fail("the {} of {} is not finite", bad->name, label());
  if (const Builtin* bad = mirror.find_float(slot, is_negative))
    fail("the {} of {} is negative", bad->name, label());
  if (values.motion > Motion::Kinematic) {
    throw Error(fmt::format("the motion of {} is '{}'", label(),
                            read(attributes, builtin::motion).text(mirror.row(slot))),
                "use " + listed(choices_of(builtin::motion), "or"));
  }
  if (!(length(values.pivot.position) <= farthest))
    fail("the position of {} is more than {:g} m from the origin", label(), farthest);
  if (values.scale.x == 0 || values.scale.y == 0 || values.scale.z == 0)
    throw Error(fmt::format("the scale of {} is zero", label()), "delete the body, or give it a size");
  if (values.motion == Motion::Dynamic && !(values.mass >= least_mass && values.mass <= most_mass)) {
    throw Error(fmt::format("the mass of {} is {:g} kg, and must be from {:g} to {:g}", label(), values.mass,
                            least_mass, most_mass),
                "for a body that nothing moves, use `motion: static`");
  }
}

uint64_t pair_key(BodySlot a, BodySlot b) {
  return uint64_t(std::min(a, b)) << 32U | uint64_t(std::max(a, b));
}

}  // namespace

std::string body_label(const Attributes& bodies, size_t row) {
  const Array* names = bodies.find(builtin::name.name);
  if (names != nullptr && names->type() == Type::String && !names->text(row).empty())
    return fmt::format("body {} ('{}')", row, names->text(row));
  const Array* ids = bodies.find(builtin::id.name);
  if (ids != nullptr && size_t(ids->ints()[row]) != row)
    return fmt::format("body {} (id {})", row, ids->ints()[row]);
  return fmt::format("body {}", row);
}

Bodies::Bodies() : mirror_(builtin::body_handle, columns) {}

Changes Bodies::follow(Attributes& attributes, Engine& engine, bool timed) {
  if (attributes.find(builtin::center_of_mass.name) == nullptr) attributes.remove(builtin::shape_center.name);
  Changes changes = mirror_.follow(
      attributes, [](const Builtin& attribute, const Array& array) { return translate(attribute, array); });
  bodies_.resize(mirror_.slot_count());
  forms_.resize(bodies_.size());
  filters_.resize(bodies_.size());
  marks_.resize(bodies_.size());

  // Sleepers may lean on these before the change, or be in their way after it. Whatever touches an awake
  // body is awake already.
  std::vector<BodySlot> leaving, arriving, near;
  for (const BodySlot slot : changes.removed) {
    if (mirror_[slot].trigger == 0 && !(is_dynamic(slot) && is_awake(slot))) leaving.push_back(slot);
  }
  std::vector<BodyState> states, rebuilt;
  std::vector<BodySettings> settings;
  std::vector<BodySlot> weighed;
  size_t added = 0;
  const std::vector<BodySlot> were_shapeless = std::exchange(shapeless_, {});
  deforming_.clear();
  for (const auto [slot, bits] : changes.changed) {
    check_values(mirror_, slot, attributes);
    const BodyValues& values = mirror_[slot];
    const bool is_new = (bits & Changes::added) != 0;
    if (is_new) {
      bodies_[slot] = {.generation = bodies_[slot].generation + 1};
      if (++added % 1024 == 0) check_canceled();
    }
    const bool deforms = timed && !is_new && (bits & Form) != 0 && starts_deforming(slot, attributes);
    const bool glides = timed && values.motion == Motion::Kinematic &&
                        (bits & ~(Placement | Velocity | (deforms ? Form : 0U))) == 0;
    if (!glides && (values.trigger == 0 || (bits & Presence) != 0) && (bits & ~(Velocity | Sleep)) != 0) {
      if (!is_new && !(is_dynamic(slot) && is_awake(slot))) leaving.push_back(slot);
      if (!is_dynamic(slot) && values.trigger == 0) arriving.push_back(slot);
    }
    if ((bits & (Mass | Form)) != 0) {
      follow_form(slot, attributes);
      weighed.push_back(slot);
    }
    follow_state(slot, bits, timed, deforms);
    if ((bits & (Surfacing | Presence | Mass | Form)) != 0) {
      note_settings(slot);
      rebuilt.push_back(state_of(slot));
      settings.push_back(settings_of(slot));
    } else {
      states.push_back(state_of(slot));
    }
  }

  attributes.remove(builtin::deforms.name);
  check_for_pile_up(changes, *this, attributes);
  if (!leaving.empty()) engine.find_near(leaving, widest_gap, near);
  if (!rebuilt.empty()) engine.set_bodies(rebuilt, settings);
  if (!states.empty()) engine.set_states(states);
  give_shapes_back(were_shapeless, engine);
  if (!arriving.empty() && added < mirror_.slots().size()) engine.find_near(arriving, widest_gap, near);
  for (const BodySlot slot : near) disturb(slot);
  if (timed) stop_idle_kinematics(changes);
  for (const Builtin* derived :
       {&builtin::inertia, &builtin::center_of_mass, &builtin::shape_inertia, &builtin::shape_center})
    mirror_.write(attributes, *derived, weighed);
  Execution::current().counters.bodies_built += added;
  return changes;
}

bool Bodies::starts_deforming(BodySlot slot, const Attributes& attributes) {
  const Array *asked = attributes.find(builtin::deforms.name), *shapes = attributes.find(builtin::shape.name);
  if (asked == nullptr || shapes == nullptr || mirror_[slot].motion != Motion::Kinematic) return false;
  const size_t row = mirror_.row(slot);
  const auto* next = shapes->object<Shape>(row);
  // The graph may have given it another mesh on the way.
  if (asked->plane()[row] == 0 || next == nullptr || obstacle_to_deforming(*shape(slot), *next)) return false;
  deforming_.push_back({slot, shape(slot), forms_[slot].collider, bodies_[slot].pose});
  shapeless_.insert(std::ranges::lower_bound(shapeless_, slot), slot);
  return true;
}

void Bodies::give_shapes_back(std::span<const BodySlot> slots, Engine& engine) {
  for (const BodySlot slot : slots) {
    if (mirror_.row(slot) >= 0 && !std::ranges::binary_search(shapeless_, slot))
      engine.set_bodies(std::array{state_of(slot)}, std::array{settings_of(slot)});
  }
}

void Bodies::follow_form(BodySlot slot, const Attributes& attributes) {
  BodyValues& values = mirror_[slot];
  SharedForm& form = forms_[slot];
  const size_t row = mirror_.row(slot);
  const auto label = [&] { return body_label(attributes, row); };
  if (values.digest() == 0) throw Error(label() + " has no shape", "give it one with set_shape");
  if (!form.shape || form.shape->shape->digest != values.digest()) {
    const Array& shapes = *attributes.find(builtin::shape.name);
    form.shape =
        colliders_.prepare(std::static_pointer_cast<const Shape>(shapes.table()[shapes.plane()[row]]));
  }
  const Shape& shape = *form.shape->shape;
  if (is_dynamic(slot) && (shape.has(Shape::Kind::Plane) || shape.has(Shape::Kind::Mesh))) {
    throw Error(fmt::format("{} is dynamic, but a {} cannot be", label(),
                            shape.has(Shape::Kind::Mesh) ? "mesh shape" : "plane"),
                "use convex_hull_shape or concave_shape, or set `motion: static`");
  }

  values.spread.follow(form.shape->solid, values.mass, values.scale);
  const MassFrame frame = mass_frame(form.shape->solid, values.mass, values.scale, values.spread);
  Body& body = bodies_[slot];
  if (frame.pose != body.frame.pose) body.pose = body.pose * inverse(body.frame.pose) * frame.pose;
  body.frame = frame;
  try {
    form.collider = colliders_.collider(*form.shape, values.scale, frame.pose);
  } catch (const Error& error) {
    throw Error(fmt::format("the shape of {} {}", label(), error.what()),
                "check the shape's size and the body's scale");
  }
  for (int axis = 0; is_dynamic(slot) && axis < 3; ++axis) {
    if (frame.moments[axis] >= least_inertia && frame.moments[axis] <= most_inertia) continue;
    throw Error(fmt::format("the inertia of {} is {:g} about one axis, and must be from {:g} to {:g}",
                            label(), frame.moments[axis], least_inertia, most_inertia),
                "an inertia of 0 about all three axes takes it from the shape");
  }
}

void Bodies::follow_state(BodySlot slot, uint32_t bits, bool timed, bool deforms) {
  const BodyValues& values = mirror_[slot];
  Body& body = bodies_[slot];
  const bool is_new = (bits & Changes::added) != 0;
  const bool glides = timed && !is_new && values.motion == Motion::Kinematic && (bits & Placement) != 0;
  if ((bits & Placement) != 0 && !glides)
    body.pose = Pose{values.pivot.position, normalize(values.pivot.rotation)} * body.frame.pose;
  body.still_time = 0;
  body.resistance = {};
  if ((bits & (Placement | Velocity | Mass | Form)) != 0) body.wobble = {};

  bool awake = glides || deforms;
  if (is_dynamic(slot)) {
    body.velocity = limited(values.velocity, max_speed);
    body.angular_velocity = limited(values.angular_velocity, max_angular_speed);
    const bool thrown =
        (bits & Velocity) != 0 && (body.velocity != Vector{} || body.angular_velocity != Vector{});
    awake = (bits & Sleep) == 0 || values.asleep == 0 || values.can_sleep == 0 || thrown;
  }
  if (!is_dynamic(slot) || !awake) body.velocity = body.angular_velocity = {};
  body.supported = 1;
  set_awake(slot, awake);
  mark(slot, is_new || !awake ? Unwritten | Placed : Unwritten);
}

void Bodies::stop_idle_kinematics(const Changes& changes) {
  std::vector<BodySlot> changed;
  for (const auto [slot, bits] : changes.changed) {
    if (mirror_[slot].motion == Motion::Kinematic) changed.push_back(slot);
  }
  std::sort(changed.begin(), changed.end());
  for (const BodySlot slot : awake_) {
    const BodyValues& values = mirror_[slot];
    if (values.motion != Motion::Kinematic || mirror_.row(slot) < 0) continue;
    if (std::binary_search(changed.begin(), changed.end(), slot)) continue;
    bodies_[slot].pose =
        Pose{values.pivot.position, normalize(values.pivot.rotation)} * bodies_[slot].frame.pose;
    put_to_sleep(slot);
  }
}

void Bodies::remove(std::span<const BodySlot> slots, Engine& engine) {
  if (slots.empty()) return;
  engine.remove_bodies(slots);
  for (const BodySlot slot : slots) {
    set_awake(slot, false);
    forms_[slot] = {};
  }
}

void Bodies::note_settings(BodySlot slot) {
  const BodyValues& values = mirror_[slot];
  filters_[slot].group = values.collision_group;
  filters_[slot].mask = values.collision_mask;
  has_triggers_ = has_triggers_ || values.trigger != 0;
  has_resistance_ = has_resistance_ || values.rolling_friction > 0 || values.spinning_friction > 0;
}

PairFilter::Finish Bodies::finish_of(BodySlot owner) const {
  // Beyond these the engines' arithmetic overflows, and nothing behaves any differently.
  constexpr float most_friction = 1e6F, most_restitution = 1e3F;
  return {std::min(mirror_[owner].friction, most_friction),
          std::min(mirror_[owner].restitution, most_restitution)};
}

Pose Bodies::anchor_on(BodySlot slot, const Pose& anchor) const {
  return inverse(bodies_[slot].frame.pose) * Pose{anchor.position * mirror_[slot].scale, anchor.rotation};
}

BodySettings Bodies::settings_of(BodySlot slot) const {
  const BodyValues& values = mirror_[slot];
  const Body& body = bodies_[slot];
  return {.generation = body.generation,
          .collider = std::ranges::binary_search(shapeless_, slot) ? no_shape_ : forms_[slot].collider,
          .motion = values.motion,
          .mass = is_dynamic(slot) ? values.mass : 1,
          .inertia = is_dynamic(slot) ? body.frame.moments : Vector{1, 1, 1},
          .friction = finish_of(slot).friction,
          .restitution = finish_of(slot).restitution,
          .continuous = values.continuous != 0,
          .trigger = values.trigger != 0};
}

void Bodies::exclude_pair(BodySlot a, BodySlot b, int change) {
  const auto count = excluded_[pair_key(a, b)] += change;
  if (count == 0) excluded_.erase(pair_key(a, b));
  filters_[a].excluded_pairs += change;
  filters_[b].excluded_pairs += change;
}

bool Bodies::allows(BodySlot a, BodySlot b) const {
  const Filter &first = filters_[a], &second = filters_[b];
  return (first.group & second.mask) != 0 && (second.group & first.mask) != 0 &&
         (first.excluded_pairs == 0 || second.excluded_pairs == 0 || !excluded_.contains(pair_key(a, b)));
}

void Bodies::transfer(Archive& archive) {
  mirror_.transfer(archive);
  archive(bodies_, had_loads_, shapeless_, seating.seats, seating.hubs, seating.parting);
  Archive::require(bodies_.size() == mirror_.slot_count() && seating.seats.size() <= bodies_.size() &&
                   seating.hubs.size() == seating.seats.size());
  for (const BodySlot slot : shapeless_) Archive::require(size_t(slot) < bodies_.size());
  for (const Seat& seat : seating.seats)
    Archive::require(seat.leader == the_world || size_t(seat.leader) < seating.hubs.size());
  for (const auto [a, b] : seating.parting)
    Archive::require(size_t(a) < bodies_.size() && size_t(b) < bodies_.size());
}

void Bodies::find_shapes(const std::unordered_map<uint64_t, ShapePtr>& shapes) {
  forms_.resize(bodies_.size());
  for (const BodySlot slot : mirror_.slots()) {
    const auto found = shapes.find(mirror_[slot].digest());
    if (found == shapes.end()) fail("the saved world belongs to other bodies");
    forms_[slot].shape = colliders_.prepare(found->second);
    forms_[slot].collider =
        colliders_.collider(*forms_[slot].shape, mirror_[slot].scale, bodies_[slot].frame.pose);
  }
}

void Bodies::populate(Engine& engine) {
  filters_.assign(bodies_.size(), {});
  marks_.assign(bodies_.size(), 0);
  excluded_.clear();
  awake_.clear();
  std::vector<BodyState> states;
  std::vector<BodySettings> settings;
  for (BodySlot slot = 0; size_t(slot) < bodies_.size(); ++slot) {
    if (mirror_.row(slot) < 0) continue;
    note_settings(slot);
    states.push_back(state_of(slot));
    settings.push_back(settings_of(slot));
    if (is_awake(slot)) awake_.push_back(slot);
  }
  if (!states.empty()) engine.set_bodies(states, settings);
  Execution::current().counters.bodies_built += states.size();
}

}  // namespace scree::physics
