// Rays and points against one body.
#include <BulletCollision/NarrowPhaseCollision/btGjkEpaPenetrationDepthSolver.h>
#include <BulletCollision/NarrowPhaseCollision/btGjkPairDetector.h>
#include <BulletCollision/NarrowPhaseCollision/btPointCollector.h>

#include "core/physics/rigid/bullet/pieces.hpp"

namespace scree::physics::bullet {
namespace {

/// Bullet stands two triangles in for a plane, between which a ray may slip.
BodyHit cast_at_planes(const RigidBody& body, const BodyRay& ray) {
  BodyHit first;
  for (const Collider::Piece& piece : body.settings.collider->pieces) {
    if (piece.kind != Shape::Kind::Plane) continue;
    const btTransform pose = body.getWorldTransform() * to_bullet(piece.pose);
    const Vector up = from_bullet(pose.getBasis().getColumn(2));
    const float height = dot(up, ray.origin - from_bullet(pose.getOrigin())),
                closing = -dot(up, ray.direction);
    if (height >= 0 && closing > 0 && height <= closing * ray.length)
      first.keep_nearer(
          {body.owner(), ray.origin + ray.direction * (height / closing), up, height / closing});
  }
  return first;
}

struct Closest final : btCollisionWorld::ClosestRayResultCallback {
  Closest(const btVector3& from, const btVector3& to, const RigidBody& body, BodyFilter counts)
      : ClosestRayResultCallback(from, to), body(body), counts(counts) {}

  btScalar addSingleResult(btCollisionWorld::LocalRayResult& result, bool is_in_world) override {
    // A compound's child is given as a triangle's number.
    const BodySlot met =
        body.owner() == several ? body.owner(result.m_localShapeInfo->m_triangleIndex) : body.owner();
    if (!counts(met)) return m_closestHitFraction;
    owner = met;
    return ClosestRayResultCallback::addSingleResult(result, is_in_world);
  }

  const RigidBody& body;
  BodyFilter counts;
  BodySlot owner = the_world;
};

BodyHit cast_at_others(RigidBody& body, const BodyRay& ray, BodyFilter counts) {
  const btVector3 from = to_bullet(ray.origin), to = from + to_bullet(ray.direction) * ray.length;
  Closest found(from, to, body, counts);
  const btMatrix3x3& unturned = btMatrix3x3::getIdentity();
  btCollisionWorld::rayTestSingle(btTransform(unturned, from), btTransform(unturned, to), &body,
                                  body.getCollisionShape(), body.getWorldTransform(), found);
  if (!found.hasHit()) return {};
  BodyHit hit{found.owner, from_bullet(found.m_hitPointWorld),
              from_bullet(found.m_hitNormalWorld.normalized()),
              float(found.m_closestHitFraction) * ray.length};
  // At a convex part the cast stops up to a centimeter short, which steps to the nearest point's plane make
  // good.
  constexpr float shortfall = 0.02F, least_closing = 0.01F;
  for (int step = 0; step < 3; ++step) {
    const BodyHit near =
        find_nearest(body, hit.position, shortfall, [&](BodySlot owner) { return owner == hit.slot; });
    const float closing = -dot(near.normal, ray.direction);
    if (near.slot == the_world || closing < least_closing || std::abs(near.distance) < 1e-6F) break;
    hit.distance += near.distance / closing;
    hit.position = ray.origin + ray.direction * hit.distance;
    hit.normal = near.normal;
  }
  return hit;
}

}  // namespace

BodyHit cast_ray(RigidBody& body, const BodyRay& ray, BodyFilter counts) {
  if (body.owner() != several && !counts(body.owner())) return {};
  BodyHit first = cast_at_planes(body, ray);
  first.keep_nearer(cast_at_others(body, ray, counts));
  return first;
}

BodyHit find_nearest(const RigidBody& body, Vector point, float reach, BodyFilter counts) {
  const btVector3 origin = to_bullet(point), around(reach, reach, reach);
  BodyHit nearest;
  visit_pieces(body, origin - around, origin + around, [&](const Piece& piece) {
    const BodySlot owner = body.owner(piece.part);
    if (!counts(owner)) return;
    const auto keep = [&](const btVector3& normal, btScalar distance) {
      if (distance <= reach)
        nearest.keep_nearer(
            {owner, from_bullet(origin - normal * distance), from_bullet(normal), float(distance)});
    };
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
