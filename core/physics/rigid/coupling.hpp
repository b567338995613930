// What another solver needs in order to meet the bodies, and to push them.
#pragma once

#include "core/physics/rigid/deformation.hpp"
#include "core/physics/rigid/glue/clusters.hpp"

namespace scree::physics {

/// A body with all that it is glued to.
struct Whole {
  /// Its center of mass and principal axes.
  Pose pose;
  /// 0 if nothing can move it.
  float mass = 0;
  Vector moments, velocity, angular_velocity;
  /// About that center: what the graph applies, and what it bears.
  Vector force, torque, borne_force, borne_torque;
  bool is_awake = false;
};

class Coupling {
 public:
  Coupling(Bodies& bodies, Clusters& clusters, const Deformation& deformation)
      : bodies_(bodies), clusters_(clusters), deformation_(deformation) {}

  void follow(const Changes& changes, bool timed);
  /// Whether this step's edits may have taken away what something lay on, or put a body in its way.
  bool was_rearranged() const { return was_rearranged_; }

  const Bodies& bodies() const { return bodies_; }
  std::span<const MovingMesh> deforming_meshes() const { return deformation_.meshes(); }
  /// The slot that stands for all the bodies which a push on this one moves.
  BodySlot leader_of(BodySlot slot) const {
    return is_in_free_cluster(slot) ? bodies_.seating.leader_of(slot) : slot;
  }
  /// A kinematic one has the velocities of the first of the remaining substeps.
  Whole whole_of(BodySlot leader, float duration, int remaining) const;

  // These three reach the engine with the next `flush`.
  /// A load about the body's center, until the next call. A sleeper wakes if it differs from what it has.
  void bear(BodySlot slot, Vector force, Vector torque);
  /// Moves an awake whole, and leaves its velocities.
  void nudge(BodySlot leader, Vector shift, Vector turn);
  void wake(BodySlot slot) { bodies_.wake(slot); }
  void flush() { bodies_.flush(clusters_); }

 private:
  bool is_in_free_cluster(BodySlot slot) const;

  Bodies& bodies_;
  Clusters& clusters_;
  const Deformation& deformation_;
  bool was_rearranged_ = false;
};

}  // namespace scree::physics
