// What grains that touch remember. Without it friction would only slow them, and a heap would creep.
#pragma once

#include "core/physics/flow/swarm.hpp"

namespace scree::matter {

struct Grip {
  /// The higher of the two grains.
  int32_t other;
  /// Across their normal: how far the lower has slid along the other without losing its hold. Along it: the
  /// overlap that they were found with, which they shed slowly.
  std::array<float, 3> offset;
};

struct Grips {
  /// Null if there is none.
  const Grip* find(int32_t lower, int32_t higher) const {
    const List<Grip>& own = lists[lower / chunk_size];
    for (int32_t i = lower % chunk_size == 0 ? 0 : ends[lower - 1]; i < ends[lower]; ++i) {
      if (own[i].other == higher) return &own[i];
    }
    return nullptr;
  }

  /// By chunk, and by grain where its own end in that list.
  std::vector<List<Grip>> lists;
  List<int32_t> ends;
  /// By grain, once a step has ended. They find it again, whatever the graph has deleted or joined.
  List<int32_t> ids;
};

/// What a step leaves of a swarm for the next.
struct Recollection {
  /// The substeps in a second that would just bear its stiffness.
  float rate = 0;
  std::shared_ptr<const Grips> grips;
};
using Recollections = std::vector<Recollection>;

/// For each particle of the swarm, its index in the grips or -1.
List<int32_t> find_formers(const Grips& grips, const Swarm& swarm, const Array& ids);

void save(const Recollections& swarms, physics::Archive& archive);
/// Reads all that is left.
Recollections restore_recollections(physics::Archive& archive);

}  // namespace scree::matter
