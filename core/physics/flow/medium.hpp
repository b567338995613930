// What the particles of one swarm do to each other.
#pragma once

#include "core/physics/flow/grips.hpp"
#include "core/physics/flow/walls.hpp"

namespace scree::matter {

class Medium {
 public:
  virtual ~Medium() = default;

  /// Before each substep of the world: the substeps in a second at which it is stiff enough.
  virtual float rate_for(const Survey& survey) = 0;
  /// How far particles may go before their neighbors are sought again.
  virtual float stride() const = 0;
  /// How walls act on it, when it is as stiff as that many substeps in a second allow.
  virtual Wetting wetting(float rate) const = 0;

  /// Sorts the swarm, which lies within these bounds, and finds its neighbors.
  virtual void search(Span bounds) = 0;
  /// Changes the velocities over a substep, by the loads too. `rate` is at most 1 / `duration`. With
  /// `is_last`, the step ends.
  virtual void accelerate(Walls& walls, float rate, float duration, bool is_last) = 0;
  /// At the end of the step: what it knows beyond the attributes.
  virtual Grips let_go() { return {}; }
};

/// With `is_disturbed`, some of the particles or of the bodies have been put where they are. With
/// `has_company`, there are other swarms.
std::unique_ptr<Medium> liquid_medium(Swarm& swarm, bool is_disturbed, bool has_company);
/// `formers` has each grain's index in the grips, or -1.
std::unique_ptr<Medium> grain_medium(Swarm& swarm, std::shared_ptr<const Grips> grips, List<int32_t> formers);

}  // namespace scree::matter
