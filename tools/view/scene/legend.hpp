// The range of the ramp, which holds still while frames go by, and what the colors mean.
#pragma once

#include "tools/view/scene/blocks.hpp"
#include "tools/view/scene/look.hpp"

namespace scree::view {

class Legend {
 public:
  /// The range only grows, unless `shrinks`: then it also starts anew once the values use little of it.
  explicit Legend(bool shrinks) : shrinks_(shrinks) {}

  /// Gives the coloring its range for these geometries, and describes it. Null if it shows no attribute.
  Json fit(io::Coloring& coloring, std::span<const Geometry> geometries, const Look& look);

 private:
  io::Coloring::Range widened(io::Coloring::Range values);

  bool shrinks_;
  /// The attribute and the `refit` that `seen_` belongs to.
  std::pair<std::string, double> subject_;
  std::optional<io::Coloring::Range> seen_;
};

}  // namespace scree::view
