// Which matter is awake. A thing is all that hangs together. It sleeps once it has been slow for half a
// second, and so have all things and bodies near it.
#pragma once

#include "core/physics/matter/fabric.hpp"
#include "core/physics/matter/scenery.hpp"
#include "core/physics/world/solver.hpp"

namespace scree::matter {

/// Whether all of the points have been slow for long enough.
bool has_been_still(const Attributes& points);

class Rest {
 public:
  /// At the start of a step. It checks the points' motion and loads, and takes over their edits, so that
  /// `last_position` is where each starts.
  Rest(Attributes& points, const Grouping& things, const physics::Step& step, bool wakes_all);

  /// Whether the graph has put a point elsewhere that is not pinned.
  bool was_moved() const { return was_moved_; }
  /// The points of the things that are awake. The others are given no velocity.
  std::vector<int32_t> awake_rows(Attributes& points, const Grouping& things, Scenery& scenery,
                                  const Coupling& coupling);
  /// At the end of the step, which may have added points.
  void finish(Attributes& points, const Things& things) const;

 private:
  struct Thing {
    void add(const Thing& other) {
      bounds.add(other.bounds);
      still = std::min(still, other.still);
      reach = std::max(reach, other.reach);
      is_moved = is_moved || other.is_moved;
      is_left = is_left || other.is_left;
    }

    Span bounds;
    float still = INFINITY, reach = 0;
    /// Whether the graph moved some of its free points, and whether it left some.
    bool is_moved = false, is_left = false;
    bool is_awake = false;
  };

  /// Wakes the things near an awake body, and links those that are near one dynamic body.
  std::vector<IndexPair> links_through_bodies(const Attributes& points, const Grouping& things,
                                              const OverlapTree& tree, Scenery& scenery,
                                              const Coupling& coupling);

  std::vector<Thing> things_;
  std::vector<int32_t> awake_;
  Array starts_, first_velocities_;
  Quad gravity_;
  float time_;
  bool was_moved_ = false;
};

}  // namespace scree::matter
