// Takes many small pieces out of one component, each in time for its own size.
#pragma once

#include <span>

#include "core/geometry/footprint.hpp"
#include "core/geometry/groups.hpp"
#include "core/mesh/topology.hpp"

namespace scree {

class Pieces {
 public:
  explicit Pieces(Component whole);

  /// These elements, which must be in index order, with the points that they stand on, and the edges and
  /// faces whose points are all among those. Curves keep what they have of those points. The points keep
  /// their ids.
  Component piece(Domain domain, std::span<const int32_t> elements) const;
  void add_to(Footprint& footprint) const;

 private:
  std::vector<int32_t> points_of(Domain domain, std::span<const int32_t> elements) const;

  Component whole_;
  Topology topology_;
  /// Where each curve's points start, and last the number of points.
  std::vector<int32_t> curve_starts_{0};
  Array ends_[2];
  /// By point. Each edge and face is listed under the one of its points that the fewest share.
  Groups edges_, faces_;
};

}  // namespace scree
