#include "core/geometry/spacing_grid.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "core/base/hash.hpp"
#include "core/base/parallel.hpp"

namespace scree {

/// Cells are twice the distance wide, so on each axis only the neighbor on the nearer side is in reach.
struct SpacingGrid::Cell {
  Cell() = default;
  Cell(Vector place, const SpacingGrid& grid) {
    constexpr std::array<uint64_t, 3> strides{0x9E3779B97F4A7C15ULL, 0xC2B2AE3D27D4EB4FULL,
                                              0x165667B19E3779F9ULL};
    std::array<uint64_t, 8> keys{};
    for (unsigned axis = 0; axis < 3; ++axis) {
      const double x = place[int(axis)] / (2 * grid.distance_) + 0.5;
      // This far out, floats that differ at all are further apart than the distance.
      const bool far = std::abs(x) > 0x1p60;
      const int64_t whole = far ? std::bit_cast<int64_t>(x) : int64_t(x) - (x < double(int64_t(x)) ? 1 : 0);
      const auto own = uint64_t(whole), other = own - 1 + 2 * uint64_t(x - double(whole) >= 0.5);
      for (unsigned k = 1U << axis; k-- > 0;) {
        keys[k + (1U << axis)] = keys[k] + other * strides[axis];
        keys[k] += own * strides[axis];
      }
    }
    for (size_t k = 0; k < keys.size(); ++k)
      buckets[k] = uint32_t(mix_bits(keys[k]) & (grid.buckets_.size() - 1));
  }

  /// Its own first, then those of the neighbors.
  std::array<uint32_t, 8> buckets;
};

/// Calls `visit(index, cell)`. Waiting for memory is most of the cost, so the buckets are asked for early.
template <class Visit>
void SpacingGrid::for_each_cell(std::span<const Vector> places, std::span<const uint32_t> indices,
                                Visit visit) const {
  constexpr size_t lead = 8;
  std::array<Cell, lead> cells{};
  for (size_t i = 0; i < indices.size() + lead; ++i) {
    Cell& cell = cells[i % lead];
    if (i >= lead) visit(indices[i - lead], cell);
    if (i >= indices.size()) continue;
    cell = Cell(places[indices[i]], *this);
    for (const uint32_t bucket : cell.buckets) __builtin_prefetch(&buckets_[bucket]);
  }
}

std::vector<uint32_t> SpacingGrid::add_those_with_room(std::span<const Vector> places, size_t most) {
  reserve(size_ + std::min(most, places.size()));
  std::vector<uint32_t> hopeful(places.size()), added;
  std::iota(hopeful.begin(), hopeful.end(), 0);
  if (filling_up_) {
    // Most fail against the places of earlier calls, which threads can find out.
    const Scratch<bool> crowded(places.size());
    parallel_for(places.size(), 2048, [&](size_t begin, size_t end) {
      for_each_cell(places, std::span(hopeful).subspan(begin, end - begin),
                    [&](uint32_t i, const Cell& cell) { crowded[i] = crowds(places[i], cell); });
    });
    std::erase_if(hopeful, [&](uint32_t i) { return crowded[i]; });
  }
  for_each_cell(places, hopeful, [&](uint32_t i, const Cell& cell) {
    if (added.size() == most || crowds(places[i], cell)) return;
    add(places[i], cell);
    added.push_back(i);
  });
  size_ += added.size();
  filling_up_ = 3 * added.size() < places.size();
  return added;
}

void SpacingGrid::reserve(size_t count) {
  if (count < buckets_.size()) return;
  const Scratch<Bucket> old = std::exchange(buckets_, Scratch<Bucket>(std::bit_ceil(count + 1)));
  std::fill(buckets_.begin(), buckets_.end(), Bucket{});
  for (const Bucket& bucket : old) {
    for (uint32_t i = 0; i < bucket.count; ++i) add(bucket.places[i], Cell(bucket.places[i], *this));
  }
}

void SpacingGrid::add(Vector place, const Cell& cell) {
  size_t at = cell.buckets[0];
  while (buckets_[at].count == buckets_[at].places.size()) at = (at + 1) & (buckets_.size() - 1);
  buckets_[at].places[buckets_[at].count++] = place;
}

bool SpacingGrid::crowds(Vector place, const Cell& cell) const {
  for (size_t at : cell.buckets) {
    for (;; at = (at + 1) & (buckets_.size() - 1)) {
      const Bucket& bucket = buckets_[at];
      for (const Vector other : std::span(bucket.places).first(bucket.count)) {
        const double x = double(other.x) - place.x, y = double(other.y) - place.y,
                     z = double(other.z) - place.z;
        if (x * x + y * y + z * z < distance_ * distance_) return true;
      }
      if (bucket.count < bucket.places.size()) break;
    }
  }
  return false;
}

}  // namespace scree
