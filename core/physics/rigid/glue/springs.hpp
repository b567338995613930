// The algebra of small rigid motions. All motions and loads are measured about one origin, so those of
// several bodies add up with no shifting.
#pragma once

#include "core/mesh/precise.hpp"

namespace scree::physics {

/// A motion, as the shift at the origin and the turn; or a load, as the force and its torque about the
/// origin.
struct Screw {
  static Screw load_at(Precise place, Precise force, Precise torque = {}) {
    return {force, torque + cross(place, force)};
  }
  static Screw motion_at(Precise place, Precise shift, Precise turn) {
    return {shift - cross(turn, place), turn};
  }
  Precise shift_at(Precise place) const { return linear + cross(angular, place); }
  Precise torque_about(Precise place) const { return angular - cross(place, linear); }

  friend Screw operator+(const Screw& a, const Screw& b) {
    return {a.linear + b.linear, a.angular + b.angular};
  }
  friend Screw operator-(const Screw& a, const Screw& b) {
    return {a.linear - b.linear, a.angular - b.angular};
  }
  friend Screw operator*(const Screw& a, double s) { return {a.linear * s, a.angular * s}; }
  Screw& operator+=(const Screw& other) { return *this = *this + other; }
  Screw& operator-=(const Screw& other) { return *this = *this - other; }
  /// The work that a load does over a motion.
  friend double dot(const Screw& a, const Screw& b) {
    return dot(a.linear, b.linear) + dot(a.angular, b.angular);
  }

  Precise linear, angular;
};

/// A symmetric matrix.
struct Tensor {
  static Tensor outer(Precise v) {
    return {v.x * v.x, v.y * v.y, v.z * v.z, v.x * v.y, v.x * v.z, v.y * v.z};
  }
  static Tensor even(double value) { return {value, value, value, 0, 0, 0}; }
  /// The inertia of a unit mass at the end of this arm.
  static Tensor of_arm(Precise arm) { return even(dot(arm, arm)) + outer(arm) * -1; }

  friend Tensor operator+(const Tensor& a, const Tensor& b) {
    return {a.xx + b.xx, a.yy + b.yy, a.zz + b.zz, a.xy + b.xy, a.xz + b.xz, a.yz + b.yz};
  }
  friend Tensor operator*(const Tensor& a, double s) {
    return {a.xx * s, a.yy * s, a.zz * s, a.xy * s, a.xz * s, a.yz * s};
  }
  Precise operator*(Precise v) const {
    return {xx * v.x + xy * v.y + xz * v.z, xy * v.x + yy * v.y + yz * v.z, xz * v.x + yz * v.y + zz * v.z};
  }
  double trace() const { return xx + yy + zz; }
  Tensor inverse() const {
    const Tensor minors{yy * zz - yz * yz, xx * zz - xz * xz, xx * yy - xy * xy,
                        xz * yz - xy * zz, xy * yz - xz * yy, xy * xz - xx * yz};
    return minors * (1 / (xx * minors.xx + xy * minors.xy + xz * minors.xz));
  }

  double xx = 0, yy = 0, zz = 0, xy = 0, xz = 0, yz = 0;
};

/// Resists a motion: alike in every direction at its center, and by a tensor against turning. A sum of these
/// is one again. A body's mass and inertia have the same form, and resist an acceleration.
struct Spring {
  Screw operator*(const Screw& motion) const {
    return Screw::load_at(center, motion.shift_at(center) * stiffness, turning * motion.angular);
  }
  Spring& operator+=(const Spring& other) {
    const double sum = stiffness + other.stiffness;
    if (!(sum > 0)) return *this;
    const Precise apart = other.center - center;
    turning = turning + other.turning + Tensor::of_arm(apart) * (stiffness * other.stiffness / sum);
    center = center + apart * (other.stiffness / sum);
    stiffness = sum;
    return *this;
  }

  double stiffness = 0;
  Precise center;
  Tensor turning;
};

/// Gives the motion at which a spring carries a load.
class Yielding {
 public:
  /// The small addition keeps a spring that is as thin as a line from dividing by zero.
  explicit Yielding(const Spring& spring)
      : give_(1 / spring.stiffness),
        center_(spring.center),
        turning_((spring.turning + Tensor::even(1e-12 * spring.turning.trace())).inverse()) {}

  Screw operator*(const Screw& load) const {
    return Screw::motion_at(center_, load.linear * give_, turning_ * load.torque_about(center_));
  }

 private:
  double give_;
  Precise center_;
  Tensor turning_;
};

}  // namespace scree::physics
