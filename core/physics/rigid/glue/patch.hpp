// The face between two bodies, put together from clipped triangles.
#pragma once

#include "core/physics/rigid/glue/meetings.hpp"
#include "core/physics/rigid/glue/skin.hpp"
#include "core/physics/rigid/glue/springs.hpp"

namespace scree::physics {

/// A convex polygon, which planes can clip.
class Polygon {
 public:
  void set(const Facet& facet) { corners_.assign(facet.corners.begin(), facet.corners.end()); }
  /// As much of a plane as may be in the box.
  void set(const HalfSpace& plane, const Box& box);
  void keep_behind(const HalfSpace& plane);

  bool is_empty() const { return corners_.size() < 3; }
  std::span<const Precise> corners() const { return corners_; }

 private:
  std::vector<Precise> corners_, spare_;
};

class Patch {
 public:
  /// Sums are taken about the origin, so it should be near.
  explicit Patch(Precise origin) : origin_(origin) {}

  void add(const Polygon& polygon, Precise normal);
  void reverse() { normals_ = normals_ * -1; }

  double area() const { return area_; }
  /// Bodies that touch along an edge have a patch as thin as the rounding.
  bool is_wider_than(double width) const {
    return area_ > 0 && area_ > width * std::sqrt(12 * spread().trace());
  }
  /// All but the bodies. `between` is the normal of a patch that closes on itself.
  Meeting summary(Precise between) const;

 private:
  /// The mean of the products of the coordinates, from the center.
  Tensor spread() const { return second_ * (1 / area_) + Tensor::outer(first_ * (1 / area_)) * -1; }
  /// Along a side of the smallest rectangle round it.
  Precise x_axis(Precise normal) const;

  Precise origin_;
  /// The integrals of 1, x and x xᵀ, and of the normal.
  double area_ = 0;
  Precise first_, normals_;
  Tensor second_;
  /// The corners of all the polygons, each with the way to the next.
  std::vector<std::array<Precise, 2>> sides_;
};

}  // namespace scree::physics
