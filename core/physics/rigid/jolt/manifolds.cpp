// What Jolt's solver is told of two bodies: points of our own choice, and none on the seams of the ground.
#include "core/physics/rigid/jolt/jolt.hpp"

#include <Jolt/Physics/Collision/CollideShape.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/CollisionDispatch.h>
#include <Jolt/Physics/Collision/ManifoldBetweenTwoFaces.h>
#include <Jolt/Physics/Collision/ShapeCast.h>

#include <algorithm>

#include "core/physics/rigid/seams.hpp"

namespace scree::physics::jolt {
namespace {

using Hit = JPH::CollideShapeResult;

/// A contact further than this from the rim of its face is not with a seam.
constexpr float seam_reach = 0.05F;

template <class Visit>
class Visitor final : public JPH::CollideShapeCollector {
 public:
  explicit Visitor(Visit visit) : visit_(std::move(visit)) {}
  void AddHit(const Hit& hit) override { visit_(hit); }

 private:
  Visit visit_;
};

JPH::Vec3 normal_of(const Hit& hit) { return hit.mPenetrationAxis.NormalizedOr(JPH::Vec3::sAxisZ()); }

/// One pair's hits, on their way to the solver.
class Gatherer {
 public:
  void reset(float gap) {
    gap_ = gap;
    patches_.clear();
    parts_.clear();
  }

  void add(const Hit& hit) {
    const JPH::Vec3 normal = normal_of(hit);
    const float depth = (hit.mContactPointOn1 - hit.mContactPointOn2).Dot(normal);
    const size_t patch = patch_of(hit, normal);
    if (depth > add_overlap(hit, patch, normal, depth) + Patches::noise)
      patches_.add(patch, from_jolt(hit.mContactPointOn1), depth);
  }

  void add_covered(const Hit& hit, const Seams::Cover& cover) {
    if (!cover.is_alike) return;
    const JPH::Vec3 normal = -to_jolt(cover.normal);
    add_overlap(hit, patch_of(hit, normal), normal, cover.depth);
  }

  void send(const JPH::Body& first, const JPH::Body& second, JPH::CollideShapeCollector& collector) {
    const float size = std::min(first.GetWorldSpaceBounds().GetSize().ReduceMax(),
                                second.GetWorldSpaceBounds().GetSize().ReduceMax());
    patches_.visit(size, [&](size_t patch, Vector normal, std::span<const Patches::Point*> points) {
      for (const Patches::Point* point : points) {
        if (collector.ShouldEarlyOut()) return;
        collector.AddHit({to_jolt(point->place), to_jolt(point->place - normal * point->depth),
                          to_jolt(normal), point->depth, parts_[patch].first, parts_[patch].second,
                          second.GetID()});
      }
    });
  }

 private:
  size_t patch_of(const Hit& hit, JPH::Vec3Arg normal) {
    const size_t patch = patches_.patch_of(from_jolt(normal));
    if (patch == parts_.size()) parts_.emplace_back(hit.mSubShapeID1, hit.mSubShapeID2);
    return patch;
  }

  /// Adds the corners of where the two faces overlap, and gives the greatest depth among them.
  float add_overlap(const Hit& hit, size_t patch, JPH::Vec3Arg normal, float most_depth) {
    JPH::ContactPoints on_first, on_second;
    JPH::ManifoldBetweenTwoFaces(hit.mContactPointOn1, hit.mContactPointOn2, normal, gap_, hit.mShape1Face,
                                 hit.mShape2Face, on_first,
                                 on_second JPH_IF_DEBUG_RENDERER(, JPH::RVec3::sZero()));
    float deepest = -infinity;
    // Where they do not overlap, Jolt hands back the hit's own point.
    if (on_first.size() == 1 && on_first[0] == hit.mContactPointOn1) return deepest;
    for (JPH::uint i = 0; i < on_first.size(); ++i) {
      const float depth = (on_first[i] - on_second[i]).Dot(normal);
      deepest = std::max(deepest, depth);
      patches_.add(patch, from_jolt(on_first[i]), std::min(depth, most_depth + Patches::noise));
    }
    return deepest;
  }

