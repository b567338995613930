// Points that keep their places on bodies, over one substep of the world.
//
// A light rope could not pull a heavy body through a point of its own weight. So while the elements are
// solved, each such point carries a share of its body's mass, and what it was pulled by is then passed on.
#pragma once

#include "core/physics/matter/fabric.hpp"
#include "core/physics/matter/obstacles.hpp"

namespace scree::matter {

struct Tie {
  int32_t point, body;
  Vector anchor;
  float hold;
};

/// Without the pinned points, and those whose body is not one of that many.
std::vector<Tie> ties_of(const Component& matter, size_t body_count);

class Attachments {
 public:
  /// After the bodies' `begin`.
  Attachments(std::span<const Tie> ties, const physics::Bodies& bodies, Points& points, Obstacles& obstacles);

  /// Before and after the elements.
  void load();
  void pull();
  /// The points that were pulled harder than they hold, after the last of the substeps.
  std::vector<int32_t> broken(float duration) const;

 private:
  struct Held {
    int32_t point, obstacle;
    float hold, mass, share;
    /// The place's arm at first, and how far the point was from it: at once, and what is made up gradually.
    Quad first_arm, start, lag;
    Quad arm{}, goal{}, impulse{};
  };

  /// The shift that puts the point on its place at the end of the substep.
  Quad goal_of(const Held& held) const;
  void pass_on(Held& held, Quad impulse);

  Points& points_;
  Obstacles& obstacles_;
  std::vector<Held> all_;
};

}  // namespace scree::matter
