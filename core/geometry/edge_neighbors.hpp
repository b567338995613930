#pragma once

#include "core/geometry/neighbors.hpp"

namespace scree {

/// Row i lists, once each and in rising order, the other points that these edges join to point i. An edge
/// to the world joins none.
Neighbors neighbors_along_edges(const Component& component, std::span<const int32_t> edges);

}  // namespace scree
