// How a body's mass is spread. Worked out here, so that every engine moves the same body.
#pragma once

#include <array>

#include "core/physics/rigid/engine.hpp"

namespace scree::physics {

/// A shape filled evenly. Planes and meshes hold no mass, and overlapping parts count twice.
struct Solid {
  explicit Solid(const Shape& shape);

  double volume = 0;
  std::array<double, 3> center{};
  /// The mean of the products of the coordinates, measured from the center.
  std::array<double, 9> spread{};
};

/// The attributes `inertia` and `center_of_mass`, and what the shape last gave for them.
struct MassValues {
  /// Brings those that were not overridden up to date.
  void follow(const Solid& solid, float mass, Vector scale);

  Vector inertia, center, shape_inertia, shape_center;
};

/// The center of mass and the principal axes in the body's own axes, and the moments about those.
struct MassFrame {
  Pose pose;
  Vector moments;
};
MassFrame mass_frame(const Solid& solid, float mass, Vector scale, const MassValues& values);

/// The change of angular velocity from an angular impulse, on a body whose principal axes are `axes`.
inline Vector spin_from(Vector impulse, Rotation axes, Vector moments) {
  const Vector local = inverse(axes) * impulse;
  return axes * Vector{local.x / moments.x, local.y / moments.y, local.z / moments.z};
}

/// The Solid of each row of a table of shapes. A missing shape is empty.
std::vector<Solid> solids_of(const Array& shapes);

/// Stores `inertia` and `center_of_mass` for all the bodies, keeping those that were overridden.
void update_inertia(Attributes& bodies);

}  // namespace scree::physics
