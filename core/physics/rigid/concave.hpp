// Shapes of convex parts, for meshes that move and are not convex.
#pragma once

#include "core/shape/shape.hpp"

namespace scree {

struct ConcaveShape {
  ShapePtr shape;
  /// As in Decomposition.
  float error = 0;
  bool has_shells = false;
};

struct ConcaveLimits {
  bool are_missed_by(const ConcaveShape& made) const;

  float tolerance = 0.02F;
  size_t max_parts = 64;
};

/// A hull for each part that `decompose` gives. If the mesh is closed, the shape holds the mesh's own mass. A
/// run works it out once for all equal meshes.
ConcaveShape concave_shape_of(const Component& mesh, ConcaveLimits limits);

/// The same for the flat mesh of a Prototype, within the default limits. One that is convex, or has no area,
/// gets what hull_of_instance gives.
ConcaveShape concave_shape_of_instance(const ObjectPtr& prototype);

/// Equal for Prototypes that get the same shape.
uint64_t digest_of_instance(const ObjectPtr& prototype);

}  // namespace scree
