// Ray casts and nearest points on triangles, with Embree. Of several triangles at one distance the
// first wins, so no answer depends on how the tree was built, or on how many threads built it.
#pragma once

#include <array>
#include <limits>
#include <memory>
#include <optional>
#include <vector>

#include "core/geometry/geometry.hpp"

struct RTCSceneTy;

namespace scree {

struct SurfaceHit {
  int32_t triangle = 0;
  float distance = 0;
  Vector position;
  /// The triangle's own, of unit length, by its winding.
  Vector normal;
};

/// Immutable, so any number of threads may ask at once. Both sides of a triangle count. A triangle with
/// no area is never found, and a query that is not finite finds nothing.
class TriangleScene {
 public:
  using Indices = std::array<int32_t, 3>;
  static constexpr float unlimited = std::numeric_limits<float>::infinity();

  TriangleScene(std::vector<Vector> points, std::vector<Indices> triangles);
  /// The triangles are those of triangulate(mesh).
  explicit TriangleScene(const Component& mesh);

  /// The first hit between two distances along a direction of unit length.
  std::optional<SurfaceHit> cast(Vector origin, Vector direction, float from = 0, float to = unlimited) const;
  std::optional<SurfaceHit> nearest(Vector origin, float within = unlimited) const;

  std::array<Vector, 3> corners(int32_t triangle) const {
    const Indices& at = triangles_[triangle];
    return {points_[at[0]], points_[at[1]], points_[at[2]]};
  }

 private:
  void build();

  std::vector<Vector> points_;
  std::vector<Indices> triangles_;
  std::vector<Vector> normals_;
  std::shared_ptr<RTCSceneTy> scene_;
};

}  // namespace scree
