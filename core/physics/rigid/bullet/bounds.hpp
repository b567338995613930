// The boxes around bodies.
#pragma once

#include <algorithm>

#include "core/physics/rigid/bullet/bullet.hpp"

namespace scree::physics::bullet {

struct Bounds {
  btVector3 min, max;

  Bounds widened(btScalar gap) const {
    return {min - btVector3(gap, gap, gap), max + btVector3(gap, gap, gap)};
  }
  Bounds swept(const btVector3& path) const {
    Bounds both = *this;
    both.min.setMin(min + path);
    both.max.setMax(max + path);
    return both;
  }
  bool meets(const Bounds& other) const { return TestAabbAgainstAabb2(min, max, other.min, other.max); }
};

inline Bounds bounds_of(const RigidBody& body) {
  Bounds bounds;
  body.getCollisionShape()->getAabb(body.getWorldTransform(), bounds.min, bounds.max);
  if (body.settings.collider->pieces[0].kind == Shape::Kind::Plane &&
      body.settings.collider->pieces.size() == 1) {
    const btTransform plane = body.getWorldTransform() * to_bullet(body.settings.collider->pieces[0].pose);
    btTransformAabb({-plane_reach, -plane_reach, -plane_reach}, {plane_reach, plane_reach, 0}, 0, plane,
                    bounds.min, bounds.max);
  }
  return bounds;
}

/// By how much the broad phase widens a body. A grain would have hundreds of pairs within half the widest
/// gap.
inline btScalar margin_of(const RigidBody& body) {
  return std::clamp<btScalar>(body.size / 8, 0.002, contact_gap / 2);
}

/// Those that the broad phase has, with room for contacts across a gap.
inline Bounds stored_bounds(const RigidBody& body) {
  return {body.getBroadphaseHandle()->m_aabbMin, body.getBroadphaseHandle()->m_aabbMax};
}

}  // namespace scree::physics::bullet
