// The convex hull of a part, to the precision that a decomposition needs.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/mesh/precise.hpp"

namespace scree::concave {

using Facet = std::array<Vector, 3>;

struct Wrap {
  struct Plane {
    Precise normal;
    double offset;
  };

  bool contains(Vector place) const;

  std::vector<Vector> corners;
  std::vector<Facet> facets;
  std::vector<Plane> planes;
  Vector low, high;
  double volume = 0;
  /// How far points lie outside it because it has as many corners as an engine takes.
  float shortfall = 0;
};

/// Leaves out points that are less than `slack` outside. There must be one at least, and they may be flat.
Wrap wrap_of(std::span<const Vector> points, float slack);

}  // namespace scree::concave
