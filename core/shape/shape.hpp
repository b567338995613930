// A collision shape as a plain description. Engines build their own forms from it.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/geometry/geometry.hpp"

namespace scree {

/// How far a plane reaches from its origin.
inline constexpr float plane_reach = 10000;

struct Shape final : Object {
  enum class Kind : uint8_t { Box, Sphere, Capsule, Cylinder, Plane, Hull, Mesh };

  /// Matter of an even density, in a part's own axes.
  struct Filling {
    /// Whether some solid, or nothing at all, is filled like this.
    bool is_sound() const;

    float volume = 0;
    Vector center;
    /// Measured from the center: the means of xx, yy and zz, and of yz, zx and xy.
    Vector squares, products;
  };

  struct Part {
    Kind kind = Kind::Box;
    /// The whole extent of a box, sphere, capsule or cylinder. The last two lie along Z.
    Vector size;
    /// Of a hull or a mesh: vectors, and three indices for each triangle, counterclockwise from outside.
    Array points, triangles;
    /// Where the part lies in the shape.
    Vector translation;
    Rotation rotation;
    /// What it holds in place of its own volume. Of the parts that stand for one mesh, the first holds all.
    std::optional<Filling> filling;
    /// Of a mesh: for each point of the geometry that it was made from, which of `points` that became.
    Array places;
  };

  explicit Shape(std::vector<Part> parts);

  bool has(Kind kind) const;
  size_t add_to(Footprint& footprint) const override;

  /// One, or several for a compound. Compounds do not nest.
  const std::vector<Part> parts;
  /// A hash of the parts: shapes with equal digests are the same shape.
  const uint64_t digest;
};
template <>
struct TypeOf<Shape> : TypeConstant<Type::Shape> {};

using ShapePtr = std::shared_ptr<const Shape>;

/// A mesh that shows the shape, about the body's pivot and before the body's scale. A plane, which has no
/// end, shows as a square of this side.
Component shape_mesh(const Shape& shape, float plane_size = 20);

/// The corners of shape_mesh for one part, in the part's own axes. There are at most 256 on a round part.
std::vector<Vector> part_points(const Shape::Part& part);

/// The shortest turn that takes Z onto a unit vector.
Rotation rotation_from_z(Vector direction);

}  // namespace scree
