#include "core/physics/rigid/jolt/jolt.hpp"

#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <bit>

#include "core/base/error.hpp"
#include "core/base/handoff.hpp"

namespace scree::physics::jolt {
namespace {

constexpr uint32_t contacts_per_body = 4;
/// Jolt's tolerances suit bodies whose inner radius is above this.
constexpr float small_radius = 0.05F;

/// What is written of Jolt's tables for each place in them, and for each contact in use.
constexpr size_t bytes_per_body = 500, bytes_per_place = 100, bytes_per_contact = 1400,
                 bytes_per_joint = 2500;

size_t pieces_of(const Collider& collider) {
  const Collider::Piece& first = collider.pieces[0];
  return collider.pieces.size() + (first.surface ? first.surface->triangles.size() / 3 : 0);
}

uint64_t user_data_of(const Collider& collider) {
  const Collider::Piece& piece = collider.pieces[0];
  if (collider.pieces.size() > 1 || piece.surface || piece.kind == Shape::Kind::Cylinder) return 0;
  return (collider.inner_radius >= small_radius ? plain_shape : 0) |
         (piece.kind == Shape::Kind::Plane ? lone_plane : 0);
}

template <class Visit>
void for_each_index(size_t size, const Visit& visit) {
  constexpr size_t grain = 512;
  Handoff start, end;
  const auto visit_range = [&](const tbb::blocked_range<size_t>& range) SCREE_CALLED_BY_TBB {
    start.take();
    for (size_t i = range.begin(); i < range.end(); ++i) visit(i);
    end.give();
  };
  if (size <= grain) return visit_range({0, size});
  tbb::task_group_context context(
      tbb::task_group_context::isolated,
      tbb::task_group_context::default_traits | tbb::task_group_context::fp_settings);
  start.give();
  tbb::parallel_for(tbb::blocked_range<size_t>(0, size, grain), visit_range, context);
  end.take();
}

/// Jolt has one distance across which it makes contacts, and within 2 cm a grain of 4 mm has hundreds of
/// neighbors. So the distance is the least that suits most of the awake bodies: half a body's radius, or
/// twice the way that it goes in a substep. Counting does not depend on the order of the bodies.
class ReachVote {
 public:
  void add(const JPH::Body& body, float duration) {
    const float need = std::max(body.GetWorldSpaceBounds().GetExtent().ReduceMax() / 2,
                                2 * duration * body.GetLinearVelocity().Length());
    size_t choice = 0;
    while (choice + 1 < choices.size() && choices[choice + 1] >= need) ++choice;
    ++votes_[choice];
    ++voters_;
  }

  float result() const {
    // A few bodies have few pairs at any distance.
    if (voters_ < 32) return widest_gap;
    size_t choice = 0;
    for (size_t wider = votes_[0]; wider <= voters_ / 4;) wider += votes_[++choice];
    return choices[choice];
  }

 private:
  static constexpr std::array choices{widest_gap, 0.014F,  0.01F,   0.007F,      0.005F,
                                      0.0035F,    0.0025F, 0.0015F, touching_gap};
  std::array<size_t, choices.size()> votes_{};
  size_t voters_ = 0;
};

JPH::EMotionType motion_type(Motion motion) {
  return motion == Motion::Dynamic  ? JPH::EMotionType::Dynamic
         : motion == Motion::Static ? JPH::EMotionType::Static
                                    : JPH::EMotionType::Kinematic;
}

JPH::ObjectLayer layer_of(Motion motion) {
  return motion == Motion::Dynamic  ? System::dynamic_layer
         : motion == Motion::Static ? System::static_layer
                                    : System::kinematic_layer;
}

BodyState state_of(const JPH::Body& body) {
  return {slot_of(body),
          {from_jolt(body.GetCenterOfMassPosition()), from_jolt(body.GetRotation())},
          from_jolt(body.GetLinearVelocity()),
          from_jolt(body.GetAngularVelocity()),
          body.IsActive()};
}

class JoltEngine final : public Engine {
 public:
  JoltEngine(const PairFilter& filter, Limits& limits)
      : limits_(limits),
        filter_(new OwnerFilter(filter)),
        system_(std::make_unique<System>(System::Capacity{}, limits)) {}

