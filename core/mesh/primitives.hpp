// Simple meshes, centered on the origin with their axis along Z and their faces outwards. Each has texture
// coordinates. A size that is negative or not finite is an error; zero gives a flat mesh.
#pragma once

#include "core/geometry/geometry.hpp"

namespace scree {

/// `size` is whole edges.
Component make_box(Vector size);
/// `segments` go round the axis, and `rings` from pole to pole.
Component make_sphere(float radius, int segments = 32, int rings = 16);
/// Each end is one face.
Component make_cylinder(float radius, float height, int segments = 32);
/// A radius of zero at one end gives a tip there. Any other end is one face.
Component make_cone(float radius, float top_radius, float height, int segments);
/// `segments` go round the axis, and `rings` round the tube.
Component make_torus(float radius, float tube_radius, int segments, int rings);
/// An icosahedron whose triangles are each cut into four, `levels` times.
Component make_ico_sphere(float radius, int levels);
/// In the plane z = 0, facing up, with that many faces along X and Y. X runs fastest.
Component make_grid(float width, float depth, int columns = 1, int rows = 1);

}  // namespace scree
