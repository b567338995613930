// Whether points, triangles and edges pass through each other, and the last resort that keeps them from it.
#pragma once

#include <optional>

#include "core/physics/matter/kernels.hpp"
#include "core/physics/matter/points.hpp"

namespace scree::matter {

/// The nearest places of a pair.
struct Approach {
  Approach(PairKind kind, const std::array<int32_t, 4>& points, const Closeness& closeness, size_t lane);

  /// From the second place to the first, with these shifts.
  Quad way(const Points& all, const Quads& shifts) const;

  Quad normal;
  std::array<int32_t, 4> points;
  /// Those of the second of the two are negative.
  std::array<float, 4> weights;
  float distance;
};

/// Where a pair is just before it crosses in this substep, or where it ends nearer than `least`.
std::optional<Approach> crossing_of(PairKind kind, const std::array<int32_t, 4>& pair, const Points& points,
                                    float least);

/// Points that all move alike cannot cross (Provot, 1997).
class ImpactZones {
 public:
  /// Returns whether they were not all in one zone.
  bool join(const std::array<int32_t, 4>& points);
  /// Gives each zone the mean move of its points, or of those in it that cannot be moved.
  void move(Points& points);

 private:
  int32_t root(int32_t point);

  std::vector<int32_t> parents_, members_;
};

}  // namespace scree::matter
