// The small value types of graphs. They are plain structs so that headers stay light; the linear
// algebra behind them is Eigen's, and eigen.hpp converts.
#pragma once

#include <cmath>

namespace scree {

struct Vector {
  float x = 0, y = 0, z = 0;
  float operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
  bool operator==(const Vector&) const = default;
};

/// A unit quaternion.
struct Rotation {
  float x = 0, y = 0, z = 0, w = 1;
  bool operator==(const Rotation&) const = default;
};

/// Linear RGB.
struct Color {
  float r = 0, g = 0, b = 0;
  bool operator==(const Color&) const = default;
};

/// Scales, then turns, then moves.
struct Transform {
  Vector translation;
  Rotation rotation;
  Vector scale{1, 1, 1};
  bool operator==(const Transform&) const = default;
};

inline Vector operator+(Vector a, Vector b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Vector operator-(Vector a, Vector b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline Vector operator-(Vector a) { return {-a.x, -a.y, -a.z}; }
inline Vector operator*(Vector a, Vector b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
inline Vector operator*(Vector a, float s) { return {a.x * s, a.y * s, a.z * s}; }
inline Vector operator/(Vector a, float s) { return {a.x / s, a.y / s, a.z / s}; }
inline float dot(Vector a, Vector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline Vector cross(Vector a, Vector b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
inline float length(Vector a) { return std::sqrt(dot(a, a)); }
/// Zero for the zero vector.
inline Vector normalize(Vector a) {
  const float size = length(a);
  return size > 0 ? a / size : Vector{};
}
inline bool is_finite(Vector a) { return std::isfinite(a.x) && std::isfinite(a.y) && std::isfinite(a.z); }

Vector operator*(Rotation rotation, Vector vector);
/// `b` first, then `a`.
Rotation operator*(Rotation a, Rotation b);
inline Rotation inverse(Rotation r) { return {-r.x, -r.y, -r.z, r.w}; }
/// The identity for the zero quaternion.
Rotation normalize(Rotation rotation);
Rotation slerp(Rotation from, Rotation to, float t);
/// Where the transform takes a point.
Vector operator*(const Transform& transform, Vector point);

}  // namespace scree
