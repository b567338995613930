// How the files' colors and axes map to ours. Texture coordinates are `uv_attribute`.
#pragma once

#include <algorithm>
#include <cmath>
#include <string_view>

#include "core/geometry/builtin.hpp"

namespace scree::io {

/// The float attribute that goes with `color`.
inline constexpr std::string_view alpha_attribute = "alpha";

/// From 0 to 1, and 0 for what is not a number.
inline float saturate(float value) { return value > 0 ? std::min(value, 1.0F) : 0; }

inline float from_srgb(float encoded) {
  return encoded <= 0.04045F ? encoded / 12.92F : std::pow((encoded + 0.055F) / 1.055F, 2.4F);
}
inline float to_srgb(float linear) {
  return linear <= 0.0031308F ? linear * 12.92F : 1.055F * std::pow(linear, 1 / 2.4F) - 0.055F;
}
inline uint8_t to_byte(float fraction) { return static_cast<uint8_t>(std::lrint(saturate(fraction) * 255)); }

/// The vectors on points, apart from normals, that turn with the up axis.
inline constexpr const Builtin* turning_vectors[] = {&builtin::position, &builtin::velocity, &builtin::force,
                                                     &builtin::angular_velocity, &builtin::torque};

// Subtracting from zero, unlike negating, never makes a negative zero.
inline Vector from_y_up(Vector v) { return {v.x, 0 - v.z, v.y}; }
inline Vector to_y_up(Vector v) { return {v.x, v.z, 0 - v.y}; }
inline Rotation from_y_up(Rotation r) { return {r.x, 0 - r.z, r.y, r.w}; }
inline Rotation to_y_up(Rotation r) { return {r.x, r.z, 0 - r.y, r.w}; }
/// A scale, in either direction.
inline Vector swap_up(Vector scale) { return {scale.x, scale.z, scale.y}; }

}  // namespace scree::io
