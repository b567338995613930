// A world's bodies: keeps the engine in step with their attributes, and the attributes with the engine.
#pragma once

#include <unordered_map>

#include "core/physics/rigid/colliders.hpp"
#include "core/physics/rigid/glue/seating.hpp"
#include "core/physics/rigid/mirror.hpp"
#include "core/physics/rigid/wobble.hpp"

namespace scree::physics {

/// A body's attributes. Bools are words.
struct BodyValues {
  Pose pivot;
  Vector velocity, angular_velocity;
  Word asleep, can_sleep;
  Motion motion;
  float linear_sleep_threshold, angular_sleep_threshold, linear_damping, angular_damping;
  float mass, friction, restitution, rolling_friction, spinning_friction;
  Word continuous, trigger, collision_group, collision_mask;
  int32_t id;
  Vector scale;
  MassValues spread;
  /// Shape::digest, in the first two.
  std::array<Word, 3> shape;

  uint64_t digest() const { return shape[0] | uint64_t(shape[1]) << 32U; }
};

/// What else the world knows of a body.
struct Body {
  /// As the engine has it.
  Pose pose;
  Vector velocity, angular_velocity;
  Word awake;
  /// Seconds that it has been below its sleep thresholds.
  float still_time;
  /// Its velocities over the last few substeps, in units of those thresholds. A tremor cancels out of them.
  Vector drift, angular_drift;
  /// While it sleeps, those that it fell asleep under.
  Vector force, torque;
  /// What matter does to it. While it sleeps, what matter did when it fell asleep.
  Vector borne_force, borne_torque;
  /// The angular impulse that rolling and spinning friction give it in the next substep.
  Vector resistance;
  Wobble wobble;
  /// Whether something held it when it fell asleep.
  Word supported;
  MassFrame frame;
  uint32_t generation;

  Vector velocity_at(Vector place) const { return velocity + cross(angular_velocity, place - pose.position); }
};

/// "body 3", with its name or its id.
std::string body_label(const Attributes& bodies, size_t row);

class Bodies final : public PairFilter {
 public:
  /// The bits of Changes.
  enum Change : uint32_t {
    Placement = 1,
    Velocity = 2,
    Sleep = 4,
    Surfacing = 8,  ///< Friction, damping and the like.
    Presence = 16,  ///< What it collides with.
    Mass = 32,
    Form = 64,
  };

  /// What a body that deforms was at the start of the step.
  struct FormerForm {
    BodySlot slot;
    ShapePtr shape;
    std::shared_ptr<const Collider> collider;
    Pose pose;
  };

  Bodies();

  /// Tells the engine what changed, but leaves the removed bodies in it for their joints to go first. In a
  /// step that is not `timed`, kinematic bodies jump to their poses.
  Changes follow(Attributes& attributes, Engine& engine, bool timed);
  void remove(std::span<const BodySlot> slots, Engine& engine);
  /// Takes `force` and `torque` for the coming step, and wakes the sleepers on which they changed.
  void take_loads(const Attributes& attributes);
  /// Stores what has happened since `follow`.
  void write(Attributes& attributes);

  // These four reach the engine with the next `flush`.
  void wake(BodySlot slot);
  /// Wakes it unless the graph has just added it or put it to sleep.
  void disturb(BodySlot slot);
  void put_to_sleep(BodySlot slot);
  void move_to(BodySlot slot, const Pose& pose);
  void flush(Engine& engine);

  /// What damping, loads and kinematic motion do in the first of the remaining substeps.
  void make_drives(float duration, int remaining, std::vector<Drive>& drives);
  /// Where a kinematic body is after the first of them.
  Pose next_pose(BodySlot slot, int remaining) const;
  /// Takes over the engine's states after a substep. Returns the slot of one that is not finite, or -1.
  BodySlot advance(std::span<const BodyState> states, float duration);
  /// Puts these bodies back in the engine as they were before the substep.
  void rewind(std::span<const BodyState> states, Engine& engine);

  /// Counts the constraints that keep two bodies from colliding.
  void exclude_pair(BodySlot a, BodySlot b, int change);
  bool allows(BodySlot a, BodySlot b) const override;
  Finish finish_of(BodySlot owner) const override;

  /// The speed that a unit impulse at a place gives the body there, with all that it is glued to.
  float mobility(BodySlot slot, Vector place, Vector direction) const;
  /// A constraint's anchor, from the body's own axes before its scale to those that the engine has.
  Pose anchor_on(BodySlot slot, const Pose& anchor) const;
  BodyState state_of(BodySlot slot) const;
  BodySettings settings_of(BodySlot slot) const;

