// What the files of the Jolt module share. Only they may include it.
#pragma once

// Jolt's other headers need this one first.
#include <Jolt/Jolt.h>

#include <Jolt/Physics/Collision/GroupFilter.h>
#include <Jolt/Physics/Constraints/TwoBodyConstraint.h>
#include <Jolt/Physics/PhysicsSystem.h>

#include "core/base/function_ref.hpp"
#include "core/physics/rigid/engine.hpp"

namespace scree::physics::jolt {

inline JPH::Vec3 to_jolt(Vector v) { return {v.x, v.y, v.z}; }
inline JPH::Quat to_jolt(Rotation r) { return {r.x, r.y, r.z, r.w}; }
inline Vector from_jolt(JPH::Vec3Arg v) { return {v.GetX(), v.GetY(), v.GetZ()}; }
inline Rotation from_jolt(JPH::QuatArg q) { return {q.GetX(), q.GetY(), q.GetZ(), q.GetW()}; }
inline BodySlot slot_of(const JPH::Body& body) { return static_cast<BodySlot>(body.GetID().GetIndex()); }

/// The bits of a body's user data. The contacts of a plain shape have few points, which Jolt chooses well.
inline constexpr uint64_t plain_shape = 1, lone_plane = 2, feels_pushes = 4;

/// A body's group is its owner.
inline BodySlot owner_of(const JPH::Body& body) { return BodySlot(body.GetCollisionGroup().GetGroupID()); }
BodySlot owner_of(const JPH::Body& body, const JPH::SubShapeID& piece);
inline bool has_several_owners(const JPH::Body& a, const JPH::Body& b) {
  return owner_of(a) == several || owner_of(b) == several;
}

class OwnerFilter final : public JPH::GroupFilter {
 public:
  explicit OwnerFilter(const PairFilter& filter) : filter_(filter) {}
  static const PairFilter& of(const JPH::Body& body) {
    return static_cast<const OwnerFilter*>(body.GetCollisionGroup().GetGroupFilter())->filter_;
  }
  bool CanCollide(const JPH::CollisionGroup& a, const JPH::CollisionGroup& b) const override {
    return filter_.allows_owners(BodySlot(a.GetGroupID()), BodySlot(b.GetGroupID()));
  }

 private:
  const PairFilter& filter_;
};

/// Whether the two pieces that met may collide.
bool allows(const JPH::Body& first, const JPH::Body& second, const JPH::CollideShapeResult& hit);

/// For PhysicsSystem::SetSimCollideBodyVsBody.
void collide_bodies(const JPH::PhysicsSystem& system, const JPH::Body& first, const JPH::Body& second,
                    JPH::Mat44Arg first_pose, JPH::Mat44Arg second_pose, JPH::CollideShapeSettings& settings,
                    JPH::CollideShapeCollector& collector);
/// For a hit that Jolt asks a listener about: whether the cast of a fast body met no more than a seam.
bool is_cast_at_seam(const JPH::PhysicsSystem& system, const JPH::Body& body, const JPH::Body& obstacle,
                     const JPH::CollideShapeResult& hit, float duration);

/// Its center of mass is exactly its origin.
const JPH::Shape* shape_of(const Collider& collider, Motion motion);

/// Takes over the solver's last result from the joint that it replaces, if that is alike.
JPH::Ref<JPH::TwoBodyConstraint> make_constraint(const Joint& joint, JPH::Body& base, JPH::Body& body,
                                                 const Joint& replaced, const JPH::Constraint* predecessor);
JointImpulse impulse_of(const Joint& joint, const JPH::Constraint& constraint);

/// Jolt's own recorder is a string stream, which takes several times as long.
class Recorder final : public JPH::StateRecorder {
 public:
  explicit Recorder(std::string& bytes) : out_(&bytes), written_(bytes.size()) {}
  explicit Recorder(std::string_view bytes) : in_(bytes) {}
  Recorder(const Recorder&) = delete;
  ~Recorder() override {
    if (out_ != nullptr) out_->resize(written_);
  }

  void WriteBytes(const void* data, size_t size) override;
  void ReadBytes(void* data, size_t size) override;
  bool IsEOF() const override { return failed_; }
  bool IsFailed() const override { return failed_; }
  bool is_used_up() const { return !failed_ && in_.empty(); }

 private:
  std::string* out_ = nullptr;
  size_t written_ = 0;
  std::string_view in_;
  bool failed_ = false;
};

/// What a substep's loads add to a body.
struct Kick {
  Vector velocity, angular_velocity;
};

/// What a substep's contacts need beyond Jolt's own handling. Looking at each takes time.
struct Cares {
  /// By slot. Empty if nothing bounces, or nothing is loaded.
  std::span<const Kick> kicks;
  /// Whether a body may be fast enough to be cast, and whether one may be carried round by another.
  bool casts = false, turntables = false;
  /// Whether any body feels its pushes, as all with several owners do.
  bool pushes = false;
  /// The widest gap that a contact spans.
  float reach = widest_gap;
};

/// A PhysicsSystem with all that it needs to run. It cannot grow.
class System {
 public:
  struct Capacity {
    uint32_t bodies = 256, contacts = 2048;
    bool operator==(const Capacity&) const = default;
  };
  static constexpr JPH::ObjectLayer static_layer = 0, dynamic_layer = 1, kinematic_layer = 2;
  static constexpr uint32_t most_contacts = JPH::PhysicsSystem::cMaxContactConstraintsLimit;

  System(Capacity capacity, Limits& limits);
  ~System();

  JPH::PhysicsSystem* operator->() const { return physics_.get(); }
  /// `fineness` scales the tolerances. False if it dropped contacts for lack of room.
  bool update(const Substep& substep, float fineness, const Cares& cares, std::vector<Touch>* touches);
  /// Of the last update.
  void read_pushes(std::vector<Push>& pushes) const;

  const Capacity capacity;

 private:
  struct Helpers;
  std::unique_ptr<JPH::PhysicsSystem> physics_;
  std::unique_ptr<Helpers> helpers_;
};

bool may_collide(const JPH::Body& a, const JPH::Body& b);
/// The bodies whose bounds come within `gap` of the box.
void visit_around(const System& system, JPH::AABox box, float gap, FunctionRef<void(const JPH::Body&)> visit);
/// As Engine::find_touches and Engine::find_crossed_triggers, for one body.
void add_touches(const System& system, const JPH::Body& body, bool upward, float gap,
                 std::vector<Touch>& touches);
void add_crossed_triggers(const System& system, const JPH::Body& body, Vector path,
                          std::vector<Touch>& touches);

/// As Engine::cast_rays and Engine::find_nearest, for one query.
BodyHit cast_ray(const System& system, const BodyRay& ray, BodyFilter counts);
BodyHit find_nearest(const System& system, Vector point, float reach, BodyFilter counts);

/// Readies the process-wide tables of our copy of Jolt.
void register_types();

}  // namespace scree::physics::jolt
