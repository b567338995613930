// Tetrahedra that fill a closed mesh: five to each cell of a grid over its bounds, drawn onto its surface.
#pragma once

#include <optional>

#include "core/geometry/geometry.hpp"

namespace scree::matter {

class Lattice {
 public:
  using Tetrahedron = std::array<int32_t, 4>;

  /// The mesh must be closed and have a volume.
  Lattice(const Component& mesh, float spacing);

  struct Seat {
    int32_t tetrahedron;
    /// The weights of its last three corners. Outside it, some are negative.
    Vector shares;
  };
  /// The tetrahedron that a place on the mesh is deepest in, or least far out of.
  Seat seat_of(Vector place) const;
  double volume_of(const Tetrahedron& tetrahedron) const;

  std::vector<Vector> points;
  /// Each has a positive volume.
  std::vector<Tetrahedron> tetrahedra;

 private:
  class Choice;
  using Cell = std::array<int32_t, 3>;

  Cell cell_of(Vector place) const;
  int32_t number_of(const Cell& cell) const {
    return (cell[2] * counts_[1] + cell[1]) * counts_[0] + cell[0];
  }
  /// Calls `visit(number)` for each cell that is at most that many away on each axis.
  template <class Visit>
  void around(const Cell& cell, int32_t reach, const Visit& visit) const;
  void snap(const Component& mesh);

  Vector low_, step_;
  Cell counts_{};
  /// By cell: where its tetrahedra start.
  std::vector<int32_t> starts_;
};

}  // namespace scree::matter
