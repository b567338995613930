// Puts parts together again where one hull does for two.
#pragma once

#include "core/concave/air.hpp"

namespace scree::concave {

struct Part {
  Wrap wrap;
  Excess excess;
};

/// What the parts must keep to.
struct Goal {
  explicit Goal(float tolerance)
      : depth(tolerance / Search::precision), slack(std::min(tolerance / 40, 5e-4F)) {}

  /// A hull in which nothing deeper is found is within the tolerance.
  float depth;
  /// For wrap_of.
  float slack;
};

/// Merges all that keep to the goal, and then those that miss it least until there are at most `most`.
void merge_parts(std::vector<Part>& parts, const Air& air, Goal goal, size_t most);

}  // namespace scree::concave
