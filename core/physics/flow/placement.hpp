// Where a piece of a body is at one moment, as a swarm's places count.
#pragma once

#include "core/physics/flow/nearest.hpp"
#include "core/physics/matter/obstacles.hpp"

namespace scree::matter {

struct Placement {
  Placement(const Obstacles& obstacles, const Piece& piece, Quad origin)
      : relief(piece.relief), center(-origin), progress(obstacles.progress()) {
    if (deforms()) return;
    const Mover& mover = obstacles.mover_of(piece.obstacle);
    center = mover.origin - origin + mover.shift + piece.center;
    axes = piece.axes;
  }

  bool deforms() const { return !relief->ends.empty(); }
  Quad to_local(Quad place) const { return axes.to_local(place - center); }
  Quad to_world(Quad local) const { return center + axes.to_world(local); }
  /// In the piece's axes, and from that place.
  TriangleCorners corners_of(int32_t facet, Quad from) const {
    const auto corner = [&](size_t number) {
      const int32_t point = relief->facets[facet].points[number];
      const Quad first = quad(relief->points[point]);
      return deforms() ? first - from + (quad(relief->ends[point]) - first) * progress : first - from;
    };
    return {corner(0), corner(1), corner(2)};
  }

  const Relief* relief;
  Quad center;
  Axes axes = Axes();
  /// The share of the step that is done.
  float progress;
};

}  // namespace scree::matter
