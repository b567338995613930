// Jolt reduces the points of a contact to four by their distance, whether that is depth or gap, and may
// clip away a hull's deepest corner. Small bodies then sink into meshes and through them. So we hand it
// four points of our own choice.
#include "core/physics/jolt/jolt.hpp"

#include <Jolt/Physics/Collision/CollideShape.h>
#include <Jolt/Physics/Collision/ManifoldBetweenTwoFaces.h>

#include <algorithm>

namespace scree::physics::jolt {
namespace {

/// On the first body, measured from its center of mass.
struct Candidate {
  JPH::Vec3 point;
  float depth;
  size_t patch;
  float weight = 0;
};

/// The hits whose normals are the same.
struct Patch {
  JPH::Vec3 normal;
  JPH::SubShapeID first, second;
};

class Gatherer final : public JPH::CollideShapeCollector {
 public:
  explicit Gatherer(float gap) : gap_(gap) {}

  void AddHit(const JPH::CollideShapeResult& hit) override {
    const JPH::Vec3 normal = hit.mPenetrationAxis.NormalizedOr(JPH::Vec3::sAxisZ());
    const size_t patch =
        std::ranges::find_if(patches,
                             [&](const Patch& known) { return known.normal.Dot(normal) > same_normal; }) -
        patches.begin();
    if (patch == patches.size()) patches.push_back({normal, hit.mSubShapeID1, hit.mSubShapeID2});

    JPH::ContactPoints on_first, on_second;
    JPH::ManifoldBetweenTwoFaces(hit.mContactPointOn1, hit.mContactPointOn2, normal, gap_, hit.mShape1Face,
                                 hit.mShape2Face, on_first,
                                 on_second JPH_IF_DEBUG_RENDERER(, JPH::RVec3::sZero()));
    const JPH::Vec3 overlap = hit.mContactPointOn1 - hit.mContactPointOn2;
    const float own_depth = overlap.Dot(normal);
    // Across a smooth edge the normal is the triangle's, and the nearest points do not lie along it.
    const bool is_true = overlap.Cross(normal).LengthSq() <= 0.01F * overlap.LengthSq();
    if (std::abs(hit.mPenetrationDepth) >= 1e-6F) directions_.push_back(overlap / hit.mPenetrationDepth);
    float deepest = -infinity;
    for (JPH::uint i = 0; i < on_first.size(); ++i) {
      const float depth = (on_first[i] - on_second[i]).Dot(normal);
      deepest = std::max(deepest, depth);
      candidates.push_back({on_first[i], is_true ? std::min(depth, own_depth + noise) : depth, patch});
    }
    if (is_true && own_depth > deepest + noise)
      candidates.push_back({hit.mContactPointOn1, own_depth, patch});
  }

  /// Near a flat edge Jolt reports the face's normal, and takes the side that the body's center is on. For a
  /// plank on a hilltop that is the underside of the faces under its ends, which would pull it through. Such
  /// a normal is opposed by the nearest points of some hit, and borne out by those of none.
  bool faces_away(const Patch& patch) const {
    return std::ranges::none_of(directions_,
                                [&](JPH::Vec3Arg way) { return way.Dot(patch.normal) > 0.5F; }) &&
           std::ranges::any_of(directions_, [&](JPH::Vec3Arg way) { return way.Dot(patch.normal) < -0.5F; });
  }

  std::vector<Patch> patches;
  std::vector<Candidate> candidates;

