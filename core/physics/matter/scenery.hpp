// What the matter solver keeps of the bodies from step to step.
#pragma once

#include <map>

#include "core/physics/matter/relief.hpp"
#include "core/physics/rigid/coupling.hpp"

namespace scree::matter {

using physics::BodySlot, physics::Coupling;

/// A body that was near matter.
struct Acquaintance {
  BodySlot slot;
  uint32_t generation;
  /// The accelerations that its contacts and joints last gave it.
  Vector support, turning_support;
  /// How far from where it was foreseen the engine has of late put it.
  float miss;
};

class Scenery {
 public:
  struct Form {
    const Relief& relief(size_t piece, const Shape& shape) const;

    std::shared_ptr<const physics::Collider> collider;
    /// In the body's axes.
    Span bounds;
    std::vector<Span> piece_bounds;
    /// Each is made when it is first needed.
    mutable std::vector<std::unique_ptr<Relief>> reliefs;
  };

  /// At the start of a step.
  void follow() { deforming_.clear(); }
  const Form& form_of(const physics::Bodies& bodies, BodySlot slot);
  /// Of one of the coupling's deforming meshes.
  const Relief& relief_of(const physics::MovingMesh& mesh);
  /// All that the body may reach within that time, which is the first of that many to the end of the step.
  Span reach_of(const Coupling& coupling, BodySlot slot, float time, int remaining);

 private:
  /// By slot.
  std::vector<std::shared_ptr<const Form>> forms_;
  physics::WeakCache<Form> shared_;
  std::map<const physics::MovingMesh*, Relief> deforming_;
};

}  // namespace scree::matter
