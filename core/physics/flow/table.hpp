// Each particle's neighbors, laid out for a vector with a lane for each particle of a batch.
#pragma once

#include "core/physics/flow/swarm.hpp"

namespace scree::matter {

/// Only particles that were put at one place have more. Each then sees some of the others.
inline constexpr size_t most_neighbors = 255;

/// One neighbor of each particle of a batch. One that has no more gets the particle after the last.
using Row = std::array<int32_t, row_size>;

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
  /// The particle after the swarm's last, which stands for no neighbor.
  int32_t none = 0;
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
