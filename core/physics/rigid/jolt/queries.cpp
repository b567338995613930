// Questions about the bodies as they stand, between updates.
#include "core/physics/rigid/jolt/jolt.hpp"

#include <Jolt/Physics/Collision/CollideShape.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/CollisionDispatch.h>
#include <Jolt/Physics/Collision/ShapeCast.h>

namespace scree::physics::jolt {
namespace {

Touch touch_of(const JPH::Body& first, const JPH::Body& second, const JPH::CollideShapeResult& hit,
               JPH::Vec3Arg origin) {
  return {owner_of(first, hit.mSubShapeID1), owner_of(second, hit.mSubShapeID2),
          from_jolt(origin + (hit.mContactPointOn1 + hit.mContactPointOn2) / 2),
          from_jolt(hit.mPenetrationAxis.NormalizedOr(JPH::Vec3::sAxisZ())), hit.mPenetrationDepth};
}

}  // namespace

bool may_collide(const JPH::Body& a, const JPH::Body& b) {
  return &a != &b && a.GetCollisionGroup().CanCollide(b.GetCollisionGroup());
}

bool allows(const JPH::Body& first, const JPH::Body& second, const JPH::CollideShapeResult& hit) {
  return !has_several_owners(first, second) ||
         OwnerFilter::of(first).allows_owners(owner_of(first, hit.mSubShapeID1),
                                              owner_of(second, hit.mSubShapeID2));
}

void visit_around(const System& system, JPH::AABox box, float gap,
                  FunctionRef<void(const JPH::Body&)> visit) {
  box.ExpandBy(JPH::Vec3::sReplicate(gap));
  JPH::AllHitCollisionCollector<JPH::CollideShapeBodyCollector> found;
  system->GetBroadPhaseQuery().CollideAABox(box, found);
  for (const JPH::BodyID id : found.mHits) {
    // The tree's boxes are loose by an amount that depends on its history.
    const JPH::Body& body = *system->GetBodyLockInterfaceNoLock().TryGetBody(id);
    if (body.GetWorldSpaceBounds().Overlaps(box)) visit(body);
  }
}

void add_touches(const System& system, const JPH::Body& body, bool upward, float gap,
                 std::vector<Touch>& touches) {
  JPH::CollideShapeSettings settings;
  settings.mMaxSeparationDistance = gap;
  settings.mActiveEdgeMode = JPH::EActiveEdgeMode::CollideWithAll;
  visit_around(system, body.GetWorldSpaceBounds(), gap, [&](const JPH::Body& other) {
    if ((upward && slot_of(other) < slot_of(body)) || !may_collide(body, other)) return;
    // Measured from the smaller body, which keeps the digits.
    const auto size = [](const JPH::Body& of) { return of.GetWorldSpaceBounds().GetSize().ReduceMax(); };
    const JPH::Body &first = size(body) <= size(other) ? body : other,
                    &second = &first == &body ? other : body;
    const JPH::Vec3 origin = first.GetCenterOfMassPosition();
    const auto collide = [&](JPH::CollideShapeCollector& into) {
      JPH::CollisionDispatch::sCollideShapeVsShape(
          first.GetShape(), second.GetShape(), JPH::Vec3::sOne(), JPH::Vec3::sOne(),
          JPH::Mat44::sRotation(first.GetRotation()),
          second.GetCenterOfMassTransform().PostTranslated(-origin), {}, {}, settings, into);
    };
    if (has_several_owners(first, second)) {
      JPH::AllHitCollisionCollector<JPH::CollideShapeCollector> all;
      collide(all);
      for (const JPH::CollideShapeResult& hit : all.mHits) {
        if (allows(first, second, hit)) touches.push_back(touch_of(first, second, hit, origin));
      }
      return;
    }
    JPH::ClosestHitCollisionCollector<JPH::CollideShapeCollector> deepest;
    collide(deepest);
    if (deepest.HadHit()) touches.push_back(touch_of(first, second, deepest.mHit, origin));
  });
}

void add_crossed_triggers(const System& system, const JPH::Body& body, Vector path,
                          std::vector<Touch>& touches) {
  const JPH::Vec3 origin = body.GetCenterOfMassPosition() - to_jolt(path);
  JPH::AABox swept = body.GetWorldSpaceBounds();
  swept.Translate(-to_jolt(path));
  swept.Encapsulate(body.GetWorldSpaceBounds());
  const JPH::ShapeCast cast(body.GetShape(), JPH::Vec3::sOne(), JPH::Mat44::sRotation(body.GetRotation()),
                            to_jolt(path));
  visit_around(system, swept, 0, [&](const JPH::Body& other) {
    const bool senses = other.IsSensor() || (body.IsSensor() && (body.IsDynamic() || other.IsDynamic()));
    if (!senses || !may_collide(body, other)) return;
    JPH::ClosestHitCollisionCollector<JPH::CastShapeCollector> first;
    JPH::CollisionDispatch::sCastShapeVsShapeWorldSpace(
        cast, {}, other.GetShape(), JPH::Vec3::sOne(), {},
        other.GetCenterOfMassTransform().PostTranslated(-origin), {}, {}, first);
    if (!first.HadHit() || !allows(body, other, first.mHit)) return;
    touches.push_back(touch_of(body, other, first.mHit, origin));
    touches.back().depth = std::max(0.0F, touches.back().depth);
  });
}

}  // namespace scree::physics::jolt
