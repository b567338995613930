// Conversions to Eigen, for source files that do linear algebra. Never include this from a header.
#pragma once

#include <Eigen/Geometry>

#include "core/geometry/math.hpp"

namespace scree {

inline Eigen::Vector3f to_eigen(Vector v) { return {v.x, v.y, v.z}; }
inline Eigen::Quaternionf to_eigen(Rotation r) { return {r.w, r.x, r.y, r.z}; }
inline Vector from_eigen(const Eigen::Vector3f& v) { return {v.x(), v.y(), v.z()}; }
inline Rotation from_eigen(const Eigen::Quaternionf& q) { return {q.x(), q.y(), q.z(), q.w()}; }

}  // namespace scree
