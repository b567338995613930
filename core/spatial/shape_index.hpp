// Rays and points against a shape. All bodies with that shape share one index, whatever their poses and
// scales.
#pragma once

#include "core/spatial/convex_solid.hpp"
#include "core/spatial/triangle_scene.hpp"

namespace scree {

struct ShapeHit {
  double distance;
  /// Of unit length, and against the ray.
  Precise normal;
  /// Whether it is the back of a mesh's face.
  bool is_back = false;
  /// How far off the surface rounding may put it, where a face has corners that are far away.
  double doubt = 0;
};

/// Each query is made in the world, with the body's axes. Directions are of unit length.
class ShapeIndex {
 public:
  /// `uneven` allows for scales that differ from axis to axis.
  ShapeIndex(const Shape& shape, bool uneven);
  /// The faces of a mesh, which need not be finite.
  explicit ShapeIndex(const Component& mesh);

  /// Nothing if it has no end.
  const std::optional<AlignedBox>& bounds() const { return bounds_; }
  /// Of a ball around it all, about the middle of the bounds.
  double radius() const { return radius_; }
  bool has_faces() const { return !meshes_.empty(); }
  bool is_compound() const { return parts_.size() + meshes_.size() > 1; }

  /// The first place where the ray enters a solid part or crosses a face. It passes out of the parts that it
  /// starts in, unless it starts no deeper than `slack`, which is a hit at 0.
  std::optional<ShapeHit> cast(const LocalAxes& axes, const Ray& ray, double reach, double slack = 0) const;
  /// The same for the faces of meshes alone.
  std::optional<ShapeHit> cast_on_faces(const LocalAxes& axes, const Ray& ray, double reach) const;
  /// How far the ray goes until it has left the solid parts that it starts in.
  std::optional<double> way_out(const LocalAxes& axes, const Ray& ray) const;

  /// Over the solid part where it is least, if that is below `within`.
  std::optional<Elevation> over_solids(const LocalAxes& axes, Precise point, double within) const;
  /// Over the front of the nearest face of a mesh, if there is one within that distance.
  std::optional<Elevation> over_faces(const LocalAxes& axes, Precise point, double within) const;

 private:
  struct SolidPart {
    const ConvexSolid& under(const LocalAxes& axes) const;

    Shape::Kind kind;
    LocalAxes axes;
    ConvexSolid exact;
    std::optional<ConvexSolid> faceted;
  };
  struct MeshPart {
    LocalAxes axes;
    TriangleScene faces;
  };

  /// Gives the solid parts that may lie on the ray, each with its own axes.
  template <class Visit>
  void visit_solids(const LocalAxes& axes, const Ray& ray, const double& reach, const Visit& visit) const;

  /// Those that the tree holds, and then the planes.
  std::vector<SolidPart> parts_;
  size_t parts_in_tree_ = 0;
  BoxTree tree_;
  std::vector<MeshPart> meshes_;
  std::optional<AlignedBox> bounds_;
  double radius_ = 0;
};

}  // namespace scree