  void set_bodies(std::span<const BodyState> states, std::span<const BodySettings> settings) override {
    for (const BodyState& state : states) bodies_.resize(std::max(bodies_.size(), size_t(state.slot) + 1));
    settings_.resize(bodies_.size());
    hold(system_->capacity);
    if (const auto needed = std::bit_ceil(uint32_t(bodies_.size())); needed > system_->capacity.bodies) {
      const uint32_t contacts = std::min(contacts_per_body * needed, System::most_contacts);
      std::string bytes;
      save(bytes);
      rebuild({needed, std::max(system_->capacity.contacts, contacts)});
      read_state(std::string_view(bytes).substr(sizeof(System::Capacity)));
    }
    std::vector<JPH::BodyID> added;
    for (size_t i = 0; i < states.size(); ++i) {
      const BodySlot slot = states[i].slot;
      if (i % 64 == 0) limits_.check();
      settings_[slot] = settings[i];
      if (settings[i].motion != Motion::Dynamic) ground_pieces_ += pieces_of(*settings[i].collider);
      has_feelers_ = has_feelers_ || settings[i].feels;
      has_bounce_ = has_bounce_ || settings[i].restitution > 0;
      if (bodies_[slot] == nullptr) {
        added.push_back(create_body(states[i]));
      } else {
        change_body(slot);
      }
    }
    add_bodies(added);
    set_states(states);
  }

  void set_states(std::span<const BodyState> states) override {
    std::vector<JPH::BodyID> waking, resting;
    for (const BodyState& state : states) {
      JPH::Body& body = *bodies_[state.slot];
      if (state_of(body).pose != state.pose) {
        interface().SetPositionAndRotation(body.GetID(), to_jolt(state.pose.position),
                                           to_jolt(state.pose.rotation), JPH::EActivation::DontActivate);
      }
      if (body.IsStatic()) continue;
      set_velocities(body, state.velocity, state.angular_velocity);
      if (state.awake != body.IsActive()) (state.awake ? waking : resting).push_back(body.GetID());
    }
    interface().ActivateBodies(waking.data(), int(waking.size()));
    interface().DeactivateBodies(resting.data(), int(resting.size()));
  }

  void remove_bodies(std::span<const BodySlot> slots) override {
    std::vector<JPH::BodyID> ids;
    for (const BodySlot slot : slots) {
      ids.push_back(std::exchange(bodies_[slot], nullptr)->GetID());
      settings_[slot] = {};
    }
    // Removing shuffles the list. Destroying in the world's order keeps Jolt's free list like the world's.
    std::vector<JPH::BodyID> shuffled = ids;
    interface().RemoveBodies(shuffled.data(), int(shuffled.size()));
    interface().DestroyBodies(ids.data(), int(ids.size()));
  }

  void set_joints(std::span<const Joint> joints) override {
    hold(system_->capacity, joints.size());
    for (const Joint& joint : joints) {
      joints_.resize(std::max(joints_.size(), size_t(joint.index) + 1));
      HeldJoint& held = joints_[joint.index];
      JPH::Body& base = joint.base == the_world ? JPH::Body::sFixedToWorld : *bodies_[joint.base];
      JPH::Ref<JPH::TwoBodyConstraint> made =
          make_constraint(joint, base, *bodies_[joint.body], held.joint, held.constraint);
      if (held.constraint != nullptr) (*system_)->RemoveConstraint(held.constraint);
      if (held.constraint == nullptr) ++joint_count_;
      (*system_)->AddConstraint(made);
      held = {joint, std::move(made)};
    }
  }

