// How bodies give way to particles within a substep.
//
// A light body that took the impulses of many particles at once would be flung away. So it is moved by
// Newton's method, to where what they give it just pays for its move. Impulses are times the substep.
#pragma once

#include "core/physics/matter/obstacles.hpp"

namespace scree::matter {

/// What some particles do to one body, about its mover's center.
struct Reaction {
  /// A particle of this mass gives `mass * move`. That falls by these shares of the body's own move, along
  /// the normal and across.
  void add(Quad arm, Quad normal, Quad move, float mass, float along, float across) {
    impulse += move * mass;
    turning_impulse += cross(arm, move) * mass;
    const float point = mass * across, rest = mass * std::max(along - across, 0.0F);
    const Quad lever = cross(arm, normal);
    masses += with_fourth(arm * point, point);
    for (size_t axis = 0; axis < 3; ++axis) {
      moments[axis] += arm * (arm[axis] * point);
      normals[axis] += normal * (normal[axis] * rest);
      mixed[axis] += lever * (normal[axis] * rest);
      levers[axis] += lever * (lever[axis] * rest);
    }
  }

  int32_t obstacle = -1;
  Quad impulse{}, turning_impulse{};
  /// Sums for the particles that move with the body: of their arms, their masses as the fourth number, and
  /// products of arms.
  Quad masses{};
  std::array<Quad, 3> moments{};
  /// And for those that do so only along their normals.
  std::array<Quad, 3> normals{}, mixed{}, levers{};
};

class Reactions {
 public:
  /// For one substep of the world.
  Reactions(Obstacles& obstacles, Quad gravity, float duration);

  /// Adds them up, and clears them.
  void take(std::span<Reaction> reactions);
  /// Moves the bodies by what was taken. Returns whether another round would change little.
  bool give_way();
  /// How far a mover has given way in this substep.
  Quad yielded_at(int32_t mover, Quad arm) const {
    return accounts_[mover].move + cross(accounts_[mover].turn, arm);
  }
  /// Ends a substep, with what was taken since the last round.
  void settle();

 private:
  /// How something holds a body up.
  struct Footing {
    Quad down{}, first_move{}, first_turn{};
    /// The impulse for each unit that it moves beyond the first move: down, and in any other way.
    float firmness = 0, grip = 0;
    /// Negative: what takes all of the hold away.
    float least_hold = 0;
  };
  struct Account {
    Reaction sum;
    Quad move{}, turn{};
    /// What it has been given and has not yet moved by.
    Quad owed{}, turning_owed{};
    Footing footing;
  };
  /// How much more it is held up than was foreseen.
  float hold_of(size_t mover) const;
  /// The footing's grip, or less where it slips.
  float grip_of(size_t mover) const;
  /// What it has been given, less what its moves take.
  std::array<Quad, 2> balance_of(size_t mover) const;

  Obstacles& obstacles_;
  float duration_;
  std::vector<Account> accounts_;
  /// The obstacles and their impulses since the last round.
  std::vector<std::pair<int32_t, std::array<Quad, 2>>> taken_;
};

}  // namespace scree::matter
