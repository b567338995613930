// Rows are counted in one pass and filled in a second, which costs less than the fresh memory, and the copy,
// that rows of unknown length would. The first leaves a bit for each pair that it tested.
#include "core/spatial/neighbor_search.hpp"

#include <algorithm>
#include <atomic>
#include <numeric>

#include "core/base/error.hpp"
#include "core/base/parallel.hpp"
#include "core/spatial/cell_groups.hpp"
#include "core/spatial/crowd_tree.hpp"

namespace scree {
namespace {

constexpr size_t queries_per_task = 1024;
/// With more candidates, a query's marks could outweigh its row, and it is tested again instead.
constexpr size_t most_kept_marks = 1024;

void check_settings(const SearchSettings& settings) {
  if (!(settings.radius > 0)) fail("the radius must be positive, not {}", settings.radius);
  if (settings.radius < 1e-18F || settings.radius > 1e18F) {
    throw Error(fmt::format("the radius {} is outside the range from 1e-18 to 1e18", settings.radius),
                "for the nearest points at any distance, give 1e18 and set max_collisions");
  }
  if (settings.max_collisions <= 0) fail("max_collisions must be positive, not {}", settings.max_collisions);
  if (settings.max_grid_dim <= 0) fail("max_grid_dim must be positive, not {}", settings.max_grid_dim);
}

/// The largest float whose root is at most the radius, so that the test agrees with `distance`.
float squared_limit(float radius) {
  float limit = radius * radius;
  while (std::sqrt(std::nextafter(limit, INFINITY)) <= radius) limit = std::nextafter(limit, INFINITY);
  return limit;
}

/// The rank that `count` others lie below. A histogram narrows the search first, because selecting among
/// them all mispredicts every other branch. `spare` has room for as many.
uint64_t nth_rank(std::span<const uint64_t> ranks, size_t count, uint64_t* spare) {
  const auto distance_of = [](uint64_t rank) { return std::bit_cast<float>(uint32_t(rank >> 32U)); };
  std::array<uint32_t, 64> histogram{};
  const uint64_t last =
      std::reduce(ranks.begin(), ranks.end(), uint64_t{0}, [](auto a, auto b) { return std::max(a, b); });
  const float scale = float(histogram.size() - 1) / std::max(distance_of(last), 1e-36F);
  const auto bin_of = [&](uint64_t rank) { return static_cast<int>(distance_of(rank) * scale); };
  for (const uint64_t rank : ranks) ++histogram[bin_of(rank)];
  int bin = 0;
  for (; count >= histogram[bin]; ++bin) count -= histogram[bin];
  uint64_t* end =
      std::copy_if(ranks.begin(), ranks.end(), spare, [&](uint64_t rank) { return bin_of(rank) == bin; });
  std::nth_element(spare, spare + count, end);
  return spare[count];
}

class Search {
 public:
  Search(const Cloud& points, const Cloud* query, const SearchSettings& settings)
      : settings_(settings),
        squared_radius_(squared_limit(settings.radius)),
        cap_(settings.max_collisions),
        crowd_(std::max<size_t>(8192, 32 * cap_)),
        has_query_(query != nullptr),
        grid_(points, std::max(points.size(), has_query_ ? query->size() : 0), settings.radius,
              settings.max_grid_dim),
        points_(grid_.sort(points)),
        queries_(has_query_ ? grid_.sort(*query) : points_),
        point_axes_(points_.cloud),
        query_axes_(queries_.cloud),
        lists_(std::make_shared<Neighbors>()) {}

  SearchResult run() {
    lists_->max_collisions = settings_.max_collisions;
    lists_->starts = Scratch<int64_t>(queries_.order.size() + 1);
    lists_->starts[0] = 0;
    marks_.resize(range_count(queries_.order.size(), queries_per_task));
    in_tasks(&Search::count_rows);
    if (crowded_) {
      tree_.emplace(points_.cloud, points_.order.ints(), points_near_crowds(), squared_radius_);
      in_tasks(&Search::count_crowded_rows);
    }
    std::partial_sum(lists_->starts.begin(), lists_->starts.end(), lists_->starts.begin());
    lists_->indices = Scratch<int32_t>(pairs_ + Array::padding);
    std::fill_n(lists_->indices.data() + pairs_, Array::padding, 0);
    in_tasks(&Search::fill_rows);
    return {settings_.sort ? points_.order : Array(), lists_, truncated_};
  }

 private:
  void in_tasks(void (Search::*task)(PointRun)) {
    parallel_for(queries_.order.size(), queries_per_task, [&](size_t begin, size_t end) {
      (this->*task)({static_cast<int32_t>(begin), static_cast<int32_t>(end)});
    });
  }