  void remove_joints(std::span<const int32_t> indices) override {
    for (const int32_t index : indices) {
      (*system_)->RemoveConstraint(joints_[index].constraint);
      joints_[index].constraint = nullptr;
      --joint_count_;
    }
  }

  bool step(const Substep& substep, std::span<const Drive> drives, std::vector<Touch>* touches) override {
    const bool keeps_kicks = has_bounce_ && std::ranges::any_of(drives, [](const Drive& drive) {
                               return drive.force != Vector{} || drive.torque != Vector{};
                             });
    if (keeps_kicks) kicks_.resize(bodies_.size());
    for_each_index(drives.size(), [&](size_t i) {
      const Kick kick = kick_of(drives[i], substep.duration);
      set_velocities(*bodies_[drives[i].slot], drives[i].velocity + kick.velocity,
                     drives[i].angular_velocity + kick.angular_velocity);
      if (keeps_kicks) kicks_[drives[i].slot] = kick;
    });
    if (has_feelers_) choose_casts(substep.duration);
    Cares cares = cares_of(substep);
    if (keeps_kicks) cares.kicks = kicks_;
    added_since_update_ = 0;
    const bool had_room = system_->update(substep, fineness_, cares, touches);
    for (const Drive& drive : keeps_kicks ? drives : std::span<const Drive>()) kicks_[drive.slot] = {};
    if (had_room) return true;
    const System::Capacity full = system_->capacity;
    if (full.contacts == System::most_contacts) {
      throw Error("the bodies have more contacts than a world can hold",
                  "look for many bodies that start at the same place");
    }
    // Which contacts were dropped depends on the threads, so nothing of this try is kept.
    rebuild({full.bodies, contacts_after(full)});
    return false;
  }

  void read_awake(std::vector<BodyState>& states) const override {
    const JPH::BodyID* ids = (*system_)->GetActiveBodiesUnsafe(JPH::EBodyType::RigidBody);
    states.resize((*system_)->GetNumActiveBodies(JPH::EBodyType::RigidBody));
    for_each_index(states.size(), [&](size_t i) { states[i] = state_of(*bodies_[ids[i].GetIndex()]); });
  }

  void read_joints(std::span<const int32_t> indices, std::span<JointImpulse> impulses) const override {
    for (size_t i = 0; i < indices.size(); ++i)
      impulses[i] = impulse_of(joints_[indices[i]].joint, *joints_[indices[i]].constraint);
  }

  void read_pushes(std::vector<Push>& pushes) const override { system_->read_pushes(pushes); }

  void find_near(std::span<const BodySlot> slots, float gap, std::vector<BodySlot>& near) override {
    for (const BodySlot slot : slots) {
      visit_around(*system_, bodies_[slot]->GetWorldSpaceBounds(), gap,
                   [&](const JPH::Body& other) { near.push_back(slot_of(other)); });
      keep_short(near, bodies_.size(), limits_);
    }
  }

  void find_touches(std::span<const BodySlot> slots, bool upward, float gap,
                    std::vector<Touch>& touches) override {
    for (const BodySlot slot : slots) add_touches(*system_, *bodies_[slot], upward, gap, touches);
  }

  void find_crossed_triggers(BodySlot slot, Vector path, std::vector<Touch>& touches) override {
    add_crossed_triggers(*system_, *bodies_[slot], path, touches);
  }

  void cast_rays(std::span<const BodyRay> rays, BodyFilter counts, std::span<BodyHit> hits) const override {
    for (size_t i = 0; i < rays.size(); ++i) hits[i] = cast_ray(*system_, rays[i], counts);
  }

  void find_nearest(std::span<const Vector> points, float reach, BodyFilter counts,
                    std::span<BodyHit> hits) const override {
    for (size_t i = 0; i < points.size(); ++i)
      hits[i] = jolt::find_nearest(*system_, points[i], reach, counts);
  }

