// The skin of a liquid of particles.
#pragma once

#include "core/sdf/sdf.hpp"

namespace scree {

/// A closed mesh round particles that each stand for a cube of twice their `radius`. Its points have normals,
/// and the mean of the nearest particles' attributes. By default the voxels are as large as the smallest
/// radius, or half the largest.
Component liquid_surface(const Attributes& particles, std::optional<float> voxel_size);

}  // namespace scree
