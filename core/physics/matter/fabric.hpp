// What some matter is made of, read from its attributes. It holds nothing that a step changes.
#pragma once

#include "core/matter/matter.hpp"
#include "core/physics/matter/graphs.hpp"

namespace scree::matter {

struct Fabric {
  struct Point {
    Vector rest;
    float mass, radius, friction, damping;
    float stretch_stiffness, bend_stiffness, tear_strain, pressure, stiffness, poisson;
    Word group, mask;
    int32_t body, ignored;
    Stuff stuff;
    bool is_pinned, meets_itself, is_sewn;
  };
  struct Edge {
    IndexPair ends;
    float length;
  };
  struct Triangle {
    /// The place of its third point, if the first is at the origin and the second along X.
    std::array<float, 2> apex() const;
    float area() const { return lengths[0] * apex()[1] / 2; }

    std::array<int32_t, 3> points;
    /// Of the side from each point to the next.
    std::array<float, 3> lengths;
  };
  /// An edge with two triangles. The first of them runs along it.
  struct Hinge {
    Edge edge;
    std::array<int32_t, 2> wings;
    /// From each wing to each end.
    std::array<std::array<float, 2>, 2> reaches;
    float angle;
  };
  struct Stitch {
    IndexPair ends;
    float break_force;
  };

  /// The values must have passed `check_values`.
  explicit Fabric(const Component& matter);

  template <size_t count>
  float mean(float Point::* value, const std::array<int32_t, count>& of) const {
    float sum = 0;
    for (const int32_t point : of) sum += points[point].*value;
    return sum / float(count);
  }
  std::vector<Vector> rest_places() const;

  std::vector<Point> points;
  /// Those that have an area.
  std::vector<Triangle> triangles;
  std::vector<Hinge> hinges;
  /// Each has a positive volume at rest.
  std::vector<std::array<int32_t, 4>> tetrahedra;
  /// The edges of the triangles, and the others.
  std::vector<Edge> sides, threads;
  /// Also the edges without a length.
  std::vector<Stitch> stitches;
  /// The edges of all the elements, without the stitches.
  std::vector<IndexPair> links;
  Sweep sweep;
};

/// The attributes that a Fabric is made from.
std::span<const Builtin* const> fabric_attributes();
/// Raises an Error that names the first element with a value that cannot be simulated.
void check_values(const Component& matter);
/// The edges, the stitches that hold and the sides of the faces. Some come twice.
std::vector<IndexPair> links_in(const Component& matter);
/// The parts that hang together by those. All particles that are neither sewn nor attached are one more.
struct Things : Grouping {
  bool flows(size_t point) const { return numbers[point] == flowing; }

  int32_t flowing = 0;
};
Things things_in(const Component& matter);

/// For each edge: the corners whose sides it is, if exactly two triangles have it. The first runs along it.
std::vector<std::array<int32_t, 2>> hinge_corners(const MeshView& matter);
/// In radians, and positive where the surface is convex.
double hinge_angle(Vector from, Vector to, Vector first_wing, Vector second_wing);

}  // namespace scree::matter
