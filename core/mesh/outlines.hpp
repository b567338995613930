// Faces for outlines that lie in a plane.
#pragma once

#include "core/base/function_ref.hpp"
#include "core/mesh/edges.hpp"
#include "core/mesh/precise.hpp"

namespace scree {

/// Fills what the sides enclose. They run counterclockwise about the normal round what is filled, and
/// clockwise round its holes, or all the other way. `visit` gets each face, with each corner as the side that
/// starts there. A region without holes is one face, and one with holes a few, none of which comes to a point
/// twice.
///
/// However the outlines touch or cross, the faces' border is exactly the sides that lie on closed paths.
/// Returns how many do not.
size_t fill_outlines(std::span<const IndexPair> sides, View<Vector> positions, Precise normal,
                     FunctionRef<void(std::span<const int32_t>)> visit);

}  // namespace scree
