// The grid of a neighbor search. Two points within the radius always lie in the same or adjacent cells.
// Only occupied cells are stored, so memory follows the points however far apart they lie.
#pragma once

#include <array>
#include <vector>

#include "core/spatial/neighbor_search.hpp"

namespace scree {

/// A cloud in the order of its cells, and within a cell in its own order.
struct SortedCloud {
  static constexpr size_t key_padding = 16;

  /// The original index of each point.
  Array order;
  Cloud cloud;
  /// Rising, and followed by `key_padding` keys that no cell has.
  Scratch<uint64_t> cell_keys;
  /// Where each cell's points start, and last the number of points.
  Scratch<int32_t> cell_starts;
  /// For every key up to the one past the highest: how many points have lower ones. It spares searching
  /// `cell_keys`, and is empty where few of those keys have points.
  Scratch<int32_t> points_below;
};

/// A cell's key counts along the first axis fastest, then along the other two, then through the batches.
/// Of more than three axes, the grid divides the longest three.
class Grid {
 public:
  /// The keys of cells that lie side by side, and so have consecutive points.
  struct KeyRun {
    uint64_t first, last;
  };
  using KeyRuns = std::array<KeyRun, 9>;

  /// `most_points` is the size of the largest cloud that will be sorted.
  Grid(const Cloud& points, size_t most_points, float radius, int32_t max_cells_per_axis);

  /// Any cloud with the same axes. A point beyond the grid goes to the nearest cell.
  SortedCloud sort(const Cloud& cloud) const;
  /// The first key past the cells that lie side by side with this one.
  uint64_t end_of_row(uint64_t key) const { return key - key % axes_[0].cells + axes_[0].cells; }
  /// Cells of one row and those around them. Runs beyond the grid are empty, with `first` past `last`.
  KeyRuns around(KeyRun cells) const;

 private:
  struct Axis {
    uint64_t cell_of(float value) const;

    size_t dimension = 0;
    uint64_t cells = 1;
    double origin = 0;
    double cells_per_unit = 0;
    /// Where even cells would be too many: the value at which each cell but the first begins.
    std::vector<float> borders;
  };

  void number_batches(const Array& batch);
  /// batch_count_ for a batch that no point has.
  uint64_t batch_number(int32_t batch) const;

  std::array<Axis, 3> axes_;
  int index_bits_;
  int32_t lowest_batch_ = 0;
  uint64_t batch_count_ = 1;
  /// The distinct batches, where they are too far apart to be numbered from the lowest.
  std::vector<int32_t> batches_;
};

/// Raises an Error that names the first point with a coordinate that is not finite.
void require_finite(const Cloud& cloud, const char* noun);

}  // namespace scree
