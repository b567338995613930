// The contacts of matter's points with the convex pieces of bodies.
#pragma once

#include "core/physics/matter/contact.hpp"
#include "core/physics/matter/fabric.hpp"

namespace scree::matter {

inline bool collides(const Fabric::Point& point, const Obstacle& obstacle) {
  return (point.group & obstacle.mask) != 0 && (obstacle.group & point.mask) != 0 &&
         point.ignored != obstacle.row && point.body != obstacle.row;
}
inline float friction_between(float a, float b) { return std::sqrt(a * b); }

/// For one range of the points, so that ranges can be worked on side by side.
class SolidContacts {
 public:
  SolidContacts(const Fabric& fabric, size_t begin, size_t end)
      : fabric_(&fabric), begin_(begin), origins_(end - begin) {}

  /// Finds this substep's contacts, and solves those with bodies that feel nothing.
  void find(Points& points, Obstacles& obstacles, float duration);

  std::vector<Contact> resting, felt;

 private:
  struct Near {
    int32_t point, piece;
    /// Those of a hull that may be the highest.
    uint32_t first_plane, plane_count;
    float radius, friction;
  };

  bool has_strayed(const Points& points) const;
  void gather(const Points& points, const Obstacles& obstacles, float duration);
  void consider(const Points& points, const Obstacles& obstacles, int32_t point, int32_t piece);

  const Fabric* fabric_;
  size_t begin_;
  /// Each point's shift when `near_` was made, and as the fourth number how far it may go from there.
  Quads origins_;
  std::vector<Near> near_;
  Quads planes_;
};

}  // namespace scree::matter
