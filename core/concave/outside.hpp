// What can be reached from outside a mesh that need not be closed, on a grid of cells.
#pragma once

#include "core/base/list.hpp"
#include "core/concave/wrap.hpp"
#include "core/mesh/plain_mesh.hpp"

namespace scree::concave {

class Outside {
 public:
  enum State : uint8_t { Sealed, Surface, Reached };

  /// The mesh has only triangles. An opening of less than about two cells lets nothing in.
  Outside(const PlainMesh& mesh, float cell);

  State at(Vector place) const { return states_[index_of(cell_of(place))]; }
  float cell() const { return cell_; }

 private:
  using Cell = std::array<int32_t, 3>;

  Cell cell_of(Vector place) const;
  int32_t index_of(Cell cell) const { return (cell[2] * counts_[1] + cell[1]) * counts_[0] + cell[0]; }
  void mark(Facet facet);
  void flood();

  float cell_;
  Vector low_;
  Cell counts_{};
  List<State> states_;
};

/// Turns the facet so that its longest side comes first, and gives that side's length.
float longest_side_first(Facet& facet);
/// The two facets on either side of the middle of the first side.
std::array<Facet, 2> halves_of(const Facet& facet);

}  // namespace scree::concave
