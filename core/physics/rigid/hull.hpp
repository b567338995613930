// Shapes made from geometry.
#pragma once

#include <span>

#include "core/shape/shape.hpp"

namespace scree {

inline constexpr size_t most_hull_corners = 256;

/// The convex hull, reduced to its most telling corners. Flat or straight points are thickened. No
/// points, or all at one place, are an Error.
Shape::Part hull_part(std::span<const Vector> points);
Shape::Part hull_part(const Component& component);

/// The mesh's triangles, with points at the same place merged. A mesh with no area is an Error.
Shape::Part mesh_part(const Component& mesh);

/// The hull of a Prototype's mesh. A run builds it once for as long as the prototype lives.
ShapePtr hull_of_instance(const ObjectPtr& prototype);

}  // namespace scree
