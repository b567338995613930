// The walk through a grid that a neighbor search makes.
#pragma once

#include "core/spatial/candidates.hpp"
#include "core/spatial/grid.hpp"

namespace scree {

/// The queries of one cell, or of a few thinly filled ones in a row, and where their candidates are.
struct CellGroup {
  PointRun queries;
  std::array<PointRun, 9> runs;
  size_t run_count = 0;
  size_t candidate_count = 0;

  std::span<const PointRun> candidates() const { return {runs.data(), run_count}; }
};

/// Visits the queries of the task in order. Both clouds were sorted by this grid.
void for_each_cell_group(const Grid& grid, const SortedCloud& points, const SortedCloud& queries,
                         PointRun task, FunctionRef<void(const CellGroup&)> visit);

}  // namespace scree
