// What closed, flat curves enclose.
#pragma once

#include "core/curves/curves.hpp"

namespace scree {

/// A curve inside another of the same plane is a hole in it, one inside a hole is filled again, and so on. It
/// does not matter which way they run.
struct Regions {
  /// The faces look along `facing`, or if that is zero along the axis nearest to their normal.
  explicit Regions(const CurvesView& curves, Precise facing = {});

  /// By curve: 1 if what is filled lies to its left, -1 if to its right, and 0 if it encloses nothing.
  List<int8_t> ways;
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
