// A soft volume gives a strength at every place. It is an immutable tree of plain data whose branches
// may be shared, and null is the volume of strength 0.
#pragma once

#include <memory>
#include <vector>

#include "core/field/field.hpp"
#include "core/geometry/geometry.hpp"

namespace scree {

/// A point p lies dot(normal, p) - offset outside it.
struct BoundingPlane {
  Vector normal;
  float offset = 0;
};

struct ExactSolid;

struct SoftVolume final : Object {
  /// Where its own strength s comes from.
  enum class Kind : uint8_t {
    Planes,     ///< 1 inside all the planes, fading to 0 at `distance` outside any.
    Union,      ///< The largest of the parts; 0 of none.
    Intersect,  ///< The smallest of the parts; 1 of none.
    Solid,      ///< 1 inside the solid, fading to 0 at `distance` from it.
  };

  SoftVolume() = default;
  SoftVolume(const SoftVolume&) = delete;
  SoftVolume& operator=(const SoftVolume&) = delete;
  ~SoftVolume() override;
  size_t add_to(Footprint& footprint) const override;

  Kind kind = Kind::Union;
  std::vector<BoundingPlane> planes;
  std::shared_ptr<const ExactSolid> solid;
  float distance = 0;
  std::vector<std::shared_ptr<const SoftVolume>> parts;
  /// The strength is `outside` where s is 0, `inside` where it is 1, and linear between.
  float inside = 1;
  float outside = 0;
};
template <>
struct TypeOf<SoftVolume> : TypeConstant<Type::SoftVolume> {};

/// The strength at a position, which is single if the position is. One that is not finite is outside
/// every plane.
Field<float> strength(const std::shared_ptr<const SoftVolume>& volume, const Field<Vector>& position);

/// The strength at each of an array of vectors.
Array sample(const std::shared_ptr<const SoftVolume>& volume, const Array& positions);

}  // namespace scree
