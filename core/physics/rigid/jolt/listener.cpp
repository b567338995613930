#include "core/physics/rigid/jolt/listener.hpp"

#include "core/physics/rigid/patches.hpp"

namespace scree::physics::jolt {

bool Listener::begin(const Substep& substep, const Cares& cares, bool wants_touches) {
  substep_ = substep;
  cares_ = cares;
  wants_touches_ = wants_touches;
  pushes_.clear();
  return wants_touches || cares.pushes || cares.casts || cares.turntables || !cares.kicks.empty();
}

void Listener::move_touches_to(std::vector<Touch>& touches) {
  for (std::vector<Touch>& part : found_) {
    touches.insert(touches.end(), part.begin(), part.end());
    part.clear();
  }
}

JPH::ValidateResult Listener::OnContactValidate(const JPH::Body& first, const JPH::Body& second,
                                                JPH::RVec3Arg, const JPH::CollideShapeResult& hit) {
  if (!allows(first, second, hit)) return JPH::ValidateResult::RejectContact;
  if (!cares_.casts || !first.IsDynamic() || second.IsDynamic()) {
    return has_several_owners(first, second) ? JPH::ValidateResult::AcceptContact
                                             : JPH::ValidateResult::AcceptAllContactsForThisBodyPair;
  }
  return is_cast_at_seam(system_, first, second, hit, substep_.duration) ? JPH::ValidateResult::RejectContact
                                                                         : JPH::ValidateResult::AcceptContact;
}

void Listener::OnContactAdded(const JPH::Body& first, const JPH::Body& second,
                              const JPH::ContactManifold& manifold, JPH::ContactSettings& settings) {
  if (wants_touches_) note_touch(first, second, manifold);
  if (has_several_owners(first, second)) {
    const PairFilter& owners = OwnerFilter::of(first);
    const PairFilter::Finish a = owners.finish_of(owner_of(first, manifold.mSubShapeID1)),
                             b = owners.finish_of(owner_of(second, manifold.mSubShapeID2));
    settings.mCombinedFriction = std::sqrt(a.friction * b.friction);
    settings.mCombinedRestitution = std::max(a.restitution, b.restitution);
  }
  if (feel_pushes(first, second)) pushes_.note(first, second, manifold, settings);
  if (!cares_.kicks.empty() && settings.mCombinedRestitution > 0)
    settings.mCombinedRestitution *= share_of_bounce(first, second, manifold);
  if (cares_.turntables) {
    settings.mRelativeLinearSurfaceVelocity =
        to_jolt(turning_slip(from_jolt(first.GetAngularVelocity()), from_jolt(second.GetAngularVelocity()),
                             from_jolt(first.GetCenterOfMassPosition() - second.GetCenterOfMassPosition()),
                             from_jolt(manifold.mWorldSpaceNormal), substep_.duration));
  }
}

/// A bounce must not return the speed that this substep's loads have added. Jolt takes out that of gravity
/// alone.
float Listener::share_of_bounce(const JPH::Body& first, const JPH::Body& second,
                                const JPH::ContactManifold& manifold) const {
  const JPH::Vec3 normal = manifold.mWorldSpaceNormal;
  float closing = -infinity, kicked = 0;
  for (const JPH::Vec3 offset : manifold.mRelativeContactPointsOn1) {
    const auto speeds = [&](const JPH::Body& body) {
      const Kick& kick = cares_.kicks[slot_of(body)];
      const JPH::Vec3 arm = manifold.mBaseOffset - body.GetCenterOfMassPosition() + offset;
      return std::pair(normal.Dot(body.GetPointVelocityCOM(arm)),
                       normal.Dot(to_jolt(kick.velocity) + to_jolt(kick.angular_velocity).Cross(arm)));
    };
    const auto [first_speed, first_kick] = speeds(first);
    const auto [second_speed, second_kick] = speeds(second);
    if (first_speed - second_speed <= closing) continue;
    closing = first_speed - second_speed;
    kicked = first_kick - second_kick;
  }
  if (kicked == 0) return 1;
  const float fallen = normal.Dot(to_jolt(substep_.gravity)) * substep_.duration *
                       float(int(first.IsDynamic()) - int(second.IsDynamic()));
  const float before = closing - kicked - fallen, jolts = closing - fallen;
  return before > least_bounce_speed && jolts > 0 ? before / jolts : 0;
}

void Listener::note_touch(const JPH::Body& first, const JPH::Body& second,
                          const JPH::ContactManifold& manifold) {
  // A manifold also has the corners that are still in the air.
  const auto depth_at = [&](JPH::uint i) {
    return (manifold.mRelativeContactPointsOn1[i] - manifold.mRelativeContactPointsOn2[i])
        .Dot(manifold.mWorldSpaceNormal);
  };
  const JPH::uint count = manifold.mRelativeContactPointsOn1.size();
  float deepest = -infinity, weight = 0;
  for (JPH::uint i = 0; i < count; ++i) deepest = std::max(deepest, depth_at(i));
  JPH::Vec3 sum = JPH::Vec3::sZero();
  for (JPH::uint i = 0; i < count; ++i) {
    if (depth_at(i) < deepest - patch_depth) continue;
    sum += manifold.mRelativeContactPointsOn1[i] + manifold.mRelativeContactPointsOn2[i];
    weight += 2;
  }
  if (weight == 0) return;
  found_.local().push_back({owner_of(first, manifold.mSubShapeID1), owner_of(second, manifold.mSubShapeID2),
                            from_jolt(manifold.mBaseOffset + sum / weight),
                            from_jolt(manifold.mWorldSpaceNormal), manifold.mPenetrationDepth});
}

}  // namespace scree::physics::jolt
