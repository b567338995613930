// Outlines that run along each other, as that of a door does along that of its wall.
#pragma once

#include "core/mesh/edges.hpp"
#include "core/mesh/precise.hpp"

namespace scree {

/// The same sides, parted at each point that lies on them, and without the parts that run there and back. Of
/// points at one place, only the first is used.
List<IndexPair> without_shared_parts(std::span<const IndexPair> sides, View<Vector> positions,
                                     Projection flat);

}  // namespace scree
