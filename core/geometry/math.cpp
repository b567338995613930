#include "core/geometry/math.hpp"

#include "core/geometry/eigen.hpp"

namespace scree {

Vector operator*(Rotation rotation, Vector vector) {
  return from_eigen(to_eigen(rotation) * to_eigen(vector));
}

Rotation operator*(Rotation a, Rotation b) { return from_eigen(to_eigen(a) * to_eigen(b)); }

Rotation normalize(Rotation rotation) {
  const Eigen::Quaternionf q = to_eigen(rotation);
  return q.squaredNorm() == 0 ? Rotation{} : from_eigen(q.normalized());
}

Rotation slerp(Rotation from, Rotation to, float t) {
  return from_eigen(to_eigen(from).slerp(t, to_eigen(to)));
}

Vector operator*(const Transform& transform, Vector point) {
  return transform.rotation * (point * transform.scale) + transform.translation;
}

}  // namespace scree
