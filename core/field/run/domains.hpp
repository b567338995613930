// Attributes as another domain sees them.
#pragma once

#include "core/geometry/geometry.hpp"

namespace scree::field {

/// Each element gets the mean of the elements of `from` that it touches, or zero if there are none.
/// Ints are rounded, and a string is the first one's. A bool is true if all of an edge's, a face's or a
/// curve's parts are, and otherwise if any of those that meet there is.
Array interpolate(const Component& component, const Array& values, Domain from, Domain to);

/// Unit normals. A point's is that of smooth_normals.
Array surface_normals(const Component& mesh, Domain domain);

}  // namespace scree::field
