// The triangles, bends and tetrahedra of some matter, arranged for threads and vectors.
//
// The points are cut into bands. The elements that lie within one band are a task, and those that are left
// lie within bands that are shifted by half. In a task, elements are colored so that a batch shares no point.
// None of this depends on the number of threads.
#pragma once

#include "core/physics/matter/fabric.hpp"
#include "core/physics/matter/kernels.hpp"
#include "core/physics/matter/points.hpp"

namespace scree::matter {

/// With substeps of t seconds, a cloth whose points weigh m is at most as stiff as this times m / t².
inline constexpr float stiffness_per_mass = 2;
/// A cloth under its own weight takes this many substeps in a second, unless fewer make it as stiff as it
/// should be.
inline constexpr float usual_rate = 1200;
inline constexpr float highest_rate = 64 * 60;

/// The masses to move the points with. The whole pull of a pin passes through the few triangles round it,
/// which would stretch far if they were as light as the rest. They hardly move, so their inertia does not
/// show.
std::vector<float> inertias_of(const Fabric& fabric);

class Elements {
 public:
  explicit Elements(const Fabric& fabric);

  void solve(Points& points, float duration) const;
  /// The substeps in a second at which its triangles, and all its other elements, are as stiff as they should
  /// be.
  float rate_for_stretching() const { return stretching_rate_; }
  float rate_for_the_rest() const { return other_rate_; }

 private:
  /// The tasks of each may run side by side.
  std::array<std::vector<Task>, 3> phases_;
  float stretching_rate_ = 0, other_rate_ = 0;
};

}  // namespace scree::matter
