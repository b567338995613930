// A world's glue, from step to step: it measures the bonds, breaks them, and lets the pieces part.
#pragma once

#include "core/physics/rigid/glue/clusters.hpp"

namespace scree::physics {

class Glue {
 public:
  Glue(Clusters& clusters, Bodies& bodies, Constraints& constraints)
      : clusters_(clusters), bodies_(bodies), constraints_(constraints) {}

  /// For a new engine, after the bodies and the constraints.
  void populate();
  /// After the bodies and the constraints have followed their attributes.
  void follow(const Changes& of_bodies);
  /// After a substep, while the bodies are as they were before it. Returns whether something came loose.
  bool measure(const Substep& substep);
  /// Counts the last measurement toward the bonds' attributes.
  void accept_measurement();
  /// Parts the clusters whose bonds have broken, where the bodies are now.
  void regroup(std::span<const BodySlot> loosened = {}, std::span<const BodySlot> reformed = {});
  /// Lets the pieces collide that no longer overlap.
  void follow_parting();

 private:
  /// Gives the numbers of the bonds that broke.
  Structure::Breakage measure(Cluster& cluster, const Structure::Loading& loading);
  void add_torn_anchors(const Cluster& cluster, Structure::Breakage& breakage) const;
  void exclude_parting(int change);

  Clusters& clusters_;
  Bodies& bodies_;
  Constraints& constraints_;
};

}  // namespace scree::physics
