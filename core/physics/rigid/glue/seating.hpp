// Which bodies are glued together, and all that must be saved of that.
#pragma once

#include "core/physics/rigid/glue/springs.hpp"
#include "core/physics/rigid/wobble.hpp"

namespace scree::physics {

/// Bodies that are glued together, as the one body that an engine has in the slot of their leader.
struct Hub {
  /// Their center of mass and principal axes.
  Pose pose;
  float mass = 0;
  Vector moments;
  /// The static or kinematic body that they are anchored to, and their pose in its frame.
  BodySlot carrier = the_world;
  Pose on_carrier;
  Wobble wobble;
  Word was_awake = 0;
  /// Whether the seats' motions are those of the present bonds.
  Word is_solved = 0;
};

/// A body's place among those that it is glued to. All is in the hub's frame.
struct Seat {
  /// The one in the lowest slot, or `the_world` for a body that is not glued.
  BodySlot leader = the_world;
  Pose pose;
  /// How far it has given way, and under which load.
  Screw motion, solved_load;
  /// What blows and contacts have done to it of late.
  Screw recent_load;
};

struct Seating {
  BodySlot leader_of(BodySlot slot) const {
    return size_t(slot) < seats.size() ? seats[slot].leader : the_world;
  }
  bool is_glued(BodySlot slot) const { return leader_of(slot) != the_world; }

  /// By slot. Both are empty until the world has glue.
  std::vector<Seat> seats;
  std::vector<Hub> hubs;
  /// Pairs that overlapped when they came loose, and still do.
  std::vector<std::array<BodySlot, 2>> parting;
};

}  // namespace scree::physics
