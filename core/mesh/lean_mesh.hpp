// A mesh for cutting again and again. It has no attributes and no table of edges, and only remembers where
// its elements came from, so that the attributes are carried along once, at the end.
#pragma once

#include <vector>

#include "core/mesh/edit.hpp"
#include "core/mesh/plain_mesh.hpp"

namespace scree {

/// The elements of one domain that cuts have put between two others. They are numbered after the old ones.
class Blends {
 public:
  explicit Blends(int32_t old_count = 0) : old_count_(old_count) {}

  int32_t add(int32_t from, int32_t to, float t) {
    added_.push_back({from, to, t});
    return old_count_ + static_cast<int32_t>(added_.size()) - 1;
  }
  /// Each of these elements as a mix of old ones.
  Sources sources_of(std::span<const int32_t> elements) const;

 private:
  struct Between {
    int32_t from, to;
    float t;
  };
  class Mixer;

  int32_t old_count_;
  std::vector<Between> added_;
};

/// What the sources of a LeanMesh's points and corners stand for.
struct Lineage {
  Lineage() = default;
  explicit Lineage(const PlainMesh& mesh) : points(mesh.point_count), corners(mesh.corner_count()) {}

  Blends points, corners;
  /// Without it, the corners of caps all copy the first corner, which is quicker.
  bool caps_follow_rims = true;
};

struct LeanMesh {
  struct Corner {
    int32_t source;
    /// The old edge that its side lies on, or -1.
    int32_t edge;
  };
  struct Face {
    int32_t source;
    /// Whether it closes a cut, or is a piece of a face that did.
    bool is_cap;
  };
  /// An edge that is no face's side. With both ends the same, it stands for a point that is on no edge.
  struct LooseEdge {
    int32_t first, second, source;
  };

  LeanMesh() { face_starts.push_back(0); }
  /// Without the loose edges.
  explicit LeanMesh(const MeshView& mesh);

  /// It has no edges.
  PlainMesh plain() const {
    return {point_sources.count(), positions.view<Vector>(), face_starts, corner_points};
  }
  std::span<const int32_t> points_of(int32_t face) const {
    return {corner_points.data() + face_starts[face], corner_points.data() + face_starts[face + 1]};
  }

  void add_corner(int32_t point, Corner corner) {
    corner_points.push_back(point);
    corners.push_back(corner);
  }
  /// Makes a face of the corners that were added since the last one.
  void end_face(Face face) {
    faces.push_back(face);
    face_starts.push_back(corners.count());
  }
  /// Copies the faces from `first` up to `end`, whose points keep their numbers.
  void add_faces(const LeanMesh& other, int32_t first, int32_t end);

  /// What turns the mesh that it was made from into this one.
  MeshEdit as_edit(const Lineage& lineage) const;

  Array positions;
  /// As bounds_of gives them.
  std::array<Vector, 2> bounds;
  List<int32_t> point_sources, face_starts, corner_points;
  List<Corner> corners;
  List<Face> faces;
  List<LooseEdge> loose_edges;
};

}  // namespace scree