  void save(std::string& bytes) const override {
    Recorder recorder(bytes);
    recorder.Write(system_->capacity);
    recorder.Write(fineness_);
    (*system_)->SaveState(recorder, JPH::EStateRecorderState::Global | JPH::EStateRecorderState::Bodies |
                                        JPH::EStateRecorderState::Contacts);
    for (const HeldJoint& held : joints_) {
      if (held.constraint != nullptr) held.constraint->SaveState(recorder);
    }
    for (const JPH::Body* body : bodies_) {
      if (body != nullptr) recorder.Write(body->IsCollisionCacheInvalid());
    }
  }

  bool restore(std::string_view bytes) override {
    System::Capacity capacity;
    Recorder header(bytes);
    header.Read(capacity);
    if (header.IsFailed() || capacity.bodies < bodies_.size() ||
        capacity.bodies > JPH::PhysicsSystem::cMaxBodiesLimit ||
        capacity.contacts < System::Capacity{}.contacts || capacity.contacts > System::most_contacts) {
      return false;
    }
    if (capacity != system_->capacity) rebuild(capacity);
    return read_state(bytes.substr(sizeof capacity));
  }

 private:
  struct HeldJoint {
    Joint joint;
    JPH::Ref<JPH::TwoBodyConstraint> constraint;
  };

  JPH::BodyInterface& interface() const { return (*system_)->GetBodyInterfaceNoLock(); }

  /// Added to the velocities, because Jolt's own forces add energy to bounces.
  Kick kick_of(const Drive& drive, float duration) const {
    const JPH::Body& body = *bodies_[drive.slot];
    if (!body.IsDynamic() || (drive.force == Vector{} && drive.torque == Vector{})) return {};
    const JPH::MotionProperties& motion = *body.GetMotionProperties();
    return {drive.force * (motion.GetInverseMass() * duration),
            from_jolt(motion.MultiplyWorldSpaceInverseInertiaByVector(body.GetRotation(),
                                                                      to_jolt(drive.torque) * duration))};
  }

  /// Jolt would cast glued bodies whenever they move further than their thinnest splinter is thick.
  void choose_casts(float duration) {
    const JPH::BodyID* awake = (*system_)->GetActiveBodiesUnsafe(JPH::EBodyType::RigidBody);
    for (const JPH::BodyID id : std::span(awake, (*system_)->GetNumActiveBodies(JPH::EBodyType::RigidBody))) {
      const JPH::Body& body = *bodies_[id.GetIndex()];
      if (owner_of(body) != several) continue;
      const BodySettings& settings = settings_[id.GetIndex()];
      const bool is_fast = body.GetLinearVelocity().Length() * duration > settings.collider->inner_radius / 2;
      interface().SetMotionQuality(id, settings.continuous && is_fast ? JPH::EMotionQuality::LinearCast
                                                                      : JPH::EMotionQuality::Discrete);
    }
  }

  Cares cares_of(const Substep& substep) const {
    Cares cares{.turntables = joint_count_ > 0, .pushes = has_feelers_};
    ReachVote reach;
    const JPH::BodyID* awake = (*system_)->GetActiveBodiesUnsafe(JPH::EBodyType::RigidBody);
    for (const JPH::BodyID id : std::span(awake, (*system_)->GetNumActiveBodies(JPH::EBodyType::RigidBody))) {
      const JPH::Body& body = *bodies_[id.GetIndex()];
      cares.turntables = cares.turntables || body.IsKinematic();
      const float slow = settings_[id.GetIndex()].collider->inner_radius / (4 * substep.duration);
      cares.casts = cares.casts || (ground_pieces_ > 1 && body.GetLinearVelocity().LengthSq() > slow * slow);
      if (body.IsDynamic()) reach.add(body, substep.duration);
    }
    cares.reach = reach.result();
    return cares;
  }

