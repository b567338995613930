// Rays and points against one body.
#include <BulletCollision/NarrowPhaseCollision/btGjkEpaPenetrationDepthSolver.h>
#include <BulletCollision/NarrowPhaseCollision/btGjkPairDetector.h>
#include <BulletCollision/NarrowPhaseCollision/btPointCollector.h>
#include <BulletCollision/NarrowPhaseCollision/btRaycastCallback.h>

#include "core/physics/rigid/bullet/pieces.hpp"

namespace scree::physics::bullet {

BodyHit cast_ray(RigidBody& body, const BodyRay& ray) {
  const btVector3 from = to_bullet(ray.origin), to = from + to_bullet(ray.direction) * ray.length;
  btCollisionWorld::ClosestRayResultCallback found(from, to);
  found.m_flags = btTriangleRaycastCallback::kF_UseGjkConvexCastRaytest;
  const btMatrix3x3& unturned = btMatrix3x3::getIdentity();
  btCollisionWorld::rayTestSingle(btTransform(unturned, from), btTransform(unturned, to), &body,
                                  body.getCollisionShape(), body.getWorldTransform(), found);
  if (!found.hasHit()) return {};
  // The cast stops up to a millimeter short, which one step to the plane of the nearest point makes good.
  BodyHit hit{body.slot, from_bullet(found.m_hitPointWorld), from_bullet(found.m_hitNormalWorld.normalized()),
              float(found.m_closestHitFraction) * ray.length};
  constexpr float shortfall = 2e-3F;
  const BodyHit near = find_nearest(body, hit.position, shortfall);
  const float closing = -dot(near.normal, ray.direction);
  if (near.slot == the_world || std::abs(near.distance) < 1e-5F || closing < 0.01F) return hit;
  hit.distance += near.distance / closing;
  hit.position = ray.origin + ray.direction * hit.distance;
  return hit;
}

BodyHit find_nearest(const RigidBody& body, Vector point, float reach) {
  const btVector3 origin = to_bullet(point), around(reach, reach, reach);
  BodyHit nearest;
  const auto keep = [&](const btVector3& normal, btScalar distance) {
    if (distance <= reach)
      nearest.keep_nearer(
          {body.slot, from_bullet(origin - normal * distance), from_bullet(normal), float(distance)});
  };
  visit_pieces(body, origin - around, origin + around, [&](const Piece& piece) {
    if (!piece.shape->isConvex()) {
      const btVector3 up = piece.pose.getBasis().getColumn(2);
      return keep(up, up.dot(origin - piece.pose.getOrigin()));
    }
    // Bullet collides shapes, so the point is a small ball.
    constexpr btScalar radius = 1e-3;
    const btSphereShape ball(radius);
    btVoronoiSimplexSolver simplex;
    btGjkEpaPenetrationDepthSolver depth;
    btGjkPairDetector::ClosestPointInput input;
    input.m_transformA.setIdentity();
    input.m_transformB = btTransform(piece.pose.getBasis(), piece.pose.getOrigin() - origin);
    btPointCollector found;
    btGjkPairDetector(&ball, static_cast<const btConvexShape*>(piece.shape), &simplex, &depth)
        .getClosestPoints(input, found, nullptr);
    if (found.m_hasResult) keep(found.m_normalOnBInWorld, found.m_distance + radius);
  });
  return nearest;
}

}  // namespace scree::physics::bullet
