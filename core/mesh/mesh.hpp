// Building and walking the mesh component. Faces are polygons, wound counterclockwise from outside.
#pragma once

#include <array>
#include <vector>

#include "core/geometry/geometry.hpp"

namespace scree {

/// A mesh with an edge for each distinct side of its faces. Every face has three corners or more, and
/// every corner's point is in range.
Component make_mesh(Array positions, Array corner_counts, Array corner_points);

struct Triangle {
  std::array<int32_t, 3> points;
  std::array<int32_t, 3> corners;
  int32_t face;
};

/// n - 2 triangles for each face of n corners, in face order. Concave faces are cut correctly.
std::vector<Triangle> triangulate(const Component& mesh);

/// Each face's normal, with the face's area as its length.
Array face_area_vectors(const Component& mesh);

}  // namespace scree
