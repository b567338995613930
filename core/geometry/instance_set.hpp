// The meshes and pieces that points can be given to show.
#pragma once

#include <span>

#include "core/geometry/geometry.hpp"

namespace scree {

class InstanceSet {
 public:
  /// A geometry's mesh is one choice, and so is each of its instances. A piece loses its position, and its
  /// rotation and scale become part of its mesh, so that it stands on a point as it stood on its pivot.
  explicit InstanceSet(std::span<const Geometry> sources);

  size_t size() const { return choices_.size(); }

  /// Gives each selected point the choice that it picks, counting round past either end. The name, color,
  /// radius and custom attributes of pieces come along, unless the points have their own.
  void place(Attributes& points, const Array& picks, const Array& selected) const;

 private:
  Attributes choices_;
};

/// The low and the high corner of the box round each point's instance, in the instance's own axes and
/// before its scale. Both are zero for a point that shows none.
std::array<Array, 2> instance_bounds(const Attributes& points);

}  // namespace scree
