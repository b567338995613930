// Moves the grains and the liquid over one step. It is made anew for each, from the attributes and the
// Recollections.
#pragma once

#include <deque>

#include "core/physics/flow/medium.hpp"
#include "core/physics/flow/meetings.hpp"

namespace scree::matter {

class Flow {
 public:
  /// With `is_disturbed`, the graph has put some of the particles or of the bodies where they are.
  Flow(const Attributes& points, std::span<const int32_t> rows, Recollections recollections,
       const physics::Step& step, bool is_disturbed);
  Flow(const Flow&) = delete;
  Flow& operator=(const Flow&) = delete;

  float mass() const;

  // For each substep of the world, in this order.
  /// Adds the bounds that it keeps within, if nothing faster than this hits it.
  void add_regions(const physics::Step& step, float speed, std::vector<Box>& regions);
  /// Returns how many substeps of its own it needs.
  int plan(const physics::Step& step, const Obstacles& obstacles, bool has_cloths);
  void begin(const physics::Step& step, Obstacles& obstacles, std::optional<Cloths> cloths);
  /// For each of those.
  void advance(Obstacles& obstacles);
  /// After the engine has moved the bodies.
  void catch_up(Obstacles& obstacles, const Coupling& coupling);

  /// At the end of the step.
  Recollections store(Attributes& points);

 private:
  struct Member {
    Member(const Attributes& points, const Traits& traits, std::span<const int32_t> rows, Quad origin,
           const physics::Step& step)
        : swarm(points, traits, rows, origin, step), walls(swarm) {}

    Swarm swarm;
    Walls walls;
    std::unique_ptr<Medium> medium;
    Survey survey;
    /// The substeps in a second that would just bear its stiffness.
    float rate = 0;
    /// How far its particles may have gone since they were sorted, and how fast they go now.
    float travel = INFINITY, speed = 0;
  };

  void survey();
  /// Finds what the particles may meet in the next few substeps.
  void look_round(Obstacles& obstacles);

  Traits traits_;
  std::deque<Member> members_;
  Meetings meetings_;
  Quad origin_, up_;
  /// What is lower than this along `up_` has fallen past everything.
  float floor_ = -INFINITY;
  bool is_surveyed_ = false, is_alone_ = false;

  // Of the world's substep in hand.
  std::optional<Cloths> cloths_;
  std::optional<Reactions> reactions_;
  bool is_last_ = false;
  float duration_ = 0, body_speed_ = 0;
  /// The substep before which it must look round again.
  int next_look_ = 0;
};

}  // namespace scree::matter
