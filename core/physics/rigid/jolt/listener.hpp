// What the module does at each of Jolt's contacts. Jolt calls it from any thread.
#pragma once

#include "core/physics/rigid/jolt/jolt.hpp"

#include <tbb/enumerable_thread_specific.h>

#include "core/physics/rigid/jolt/pushes.hpp"

namespace scree::physics::jolt {

class Listener final : public JPH::ContactListener {
 public:
  explicit Listener(const JPH::PhysicsSystem& system) : system_(system) {}

  /// False if it has nothing to do in this substep.
  bool begin(const Substep& substep, const Cares& cares, bool wants_touches);
  void move_touches_to(std::vector<Touch>& touches);
  void read_pushes(std::vector<Push>& pushes) { pushes_.read(system_, pushes); }

  JPH::ValidateResult OnContactValidate(const JPH::Body& first, const JPH::Body& second, JPH::RVec3Arg,
                                        const JPH::CollideShapeResult& hit) override;
  void OnContactAdded(const JPH::Body& first, const JPH::Body& second, const JPH::ContactManifold& manifold,
                      JPH::ContactSettings& settings) override;
  void OnContactPersisted(const JPH::Body& first, const JPH::Body& second,
                          const JPH::ContactManifold& manifold, JPH::ContactSettings& settings) override {
    OnContactAdded(first, second, manifold, settings);
  }

 private:
  void note_touch(const JPH::Body& first, const JPH::Body& second, const JPH::ContactManifold& manifold);
  float share_of_bounce(const JPH::Body& first, const JPH::Body& second,
                        const JPH::ContactManifold& manifold) const;

  const JPH::PhysicsSystem& system_;
  Substep substep_{};
  Cares cares_;
  bool wants_touches_ = false;
  tbb::enumerable_thread_specific<std::vector<Touch>> found_;
  Pushes pushes_;
};

}  // namespace scree::physics::jolt
