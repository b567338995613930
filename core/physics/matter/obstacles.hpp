// The bodies near some matter, over one substep of the world.
//
// Matter takes many short substeps in that time, and a body that it pushes has to give way in each of them.
// So here the bodies are moved along with it, under their loads and under what held them up the last time.
// Afterwards each is given the mean force that it got, and the engine takes its substep.
#pragma once

#include "core/physics/matter/points.hpp"
#include "core/physics/matter/scenery.hpp"
#include "core/physics/world/solver.hpp"

namespace scree::matter {

/// A body with all that it is glued to. Impulses are times the substep, so that they move it.
struct Mover {
  Quad moved_at(Quad arm) const { return move + cross(turn, arm); }
  Quad turn_from(Quad impulse) const { return principal.to_world(principal.to_local(impulse) * agility); }
  float mobility_at(Quad arm, Quad direction) const {
    return mobility + dot(cross(arm, direction), turn_from(cross(arm, direction)));
  }
  /// The most in any direction.
  float mobility_at(Quad arm) const;
  void push(Quad arm, Quad impulse) {
    move += impulse * mobility;
    turn += turn_from(cross(arm, impulse));
  }
  /// From its center at the start of the substep.
  Quad arm_to(const Points& points, size_t point) const {
    return without_fourth(points.base[point]) - origin + (points.start[point] - shift);
  }
  /// How far the place that began at this arm is from there, at the start of the substep.
  Quad shift_at(Quad first_arm) const { return shift + (turned.to_world(first_arm) - first_arm); }

  BodySlot leader;
  physics::Whole given;
  std::optional<Acquaintance> known;
  /// The inverses of its mass and of its moments.
  float mobility = 0;
  Quad agility{};
  bool moves = false;
  Quad origin{}, acceleration{}, turning_acceleration{};

  /// From the start of the world's substep to the start of this one.
  Quad shift{};
  Rotation rotation;
  Axes turned = Axes(), principal = Axes();
  /// In this substep.
  Quad move{}, turn{};
};

struct Obstacle {
  BodySlot slot;
  int32_t mover, row;
  float friction;
  Word group, mask;
  /// Whether what it gets from matter counts.
  bool feels;
  /// About its mover's center.
  Quad impulse{}, turning_impulse{};
};

struct Piece {
  Quad to_local(Quad arm) const { return axes.to_local(arm - center); }

  const Relief* relief;
  int32_t obstacle;
  /// From its mover's center, at the start of the world's substep and of this one.
  Quad first_center, center;
  Axes first_axes, axes;
  /// All that it may reach, and how far a point of it may go.
  Span bounds;
  float travel;
  /// How far it reaches from that center.
  float radius = 0;
};

class Obstacles {
 public:
  /// Takes the bodies that may come into these regions, and those that are `held`. Both lists of slots are
  /// sorted.
  Obstacles(Scenery& scenery, const Coupling& coupling, const physics::Step& step,
            std::span<const Box> regions, std::span<const BodySlot> held,
            std::span<const Acquaintance> known);

  /// Null if it is none of them.
  const Obstacle* find(BodySlot slot) const;
  Mover& mover_of(int32_t obstacle) { return movers[all[obstacle].mover]; }
  const Mover& mover_of(int32_t obstacle) const { return movers[all[obstacle].mover]; }
  /// Counts an impulse that has moved the mover already.
  void count(int32_t obstacle, Quad arm, Quad impulse) {
    all[obstacle].impulse += impulse;
    all[obstacle].turning_impulse += cross(arm, impulse);
  }
  /// How far a point of a deforming piece moves in a substep, and where it was at the start of the world's.
  Quad drift_of(const Relief& relief, int32_t point) const;
  Quad first_arm_of(const Piece& piece, int32_t point) const;
  /// The most that a point of the piece has within a ball: in m/s as the world's substep began, and in each
  /// substep from now on.
  float speed_of(const Piece& piece, Quad center, float radius) const;
  float pace_of(const Piece& piece, Quad center, float radius) const;
  /// The share of the step that is done.
  float progress() const {
    return (float(world_substeps_ - remaining_) + float(done) / float(substeps)) / float(world_substeps_);
  }
  float movable_mass() const;
  float top_speed() const;

  void begin(int substeps);
  /// Around each substep.
  void predict();
  void advance();
  /// Loads the bodies with what they got.
  void end(Coupling& coupling) const;
  // After the engine's substep.
  /// Puts the movers where the engine has them. Returns how far that moved a point of a piece, at most.
  float catch_up(const Coupling& coupling);
  std::vector<Acquaintance> acquaintances(const Coupling& coupling) const;

  std::vector<Obstacle> all;
  std::vector<Mover> movers;
  std::vector<Piece> pieces;
  OverlapTree tree;
  /// The substeps that are done, and all of them.
  int done = 0, substeps = 0;

 private:
  void add_mover(const Coupling& coupling, BodySlot leader, std::span<const Acquaintance> known);
  void place_pieces();
  void add_pieces(Scenery& scenery, const Coupling& coupling, const OverlapTree& regions);

  Vector gravity_;
  float time_, duration_ = 0;
  /// The world's substeps in this step, and those that are left.
  int world_substeps_, remaining_;
};

}  // namespace scree::matter
