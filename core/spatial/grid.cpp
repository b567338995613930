#include "core/spatial/grid.hpp"

#include <algorithm>
#include <numeric>

#include "core/base/algorithms.hpp"
#include "core/base/error.hpp"
#include "core/base/hash.hpp"
#include "core/base/parallel.hpp"
#include "core/spatial/radix_sort.hpp"

namespace scree {
namespace {

struct Extent {
  double length() const { return high > low ? double(high) - low : 0; }
  float low = INFINITY, high = -INFINITY;
};

Extent extent_of(const float* values, size_t size) {
  std::vector<Extent> parts(range_count(size, light_grain));
  parallel_for(size, light_grain, [&](size_t begin, size_t end) {
    Extent part;
    for (size_t i = begin; i < end; ++i)
      part = {std::min(part.low, values[i]), std::max(part.high, values[i])};
    parts[begin / light_grain] = part;
  });
  Extent whole;
  for (const Extent& part : parts) whole = {std::min(whole.low, part.low), std::max(whole.high, part.high)};
  return whole;
}

/// Borders at least `width` apart that follow where the values are. They come from a sample, and what a
/// sample misses is too few points to crowd a cell.
std::vector<float> borders_among(const float* values, size_t size, double width, uint64_t most_cells) {
  constexpr size_t most_samples = size_t{1} << 16U;
  std::vector<float> samples(std::min(size, most_samples));
  for (size_t i = 0; i < samples.size(); ++i)
    samples[i] = values[size > most_samples ? mix_bits(i) % size : i];
  std::sort(samples.begin(), samples.end());
  std::vector<float> starts{samples[0]};
  for (const float sample : samples) {
    if (double(sample) - starts.back() >= width) starts.push_back(sample);
  }
  const size_t stride = range_count(starts.size(), most_cells);
  std::vector<float> borders;
  for (size_t i = stride; i < starts.size(); i += stride) borders.push_back(starts[i]);
  return borders;
}

/// Splits sorted items, each a key above an index, into the order and the table of cells.
void list_cells(const Scratch<uint64_t>& items, int index_bits, SortedCloud& sorted) {
  const uint64_t* item = items.data();
  const auto starts_cell = [=](size_t i) { return i == 0 || (item[i] ^ item[i - 1]) >> index_bits != 0; };
  std::vector<size_t> first_cell(range_count(items.size(), light_grain) + 1);
  sorted.order = Array(Type::Int, items.size());
  Word* order = sorted.order.edit_plane();
  parallel_for(items.size(), light_grain, [&](size_t begin, size_t end) {
    size_t count = 0;
    for (size_t i = begin; i < end; ++i) {
      order[i] = Word(item[i] & ((uint64_t{1} << index_bits) - 1));
      count += starts_cell(i) ? 1 : 0;
    }
    first_cell[begin / light_grain + 1] = count;
  });
  std::partial_sum(first_cell.begin(), first_cell.end(), first_cell.begin());

  sorted.cell_keys = Scratch<uint64_t>(first_cell.back() + SortedCloud::key_padding);
  sorted.cell_starts = Scratch<int32_t>(first_cell.back() + 1);
  uint64_t* keys = sorted.cell_keys.data();
  int32_t* starts = sorted.cell_starts.data();
  parallel_for(items.size(), light_grain, [&](size_t begin, size_t end) {
    const size_t last = first_cell[begin / light_grain + 1];
    // Each point is written, and only the first of a cell is kept: a branch would be unpredictable.
    for (size_t i = begin, cell = first_cell[begin / light_grain]; i < end && cell < last; ++i) {
      keys[cell] = item[i] >> index_bits;
      starts[cell] = static_cast<int32_t>(i);
      cell += starts_cell(i) ? 1 : 0;
    }
  });
  std::fill_n(keys + first_cell.back(), SortedCloud::key_padding, UINT64_MAX);
  starts[first_cell.back()] = static_cast<int32_t>(items.size());
}

void count_points_below(SortedCloud& sorted) {
  constexpr size_t most_keys_per_cell = 8;
  const size_t cells = sorted.cell_starts.size() - 1;
  const uint64_t* keys = sorted.cell_keys.data();
  if (cells == 0 || keys[cells - 1] >= std::min(most_keys_per_cell * cells, 2 * sorted.order.size())) return;
  sorted.points_below = Scratch<int32_t>(keys[cells - 1] + 2);
  int32_t* below = sorted.points_below.data();
  parallel_for(cells, light_grain, [&](size_t begin, size_t end) {
    for (size_t cell = begin; cell < end; ++cell)
      std::fill(below + (cell > 0 ? keys[cell - 1] + 1 : 0), below + keys[cell] + 1,
                sorted.cell_starts[cell]);
  });
  below[keys[cells - 1] + 1] = sorted.cell_starts[cells];
}

}  // namespace

void require_finite(const Cloud& cloud, const char* noun) {
  const std::vector<const float*> axes = cloud.axes();
  parallel_for(cloud.size(), light_grain, [&](size_t begin, size_t end) {
    for (const float* axis : axes) {
      const float* bad = std::find_if(axis + begin, axis + end, [](float x) { return !std::isfinite(x); });
      if (bad == axis + end) continue;
      throw Error(fmt::format("the position of {} {} is not finite", noun, bad - axis),
                  "a force that is too strong for its time step is the usual cause");
    }
  });
}

Grid::Grid(const Cloud& points, size_t most_points, float radius, int32_t max_cells_per_axis)
    : index_bits_(static_cast<int>(std::bit_width(std::max<size_t>(most_points, 2) - 1))) {
  if (points.size() == 0) return;
  if (points.batch) number_batches(*points.batch);

  const std::vector<const float*> values = points.axes();
  std::vector<Extent> extents;
  for (const float* axis : values) extents.push_back(extent_of(axis, points.size()));
  std::vector<size_t> chosen(values.size());
  std::iota(chosen.begin(), chosen.end(), 0);
  std::stable_sort(chosen.begin(), chosen.end(),
                   [&](size_t a, size_t b) { return extents[a].length() > extents[b].length(); });
  chosen.resize(std::min(chosen.size(), axes_.size()));

  // A little over the radius, so that a distance that rounds down to it still spans no more than a cell.
  const double width = radius * 1.00001;
  // A key and an index share a word. The shortest axis goes first, and leaves what it does not need.
  double spare_keys = std::ldexp(1.0, 63 - index_bits_) / double(batch_count_ + 1);
  for (size_t left = chosen.size(); left > 0; --left) {
    const size_t dimension = chosen[left - 1];
    Axis& axis = axes_[std::count_if(chosen.begin(), chosen.end(), [&](size_t d) { return d < dimension; })];
    // A power of two, so that no library's rounding of a root can change the order of the points.
    const double share = std::ldexp(1.0, std::max(0, std::ilogb(spare_keys)) / int(left));
    const double most_cells = std::min({share, 0x1p24, double(max_cells_per_axis)});
    const double even_cells = std::floor(extents[dimension].length() / width) + 1;
    if (even_cells <= most_cells) {
      axis = {dimension, uint64_t(even_cells), extents[dimension].low, 1 / width};
    } else {
      axis = {.dimension = dimension,
              .borders = borders_among(values[dimension], points.size(), width, uint64_t(most_cells))};
      axis.cells = axis.borders.size() + 1;
    }
    spare_keys /= double(axis.cells);
  }
}

void Grid::number_batches(const Array& batch) {
  const auto [low, high] = std::minmax_element(batch.ints().begin(), batch.ints().end());
  lowest_batch_ = *low;
  batch_count_ = uint64_t(int64_t{*high} - *low) + 1;
  if (batch_count_ <= std::min<size_t>(batch.size(), 1U << 16U)) return;
  std::unique_copy(batch.ints().begin(), batch.ints().end(), std::back_inserter(batches_));
  sort_unique(batches_);
  batch_count_ = batches_.size();
}

uint64_t Grid::batch_number(int32_t batch) const {
  if (batches_.empty()) return std::min(uint64_t(int64_t{batch} - lowest_batch_), batch_count_);
  const auto found = std::lower_bound(batches_.begin(), batches_.end(), batch);
  return found != batches_.end() && *found == batch ? found - batches_.begin() : batch_count_;
}

inline uint64_t Grid::Axis::cell_of(float value) const {
  if (!borders.empty()) return std::upper_bound(borders.begin(), borders.end(), value) - borders.begin();
  return int64_t(std::clamp((value - origin) * cells_per_unit, 0.0, double(int64_t(cells) - 1)));
}

SortedCloud Grid::sort(const Cloud& cloud) const {
  const std::vector<const float*> values = cloud.axes();
  Scratch<uint64_t> items(cloud.size());
  uint64_t* item = items.data();
  std::vector<uint64_t> used_bits(range_count(cloud.size(), light_grain));
  parallel_for(cloud.size(), light_grain, [&](size_t begin, size_t end) {
    uint64_t used = 0;
    for (size_t i = begin; i < end; ++i) {
      uint64_t key = cloud.batch || lowest_batch_ != 0 ? batch_number(cloud.batch_of(i)) : 0;
#pragma GCC unroll 3
      for (int a = 2; a >= 0; --a)
        key = key * axes_[a].cells + axes_[a].cell_of(values[axes_[a].dimension][i]);
      item[i] = key << index_bits_ | i;
      used |= key;
    }
    used_bits[begin / light_grain] = used;
  });
  const uint64_t used = std::accumulate(used_bits.begin(), used_bits.end(), uint64_t{0}, std::bit_or());
  radix_sort(items, index_bits_, static_cast<int>(std::bit_width(used)));

  SortedCloud sorted;
  list_cells(items, index_bits_, sorted);
  count_points_below(sorted);
  for (const Array& array : cloud.coordinates) {
    sorted.cloud.coordinates.push_back(gather(array, sorted.order.ints()));
  }
  if (cloud.batch) sorted.cloud.batch = gather(*cloud.batch, sorted.order.ints());
  return sorted;
}

Grid::KeyRuns Grid::around(KeyRun cells) const {
  const uint64_t nx = axes_[0].cells, ny = axes_[1].cells, nz = axes_[2].cells;
  const uint64_t row = cells.first / nx, y = row % ny, z = row / ny % nz;
  const uint64_t first = std::max(cells.first, row * nx + 1) - 1,
                 last = std::min(cells.last + 1, row * nx + nx - 1);
  KeyRuns runs;
  // A step of -1 wraps around, which also puts it beyond the grid where it should be.
#pragma GCC unroll 9
  for (uint64_t i = 0; i < runs.size(); ++i) {
    const uint64_t dy = i % 3 - 1, dz = i / 3 - 1, shift = (dz * ny + dy) * nx;
    runs[i] = y + dy < ny && z + dz < nz ? KeyRun{first + shift, last + shift} : KeyRun{1, 0};
  }
  return runs;
}

}  // namespace scree
