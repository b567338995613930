// The few planes that stand for all the surfaces near a particle.
#pragma once

#include <optional>

#include "core/physics/matter/quad.hpp"

namespace scree::matter {

inline constexpr size_t most_planes = 6;

using TriangleCorners = std::array<Quad, 3>;

inline Quad blend(const TriangleCorners& corners, Quad weights) {
  return corners[0] * weights[0] + corners[1] * weights[1] + corners[2] * weights[2];
}

/// The nearest point of one convex thing.
struct Nearest {
  /// From the particle.
  Quad way() const { return normal * -distance; }

  /// Towards the particle. All of the thing lies behind it.
  Quad normal;
  /// Negative within a solid.
  float distance;
  /// Its finder's numbers for the thing and for what it is part of. Only things of one whole hide each other.
  int32_t source, whole;
  /// Only of a triangle: its corners from the particle, and their weights.
  TriangleCorners corners{};
  Quad weights{};
};

/// Of a triangle, which may have no area, if it comes within reach of the origin.
std::optional<Nearest> nearest_on(const TriangleCorners& corners, float reach, int32_t source = 0);

/// Keeps the nearest, and then those that stand out of what is kept by more than the tolerance. Otherwise
/// each seam of a flat mesh would be a bump.
void keep_distinct(std::vector<Nearest>& found, float tolerance);

}  // namespace scree::matter
