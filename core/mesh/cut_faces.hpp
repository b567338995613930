// The second step of a cut: each face goes to a half, whole or in pieces.
#pragma once

#include "core/mesh/cut_points.hpp"
#include "core/mesh/edges.hpp"

namespace scree::cutting {

inline constexpr int below = 0, above = 1;

/// A side of a half's face.
struct Side {
  int32_t face, corner, next;
};

/// Its mesh has no points yet, and its corners have the numbers that CutPoints gives.
struct Half {
  /// As LeanMesh::end_face, for a face that meets the plane.
  void end_face(LeanMesh::Face face, const CutPoints& points);
  IndexPair ends_of(Side side) const {
    return {mesh.corner_points[side.corner], mesh.corner_points[side.next]};
  }

  LeanMesh mesh;
  /// The sides that lie in the plane. If it touches the mesh's points, also those with one end on it.
  List<Side> at_plane;
  /// Those of them that get a cap.
  List<Side> rim;
  /// The faces from this one on are the caps of this cut.
  int32_t first_cap = 0;
  /// The points that were parted. Their copies are numbered after the new points.
  List<int32_t> copied;
};
using Halves = std::array<Half, 2>;

/// Unless it is wanted, the upper half gets only what the caps of the lower one depend on.
Halves cut_faces(const LeanMesh& mesh, CutPoints& points, Blends& corners, bool wants_above);

}  // namespace scree::cutting
