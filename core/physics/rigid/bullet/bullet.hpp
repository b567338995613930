// What the files of the Bullet engine share. Only they may include it.
#pragma once

#include <btBulletDynamicsCommon.h>

#include <optional>

#include "core/physics/rigid/engine.hpp"

namespace scree::physics::bullet {

inline btVector3 to_bullet(Vector v) { return {v.x, v.y, v.z}; }
inline btTransform to_bullet(const Pose& pose) {
  const Rotation r = pose.rotation;
  return btTransform(btQuaternion(r.x, r.y, r.z, r.w), to_bullet(pose.position));
}
inline Vector from_bullet(const btVector3& v) { return {float(v.x()), float(v.y()), float(v.z())}; }

/// The widest gap that a contact spans, as for other engines.
inline constexpr btScalar contact_gap = 0.02;

btCollisionShape* shape_of(const Collider& collider, Motion motion);

class RigidBody final : public btRigidBody {
 public:
  explicit RigidBody(BodySlot slot) : btRigidBody(0, nullptr, nullptr), slot(slot) { setFlags(0); }

  static RigidBody& of(const btCollisionObject* object) {
    return *static_cast<RigidBody*>(const_cast<btCollisionObject*>(object));
  }
  static RigidBody& of(const btBroadphaseProxy* proxy) {
    return of(static_cast<btCollisionObject*>(proxy->m_clientObject));
  }
  bool is_dynamic() const { return settings.motion == Motion::Dynamic; }
  BodySlot owner() const { return settings.collider->owner(slot); }
  BodySlot owner(int piece) const { return settings.collider->owner(slot, piece); }

  const BodySlot slot;
  BodySettings settings{.motion = Motion::Static};
  /// Bullet keeps a matrix, which does not tell the quaternion's sign.
  Rotation rotation;
  bool awake = false;
  /// Twice as far as its shape reaches from its center.
  btScalar size = 0;
  /// Whether it has a cylinder or a capsule.
  bool rolls_on_a_line = false;
  /// What this substep's torque has added to its angular velocity.
  btVector3 added_spin{0, 0, 0};
  /// What would just part it from the bodies that are not dynamic.
  btVector3 lift{0, 0, 0};
  /// What this substep adds to its motion, and not to its speed, to close its joints.
  btVector3 shift{0, 0, 0}, turn{0, 0, 0};
};

/// Bullet's own six-axis constraints work in Euler angles, which lock, and their springs are explicit. This
/// one gives its solver the same joint as other engines have.
class JointRows final : public btTypedConstraint {
 public:
  /// One equation for the solver: the speed along it should be `target`, less `softness` times its impulse.
  struct Row {
    /// Which of the joint's possible rows it is.
    int key;
    btVector3 direction;
    bool angular;
    btScalar target, least, most, softness;
    /// How far a rigid row has been violated, and so must be moved.
    std::optional<btScalar> gap;
  };
  static constexpr int keys_per_axis = 3;
  using Impulses = std::array<btScalar, size_t{6} * keys_per_axis>;

  JointRows(const Joint& joint, RigidBody& base, RigidBody& body);

  /// Finds the rows for the bodies' present poses.
  void prepare(btScalar duration);
  JointImpulse impulse() const;
  /// One pass of moving the bodies toward closing the gaps. Closing them by speed, as Bullet does, feeds
  /// energy through the warm start until a chain explodes.
  void close_gaps();

  void getInfo1(btConstraintInfo1* info) override;
  void getInfo2(btConstraintInfo2* info) override;
  void setParam(int, btScalar, int) override {}
  btScalar getParam(int, int) const override { return 0; }

  Joint joint;
  std::vector<Row> rows;
  /// Of the last substep, by key.
  Impulses impulses{};

 private:
  void add_axis(int index, const btVector3& direction, btScalar value, btScalar duration);
  /// What a unit impulse along the row turns the body by, before its inertia.
  btVector3 lever(const Row& row, const btRigidBody& body) const;
  void add_angles(const btTransform& base, const btTransform& body, btScalar duration);

  btVector3 pivot_;
};

/// Adds soft rows and warm starting, which Bullet has for contacts only, to JointRows.
class Solver final : public btSequentialImpulseConstraintSolver {
 public:
  explicit Solver(Limits& limits) : limits_(limits) {}

  /// The share of their last impulses that joints start from.
  btScalar warm_share = 0;

 private:
  void convertJoints(btTypedConstraint** joints, int count, const btContactSolverInfo& info) override;
  btScalar solveGroupCacheFriendlyFinish(btCollisionObject** bodies, int count,
                                         const btContactSolverInfo& info) override;

  // These only add checks of the limits.
  void convertContacts(btPersistentManifold** manifolds, int count, const btContactSolverInfo& info) override;
  void solveGroupCacheFriendlySplitImpulseIterations(btCollisionObject** bodies, int body_count,
                                                     btPersistentManifold** manifolds, int manifold_count,
                                                     btTypedConstraint** joints, int joint_count,
                                                     const btContactSolverInfo& info,
                                                     btIDebugDraw* drawer) override;
  btScalar solveSingleIteration(int iteration, btCollisionObject** bodies, int body_count,
                                btPersistentManifold** manifolds, int manifold_count,
                                btTypedConstraint** joints, int joint_count, const btContactSolverInfo& info,
                                btIDebugDraw* drawer) override;

  Limits& limits_;
  std::span<btTypedConstraint*> joints_;
};

Touch touch_of(const btPersistentManifold& manifold);
/// After the solver.
void add_pushes(const btPersistentManifold& manifold, std::vector<Push>& pushes);
/// Gives its points their friction and bounce, and adds to the `lift` of its first body. Only joints and
/// kinematic bodies make turntables, and looking for them takes time.
void prepare_for_solver(btPersistentManifold& manifold, const PairFilter& owners, btScalar duration,
                        bool has_turntables);

/// As Engine::cast_rays and Engine::find_nearest, for one query and one body.
BodyHit cast_ray(RigidBody& body, const BodyRay& ray, BodyFilter counts);
BodyHit find_nearest(const RigidBody& body, Vector point, float reach, BodyFilter counts);

struct SweepHit {
  btScalar fraction = 1;
  /// On the obstacle, and out of it.
  btVector3 position{0, 0, 0}, normal{0, 0, 0};
  /// Of the two pieces that meet.
  BodySlot owner = nobody, obstacle_owner = nobody;
};

/// Where a body that moves from `from` along the path first meets the obstacle, among the meetings that
/// would take it more than `ignored_depth` into it. The fraction is 1 if there is none.
SweepHit sweep(const RigidBody& body, const btTransform& from, const btVector3& path, RigidBody& obstacle,
               const PairFilter& filter, btScalar ignored_depth);

/// How much of the path keeps the middle of a convex body on its own side of an obstacle's triangles. It
/// is for a body that touches them already, which a sweep may miss.
btScalar share_before_crossing(const RigidBody& body, const btVector3& path, RigidBody& obstacle);

}  // namespace scree::physics::bullet
