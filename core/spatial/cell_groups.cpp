#include "core/spatial/cell_groups.hpp"

#include <algorithm>

namespace scree {
namespace {

/// Finding the candidates costs more than testing them, until about this many queries share them.
constexpr int32_t queries_per_group = 8;

/// The first key from `from` on that is at least `wanted`. It is nearly always a few steps on.
size_t advance(const Scratch<uint64_t>& keys, size_t from, uint64_t wanted) {
  const uint64_t* key = keys.data();
  size_t step = SortedCloud::key_padding;
  if (key[from + step - 1] >= wanted) {
#pragma GCC unroll 4
    for (step /= 2; step > 0; step /= 2) from += step * size_t{key[from + step - 1] < wanted};
    return from;
  }
  for (; from + step < keys.size() && key[from + step] < wanted; step *= 2) from += step;
  return std::lower_bound(key + from, key + std::min(from + step, keys.size()), wanted) - key;
}

}  // namespace

void for_each_cell_group(const Grid& grid, const SortedCloud& points, const SortedCloud& queries,
                         PointRun task, FunctionRef<void(const CellGroup&)> visit) {
  const Scratch<int32_t>& starts = queries.cell_starts;
  // Keys only rise, so each end of each run only moves on.
  std::array<size_t, 9> first_cells{}, end_cells{};
  const std::span<const int32_t> known = points.points_below;
  const auto points_below = [&](uint64_t key, size_t& cell) {
    return known.empty() ? points.cell_starts[cell = advance(points.cell_keys, cell, key)]
                         : known[std::min<size_t>(key, known.size() - 1)];
  };
  for (size_t cell = std::upper_bound(starts.begin(), starts.end(), task.begin) - starts.begin() - 1;
       starts[cell] < task.end; ++cell) {
    const int32_t begin = std::max(starts[cell], task.begin);
    const uint64_t first_key = queries.cell_keys[cell], end_of_row = grid.end_of_row(first_key);
    while (queries.cell_keys[cell + 1] < end_of_row &&
           starts[cell + 2] <= std::min(task.end - begin, queries_per_group) + begin)
      ++cell;
    CellGroup group{{begin, std::min(starts[cell + 1], task.end)}};
    const Grid::KeyRuns keys = grid.around({first_key, queries.cell_keys[cell]});
    for (size_t r = 0; r < keys.size(); ++r) {
      if (keys[r].first > keys[r].last) continue;
      const PointRun run{points_below(keys[r].first, first_cells[r]),
                         points_below(keys[r].last + 1, end_cells[r])};
      group.runs[group.run_count] = run;
      group.run_count += run.end > run.begin ? 1 : 0;
      group.candidate_count += run.end - run.begin;
    }
    visit(group);
  }
}

}  // namespace scree
