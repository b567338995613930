// The inside of a surface of triangles. The caller has made sure that there is room.
#pragma once

#include "core/sdf/sdf.hpp"

namespace scree::sdf {

struct Inside {
  SdfPtr sdf;
  /// Whether every part of the surface is, once points at one place are joined.
  bool is_closed;
};

/// Closed parts count by how they wind round each place, once those on the outside are turned to look
/// outwards. Open ones hold what cannot be reached from outside.
Inside inside_of(Triangles surface, float voxel_size);

/// Either may be null. Otherwise both have one voxel size.
SdfPtr combine_two(const SdfPtr& a, const SdfPtr& b, Operation operation);

}  // namespace scree::sdf
