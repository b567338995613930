// OpenVDB called directly. It is a module, so that the other workloads do not carry that library.
#pragma once

#include <string_view>

#include "core/sdf/voxels.hpp"

namespace scree::bench {

struct VdbJob {
  /// The name of the node that does the same.
  std::string_view node;
  /// What is converted. Its points are also the centers of balls.
  const sdf::Triangles& surface;
  /// Of the ball at the origin that the other nodes work on, and of one a radius away for a union.
  float radius;
  /// Of the converted balls, and of an offset. A voxel is one unit.
  float distance;
};

struct VdbResult {
  double seconds;
  /// Of the surface of what it made.
  size_t points;
};

using RunVdb = VdbResult(const VdbJob& job);

}  // namespace scree::bench