  float gap_ = 0;
  Patches patches_;
  std::vector<std::pair<JPH::SubShapeID, JPH::SubShapeID>> parts_;
};

/// Kept by each thread for its memory.
struct Workspace {
  Gatherer gatherer;
  Seams seams;
  std::vector<Hit> hits;
  /// Whether hits are being sent, which have been through `seams` already.
  bool is_sending = false;
};

Workspace& workspace() {
  thread_local Workspace own;
  return own;
}

void add_to(Seams& seams, const Hit& hit) {
  std::array<Vector, JPH::Shape::SupportingFace::Capacity> face;
  std::ranges::transform(hit.mShape2Face, face.begin(),
                         [](JPH::Vec3Arg corner) { return from_jolt(corner); });
  seams.add(hit.mSubShapeID1.GetValue(), from_jolt(hit.mContactPointOn2), from_jolt(-normal_of(hit)),
            hit.mPenetrationDepth, std::span(face.data(), hit.mShape2Face.size()));
}

bool is_near_rim(const Hit& hit) {
  const JPH::Shape::SupportingFace& face = hit.mShape2Face;
  for (JPH::uint i = 0, last = face.size() - 1; i < face.size(); last = i++) {
    const JPH::Vec3 edge = face[i] - face[last];
    if (edge.Cross(hit.mContactPointOn2 - face[i]).LengthSq() <= seam_reach * seam_reach * edge.LengthSq())
      return true;
  }
  return false;
}

/// A small body that tumbles may sink through a fine mesh between two substeps, unless each triangle near it
/// holds off the corners that are over it. So a covered triangle that faces the same way keeps those.
void face_triangle(Hit& hit, Seams::Cover& cover, const JPH::Body& body, JPH::Mat44Arg pose) {
  const JPH::Shape::SupportingFace& corners = hit.mShape2Face;
  const JPH::Vec3 front =
      (corners[1] - corners[0]).Cross(corners[2] - corners[0]).NormalizedOr(JPH::Vec3::sZero());
  cover = {from_jolt(front), cover.depth, front.Dot(to_jolt(cover.normal)) > Seams::alike};
  if (!cover.is_alike) return;
  hit.mShape1Face.clear();
  body.GetShape()->GetSupportingFace(hit.mSubShapeID1, pose.Multiply3x3Transposed(front), JPH::Vec3::sOne(),
                                     pose, hit.mShape1Face);
}

/// Adds what the body would meet of the bodies that are not dynamic, if it were moved by `shift`.
void add_ground(Seams& seams, const JPH::PhysicsSystem& system, const JPH::Body& body, JPH::Vec3Arg shift,
                const JPH::Body* except, const JPH::CollideShapeSettings& settings) {
  struct NotDynamic final : JPH::BroadPhaseLayerFilter {
    bool ShouldCollide(JPH::BroadPhaseLayer layer) const override {
      return layer.GetValue() != System::dynamic_layer;
    }
  };
  JPH::AABox bounds = body.GetWorldSpaceBounds();
  bounds.Translate(shift);
  bounds.ExpandBy(JPH::Vec3::sReplicate(settings.mMaxSeparationDistance));
  JPH::AllHitCollisionCollector<JPH::CollideShapeBodyCollector> found;
  system.GetBroadPhaseQuery().CollideAABox(bounds, found, NotDynamic());
  std::sort(found.mHits.begin(), found.mHits.end());
  for (const JPH::BodyID id : found.mHits) {
    const JPH::Body& other = *system.GetBodyLockInterfaceNoLock().TryGetBody(id);
    if (&other == except || other.IsSensor() || !other.GetWorldSpaceBounds().Overlaps(bounds) ||
        !body.GetCollisionGroup().CanCollide(other.GetCollisionGroup()))
      continue;
    Visitor visitor([&](const Hit& hit) { add_to(seams, hit); });
    JPH::CollisionDispatch::sCollideShapeVsShape(
        body.GetShape(), other.GetShape(), JPH::Vec3::sOne(), JPH::Vec3::sOne(),
        JPH::Mat44::sRotation(body.GetRotation()).PostTranslated(shift),
        other.GetCenterOfMassTransform().PostTranslated(-body.GetCenterOfMassPosition()), {}, {}, settings,
        visitor);
  }
}

/// A contact across a gap would stop, without a bounce, a body that a third sets moving in this substep.
bool may_be_knocked_together(const JPH::Body& first, const JPH::Body& second) {
  return first.IsDynamic() && second.IsDynamic() && first.GetRestitution() + second.GetRestitution() > 0 &&
         (first.GetLinearVelocity() - second.GetLinearVelocity()).Length() < least_bounce_speed;
}

}  // namespace

void collide_bodies(const JPH::PhysicsSystem& system, const JPH::Body& first, const JPH::Body& second,
                    JPH::Mat44Arg first_pose, JPH::Mat44Arg second_pose, JPH::CollideShapeSettings& settings,
                    JPH::CollideShapeCollector& collector) {
  if (may_be_knocked_together(first, second))
    settings.mMaxSeparationDistance = std::min(settings.mMaxSeparationDistance, touching_gap);
  // Jolt's own cure for a mesh's inner edges goes by the direction of motion, and misses many.
  settings.mActiveEdgeMode = JPH::EActiveEdgeMode::CollideWithAll;
  const auto collide = [&](JPH::CollideShapeCollector& into) {
    JPH::CollisionDispatch::sCollideShapeVsShape(first.GetShape(), second.GetShape(), JPH::Vec3::sOne(),
                                                 JPH::Vec3::sOne(), first_pose, second_pose, {}, {}, settings,
                                                 into);
  };
  const bool are_plain = (first.GetUserData() & second.GetUserData() & plain_shape) != 0;
  const bool may_have_seams = first.IsDynamic() && !second.IsDynamic() && !first.IsSensor() &&
                              !second.IsSensor() && (second.GetUserData() & lone_plane) == 0;
  if (are_plain && !may_have_seams) return collide(collector);

  // Each hit is a contact of its own then, which the owners of its pieces can be told of.
  const bool are_parted = has_several_owners(first, second);
  auto& [gatherer, seams, hits, is_sending] = workspace();
  gatherer.reset(settings.mMaxSeparationDistance + 0.001F);
  if (!may_have_seams && are_parted) {
    Visitor visitor([&](const Hit& hit) {
      if (allows(first, second, hit)) collector.AddHit(hit);
    });
    return collide(visitor);
  }
  if (!may_have_seams) {
    Visitor visitor([&gatherer = gatherer](const Hit& hit) { gatherer.add(hit); });
    collide(visitor);
    return gatherer.send(first, second, collector);
  }

  hits.clear();
  Visitor visitor([&, &hits = hits](const Hit& hit) {
    if (allows(first, second, hit)) hits.push_back(hit);
  });
  collide(visitor);
  if (hits.empty()) return;
  seams.reset(first.GetShape()->GetInnerRadius());
  for (const Hit& hit : hits) add_to(seams, hit);
  for (size_t i = 0; i < hits.size(); ++i) {
    if (seams.is_on_face(i) && !is_near_rim(hits[i])) continue;
    add_ground(seams, system, first, JPH::Vec3::sZero(), &second, settings);
    break;
  }
  is_sending = true;
  for (size_t i = 0; i < hits.size(); ++i) {
    if (std::optional<Seams::Cover> cover = seams.cover_of(i)) {
      if (are_parted) continue;
      if (hits[i].mShape2Face.size() == 3) face_triangle(hits[i], *cover, first, first_pose);
      gatherer.add_covered(hits[i], *cover);
    } else if (are_plain || are_parted) {
      collector.AddHit(hits[i]);
    } else {
      gatherer.add(hits[i]);
    }
  }
  gatherer.send(first, second, collector);
  is_sending = false;
}

bool is_cast_at_seam(const JPH::PhysicsSystem& system, const JPH::Body& body, const JPH::Body& obstacle,
                     const Hit& hit, float duration) {
  if (obstacle.IsDynamic() || obstacle.IsSensor() || body.IsSensor() ||
      (obstacle.GetUserData() & lone_plane) != 0 || workspace().is_sending)
    return false;
  JPH::CollideShapeSettings settings;
  settings.mCollectFacesMode = JPH::ECollectFacesMode::CollectFaces;
  settings.mActiveEdgeMode = JPH::EActiveEdgeMode::CollideWithAll;
  settings.mMaxSeparationDistance = system.GetPhysicsSettings().mSpeculativeContactDistance;
  Seams& seams = workspace().seams;
  seams.reset(body.GetShape()->GetInnerRadius());
  add_to(seams, hit);
  const float fraction = static_cast<const JPH::ShapeCastResult&>(hit).mFraction;
  add_ground(seams, system, body, body.GetLinearVelocity() * (duration * fraction), nullptr, settings);
  const std::optional<Seams::Cover> cover = seams.cover_of(0);
  // A body that is heading into the covering plane has to be stopped by something.
  return cover && -dot(cover->normal, from_jolt(body.GetLinearVelocity())) * duration <
                      body.GetShape()->GetInnerRadius() / 4;
}

}  // namespace scree::physics::jolt
