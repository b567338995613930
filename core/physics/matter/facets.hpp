// The triangles, segments and lone points that collide.
#pragma once

#include <vector>

#include "core/mesh/edges.hpp"

namespace scree::matter {

using Corners = std::array<int32_t, 3>;

/// Each point and each edge is owned by one facet, so that testing pairs of facets finds each pair of those
/// once.
struct Facet {
  bool owns_side(size_t corner) const { return ((own_sides >> corner) & 1U) != 0; }
  IndexPair side(size_t corner) const { return {points[corner], points[corner == 2 ? 0 : corner + 1]}; }

  /// With fewer than three, the last is repeated.
  Corners points;
  uint8_t size, own_points = 0, own_sides = 0;
};

/// With `places`, the mesh is rigid, and nothing owns the edges and points within its flat parts.
std::vector<Facet> facets_of(std::span<const Corners> triangles, std::span<const IndexPair> segments,
                             size_t point_count, std::span<const Vector> places = {});

/// The faces of tetrahedra that no other has, counterclockwise from outside.
std::vector<Corners> outer_faces(std::span<const std::array<int32_t, 4>> tetrahedra, size_t point_count);

}  // namespace scree::matter
