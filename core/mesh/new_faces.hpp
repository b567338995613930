// Faces that are made on the points of a mesh, and the edits that put them in.
#pragma once

#include "core/mesh/edit.hpp"
#include "core/mesh/plain_mesh.hpp"

namespace scree {

/// Faces that are not yet in a mesh.
struct NewFaces {
  void reserve(size_t faces, size_t corners) {
    for (List<int32_t>* list : {&corner_counts, &face_sources}) list->reserve(faces);
    for (List<int32_t>* list : {&corner_points, &corner_sources}) list->reserve(corners);
  }
  /// Makes a face of the corners that were added since the last one.
  void end_face(int32_t source) {
    corner_counts.push_back(corner_points.count() - ended);
    face_sources.push_back(source);
    ended = corner_points.count();
  }
  void add_corner(int32_t point, int32_t source) {
    corner_points.push_back(point);
    corner_sources.push_back(source);
  }
  /// Makes them all the faces of the edit.
  void put_in(MeshEdit& edit) && {
    edit.set(builtin::corner_count, corner_counts);
    edit.set(builtin::corner_point, corner_points);
    edit[Domain::Face] = Sources{.indices = std::move(face_sources)};
    edit[Domain::Corner] = Sources{.indices = std::move(corner_sources)};
  }

  List<int32_t> corner_counts, corner_points;
  /// Of the mesh's faces and corners, or -1.
  List<int32_t> face_sources, corner_sources;
  int32_t ended = 0;
};

/// Puts the faces after those of the mesh, with the edges that they lack.
MeshEdit append_faces(const PlainMesh& mesh, const NewFaces& faces);

/// A face for each selected point, on the indices that the arrays give for it. Neighboring corners on one
/// point count once. An index out of range, or a face that is left with fewer than three corners, is an
/// Error.
NewFaces faces_from_indices(std::span<const Array> corners, const Array& selected);

/// A face for each hole with at most that many edges, all of them selected. `unclosed` gets the number of
/// edges at the border that go round no hole.
NewFaces faces_over_holes(const MeshView& mesh, const Array& selected, size_t most_edges, size_t& unclosed);

/// Puts faces on the same points in place of the mesh's. Each takes after the old face that looks most nearly
/// its way, of those at its corners. `groups` gives each old corner a number below `group_count`, which is
/// shared only by corners on one point, and the new faces' `corner_sources` are such numbers. Points that are
/// left without a face go, unless `keeps_loose` is set and they had none or are on an edge that had none.
MeshEdit replace_faces(const MeshView& mesh, NewFaces faces, std::span<const int32_t> groups,
                       size_t group_count, bool keeps_loose);

}  // namespace scree