  /// Bodies are taken to have two contacts each, until they have run out of the room that is made for them.
  void hold(System::Capacity capacity, size_t more_joints = 0) {
    const bool outgrown =
        capacity.contacts > std::max(contacts_per_body * capacity.bodies, System::Capacity{}.contacts);
    const size_t contacts = outgrown ? capacity.contacts : 2 * bodies_.size();
    limits_.hold(bytes_per_body * bodies_.size() + bytes_per_place * capacity.contacts +
                 bytes_per_contact * contacts + bytes_per_joint * std::max(joint_count_, more_joints));
  }

  /// Twice as many, or for bodies that lie in each other as many as their pairs, which saves a try for each
  /// doubling.
  uint32_t contacts_after(System::Capacity full) {
    size_t pairs = 0;
    const auto enough = [&] {
      const size_t wanted = pairs > size_t{8} * full.contacts ? pairs : size_t{2} * full.contacts;
      return static_cast<uint32_t>(std::min<size_t>(wanted, System::most_contacts));
    };
    for (const JPH::Body* body : bodies_) {
      if (body == nullptr || !body->IsDynamic()) continue;
      visit_around(*system_, body->GetWorldSpaceBounds(), 0, [&](const JPH::Body& other) {
        pairs += slot_of(other) > slot_of(*body) && may_collide(*body, other) ? 1 : 0;
      });
      hold({full.bodies, enough()});
    }
    return enough();
  }

  static void set_velocities(JPH::Body& body, Vector velocity, Vector angular_velocity) {
    // A kinematic body may be faster than any limit.
    if (body.IsKinematic()) {
      body.GetMotionProperties()->SetMaxLinearVelocity(FLT_MAX);
      body.GetMotionProperties()->SetMaxAngularVelocity(FLT_MAX);
    }
    body.SetLinearVelocity(to_jolt(velocity));
    body.SetAngularVelocity(to_jolt(angular_velocity));
  }

  JPH::BodyID create_body(const BodyState& state) {
    const BodySettings& settings = settings_[state.slot];
    JPH::BodyCreationSettings creation(shape_of(*settings.collider, settings.motion),
                                       to_jolt(state.pose.position), to_jolt(state.pose.rotation),
                                       motion_type(settings.motion), layer_of(settings.motion));
    creation.mAllowDynamicOrKinematic = true;
    creation.mAllowSleeping = false;
    creation.mLinearDamping = creation.mAngularDamping = 0;
    // Jolt would replace a small inertia, so change_body sets the true one.
    creation.mOverrideMassProperties = JPH::EOverrideMassProperties::MassAndInertiaProvided;
    creation.mMassPropertiesOverride.mMass = 1;
    creation.mMassPropertiesOverride.mInertia = JPH::Mat44::sIdentity();
    const JPH::BodyID id(state.slot,
                         static_cast<uint8_t>(settings.generation % JPH::BodyID::cMaxSequenceNumber));
    bodies_[state.slot] = interface().CreateBodyWithID(id, creation);
    change_body(state.slot);
    return id;
  }

  void change_body(BodySlot slot) {
    const BodySettings& settings = settings_[slot];
    JPH::Body& body = *bodies_[slot];
    const JPH::BodyID id = body.GetID();
    interface().SetShape(id, shape_of(*settings.collider, settings.motion), false,
                         JPH::EActivation::DontActivate);
    if (body.GetMotionType() != motion_type(settings.motion)) {
      interface().SetMotionType(id, motion_type(settings.motion), JPH::EActivation::DontActivate);
      interface().SetObjectLayer(id, layer_of(settings.motion));
      ++added_since_update_;
    }
    interface().SetMotionQuality(
        id, settings.continuous ? JPH::EMotionQuality::LinearCast : JPH::EMotionQuality::Discrete);
    body.SetFriction(settings.friction);
    body.SetRestitution(settings.restitution);
    body.SetIsSensor(settings.trigger);
    body.SetUserData(user_data_of(*settings.collider) | (settings.feels ? feels_pushes : 0));
    body.SetCollisionGroup(JPH::CollisionGroup(filter_, uint32_t(settings.collider->owner(slot)), 0));
    // Each owner has contacts of its own.
    body.SetUseManifoldReduction(owner_of(body) != several);
    if (body.IsDynamic())
      fineness_ = std::clamp(settings.collider->inner_radius / small_radius, 0.1F, fineness_);
    JPH::MotionProperties& motion = *body.GetMotionPropertiesUnchecked();
    // Jolt takes a kinematic body to fall too, when it takes gravity out of a bounce.
    motion.SetGravityFactor(body.IsDynamic() ? 1 : 0);
    motion.SetInverseMass(1 / settings.mass);
    motion.SetInverseInertia(to_jolt(settings.inertia).Reciprocal(), JPH::Quat::sIdentity());
    motion.SetMaxLinearVelocity(max_speed);
    motion.SetMaxAngularVelocity(max_angular_speed);
  }

