// A body's surface and its convex parts, where they are in the world.
#pragma once

#include "core/geometry/geometry.hpp"
#include "core/mesh/precise.hpp"
#include "core/spatial/overlap_tree.hpp"

namespace scree::physics {

/// What lies behind a plane: where the dot product with the normal is at most the level.
struct HalfSpace {
  Precise normal;
  double level;
};

struct Facet {
  Box bounds() const {
    Box box;
    for (const Precise corner : corners) box.add(corner.rounded());
    return box;
  }

  std::array<Precise, 3> corners;
  Precise normal;
};

struct Convex {
  std::vector<HalfSpace> sides;
  Box bounds;
};

struct Skin {
  Box bounds() const { return tree.bounds(); }
  float size() const { return planes.empty() ? length(bounds().high - bounds().low) : INFINITY; }

  std::vector<Facet> facets;
  /// Of the facets.
  OverlapTree tree;
  /// Whether it has a mesh shape, which is solid from both sides.
  bool is_two_sided = false;
  std::vector<Convex> solids;
  std::vector<HalfSpace> planes;
};

/// One for each selected body. A body that is not finite is an Error.
std::vector<Skin> skins_of(const Attributes& bodies, std::span<const int32_t> selected);

}  // namespace scree::physics
