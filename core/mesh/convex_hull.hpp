// The smallest convex mesh round some points.
#pragma once

#include "core/mesh/edit.hpp"
#include "core/mesh/plain_mesh.hpp"

namespace scree {

/// The convex hull of the selected points, which must be finite. Points in one plane give two faces back to
/// back, and points on one line give an edge.
MeshEdit convex_hull(const MeshView& mesh, const Array& selected);

}  // namespace scree
