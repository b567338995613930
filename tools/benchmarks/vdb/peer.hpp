// OpenVDB called directly. It is a module, so that the other workloads do not carry that library.
#pragma once

#include <string_view>

#include "core/sdf/voxels.hpp"

namespace scree::bench {

struct VdbJob {
  /// The name of the node that does the same.
  std::string_view node;
  /// `other` is the second operand of a union. The points of `surface` are also the centers of balls.
  const sdf::Triangles &surface, &other;
  float voxel_size;
  /// Of the balls, and of an offset.
  float distance;
};

struct VdbResult {
  double seconds;
  /// Of the surface of what it made.
  size_t points;
};

using RunVdb = VdbResult(const VdbJob& job);

}  // namespace scree::bench
