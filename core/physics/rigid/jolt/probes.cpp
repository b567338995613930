// Rays and points against the bodies.
#include "core/physics/rigid/jolt/jolt.hpp"

#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/CollideShape.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/CollisionDispatch.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>

namespace scree::physics::jolt {

BodyHit cast_ray(const System& system, const BodyRay& ray, BodyFilter counts) {
  const JPH::RRayCast cast(to_jolt(ray.origin), to_jolt(ray.direction * ray.length));
  JPH::AllHitCollisionCollector<JPH::RayCastBodyCollector> near;
  system->GetBroadPhaseQuery().CastRay(JPH::RayCast(cast), near);
  JPH::RayCastSettings settings;
  settings.mTreatConvexAsSolid = false;
  BodyHit first;
  for (const JPH::BroadPhaseCastResult& candidate : near.mHits) {
    const JPH::Body& body = *system->GetBodyLockInterfaceNoLock().TryGetBody(candidate.mBodyID);
    if (!counts(slot_of(body))) continue;
    JPH::ClosestHitCollisionCollector<JPH::CastRayCollector> found;
    body.GetTransformedShape().CastRay(cast, settings, found);
    if (!found.HadHit()) continue;
    const JPH::Vec3 position = cast.GetPointOnRay(found.mHit.mFraction);
    first.keep_nearer({slot_of(body), from_jolt(position),
                       from_jolt(body.GetWorldSpaceSurfaceNormal(found.mHit.mSubShapeID2, position)),
                       found.mHit.mFraction * ray.length});
  }
  return first;
}

BodyHit find_nearest(const System& system, Vector point, float reach, BodyFilter counts) {
  // Jolt collides shapes, so the point is a small ball.
  constexpr float radius = 1e-3F;
  const JPH::SphereShape ball(radius);
  ball.SetEmbedded();
  JPH::CollideShapeSettings settings;
  settings.mMaxSeparationDistance = reach;
  settings.mActiveEdgeMode = JPH::EActiveEdgeMode::CollideWithAll;
  const JPH::Vec3 origin = to_jolt(point);
  BodyHit nearest;
  visit_around(system, {origin, origin}, reach, [&](const JPH::Body& body) {
    if (!counts(slot_of(body))) return;
    JPH::ClosestHitCollisionCollector<JPH::CollideShapeCollector> deepest;
    JPH::CollisionDispatch::sCollideShapeVsShape(
        &ball, body.GetShape(), JPH::Vec3::sOne(), JPH::Vec3::sOne(), JPH::Mat44::sIdentity(),
        body.GetCenterOfMassTransform().PostTranslated(-origin), {}, {}, settings, deepest);
    if (!deepest.HadHit() || radius - deepest.mHit.mPenetrationDepth > reach) return;
    nearest.keep_nearer({slot_of(body), from_jolt(origin + deepest.mHit.mContactPointOn2),
                         from_jolt(-deepest.mHit.mPenetrationAxis.NormalizedOr(-JPH::Vec3::sAxisZ())),
                         radius - deepest.mHit.mPenetrationDepth});
  });
  return nearest;
}

}  // namespace scree::physics::jolt
