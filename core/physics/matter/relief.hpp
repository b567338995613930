// One piece of a body's shape as matter meets it, in the piece's own axes.
//
// A convex piece is solid: it gives the height of a point above it, and its facets are only the edges and
// corners that might pass between matter's points. A mesh has no inside, and is all facets.
#pragma once

#include "core/physics/matter/facets.hpp"
#include "core/physics/matter/quad.hpp"
#include "core/physics/rigid/deformation.hpp"

namespace scree::matter {

Span bounds_of(const physics::Collider::Piece& piece);

struct Relief {
  /// The part is the one that the piece was made from.
  Relief(const physics::Collider::Piece& piece, const Shape::Part& part);
  /// In the world's axes. The boxes hold the facets throughout the step.
  explicit Relief(const physics::MovingMesh& mesh);

  bool is_solid() const { return kind != Shape::Kind::Mesh; }
  /// The way out, and the height as its fourth number. For a hull, among these of its planes.
  Quad elevation(Quad place, std::span<const Quad> among) const;

  Shape::Kind kind;
  Quad half{};
  /// Of a sphere or a capsule, whose one facet is its core.
  float radius = 0;
  /// Each is a normal and an offset.
  Quads planes;
  /// `ends` is empty unless it deforms.
  std::vector<Vector> points, ends;
  /// From one of those to the other.
  float farthest_move = 0;
  std::vector<Facet> facets;
  OverlapTree tree;

 private:
  void add_hull(std::span<const Corners> triangles);
  void build_tree();
};

}  // namespace scree::matter
