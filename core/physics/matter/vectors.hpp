// Matter's vector attributes, as its solver reads them.
#pragma once

#include "core/matter/matter.hpp"
#include "core/physics/matter/quad.hpp"

namespace scree::matter {

/// In m/s. A point that is faster is slowed to this.
inline constexpr float most_speed = 1000;
inline constexpr float most_acceleration = 1e7F, farthest = 1e9F;

/// Reads vectors faster than a View does.
struct Vectors {
  Vectors(const Attributes& points, const Builtin& attribute) : Vectors(column(points, attribute)) {}
  explicit Vectors(Array given) : array(std::move(given)) {}
  Quad operator[](size_t i) const {
    return Quad{array.plane<float>(0)[i], array.plane<float>(1)[i], array.plane<float>(2)[i], 0};
  }

  Array array;
};

}  // namespace scree::matter
