// What closed, flat curves enclose.
#pragma once

#include "core/curves/curves.hpp"

namespace scree {

/// A curve inside another of the same plane is a hole in it, one inside a hole is filled again, and so on. It
/// does not matter which way they run.
struct Regions {
  enum class Use : uint8_t {
    /// The faces look along the positive axis nearest to their normal. Where a hole runs along its outline,
    /// both go.
    Fill,
    /// The faces look along +Z, and have every side of the curves.
    Caps,
  };
  Regions(const CurvesView& curves, Use use);

  /// By curve: 1 if what is filled lies to its left, -1 if to its right, and 0 if it encloses nothing.
  List<int32_t> ways;
  /// The faces, on the curves' points.
  List<int32_t> corner_counts, corner_points;
  /// By face: the curve round it.
  List<int32_t> outlines;
  /// How many of the curves that enclose something are clearly not flat.
  size_t bent = 0;
};

/// For each corner: texture coordinates that span its outline's box.
Array region_uvs(const CurvesView& curves, const Regions& regions);

/// The faces of the regions, with the attributes of the points and of their outlines.
Component fill_curves(const Component& curves, const Regions& regions);

}  // namespace scree
