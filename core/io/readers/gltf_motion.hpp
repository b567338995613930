// Where a glTF's node is at one moment, and how fast that changes.
#pragma once

#include <array>

#include "core/mesh/precise.hpp"

namespace scree::io {

/// A translation, a rotation and a scale, or their rates, in the order of GltfPath.
using GltfTrs = std::array<std::array<double, 4>, 3>;

inline Precise times_each(Precise a, Precise b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
inline Precise signs_of(Precise v) {
  return {std::copysign(1.0, v.x), std::copysign(1.0, v.y), std::copysign(1.0, v.z)};
}

struct Affine {
  static Affine zero() { return {{}, {}, {}, {}}; }
  Precise linear(Precise v) const { return x * v.x + y * v.y + z * v.z; }
  Affine operator*(const Affine& inner) const {
    return {linear(inner.x), linear(inner.y), linear(inner.z), linear(inner.offset) + offset};
  }

  Precise x{1, 0, 0}, y{0, 1, 0}, z{0, 0, 1}, offset;
};

/// A unit quaternion.
struct Turn {
  Precise operator()(Precise p) const { return p + cross(v, cross(v, p) + p * w) * 2; }
  Turn operator*(const Turn& inner) const {
    return {inner.v * w + v * inner.w + cross(v, inner.v), w * inner.w - dot(v, inner.v)};
  }

  Precise v;
  double w = 1;
};

struct GltfMotion {
  static GltfMotion of(const GltfTrs& trs, const GltfTrs& rates = {}) {
    const auto vector = [](const std::array<double, 4>& n) { return Precise(n[0], n[1], n[2]); };
    const Precise scale = vector(trs[2]), spin = vector(rates[1]), growth = vector(rates[2]);
    const Turn turn{vector(trs[1]), trs[1][3]};
    const Precise x = turn({1, 0, 0}), y = turn({0, 1, 0}), z = turn({0, 0, 1});
    const Affine pose{x * scale.x, y * scale.y, z * scale.z, vector(trs[0])};
    return {pose,
            {cross(spin, pose.x) + x * growth.x, cross(spin, pose.y) + y * growth.y,
             cross(spin, pose.z) + z * growth.z, vector(rates[0])},
            turn,
            scale,
            spin};
  }

  GltfMotion operator*(const GltfMotion& inner) const {
    const Affine carried = rate * inner.pose;
    // Under a mirror, a turn becomes its mirror image.
    const Precise signs = signs_of(scale), flip = signs * (signs.x * signs.y * signs.z);
    return {pose * inner.pose,
            {carried.x + pose.linear(inner.rate.x), carried.y + pose.linear(inner.rate.y),
             carried.z + pose.linear(inner.rate.z), carried.offset + pose.linear(inner.rate.offset)},
            turn * Turn{times_each(inner.turn.v, flip), inner.turn.w},
            times_each(scale, inner.scale),
            spin + turn(times_each(inner.spin, flip))};
  }

  /// Only the translation, or with -1 its reverse.
  GltfMotion shift(double sign = 1) const {
    return {{.offset = pose.offset * sign}, {{}, {}, {}, rate.offset * sign}};
  }

  Affine pose, rate = Affine::zero();
  /// The products of the nodes' own rotations and scales. Unlike what could be found from the pose, they do
  /// not jump when it is mirrored, and are known when it is flat.
  Turn turn;
  Precise scale{1, 1, 1};
  /// The angular velocity of `turn`.
  Precise spin;
};

}  // namespace scree::io
