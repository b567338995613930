// Which places lie inside a mesh.
#pragma once

#include "core/base/list.hpp"
#include "core/mesh/plain_mesh.hpp"
#include "core/spatial/triangle_scene.hpp"

namespace scree {

/// Immutable, so any number of threads may ask at once. Points at the same place count as one, so that a mesh
/// which is split along its seams is closed all the same.
class Solid {
 public:
  explicit Solid(const Component& mesh);

  bool is_closed() const { return is_closed_; }
  /// Of a closed mesh: whether its faces wind round the place. So parts may overlap, and may look inwards.
  bool contains(Vector place) const { return winding(place) != 0; }
  /// How often they do. It is positive within faces that look outwards.
  int winding(Vector place) const;
  /// Of an open mesh: whether the place lies behind the nearest place on it. The scene is that of the same
  /// mesh.
  bool is_behind(const TriangleScene& scene, Vector place) const;

  /// Of a closed mesh: the places inside, on a grid that starts half a spacing inside the lowest corner of
  /// the bounds. X runs fastest. Each is moved by up to `jitter` halves of the spacing on each axis, unless
  /// that would take it outside.
  Array grid_inside(float spacing, float jitter, int32_t seed) const;

 private:
  /// A box in Y and Z round a range of the triangles. The two halves of node i are 2i + 1 and 2i + 2.
  struct Box {
    float low_y, high_y, low_z, high_z;
  };
  void build(size_t node, size_t begin, size_t end);
  /// Calls `visit(x, 1 or -1)` for each triangle that the line along X passes through, on its way out or in.
  template <class Visit>
  void cross_line(float y, float z, const Visit& visit, size_t node, size_t begin, size_t end) const;

  MeshView mesh_;
  /// As `triangulate` orders them in an open mesh, and as the boxes need them in a closed one.
  List<TriangleScene::Indices> triangles_;
  bool is_closed_;
  List<Box> boxes_;
  std::optional<Adjacency> point_triangles_;
};

}  // namespace scree
