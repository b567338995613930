// The Voronoi cells of some sites, within a box.
#pragma once

#include <vector>

#include "core/mesh/precise.hpp"

namespace scree {

struct Cell {
  /// The cell lies behind it. The neighbor has the same wall, with the normal reversed.
  struct Wall {
    Vector origin, normal;
  };

  bool is_empty() const { return !(low.x <= high.x); }

  /// Those of the nearest neighbors come first.
  std::vector<Wall> walls;
  Vector low{INFINITY, INFINITY, INFINITY}, high{-INFINITY, -INFINITY, -INFINITY};
};

/// One for each site. Distances along each axis count as divided by the stretch. Of several sites at one
/// place, the first gets the cell.
std::vector<Cell> voronoi_cells(std::span<const Vector> sites, Vector stretch, Vector low, Vector high);

}  // namespace scree
