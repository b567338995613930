// Each particle's neighbors, laid out for a vector with a lane for each particle of a batch.
#pragma once

#include "core/physics/flow/swarm.hpp"

namespace scree::matter {

/// Only particles that were put at one place have more. Each then sees some of the others.
inline constexpr size_t most_neighbors = 255;

/// A particle's index, doubled. An address can scale a number by 8 but not by 16, the size of a Quad.
enum class Neighbor : uint32_t {};
inline Neighbor as_neighbor(size_t particle) { return Neighbor(2 * particle); }
inline int32_t particle_of(Neighbor neighbor) { return int32_t(uint32_t(neighbor) / 2); }
inline const Quad* at(const Quad* values, Neighbor neighbor) {
  return reinterpret_cast<const Quad*>(reinterpret_cast<const std::byte*>(values) +
                                       size_t(neighbor) * sizeof(Quad) / 2);
}

/// One neighbor of each particle of a batch. One that has no more gets the particle after the last.
using Row = std::array<Neighbor, row_size>;

/// Those of one chunk of the swarm.
struct Table {
  std::span<const Row> of(size_t batch) const {
    return {rows.data() + starts[batch], rows.data() + starts[batch + 1]};
  }

  List<Row> rows;
  /// By batch.
  std::array<uint32_t, chunk_size / row_size + 1> starts{};
  /// The highest neighbor.
  int32_t last = 0;
};

struct Search {
  /// Two particles are neighbors within this distance.
  float reach;
  /// If it is positive, they must also be within this of touching, and only the first of the two lists the
  /// other.
  float gap = 0;
};

/// Sorts the swarm and lists its neighbors. Returns each particle's former index.
Array sort_and_search(Swarm& swarm, Span bounds, Search search, std::vector<Table>& tables);

}  // namespace scree::matter
