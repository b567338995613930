// How many substeps matter needs.
#pragma once

#include "core/physics/matter/elements.hpp"

namespace scree::matter {

class Pace {
 public:
  Pace(const Fabric& fabric, const Elements& elements);

  /// In that time, under that gravity, with bodies of that mass near it, and with other forces of that sum.
  int substeps(float time, float gravity, float body_mass, float force) const;

 private:
  /// A cloth or a rope.
  struct Part {
    float mass;
    /// The substeps in a second that keep it from stretching under its own weight on Earth.
    float rate;
  };

  std::vector<Part> parts_;
  float mass_ = 0, soft_mass_ = 0, least_rate_, enough_rate_;
};

}  // namespace scree::matter
