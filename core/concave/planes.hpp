// Where to cut a part. Two of its places whose midpoint lies in the air cannot stay in one convex part, so a
// good plane parts many such pairs.
#pragma once

#include "core/concave/air.hpp"
#include "core/concave/islands.hpp"

namespace scree::concave {

struct CutPlane {
  Vector normal;
  float offset;
  /// The share of the pairs that it parts, by their weight.
  float score = 0;
};

/// From one to `most` planes that differ, the best first. `deepest` is where the part's hull is worst.
std::vector<CutPlane> promising_planes(const Chunk& chunk, const Wrap& wrap, Vector deepest, const Air& air,
                                       size_t most);

}  // namespace scree::concave