  Body& operator[](BodySlot slot) { return bodies_[slot]; }
  const Body& operator[](BodySlot slot) const { return bodies_[slot]; }
  const BodyValues& values(BodySlot slot) const { return mirror_[slot]; }
  const MirrorBase& rows() const { return mirror_; }
  const Collider& collider(BodySlot slot) const { return *forms_[slot].collider; }
  const std::shared_ptr<const Collider>& shared_collider(BodySlot slot) const {
    return forms_[slot].collider;
  }
  const ShapePtr& shape(BodySlot slot) const { return forms_[slot].shape->shape; }
  bool is_dynamic(BodySlot slot) const {
    return slot != the_world && mirror_[slot].motion == Motion::Dynamic;
  }
  bool is_awake(BodySlot slot) const { return slot != the_world && bodies_[slot].awake != 0; }
  /// Whether it is kinematic, and on its way to where the graph put it.
  bool glides(BodySlot slot) const { return values(slot).motion == Motion::Kinematic && is_awake(slot); }
  /// Whether neither is a trigger.
  bool are_solid(BodySlot a, BodySlot b) const { return values(a).trigger == 0 && values(b).trigger == 0; }
  /// In no fixed order.
  std::span<const BodySlot> awake() const { return awake_; }
  /// In this step. The engine has them with no shape, and Deformation gives it their surfaces.
  std::span<const FormerForm> deforming() const { return deforming_; }
  /// Whether any body has ever been a trigger, or had rolling or spinning friction.
  bool has_triggers() const { return has_triggers_; }
  bool has_resistance() const { return has_resistance_; }

  /// About what the records take, and the shapes in an engine.
  size_t bytes() const {
    return bodies_.size() * (sizeof(Body) + sizeof(BodyValues) + 100) + colliders_.bytes() +
           seating.seats.size() * bytes_per_seat;
  }

  void transfer(Archive& archive);
  /// After reading an archive: finds each body's shape by its digest.
  void find_shapes(const std::unordered_map<uint64_t, ShapePtr>& shapes);
  /// Gives a new engine all the bodies, and forgets the excluded pairs.
  void populate(Engine& engine);

  /// Clusters keeps it up to date.
  Seating seating;

 private:
  struct SharedForm {
    std::shared_ptr<const PreparedShape> shape;
    std::shared_ptr<const Collider> collider;
  };
  /// Apart from the records, because engines ask about every pair of neighbors.
  struct Filter {
    Word group, mask;
    int32_t excluded_pairs;
  };
  /// With its share of the bonds and of their solver.
  static constexpr size_t bytes_per_seat = 4000;
  enum Mark : uint8_t { Unwritten = 1, Moved = 2, Unsent = 4, Placed = 8 };

  void follow_form(BodySlot slot, const Attributes& attributes);
  /// Whether the body is to deform, which it notes. Before `follow_form`.
  bool starts_deforming(BodySlot slot, const Attributes& attributes);
  void follow_state(BodySlot slot, uint32_t bits, bool timed, bool deforms);
  void give_shapes_back(std::span<const BodySlot> slots, Engine& engine);
  void stop_idle_kinematics(const Changes& changes);
  void note_settings(BodySlot slot);
  void set_awake(BodySlot slot, bool awake);
  void mark(BodySlot slot, uint8_t marks);

  Mirror<BodyValues> mirror_;
  std::vector<Body> bodies_;
  std::vector<SharedForm> forms_;
  std::vector<Filter> filters_;
  std::unordered_map<uint64_t, int> excluded_;
  Colliders colliders_;
  std::vector<FormerForm> deforming_;
  /// Their slots, sorted, and what the engine has in their place.
  std::vector<BodySlot> shapeless_;
  std::shared_ptr<const Collider> no_shape_ = std::make_shared<const Collider>(Collider{
      .pieces = {{Shape::Kind::Sphere, {0.1F, 0.1F, 0.1F}}}, .owners = {nobody}, .inner_radius = 0.05F});
  std::vector<BodySlot> awake_, marked_, unsent_;
  std::vector<uint8_t> marks_;
  /// Whether `awake_` may list bodies that are not.
  bool awake_is_stale_ = false;
  bool had_loads_ = false, has_triggers_ = false, has_resistance_ = false;
};

/// `inner`, which is given in the frame `outer`, in the frame that `outer` is given in.
inline Pose operator*(const Pose& outer, const Pose& inner) {
  if (inner == Pose{}) return outer;
  return {outer.position + outer.rotation * inner.position, normalize(outer.rotation * inner.rotation)};
}
inline Pose inverse(const Pose& pose) {
  if (pose == Pose{}) return pose;
  return {-(inverse(pose.rotation) * pose.position), inverse(pose.rotation)};
}

/// The vector, shortened to this length if it is longer.
Vector limited(Vector vector, float most);
/// The angular velocity that makes this turn in a second, and the reverse.
Vector turning_rate(Rotation turn);
Rotation turn_by(Vector angles);

}  // namespace scree::physics
