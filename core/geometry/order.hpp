// Component::order, by which a neighbor list knows the points that its rows belong to.
//
// It is a fingerprint, taken when points are made and whenever some are added, removed or reordered. Other
// edits leave it alone. It comes from the contents only, so two nodes that give the same points agree on it,
// and so do two runs of which one kept the list in a cache.
#pragma once

#include "core/geometry/geometry.hpp"

namespace scree {

/// Set in the order of whatever was read from a bake. The points or lists that shared that order are made
/// anew by the run that reads it, under another, so it goes with any order.
inline constexpr uint64_t restored_order = uint64_t{1} << 63U;

/// For new points. It reads their number and a few positions, so it takes no time.
uint64_t order_of_new(const Attributes& points);

/// For points that were picked from others. It also reads every id, so that no swap goes unnoticed.
uint64_t order_of_picked(const Attributes& points);

/// For the points of one order followed by those of another.
uint64_t order_of_joined(uint64_t first, uint64_t second);

}  // namespace scree
