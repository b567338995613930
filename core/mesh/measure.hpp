// The sizes of a mesh, and how it hangs together.
#pragma once

#include "core/base/list.hpp"
#include "core/mesh/plain_mesh.hpp"

namespace scree {

struct FaceMeasures {
  Array areas, normals;
  double area = 0;
  /// Negative if the faces look inwards. An open mesh is measured from the middle of its bounds.
  double volume = 0;
};
/// A face that is not flat counts as the triangles that triangulate_faces makes of it.
FaceMeasures measure_faces(const PlainMesh& mesh);

/// Of unit length, or zero for a face without an area.
List<Vector> face_normals(const PlainMesh& mesh);

/// How the faces use an edge.
struct EdgeUse {
  int32_t count = 0;
  /// The uses from its first end to its second, less those the other way.
  int32_t net = 0;
  /// The first two corners whose side it is.
  std::array<int32_t, 2> corners{-1, -1};
};
List<EdgeUse> edge_uses(const MeshView& mesh);

/// Whether each side is met as often in one direction as in the other.
bool is_closed(size_t point_count, std::span<const int32_t> corner_counts,
               std::span<const int32_t> corner_points);

/// In degrees, and positive where the surface is convex. It is 0 unless exactly two faces meet at the edge.
Array edge_angles(const MeshView& mesh, std::span<const EdgeUse> uses, const Array& face_normals);

struct Islands {
  /// By point, numbered in the order of their first points.
  Array numbers;
  int32_t count = 0;
};
/// The sets of points that edges join.
Islands find_islands(const PlainMesh& mesh);

}  // namespace scree
