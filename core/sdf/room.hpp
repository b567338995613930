// Tells beforehand whether a distance field can be made, since OpenVDB's memory is outside the run's pool.
#pragma once

#include "core/mesh/precise.hpp"

namespace scree::sdf {

/// What is known of a surface before it has voxels.
struct Extent {
  void add(Precise place, double radius = 0);
  double blocks_in_box(float voxel_size) const;

  Precise low{INFINITY, INFINITY, INFINITY}, high{-INFINITY, -INFINITY, -INFINITY};
};

void check_voxel_size(float voxel_size);

/// Raises an Error that names a voxel size that would do, unless there is room for that many blocks, or for
/// as many as fill the box.
void require_room(double blocks, const Extent& extent, float voxel_size);

/// The blocks that lie within some voxels of a surface of this area, on both sides.
double blocks_round(double area, double voxels, float voxel_size);

}  // namespace scree::sdf
