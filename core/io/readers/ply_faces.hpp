// The faces that a PLY file's lists of corners make.
#pragma once

#include <span>

#include "core/io/readers/ply_header.hpp"

namespace scree::io {

/// The list with one of the usual names, or else the element's only list of whole numbers. Null if neither.
const PlyProperty* corner_list_of(const PlyElement& element);

struct PlyFaces {
  /// One with fewer than three corners is only counted.
  void add_polygon(size_t row, std::span<const int32_t> points);
  /// -1 ends a strip. A triangle that repeats a point only joins two strips, and makes no face.
  void add_strips(size_t row, std::span<const int32_t> points);

  std::vector<int32_t> corner_counts, corner_points;
  /// The row of its element that each face comes from.
  std::vector<int32_t> rows;
  size_t too_small = 0, first_too_small = 0;
};

}  // namespace scree::io
