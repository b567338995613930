// Cloth and rope tear where a point splits in two.
#pragma once

#include "core/physics/matter/fabric.hpp"
#include "core/physics/matter/points.hpp"

namespace scree::matter {

class Strains {
 public:
  explicit Strains(const Fabric& fabric);

  /// The edges that are to tear, the worst first. A tear relieves what is near it, so these are only the
  /// worst of each chain of rope, and of each neighborhood in a cloth.
  std::vector<IndexPair> overstrained(const Points& points) const;

 private:
  struct Fiber {
    IndexPair ends;
    float longest;
    /// -1 in a cloth.
    int32_t chain;
  };

  std::vector<Fiber> fibers_;
};

/// Splits a point of each of these edges, and appends the new ones. What tears loses its pressure. Returns
/// whether any could be split.
bool tear(Component& matter, std::span<const IndexPair> edges);
/// Disables the stitches with these ends.
void unpick(Component& matter, std::span<const IndexPair> stitches);

}  // namespace scree::matter
