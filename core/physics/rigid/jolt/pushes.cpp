#include "core/physics/rigid/jolt/pushes.hpp"

#include <algorithm>

#include "core/base/error.hpp"

namespace scree::physics::jolt {
namespace {

const JPH::Body& body_of(const JPH::PhysicsSystem& system, JPH::BodyID id) {
  return *system.GetBodyLockInterfaceNoLock().TryGetBody(id);
}

class FeltContacts final : public JPH::StateRecorderFilter {
 public:
  explicit FeltContacts(const JPH::PhysicsSystem& system) : system_(system) {}
  bool ShouldSaveContact(const JPH::BodyID& first, const JPH::BodyID& second) const override {
    return feel_pushes(body_of(system_, first), body_of(system_, second));
  }

 private:
  const JPH::PhysicsSystem& system_;
};

/// As Jolt saves a point of a contact.
struct SavedPoint {
  JPH::Float3 on_first, on_second;
  float along_normal, along_tangent, along_bitangent;
};

/// Calls `visit(key, number, point)` for each point of each contact that is felt.
template <class Visit>
void visit_saved_points(const JPH::PhysicsSystem& system, const Visit& visit) {
  std::string bytes;
  {
    Recorder writer(bytes);
    const FeltContacts filter(system);
    system.SaveState(writer, JPH::EStateRecorderState::Contacts, &filter);
  }
  Recorder reader{std::string_view(bytes)};
  const auto read = [&]<class T>(T value) {
    reader.ReadBytes(&value, sizeof value);
    return value;
  };
  read(JPH::EStateRecorderState());
  for (uint32_t pairs = read(uint32_t()); pairs > 0 && !reader.IsFailed(); --pairs) {
    // The two bodies, and how they lie to each other.
    read(std::array<uint32_t, 8>());
    for (uint32_t contacts = read(uint32_t()); contacts > 0 && !reader.IsFailed(); --contacts) {
      const JPH::SubShapeIDPair key = read(JPH::SubShapeIDPair());
      const uint16_t count = read(uint16_t());
      read(std::array<float, 3>());
      for (size_t point = 0; point < count; ++point) visit(key, point, read(SavedPoint()));
    }
  }
  for (uint32_t casts = read(uint32_t()); casts > 0 && !reader.IsFailed(); --casts)
    read(JPH::SubShapeIDPair());
  if (!reader.is_used_up())
    throw Error("this version of Jolt does not tell the loads on glued bodies",
                "use Jolt 5.5, or the engine bullet");
}

}  // namespace

void Pushes::clear() {
  for (std::vector<Noted>& part : noted_) part.clear();
}

void Pushes::note(const JPH::Body& first, const JPH::Body& second, const JPH::ContactManifold& manifold,
                  const JPH::ContactSettings& settings) {
  Noted noted{.key = {first.GetID(), manifold.mSubShapeID1, second.GetID(), manifold.mSubShapeID2},
              .order = count_++,
              .first = owner_of(first, manifold.mSubShapeID1),
              .second = owner_of(second, manifold.mSubShapeID2),
              .normal = from_jolt(manifold.mWorldSpaceNormal),
              .count = std::min<size_t>(manifold.mRelativeContactPointsOn1.size(), 4),
              .friction = settings.mCombinedFriction,
              .restitution = settings.mCombinedRestitution};
  if (noted.count == 0) return;
  JPH::Vec3 middle = manifold.mBaseOffset;
  for (JPH::uint i = 0; i < noted.count; ++i) {
    const JPH::Vec3 on_first = manifold.mRelativeContactPointsOn1[i],
                    on_second = manifold.mRelativeContactPointsOn2[i];
    noted.places[i] = from_jolt(manifold.mBaseOffset + (on_first + on_second) / 2);
    noted.depths[i] = (on_first - on_second).Dot(manifold.mWorldSpaceNormal);
    middle += (on_first + on_second) / float(2 * noted.count);
  }
  noted.first_arm = from_jolt(middle - first.GetCenterOfMassPosition());
  noted.second_arm = from_jolt(middle - second.GetCenterOfMassPosition());
  noted.closing = from_jolt(first.GetPointVelocity(middle) - second.GetPointVelocity(middle));
  noted_.local().push_back(noted);
}

Push Pushes::Noted::stop(const JPH::PhysicsSystem& system) const {
  const auto mobility = [&](Vector direction) {
    float sum = 0;
    for (const auto& [id, arm] :
         {std::pair(key.GetBody1ID(), first_arm), std::pair(key.GetBody2ID(), second_arm)}) {
      const JPH::Body& body = body_of(system, id);
      if (!body.IsDynamic()) continue;
      const JPH::Vec3 lever = to_jolt(cross(arm, direction));
      sum += body.GetMotionProperties()->GetInverseMass() +
             lever.Dot(body.GetInverseInertia().Multiply3x3(lever));
    }
    return sum;
  };
  const float speed = std::max(0.0F, dot(closing, normal));
  const float along = (1 + (speed > least_bounce_speed ? restitution : 0)) * speed / mobility(normal);
  const Vector sliding = closing - normal * dot(closing, normal), way = normalize(sliding);
  Vector middle;
  for (size_t point = 0; point < count; ++point) middle = middle + places[point] / float(count);
  return {{first, second, middle, normal, 0},
          normal * along + way * std::min(friction * along, length(sliding) / mobility(way))};
}

void Pushes::read(const JPH::PhysicsSystem& system, std::vector<Push>& pushes) {
  std::vector<const Noted*> all;
  for (const std::vector<Noted>& part : noted_) {
    for (const Noted& noted : part) all.push_back(&noted);
  }
  if (all.empty()) return;
  std::ranges::sort(all, [](const Noted* a, const Noted* b) {
    return a->key == b->key ? a->order < b->order : a->key < b->key;
  });
  std::vector<bool> was_solved(all.size());
  visit_saved_points(system, [&](const JPH::SubShapeIDPair& key, size_t number, const SavedPoint& point) {
    const auto found = std::lower_bound(
        all.begin(), all.end(), key, [](const Noted* a, const JPH::SubShapeIDPair& b) { return a->key < b; });
    if (found == all.end() || !((*found)->key == key) || number >= (*found)->count) return;
    was_solved[found - all.begin()] = true;
    const JPH::Vec3 normal = to_jolt((*found)->normal), tangent = normal.GetNormalizedPerpendicular();
    pushes.push_back(
        {(*found)->touch(number), from_jolt(normal * point.along_normal + tangent * point.along_tangent +
                                            normal.Cross(tangent) * point.along_bitangent)});
  });
  for (size_t i = 0; i < all.size(); ++i) {
    if (was_solved[i]) continue;
    // Two fast bodies are each cast at the other, and stopped once.
    if (i > 0 && !was_solved[i - 1] && all[i - 1]->key == all[i]->key) {
      const Push other = all[i]->stop(system);
      const auto rank = [](const Push& push) {
        return std::pair(dot(push.impulse, push.impulse), push.touch.position.x);
      };
      if (rank(other) > rank(pushes.back())) pushes.back() = other;
    } else {
      pushes.push_back(all[i]->stop(system));
    }
  }
}

}  // namespace scree::physics::jolt