  void for_each_group(PointRun task, FunctionRef<void(const CellGroup&)> visit) const {
    for_each_cell_group(grid_, points_, queries_, task, visit);
  }

  bool is_crowded(const CellGroup& group) const { return group.candidate_count > crowd_; }
  bool skips_self() const { return !has_query_ && !settings_.include_self; }
  size_t row_of(int32_t query) const {
    return has_query_ || !settings_.sort ? queries_.order.ints()[query] : query;
  }

  /// Notes the lengths of a task's rows from the points found, of which a negative number is not yet known.
  void note_lengths(PointRun task, const int32_t* found) {
    size_t pairs = 0;
    int32_t truncated = 0;
    for (int32_t query = task.begin; query < task.end; ++query, ++found) {
      if (*found < 0) continue;
      const size_t length = *found - (skips_self() ? 1 : 0);
      lists_->starts[row_of(query) + 1] = static_cast<int64_t>(std::min(length, cap_));
      pairs += std::min(length, cap_);
      truncated += length > cap_ ? 1 : 0;
    }
    truncated_ += truncated;
    // Lists that cannot fit are refused before all the time to count them is spent.
    require_memory((pairs_ += pairs) * sizeof(int32_t));
  }

  void count_rows(PointRun task) {
    Candidates candidates(points_.cloud, squared_radius_);
    std::array<int32_t, queries_per_task> found;
    found.fill(-1);
    std::vector<uint8_t> marks;
    size_t used = 0;
    for_each_group(task, [&](const CellGroup& group) {
      if (is_crowded(group)) {
        crowded_ = true;
        return;
      }
      const bool keeps = group.candidate_count <= most_kept_marks;
      const size_t bytes =
          (group.queries.end - group.queries.begin) * candidates.mark_bytes(group.candidate_count);
      if (used + bytes > marks.size()) marks.resize(2 * (used + bytes));
      candidates.load_places(group.candidates(), group.candidate_count);
      candidates.test(query_axes_, group.queries, marks.data() + used,
                      &found[group.queries.begin - task.begin]);
      if (keeps) used += bytes;
    });
    Scratch<uint8_t>& kept = marks_[task.begin / queries_per_task] = Scratch<uint8_t>(used);
    std::copy_n(marks.data(), used, kept.data());
    note_lengths(task, found.data());
  }

  std::vector<int32_t> points_near_crowds() const {
    // How many more runs begin than end at each point.
    std::vector<int32_t> opened(points_.order.size() + 1);
    const auto note = [&](const CellGroup& group) {
      if (!is_crowded(group)) return;
      for (const PointRun run : group.candidates()) {
        ++opened[run.begin];
        --opened[run.end];
      }
    };
    // Task by task, because the groups depend on where a task begins.
    for (size_t begin = 0, size = queries_.order.size(); begin < size; begin += queries_per_task) {
      for_each_group({int32_t(begin), int32_t(std::min(begin + queries_per_task, size))}, note);
    }
    std::partial_sum(opened.begin(), opened.end(), opened.begin());
    std::vector<int32_t> members;
    for (size_t i = 0; i < opened.size(); ++i) {
      if (opened[i] > 0) members.push_back(static_cast<int32_t>(i));
    }
    return members;
  }

  /// Whether the tree would give this query the answer that it gave the one before.
  bool repeats(const CellGroup& group, int32_t query) const {
    return query > group.queries.begin && query_axes_.place_of(query) == query_axes_.place_of(query - 1);
  }

  void count_crowded_rows(PointRun task) {
    std::array<int32_t, queries_per_task> found;
    found.fill(-1);
    for_each_group(task, [&](const CellGroup& group) {
      if (!is_crowded(group)) return;
      size_t count = 0;
      for (int32_t query = group.queries.begin; query < group.queries.end; ++query) {
        if (!repeats(group, query)) {
          count = tree_->count(query_axes_.place_of(query), queries_.cloud.batch_of(query), cap_ + 2);
        }
        found[query - task.begin] = static_cast<int32_t>(count);
      }
    });
    note_lengths(task, found.data());
  }

  /// Null unless the row takes all that is found as it is, and rows that this task has yet to fill follow it.
  int32_t* spacious_row(int32_t query, PointRun task) const {
    if (has_query_ || !settings_.sort) return nullptr;
    const int64_t* starts = lists_->starts.data();
    const bool fits = size_t(starts[query + 1] - starts[query]) < cap_ &&
                      size_t(starts[task.end] - starts[query + 1]) >= Array::padding;
    return fits ? lists_->indices.data() + starts[query] : nullptr;
  }

