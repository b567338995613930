// The inside of a surface of triangles. The caller has made sure that there is room.
#pragma once

#include "core/sdf/sdf.hpp"

namespace scree::sdf {

/// As seen from outside, so voids are filled.
SdfPtr enclosed(const Triangles& surface, float voxel_size);

/// Of a closed surface. A shell that lies within others and is wound against them is a void.
SdfPtr solid_of(const Triangles& surface, float voxel_size);

/// Either may be null. Otherwise both have one voxel size.
SdfPtr combine_two(const SdfPtr& a, const SdfPtr& b, Operation operation);

}  // namespace scree::sdf
