// Rays and points against one convex part of a shape, by formula.
#pragma once

#include <array>

#include "core/shape/shape.hpp"
#include "core/spatial/box_tree.hpp"

namespace scree {

/// Takes the world into something's own axes. A ray keeps its measure of distance through it.
struct LocalAxes {
  /// For what is scaled, then turned, then moved.
  explicit LocalAxes(Vector translation = {}, Rotation rotation = {}, Vector scale = {1, 1, 1});

  Precise direction(Precise v) const { return {dot(rows[0], v), dot(rows[1], v), dot(rows[2], v)}; }
  Precise point(Precise p) const { return direction(p - origin) - shift; }
  Ray ray(const Ray& world) const { return {point(world.origin), direction(world.direction)}; }
  /// A local normal in the world. Its length is how many local units of height there are to a meter.
  Precise slope(Precise normal) const { return rows[0] * normal.x + rows[1] * normal.y + rows[2] * normal.z; }
  /// No meter is longer than this many local units.
  double most_units() const {
    return std::sqrt(dot(rows[0], rows[0]) + dot(rows[1], rows[1]) + dot(rows[2], rows[2]));
  }
  /// The axes of a part that lies within these.
  LocalAxes then(const LocalAxes& inner) const;

  std::array<Precise, 3> rows;
  Precise origin, shift;
};

/// A height above a surface, and the direction in which it grows.
struct Elevation {
  double height;
  Precise normal;
};

class ConvexSolid {
 public:
  /// Of any kind but a mesh, without its translation and rotation. With `faceted`, a round part is the hull
  /// that stands in for it under an uneven scale.
  explicit ConvexSolid(const Shape::Part& part, bool faceted = false);

  /// The stretch of a whole line that lies within the solid.
  struct Chord {
    double entry = -endless, exit = endless;
    /// At the entry, of any length.
    Precise normal;
  };
  /// The ray is in the part's own axes.
  std::optional<Chord> chord(const Ray& ray) const;
  /// In the world, if the point is lower than `within`. It is negative inside, where it is exact.
  std::optional<Elevation> elevation(const LocalAxes& axes, Precise point, double within) const;

 private:
  struct Face {
    Precise normal;
    double offset;
  };
  void add_faces(std::span<const Vector> points, std::span<const int32_t> corners);
  std::optional<Chord> round_chord(const Ray& ray) const;

  /// The solid is what lies behind all the faces and, with a radius, within that of a stretch of Z.
  std::vector<Face> faces_;
  double radius_ = 0, half_shaft_ = 0;
};

}  // namespace scree