  void fill_rows(PointRun task) {
    Candidates candidates(points_.cloud, squared_radius_);
    std::vector<uint64_t> ranks;
    const Scratch<uint8_t> kept = std::move(marks_[task.begin / queries_per_task]);
    uint8_t* marks = kept.data();
    for_each_group(task, [&](const CellGroup& group) {
      if (is_crowded(group)) return fill_crowded_rows(group, ranks);
      if (group.candidate_count > most_kept_marks) {
        candidates.load(group.candidates(), group.candidate_count);
        for (int32_t query = group.queries.begin; query < group.queries.end; ++query)
          store_row(query, candidates.within(query_axes_, query, skips_self() ? query : -1), ranks);
        return;
      }
      const size_t bytes = candidates.mark_bytes(group.candidate_count);
      candidates.load_indices(group.candidates(), group.candidate_count);
      for (int32_t query = group.queries.begin; query < group.queries.end; ++query, marks += bytes) {
        if (skips_self()) candidates.unmark(group.candidates(), query, marks);
        if (int32_t* row = spacious_row(query, task)) {
          candidates.list(marks, row);
        } else {
          store_row(query, candidates.list(marks), ranks);
        }
      }
    });
  }

  void fill_crowded_rows(const CellGroup& group, std::vector<uint64_t>& ranks) {
    std::vector<int32_t> nearest, row;
    for (int32_t query = group.queries.begin; query < group.queries.end; ++query) {
      if (!repeats(group, query)) {
        nearest = tree_->nearest(query_axes_.place_of(query), queries_.cloud.batch_of(query), cap_ + 1);
      }
      row = nearest;
      if (!has_query_) {
        // Among many at one place, the point itself may not have ranked.
        std::erase(row, query);
        if (settings_.include_self) row.insert(std::lower_bound(row.begin(), row.end(), query), query);
      }
      store_row(query, row, ranks);
    }
  }

  /// Moves those that rank first to the front, in their order.
  void keep_nearest(int32_t query, std::span<int32_t> found, std::vector<uint64_t>& ranks) const {
    const Place place = query_axes_.place_of(query);
    const size_t size = found.size();
    ranks.resize(2 * size);
    for (size_t i = 0; i < size; ++i) {
      const uint64_t rank =
          rank_of(point_axes_.squared_distance(found[i], place), points_.order.ints()[found[i]]);
      ranks[i] = !has_query_ && found[i] == query ? 0 : rank + 1;
    }
    const uint64_t limit = nth_rank({ranks.data(), size}, cap_, ranks.data() + size);
    for (size_t i = 0, kept = 0; i < size; ++i) {
      found[kept] = found[i];
      kept += ranks[i] < limit ? 1 : 0;
    }
  }

  void store_row(int32_t query, std::span<int32_t> found, std::vector<uint64_t>& ranks) const {
    if (found.size() > cap_) {
      keep_nearest(query, found, ranks);
      found = found.first(cap_);
    }
    int32_t* row = lists_->indices.data() + lists_->starts[row_of(query)];
    if (settings_.sort) {
      std::copy(found.begin(), found.end(), row);
    } else {
      std::transform(found.begin(), found.end(), row, [&](int32_t i) { return points_.order.ints()[i]; });
    }
  }

  const SearchSettings settings_;
  const float squared_radius_;
  const size_t cap_;
  /// With more candidates than this, the tree finds a row sooner than testing them all would.
  const size_t crowd_;
  const bool has_query_;
  const Grid grid_;
  const SortedCloud points_;
  const SortedCloud queries_;
  const Axes point_axes_;
  const Axes query_axes_;
  std::optional<CrowdTree> tree_;
  /// By task.
  std::vector<Scratch<uint8_t>> marks_;
  std::shared_ptr<Neighbors> lists_;
  std::atomic<bool> crowded_ = false;
  std::atomic<size_t> pairs_ = 0;
  std::atomic<int32_t> truncated_ = 0;
};

}  // namespace

std::vector<const float*> Cloud::axes() const {
  std::vector<const float*> planes;
  for (const Array& array : coordinates) {
    for (int p = 0; p < plane_count(array.type()); ++p) planes.push_back(array.plane<float>(p));
  }
  return planes;
}

SearchResult find_neighbors(const Cloud& points, const Cloud* query, const SearchSettings& settings) {
  check_settings(settings);
  require_finite(points, "point");
  if (query != nullptr) require_finite(*query, "query point");
  return Search(points, query, settings).run();
}

}  // namespace scree
