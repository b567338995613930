#include "core/mesh/edges.hpp"

#include <numeric>

#include "core/base/parallel.hpp"

namespace scree {
namespace {

/// Pairs are bucketed by their first index, which leaves only short runs to compare.
template <class PairAt>
List<int32_t> first_equal_of(size_t count, size_t limit, const PairAt& pair_at) {
  check_element_count(double(count));
  struct Entry {
    int32_t second, index;
  };
  const List<int32_t> starts(limit + 2, 0);
  for_each_index(count, [&](int32_t i) { ++starts[size_t(pair_at(i).first) + 2]; });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  const List<Entry> entries(count);
  for_each_index(count, [&](int32_t i) {
    const IndexPair pair = pair_at(i);
    entries[starts[size_t(pair.first) + 1]++] = {pair.second, i};
  });

  List<int32_t> firsts(count);
  parallel_for(limit, light_grain / 2, [&](size_t begin, size_t end) {
    for (size_t bucket = begin; bucket < end; ++bucket) {
      Entry *const from = entries.data() + starts[bucket], *const to = entries.data() + starts[bucket + 1];
      const bool is_long = to - from > 24;
      if (is_long)
        std::sort(from, to,
                  [](Entry a, Entry b) { return std::tie(a.second, a.index) < std::tie(b.second, b.index); });
      const Entry* equal = from;
      for (const Entry* entry = from; entry < to; ++entry) {
        if (!is_long) equal = from;
        while (equal->second != entry->second) ++equal;
        firsts[entry->index] = equal->index;
      }
    }
  });
  return firsts;
}

}  // namespace

List<int32_t> first_equal(std::span<const IndexPair> pairs, size_t limit) {
  return first_equal_of(pairs.size(), limit, [&](int32_t i) { return pairs[i]; });
}

EdgeList::EdgeList(const PlainMesh& mesh, size_t added) : EdgeList(mesh.edge_count() + added) {
  for_each_index(mesh.edge_count(),
                 [&](int32_t edge) { add(mesh.first_ends[edge], mesh.second_ends[edge], edge); });
  final_ = ends_.size();
}

void EdgeList::add_sides(std::span<const int32_t> corner_counts, std::span<const int32_t> corner_points,
                         std::span<const int32_t> sources) {
  int32_t end = 0;
  for_each_index(corner_counts.size(), [&](int32_t face) {
    const int32_t first = std::exchange(end, end + corner_counts[face]);
    for (int32_t c = first; c < end; ++c)
      add(corner_points[c], corner_points[c + 1 < end ? c + 1 : first], sources.empty() ? -1 : sources[c]);
  });
}

void EdgeList::finish(size_t point_count, MeshEdit& edit) const {
  const List<int32_t> firsts = first_equal_of(ends_.size(), point_count, [&](int32_t i) {
    return IndexPair::unordered(ends_[i].first, ends_[i].second);
  });
  const List<bool> stays(ends_.size(), false);
  for (size_t i = provisional_; i < firsts.size(); ++i) stays[i < final_ ? i : firsts[i]] = true;
  const size_t count = std::ranges::count(stays, true);
  int32_t *first_ends = edit.make(builtin::point1, count), *second_ends = edit.make(builtin::point2, count);
  int32_t* sources = edit[Domain::Edge].emplace(Sources{.indices = List<int32_t>(count)}).indices.data();
  for_each_index(ends_.size(), [&](int32_t i) {
    if (!stays[i]) return;
    *first_ends++ = ends_[i].first;
    *second_ends++ = ends_[i].second;
    *sources++ = sources_[i];
  });
}

}  // namespace scree
