// What a substep did to glued bodies, as loads on their structure. All is in their hub's frame.
#pragma once

#include "core/physics/rigid/glue/clusters.hpp"

namespace scree::physics {

Structure structure_of(const Cluster& cluster, const Bodies& bodies, const Constraints& constraints);

/// What acted on one cluster. Each push has a member second.
struct Actions {
  std::vector<Push> pushes;
  std::vector<Clusters::Pull> pulls;
};

/// Also sets the cluster's `recent_loads`.
Structure::Loading loading_of(Cluster& cluster, const Structure& structure, Actions actions,
                              const Substep& substep, const Bodies& bodies);

}  // namespace scree::physics