 private:
  static constexpr float noise = 2e-4F;
  float gap_;
  /// For each hit, the normal that its nearest points give.
  std::vector<JPH::Vec3> directions_;
};

/// Those that span the most while they touch, or nearly do. Sets their weights.
JPH::StaticArray<const Candidate*, 4> choose(std::span<Candidate> candidates, JPH::Vec3Arg normal,
                                             float near) {
  const Candidate& deepest = *std::ranges::max_element(candidates, {}, &Candidate::depth);
  for (Candidate& candidate : candidates)
    candidate.weight = 1 / (1 + JPH::Square((deepest.depth - candidate.depth) / near));
  JPH::StaticArray<const Candidate*, 4> chosen;
  const auto add_best = [&](const auto& measure) {
    const auto score = [&](const Candidate& candidate) {
      return measure(candidate.point) * candidate.weight;
    };
    const Candidate& best = *std::ranges::max_element(candidates, {}, score);
    if (score(best) > 0 && std::ranges::find(chosen, &best) == chosen.end()) chosen.push_back(&best);
  };
  add_best([&](JPH::Vec3Arg point) { return point.Cross(normal).Length() + near; });
  if (chosen.empty()) return chosen;
  if (chosen[0]->weight < 0.5F) chosen[0] = &deepest;
  const JPH::Vec3 a = chosen[0]->point;
  add_best([&](JPH::Vec3Arg point) { return (point - a).Cross(normal).Length(); });
  if (chosen.size() < 2) return chosen;
  const JPH::Vec3 b = chosen[1]->point;
  const auto area = [&](JPH::Vec3Arg from, JPH::Vec3Arg to, JPH::Vec3Arg point) {
    return (to - from).Cross(point - from).Dot(normal);
  };
  add_best([&](JPH::Vec3Arg point) { return std::abs(area(a, b, point)); });
  if (chosen.size() < 3) return chosen;
  const JPH::Vec3 c = chosen[2]->point;
  const float outward = area(a, b, c) > 0 ? -1 : 1;
  add_best([&](JPH::Vec3Arg point) {
    return std::max({outward * area(a, b, point), outward * area(b, c, point), outward * area(c, a, point)});
  });
  return chosen;
}

/// A contact across a gap would stop, without a bounce, a body that a third sets moving in this substep.
bool may_be_knocked_together(const JPH::Body& first, const JPH::Body& second) {
  return first.IsDynamic() && second.IsDynamic() && first.GetRestitution() + second.GetRestitution() > 0 &&
         (first.GetLinearVelocity() - second.GetLinearVelocity()).Length() < least_bounce_speed;
}

}  // namespace

void collide_bodies(const JPH::Body& first, const JPH::Body& second, JPH::Mat44Arg first_pose,
                    JPH::Mat44Arg second_pose, JPH::CollideShapeSettings& settings,
                    JPH::CollideShapeCollector& collector, const JPH::ShapeFilter& filter) {
  if (may_be_knocked_together(first, second))
    settings.mMaxSeparationDistance = std::min(settings.mMaxSeparationDistance, touching_gap);
  const auto collide = [&](JPH::CollideShapeCollector& into) {
    JPH::PhysicsSystem::sDefaultSimCollideBodyVsBody(first, second, first_pose, second_pose, settings, into,
                                                     filter);
  };
  if (first.GetUserData() == plain_shape && second.GetUserData() == plain_shape) return collide(collector);
  Gatherer gatherer(settings.mMaxSeparationDistance + 0.001F);
  collide(gatherer);

  const float near = std::min({0.005F, first.GetWorldSpaceBounds().GetSize().ReduceMax() / 50,
                               second.GetWorldSpaceBounds().GetSize().ReduceMax() / 50});
  std::vector<Candidate>& all = gatherer.candidates;
  if (gatherer.patches.size() > 1) std::ranges::stable_sort(all, {}, &Candidate::patch);
  for (auto begin = all.begin(), end = begin; begin != all.end(); begin = end) {
    end = std::find_if(begin, all.end(),
                       [&](const Candidate& candidate) { return candidate.patch != begin->patch; });
    const Patch& patch = gatherer.patches[begin->patch];
    if (gatherer.faces_away(patch)) continue;
    const JPH::Vec3 normal = patch.normal;
    for (const Candidate* candidate : choose({begin, end}, normal, near)) {
      if (collector.ShouldEarlyOut()) return;
      collector.AddHit({candidate->point, candidate->point - normal * candidate->depth, normal,
                        candidate->depth, patch.first, patch.second, second.GetID()});
    }
  }
}

}  // namespace scree::physics::jolt
