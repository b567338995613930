// Curves through points that are there already.
#pragma once

#include "core/geometry/groups.hpp"

namespace scree {

/// A curve for each group, through its points by rising `order`, which is of floats. `closed` has a bool for
/// each point, of which a curve takes its first point's.
Component curves_from_groups(const Component& source, const Groups& groups, const Array& order,
                             const Array& closed);

/// A curve for each chain of these edges, which ends where other than two of them meet. It runs the way that
/// its first edge does. Each point gets the attributes of the edge that leaves it, or at an end of the one
/// that arrives.
Component curves_from_edges(const Component& source, std::span<const int32_t> edges);

}  // namespace scree
