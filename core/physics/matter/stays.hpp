// Keeps a fine cloth from stretching. A substep carries a pull across one triangle, so the finer they are,
// the softer the cloth would be. Here its points are gathered into patches, and those into larger ones, and
// stays between the patches' centers make up the stiffness that the level below lacks. A stay only pulls, so
// the cloth still folds.
#pragma once

#include "core/physics/matter/fabric.hpp"
#include "core/physics/matter/points.hpp"

namespace scree::matter {

class Stays {
 public:
  /// Cloth that can tear gets none, since they would hold a tear shut.
  Stays(const Fabric& fabric, std::span<const float> inertias);

  /// After the bases have changed.
  void follow(const Points& points);
  void solve(Points& points, float duration);

 private:
  struct Stay {
    int32_t first, second;
    float length;
    /// The cloth's stiffness; the mass that limits the level below; and what turns the lack into a spring.
    float stiffness, member_mass, shape;
  };
  struct Level {
    size_t size() const { return base.size(); }

    /// The members are points, or the patches of the level below.
    Adjacency members;
    /// By member: its share of its patch's mass.
    std::vector<float> shares;
    std::vector<Stay> stays;
    /// As for Points. `start` is the shift before the stays.
    Quads base, shift, start;
  };
  struct Patch;

  std::vector<Patch> add_level(std::span<const Patch> members, std::vector<GroupLink>& links);

  std::vector<Level> levels_;
};

}  // namespace scree::matter
