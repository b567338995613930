// Rays and points against the bodies.
#include "core/physics/rigid/jolt/jolt.hpp"

#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/CollideShape.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/CollisionDispatch.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>

namespace scree::physics::jolt {
namespace {

bool may_count(const JPH::Body& body, BodyFilter counts) {
  return owner_of(body) == several || (owner_of(body) != nobody && counts(owner_of(body)));
}

/// Among the pieces whose owners count.
template <class Collector>
struct Closest final : JPH::ClosestHitCollisionCollector<Collector> {
  Closest(const JPH::Body& body, BodyFilter counts) : body(body), counts(counts) {}
  void AddHit(const typename Collector::ResultType& hit) override {
    if (counts(owner_of(body, hit.mSubShapeID2))) JPH::ClosestHitCollisionCollector<Collector>::AddHit(hit);
  }

  const JPH::Body& body;
  BodyFilter counts;
};

}  // namespace

BodyHit cast_ray(const System& system, const BodyRay& ray, BodyFilter counts) {
  const JPH::RRayCast cast(to_jolt(ray.origin), to_jolt(ray.direction * ray.length));
  JPH::AllHitCollisionCollector<JPH::RayCastBodyCollector> near;
  system->GetBroadPhaseQuery().CastRay(JPH::RayCast(cast), near);
  JPH::RayCastSettings settings;
  settings.mTreatConvexAsSolid = false;
  BodyHit first;
  for (const JPH::BroadPhaseCastResult& candidate : near.mHits) {
    const JPH::Body& body = *system->GetBodyLockInterfaceNoLock().TryGetBody(candidate.mBodyID);
    if (!may_count(body, counts)) continue;
    Closest<JPH::CastRayCollector> found(body, counts);
    body.GetTransformedShape().CastRay(cast, settings, found);
    if (!found.HadHit()) continue;
    const JPH::Vec3 position = cast.GetPointOnRay(found.mHit.mFraction);
    first.keep_nearer({owner_of(body, found.mHit.mSubShapeID2), from_jolt(position),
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
    if (!may_count(body, counts)) return;
    Closest<JPH::CollideShapeCollector> deepest(body, counts);
    JPH::CollisionDispatch::sCollideShapeVsShape(
        &ball, body.GetShape(), JPH::Vec3::sOne(), JPH::Vec3::sOne(), JPH::Mat44::sIdentity(),
        body.GetCenterOfMassTransform().PostTranslated(-origin), {}, {}, settings, deepest);
    if (!deepest.HadHit() || radius - deepest.mHit.mPenetrationDepth > reach) return;
    nearest.keep_nearer({owner_of(body, deepest.mHit.mSubShapeID2),
                         from_jolt(origin + deepest.mHit.mContactPointOn2),
                         from_jolt(-deepest.mHit.mPenetrationAxis.NormalizedOr(-JPH::Vec3::sAxisZ())),
                         radius - deepest.mHit.mPenetrationDepth});
  });
  return nearest;
}

}  // namespace scree::physics::jolt
