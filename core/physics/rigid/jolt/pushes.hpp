// Jolt tells a listener where bodies touch, but not what impulses it then finds. Those are only in the
// contacts that it saves for the next update, so the two are put together here.
#pragma once

#include "core/physics/rigid/jolt/jolt.hpp"

#include <Jolt/Physics/Collision/Shape/SubShapeIDPair.h>
#include <tbb/enumerable_thread_specific.h>

namespace scree::physics::jolt {

inline bool feel_pushes(const JPH::Body& first, const JPH::Body& second) {
  return ((first.GetUserData() | second.GetUserData()) & feels_pushes) != 0 && !first.IsSensor() &&
         !second.IsSensor();
}

class Pushes {
 public:
  /// Before an update.
  void clear();
  /// During it, from any thread.
  void note(const JPH::Body& first, const JPH::Body& second, const JPH::ContactManifold& manifold,
            const JPH::ContactSettings& settings);
  /// After it.
  void read(const JPH::PhysicsSystem& system, std::vector<Push>& pushes);

 private:
  struct Noted {
    /// What it would take to stop the two at the middle of the contact. That is what a cast does, which
    /// leaves no impulses behind.
    Push stop(const JPH::PhysicsSystem& system) const;
    Touch touch(size_t point) const { return {first, second, places[point], normal, depths[point]}; }

    JPH::SubShapeIDPair key;
    /// Casts come after the other contacts.
    uint64_t order;
    BodySlot first, second;
    Vector normal;
    size_t count;
    std::array<Vector, 4> places;
    std::array<float, 4> depths;
    /// At the middle of the contact: the first's velocity against the second's, and the way from each center.
    Vector closing, first_arm, second_arm;
    float friction, restitution;
  };

  tbb::enumerable_thread_specific<std::vector<Noted>> noted_;
  std::atomic<uint64_t> count_ = 0;
};

}  // namespace scree::physics::jolt
