#include "core/physics/flow/table.hpp"

#include "core/spatial/cell_groups.hpp"

namespace scree::matter {
namespace {

constexpr size_t most_candidates = 8192;

/// The longest axis comes last, so that chunks which touch lie few apart.
Cloud cloud_of(const Swarm& swarm, Span bounds) {
  std::array<int, 3> axes{0, 1, 2};
  const Quad sizes = bounds.high - bounds.low;
  std::swap(axes[2], axes[sizes[2] >= std::max(sizes[0], sizes[1]) ? 2 : sizes[1] >= sizes[0] ? 1 : 0]);
  if (sizes[axes[0]] < sizes[axes[1]]) std::swap(axes[0], axes[1]);
  Array places(Type::Vector, swarm.size);
  const std::array planes{places.edit_plane<float>(0), places.edit_plane<float>(1),
                          places.edit_plane<float>(2)};
  parallel_for(swarm.size, light_grain / 4, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      // This also turns what is not a number into one.
      const Quad place = greater(lesser(swarm.places[i], Quad{} + farthest), Quad{} - farthest);
      for (int axis = 0; axis < 3; ++axis) planes[axis][i] = place[axes[axis]];
    }
  });
  return {{std::move(places)}};
}

class TableMaker {
 public:
  TableMaker(const Swarm& swarm, const SortedCloud& sorted, Search search, Table& table)
      : swarm_(swarm),
        search_(search),
        table_(table),
        axes_(sorted.cloud),
        candidates_(sorted.cloud, search.reach * search.reach),
        rows_(chunk_size / row_size * most_neighbors) {}

  void add(CellGroup group) {
    const bool is_crowded = group.candidate_count > most_candidates;
    size_t count = 0, total = 0;
    for (PointRun run : group.candidates()) {
      if (search_.gap > 0) run.begin = std::max(run.begin, group.queries.begin);
      if (is_crowded)
        run = {std::max(run.begin, group.queries.begin - 256), std::min(run.end, group.queries.end + 256)};
      if (run.end <= run.begin) continue;
      group.runs[count++] = run;
      total += run.end - run.begin;
    }
    candidates_.load({group.runs.data(), count}, total);
    for (int32_t i = group.queries.begin; i < group.queries.end; ++i) {
      const std::span<const int32_t> found = chosen(i, candidates_.within(axes_, i, i));
      if (search_.gap > 0) {
        put<8>(i, found);
      } else {
        put<28>(i, found);
      }
    }
  }

  void finish(size_t end) {
    for (size_t row = table_.starts[(end - 1) % chunk_size / row_size]; row < end_ && end % row_size != 0;
         ++row)
      std::fill(rows_[row].begin() + end % row_size, rows_[row].end(), as_neighbor(swarm_.size));
    table_.rows = List<Row>(end_);
    std::copy_n(rows_.data(), end_, table_.rows.data());
  }

 private:
  std::span<int32_t> chosen(int32_t i, std::span<int32_t> found) const {
    if (search_.gap > 0) {
      size_t before = 0;
      for (const int32_t other : found) before += size_t(other < i);
      found = found.subspan(before);
    }
    const bool is_uneven = search_.gap > 0 && swarm_.most_radius > swarm_.least_radius;
    if (is_uneven || swarm_.is_filtered) {
      const auto is_apart = [&](int32_t other) {
        const Quad way = swarm_.places[i] - swarm_.places[other];
        const float reach = swarm_.radius(i) + swarm_.radius(other) + search_.gap;
        return (is_uneven && dot(way, way) > reach * reach) ||
               (swarm_.is_filtered && !swarm_.traits.collide(swarm_.rows[i], swarm_.rows[other]));
      };
      found = found.first(std::remove_if(found.begin(), found.end(), is_apart) - found.begin());
    }
    if (found.size() <= most_neighbors) return found;
    const size_t below = std::ranges::lower_bound(found, i) - found.begin();
    return found.subspan(std::min(below - std::min(below, most_neighbors / 2), found.size() - most_neighbors),
                         most_neighbors);
  }

  /// The usual number of rows is written for each particle, since a loop of its own length would be
  /// mispredicted. The next batch overwrites those that were too many.
  template <size_t usual>
  void put(int32_t i, std::span<const int32_t> found) {
    const size_t batch = i % chunk_size / row_size, lane = i % row_size, first = table_.starts[batch],
                 size = found.size();
    const Neighbor none = as_neighbor(swarm_.size);
    Row* rows = rows_.data() + first;
    if (lane == 0) filled_ = usual;
    for (; filled_ < size; ++filled_) rows[filled_].fill(none);
    // Candidates has room past the end.
    std::array<Neighbor, usual> own;  // NOLINT(cppcoreguidelines-pro-type-member-init): it is written first.
    for (int32_t k = 0; k < int32_t(usual); ++k) {
      const Neighbor other = as_neighbor(found.data()[k]);
      own[k] = k < int32_t(size) ? other : none;
    }
#pragma GCC unroll 32
    for (size_t k = 0; k < usual; ++k) rows[k][lane] = own[k];
    for (size_t k = usual; k < size; ++k) rows[k][lane] = as_neighbor(found[k]);
    end_ = std::max(end_, first + size);
    table_.starts[batch + 1] = uint32_t(end_);
    table_.last = std::max(table_.last, size > 0 ? found.back() : 0);
  }

  const Swarm& swarm_;
  Search search_;
  Table& table_;
  scree::Axes axes_;
  Candidates candidates_;
  List<Row> rows_;
  /// The end of the rows so far, and how many of the batch in hand are written.
  size_t end_ = 0, filled_ = 0;
};

}  // namespace

Array sort_and_search(Swarm& swarm, Span bounds, Search search, std::vector<Table>& tables) {
  tables.clear();
  tables.resize(swarm.chunk_count());
  Cloud cloud = cloud_of(swarm, bounds);
  const Grid grid(cloud, swarm.size, search.reach, INT32_MAX);
  const SortedCloud sorted = grid.sort(std::exchange(cloud, {}));
  swarm.reorder(sorted.order.ints());
  swarm.for_each_chunk([&](size_t chunk, size_t begin, size_t end) {
    TableMaker maker(swarm, sorted, search, tables[chunk]);
    for_each_cell_group(grid, sorted, sorted, {int32_t(begin), int32_t(end)},
                        [&](const CellGroup& group) { maker.add(group); });
    maker.finish(end);
  });
  return sorted.order;
}

}  // namespace scree::matter
