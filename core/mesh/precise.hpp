// Vectors of doubles, in which products of floats neither overflow nor lose their small terms.
#pragma once

#include <span>

#include "core/geometry/array.hpp"

namespace scree {

/// As a share of a coordinate: what a few roundings to floats may have moved it by.
inline constexpr double float_grain = 0x1p-22;

struct Precise {
  Precise() = default;
  Precise(double x, double y, double z) : x(x), y(y), z(z) {}
  Precise(Vector v) : x(v.x), y(v.y), z(v.z) {}

  double operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
  Vector rounded() const { return {float(x), float(y), float(z)}; }

  friend Precise operator+(Precise a, Precise b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  friend Precise operator-(Precise a, Precise b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  friend Precise operator*(Precise a, double s) { return {a.x * s, a.y * s, a.z * s}; }
  friend double dot(Precise a, Precise b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
  friend Precise cross(Precise a, Precise b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
  }
  friend double length(Precise a) { return std::sqrt(dot(a, a)); }
  /// Zero for the zero vector, and for one that is not finite.
  friend Precise normalize(Precise a) {
    const double size = length(a);
    return size > 0 && std::isfinite(size) ? a * (1 / size) : Precise();
  }

  double x = 0, y = 0, z = 0;
};

struct Flat {
  friend Flat operator-(Flat a, Flat b) { return {a.x - b.x, a.y - b.y}; }
  friend double dot(Flat a, Flat b) { return a.x * b.x + a.y * b.y; }
  friend double cross(Flat a, Flat b) { return a.x * b.y - a.y * b.x; }
  /// It must not be zero.
  friend Flat normalize(Flat a) { return {a.x / std::sqrt(dot(a, a)), a.y / std::sqrt(dot(a, a))}; }
  /// Positive for a turn to the left.
  friend double turn(Flat a, Flat b, Flat c) { return cross(b - a, c - a); }

  double x, y;
};

/// The view against a normal, along the axis nearest to it. Dropping an axis rounds nothing.
struct Projection {
  explicit Projection(Precise normal) {
    int axis = std::abs(normal.x) > std::abs(normal.y) ? 0 : 1;
    if (std::abs(normal.z) >= std::abs(normal[axis])) axis = 2;
    across = (axis + 1) % 3;
    up = (axis + 2) % 3;
    if (normal[axis] < 0) std::swap(across, up);
  }
  Flat operator()(Vector position) const { return {position[across], position[up]}; }

  int across, up;
};

/// A face's normal, with its area as the length.
inline Precise precise_area(View<Vector> positions, std::span<const int32_t> points) {
  const Precise origin = positions[points[0]];
  Precise sum, last = Precise(positions[points[1]]) - origin;
  for (size_t i = 2; i < points.size(); ++i) {
    const Precise next = Precise(positions[points[i]]) - origin;
    sum = sum + cross(last, next);
    last = next;
  }
  return sum * 0.5;
}

}  // namespace scree
