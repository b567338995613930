// A vector in one SIMD register, for the loops that take one element at a time.
#pragma once

#include <algorithm>
#include <bit>
#include <vector>

#include "core/spatial/overlap_tree.hpp"

namespace scree::matter {

/// The fourth number is 0, unless its holder says otherwise.
using Quad = float __attribute__((vector_size(16)));
using Quads = std::vector<Quad>;

inline Quad quad(Vector v, float fourth = 0) { return Quad{v.x, v.y, v.z, fourth}; }
inline Vector vector_of(Quad q) { return {q[0], q[1], q[2]}; }
inline Quad without_fourth(Quad q) { return __builtin_shufflevector(q, Quad{}, 0, 1, 2, 4); }
inline Quad with_fourth(Quad q, float fourth) { return __builtin_shufflevector(q, Quad{fourth}, 0, 1, 2, 4); }

// These leave the fourth number out.
inline float dot(Quad a, Quad b) {
  const Quad product = a * b;
  return product[0] + product[1] + product[2];
}
inline float length(Quad a) { return std::sqrt(dot(a, a)); }
inline Quad cross(Quad a, Quad b) {
  const auto turned = [](Quad q) { return __builtin_shufflevector(q, q, 1, 2, 0, 3); };
  return turned(a * turned(b) - turned(a) * b);
}
inline Quad normalize(Quad a) {
  const float size = length(a);
  return size > 1e-30F ? without_fourth(a) / size : Quad{};
}
inline Quad limited(Quad a, float most) { return dot(a, a) > most * most ? a * (most / length(a)) : a; }
inline Quad lesser(Quad a, Quad b) { return a < b ? a : b; }
inline Quad greater(Quad a, Quad b) { return a > b ? a : b; }

/// Of four in a row.
inline std::array<Quad, 4> transposed(const Quad* of) {
  const auto fronts = [](Quad a, Quad b) { return __builtin_shufflevector(a, b, 0, 4, 1, 5); };
  const auto backs = [](Quad a, Quad b) { return __builtin_shufflevector(a, b, 2, 6, 3, 7); };
  const Quad a = fronts(of[0], of[2]), b = fronts(of[1], of[3]), c = backs(of[0], of[2]),
             d = backs(of[1], of[3]);
  return {fronts(a, b), backs(a, b), fronts(c, d), backs(c, d)};
}

/// An axis-aligned box, like Box, in SIMD registers.
struct Span {
  void add(Quad point) { add({point, point}); }
  void add(const Span& other) { *this = {lesser(low, other.low), greater(high, other.high)}; }
  Span widened(float by) const { return {low - by, high + by}; }
  bool meets(const Span& other) const {
    const auto apart = (low > other.high) | (other.low > high);
#ifdef __SSE__
    return (__builtin_ia32_movmskps(std::bit_cast<Quad>(apart)) & 7) == 0;
#else
    return (apart[0] | apart[1] | apart[2]) == 0;
#endif
  }
  Box box() const { return {vector_of(low), vector_of(high)}; }

  Quad low = Quad{} + INFINITY, high = Quad{} - INFINITY;
};

/// A rotation as a matrix.
struct Axes {
  explicit Axes(Rotation rotation = {})
      : x(quad(rotation * Vector{1, 0, 0})),
        y(quad(rotation * Vector{0, 1, 0})),
        z(quad(rotation * Vector{0, 0, 1})) {}
  Quad to_world(Quad v) const { return x * v[0] + y * v[1] + z * v[2]; }
  Quad to_local(Quad v) const { return Quad{dot(x, v), dot(y, v), dot(z, v), 0}; }

  Quad x, y, z;
};

/// The bounds of a box that is turned and then moved.
inline Span placed(const Span& box, const Axes& axes, Quad origin) {
  const auto size_of = [](Quad q) { return greater(q, -q); };
  const Quad half = (box.high - box.low) * 0.5F, center = origin + axes.to_world(box.low + half);
  const Quad reach = size_of(axes.x) * half[0] + size_of(axes.y) * half[1] + size_of(axes.z) * half[2];
  return {center - reach, center + reach};
}

}  // namespace scree::matter
