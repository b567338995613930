// What air does to matter: the wind on its faces and ropes, and the pressure within a cloth.
#pragma once

#include "core/physics/matter/fabric.hpp"
#include "core/physics/matter/facets.hpp"
#include "core/physics/matter/points.hpp"

namespace scree::matter {

class Air {
 public:
  explicit Air(const Fabric& fabric);

  /// Adds the wind's accelerations over that time. A wind's fourth number is the air's density.
  void blow(const Points& points, std::span<const Quad> velocities, std::span<const Quad> winds, float time,
            std::span<Quad> accelerations) const;
  void press(Points& points, float duration) const;
  /// The sum of the forces of the pressure at rest.
  float pressing_force() const { return pressing_force_; }

 private:
  struct Wall {
    Corners points;
    float pressure, area;
  };

  const Fabric& fabric_;
  /// The triangles of cloth, and those of soft bodies that the air reaches.
  std::vector<Corners> sheets_, outsides_;
  std::vector<Wall> walls_;
  float pressing_force_ = 0;
};

}  // namespace scree::matter
