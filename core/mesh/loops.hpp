// Closed paths of points.
#pragma once

#include "core/base/function_ref.hpp"
#include "core/mesh/edges.hpp"

namespace scree {

/// Whether a closed path comes to a point twice.
bool has_repeats(std::span<const int32_t> points);

/// Calls `visit` with each loop that is left when a closed path is parted wherever it meets itself. A loop is
/// given as places in the path, and has three or more. Together the loops have the path's sides, but for
/// those that go straight back.
void for_each_simple_loop(std::span<const int32_t> points, FunctionRef<void(std::span<const int32_t>)> visit);

/// Joins sides, each from its first point to its second, end to start. Calls `visit` with the sides of each
/// closed path, and returns how many sides are on none. Where a path can go on in several ways, it takes the
/// one of the least `cost(side, next side)`.
size_t for_each_closed_path(std::span<const IndexPair> sides, FunctionRef<double(int32_t, int32_t)> cost,
                            FunctionRef<void(std::span<const int32_t>)> visit);

}  // namespace scree
