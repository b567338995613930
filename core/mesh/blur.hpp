// Evening values out between neighbors.
#pragma once

#include "core/mesh/plain_mesh.hpp"

namespace scree {

/// For each point those that an edge joins to it, or for each face those that alone share an edge with it.
Adjacency neighbors_on(const MeshView& mesh, Domain domain);

/// Moves each value by its weight of the way to the mean of its neighbors', that many times. The planes are
/// floats.
Array blur(Array values, const Adjacency& neighbors, const Array& weights, int iterations);

}  // namespace scree