  void add_bodies(std::vector<JPH::BodyID>& ids) {
    // Only an update frees the tree's nodes, and Jolt aborts when it has none left.
    if (added_since_update_ > system_->capacity.bodies / 8) {
      (*system_)->OptimizeBroadPhase();
      added_since_update_ = 0;
    }
    if (ids.empty()) return;
    added_since_update_ += ids.size();
    const JPH::BodyInterface::AddState prepared = interface().AddBodiesPrepare(ids.data(), int(ids.size()));
    interface().AddBodiesFinalize(ids.data(), int(ids.size()), prepared, JPH::EActivation::DontActivate);
  }

  /// Moves the bodies and joints to a new system, without the solver's memory.
  void rebuild(System::Capacity capacity) {
    hold(capacity);
    std::vector<BodyState> states;
    for (const JPH::Body* body : bodies_) {
      if (body != nullptr) states.push_back(state_of(*body));
    }
    std::vector<Joint> joints;
    for (const HeldJoint& held : std::exchange(joints_, {})) {
      if (held.constraint != nullptr) joints.push_back(held.joint);
    }
    joint_count_ = 0;
    system_.reset();
    system_ = std::make_unique<System>(capacity, limits_);
    added_since_update_ = 0;
    std::vector<JPH::BodyID> ids;
    for (const BodyState& state : states) ids.push_back(create_body(state));
    add_bodies(ids);
    set_states(states);
    set_joints(joints);
  }

  bool read_state(std::string_view bytes) {
    Recorder recorder(bytes);
    recorder.Read(fineness_);
    if (!(*system_)->RestoreState(recorder)) return false;
    for (const HeldJoint& held : joints_) {
      if (held.constraint != nullptr) held.constraint->RestoreState(recorder);
    }
    for (const JPH::Body* body : bodies_) {
      bool reshaped = false;
      if (body != nullptr) recorder.Read(reshaped);
      if (reshaped) interface().InvalidateContactCache(body->GetID());
    }
    return recorder.is_used_up();
  }

  Limits& limits_;
  JPH::Ref<JPH::GroupFilter> filter_;
  std::unique_ptr<System> system_;
  /// By slot; null where there is none.
  std::vector<JPH::Body*> bodies_;
  std::vector<BodySettings> settings_;
  std::vector<HeldJoint> joints_;
  /// All zero between substeps.
  std::vector<Kick> kicks_;
  bool has_bounce_ = false, has_feelers_ = false;
  /// Of all the bodies that were ever not dynamic. One piece has no seams.
  size_t ground_pieces_ = 0;
  size_t joint_count_ = 0, added_since_update_ = 0;
  /// Follows the smallest dynamic body that there has been.
  float fineness_ = 1;
};

}  // namespace

extern "C" [[gnu::visibility("default")]] Engine* scree_make_jolt_engine(const PairFilter& filter,
                                                                         Limits& limits) {
  register_types();
  return new JoltEngine(filter, limits);
}

}  // namespace scree::physics::jolt
