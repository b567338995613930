// The bodies as the particles of a swarm meet them.
//
// For a few substeps, each particle has a few planes that move with the bodies. Planes can miss something, so
// afterwards the way that each has gone is tested against the true shapes, and one that has got through is
// put back.
#pragma once

#include "core/physics/flow/placement.hpp"
#include "core/physics/flow/reactions.hpp"
#include "core/physics/flow/swarm.hpp"

namespace scree::matter {

struct Wetting {
  /// Whether walls drag as on a liquid, and count as more of it.
  bool is_wet = false;
  /// Kinematic.
  float least_viscosity = 0;
};

class Walls {
 public:
  explicit Walls(Swarm& swarm) : swarm_(swarm) {}

  /// Finds the planes for that many substeps. `slack` is how far a particle may go that is now at rest.
  void gather(const Obstacles& obstacles, Wetting wetting, float duration, int substeps, float slack);
  /// Puts back what has passed into or through a body since then. A body may be `jump` from where it was
  /// foreseen.
  void guard(const Obstacles& obstacles, float jump);

  // For a liquid, in each substep and for each chunk.
  /// Adds the walls' shares of the particles' packings, times the factor. `sums` begins at the chunk.
  void add_packings(size_t chunk, float factor, float* sums);
  /// The fourth numbers, times the factor, are the pressures times the volume and the square of the substep.
  void set_pressures(size_t chunk, const Quad* pressures, float factor);

  bool is_felt() const { return is_felt_; }
  /// Of the fastest body that the particles can move, as of the last gathering.
  float free_speed() const { return free_speed_; }
  /// Adds what the particles would do to the bodies, and changes nothing.
  void weigh(const Obstacles& obstacles, Reactions& reactions);
  /// Keeps the particles off the bodies, and moves them over the substep.
  void move(const Obstacles& obstacles, Reactions& reactions);

 private:
  class Gatherer;
  class Resolver;

  struct Wall {
    /// The normal, and its product with a place that touches the wall.
    Quad plane;
    /// How far it moves in a substep, if it deforms.
    Quad drift;
    /// -1 unless it moves with one, and unless its body feels it. The second is among the patch's.
    int32_t mover, reaction;
    float friction;
    /// For a liquid: how much it counts beside the others, how fast its packing grows towards the wall, and
    /// how far the pressure pushes it off. The viscous drag is the share of its sliding that a particle which
    /// touches would lose in a substep.
    float weight, viscous_drag, slope = 0, push = 0;
  };
  /// A particle and its walls. Those that can give way come first.
  struct Touch {
    int32_t particle;
    uint32_t first, count;
    /// Of any of them.
    bool is_felt = false, moves = false;
  };
  /// Of one chunk.
  struct Patch {
    std::vector<Touch> touches;
    std::vector<Wall> walls;
    std::vector<Reaction> reactions;
  };

  /// Whether its walls are still, and do nothing to it in this substep.
  bool is_clear(const Patch& patch, const Touch& touch) const;

  Swarm& swarm_;
  Wetting wetting_;
  float duration_ = 0, free_speed_ = 0;
  bool is_felt_ = false;
  std::vector<Patch> patches_;
  // As at the last gathering.
  int gathered_at_ = 0;
  std::vector<Placement> placements_;
  /// Each particle's place, and how far it can go from there without meeting a body. It is empty if there is
  /// none, and once guarded.
  List<Quad> starts_;
};

/// A liquid's walls count for nothing beyond this many radii.
inline constexpr float wet_reach = 2.8F;

}  // namespace scree::matter
