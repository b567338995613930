#include "core/physics/rigid/glue/masses.hpp"

#include <Eigen/Eigenvalues>

#include "core/geometry/eigen.hpp"

namespace scree::physics {

Spring mass_of(const Bodies& bodies, BodySlot slot, const Pose& pose) {
  const Vector moments = bodies[slot].frame.moments;
  const auto about = [&](Precise axis) { return Tensor::outer(turned(pose.rotation, axis)); };
  return {bodies.values(slot).mass, pose.position,
          about({1, 0, 0}) * moments.x + about({0, 1, 0}) * moments.y + about({0, 0, 1}) * moments.z};
}

MassFrame principal_frame(const Spring& mass) {
  const auto [xx, yy, zz, xy, xz, yz] = mass.turning;
  Eigen::Matrix3d tensor;
  tensor << xx, xy, xz, xy, yy, yz, xz, yz, zz;
  Eigen::Matrix3d axes =
      Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d>().computeDirect(tensor).eigenvectors();
  if (axes.determinant() < 0) axes.col(0) *= -1;
  const Eigen::Quaterniond turn = Eigen::Quaterniond(axes).normalized();
  const auto about = [&](const Eigen::Vector3d& axis) {
    return float((turn * axis).dot(tensor * (turn * axis)));
  };
  return {{mass.center.rounded(), from_eigen(turn.cast<float>())},
          {about({1, 0, 0}), about({0, 1, 0}), about({0, 0, 1})}};
}

}  // namespace scree::physics
