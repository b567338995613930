// What a contact reports, and what it asks of the solver.
#include <algorithm>

#include "core/physics/rigid/bullet/bullet.hpp"
#include "core/physics/rigid/patches.hpp"

namespace scree::physics::bullet {
namespace {

void set_bounce(btManifoldPoint& point, const RigidBody& a, const RigidBody& b, btScalar duration) {
  if (point.m_combinedRestitution == 0) return;
  const btVector3 arm_a = point.getPositionWorldOnA() - a.getCenterOfMassPosition(),
                  arm_b = point.getPositionWorldOnB() - b.getCenterOfMassPosition();
  const btScalar closing =
      (b.getVelocityInLocalPoint(arm_b) - a.getVelocityInLocalPoint(arm_a)).dot(point.m_normalWorldOnB);
  const btScalar before =
      closing - (b.added_spin.cross(arm_b) - a.added_spin.cross(arm_a)).dot(point.m_normalWorldOnB);
  if (std::min(before, closing) <= least_bounce_speed || closing * duration <= point.getDistance()) {
    point.m_combinedRestitution = 0;
    return;
  }
  point.m_combinedRestitution *= before / closing;
  // Bullet would take the speed that closes a gap out of the bounce.
  point.setDistance(std::min<btScalar>(point.getDistance(), 0));
}

void follow_turning(btManifoldPoint& point, const RigidBody& a, const RigidBody& b, btScalar duration) {
  const btVector3& normal = point.m_normalWorldOnB;
  const btVector3 slip =
      to_bullet(turning_slip(from_bullet(a.getAngularVelocity()), from_bullet(b.getAngularVelocity()),
                             from_bullet(a.getCenterOfMassPosition() - b.getCenterOfMassPosition()),
                             from_bullet(normal), float(duration)));
  if (slip.length2() < 1e-10) return;
  // Bullet takes a velocity for friction to aim at only along directions that it is given.
  btVector3 sliding = a.getVelocityInLocalPoint(point.getPositionWorldOnA() - a.getCenterOfMassPosition()) -
                      b.getVelocityInLocalPoint(point.getPositionWorldOnB() - b.getCenterOfMassPosition()) -
                      slip;
  sliding -= normal * normal.dot(sliding);
  point.m_lateralFrictionDir1 = (sliding.length2() > 1e-10 ? sliding : slip).normalized();
  point.m_lateralFrictionDir2 = point.m_lateralFrictionDir1.cross(normal);
  point.m_contactMotion1 = slip.dot(point.m_lateralFrictionDir1);
  point.m_contactMotion2 = slip.dot(point.m_lateralFrictionDir2);
  point.m_contactPointFlags |= BT_CONTACT_FLAG_LATERAL_FRICTION_INITIALIZED;
}

/// From the manifold's second body to its first, as Bullet's normals run.
Touch touch_at(const btPersistentManifold& manifold, const btManifoldPoint& point,
               const btVector3& position) {
  return {RigidBody::of(manifold.getBody1()).owner(point.m_index1),
          RigidBody::of(manifold.getBody0()).owner(point.m_index0), from_bullet(position),
          from_bullet(point.m_normalWorldOnB), float(-point.getDistance())};
}

}  // namespace

Touch touch_of(const btPersistentManifold& manifold) {
  int deepest = 0;
  for (int i = 1; i < manifold.getNumContacts(); ++i) {
    if (manifold.getContactPoint(i).getDistance() < manifold.getContactPoint(deepest).getDistance())
      deepest = i;
  }
  const btManifoldPoint& lowest = manifold.getContactPoint(deepest);
  btVector3 sum(0, 0, 0);
  btScalar weight = 0;
  for (int i = 0; i < manifold.getNumContacts(); ++i) {
    const btManifoldPoint& point = manifold.getContactPoint(i);
    if (point.getDistance() > lowest.getDistance() + patch_depth) continue;
    sum += point.getPositionWorldOnA() + point.getPositionWorldOnB();
    weight += 2;
  }
  return touch_at(manifold, lowest, sum / weight);
}

void add_pushes(const btPersistentManifold& manifold, std::vector<Push>& pushes) {
  if (!RigidBody::of(manifold.getBody0()).settings.feels &&
      !RigidBody::of(manifold.getBody1()).settings.feels)
    return;
  for (int i = 0; i < manifold.getNumContacts(); ++i) {
    const btManifoldPoint& point = manifold.getContactPoint(i);
    // Bullet leaves the directions of friction unset where it did not solve.
    const auto along = [](const btVector3& direction, btScalar impulse) {
      return impulse != 0 ? from_bullet(direction * impulse) : Vector{};
    };
    pushes.push_back(
        {touch_at(manifold, point, (point.getPositionWorldOnA() + point.getPositionWorldOnB()) / 2),
         along(point.m_normalWorldOnB, point.m_appliedImpulse) +
             along(point.m_lateralFrictionDir1, point.m_appliedImpulseLateral1) +
             along(point.m_lateralFrictionDir2, point.m_appliedImpulseLateral2)});
  }
}

void prepare_for_solver(btPersistentManifold& manifold, const PairFilter& owners, btScalar duration,
                        bool has_turntables) {
  RigidBody &a = RigidBody::of(manifold.getBody0()), &b = RigidBody::of(manifold.getBody1());
  const auto finish_of = [&](const RigidBody& body, int piece) {
    return body.owner() == several ? owners.finish_of(body.owner(piece))
                                   : PairFilter::Finish{body.settings.friction, body.settings.restitution};
  };
  for (int i = 0; i < manifold.getNumContacts(); ++i) {
    btManifoldPoint& point = manifold.getContactPoint(i);
    if (!b.is_dynamic()) {
      const btScalar missing = touching_gap - point.getDistance() - a.lift.dot(point.m_normalWorldOnB);
      a.lift +=
          point.m_normalWorldOnB * std::clamp<btScalar>(missing, 0, a.settings.collider->inner_radius / 4);
    }
    const PairFilter::Finish on_a = finish_of(a, point.m_index0), on_b = finish_of(b, point.m_index1);
    point.m_combinedFriction = std::sqrt(on_a.friction * on_b.friction);
    point.m_combinedRestitution = std::max(on_a.restitution, on_b.restitution);
    point.m_contactPointFlags &= ~BT_CONTACT_FLAG_LATERAL_FRICTION_INITIALIZED;
    point.m_contactMotion1 = point.m_contactMotion2 = 0;
    if (has_turntables) follow_turning(point, a, b, duration);
    set_bounce(point, a, b, duration);
  }
}

}  // namespace scree::physics::bullet
