#include "core/spatial/crowd_tree.hpp"

#include <algorithm>

#include "core/base/parallel.hpp"

namespace scree {

CrowdTree::CrowdTree(const Cloud& points, std::span<const int32_t> original, std::vector<int32_t> members,
                     float squared_radius)
    : points_(points),
      axes_(points),
      original_(original),
      members_(std::move(members)),
      beyond_radius_(rank_of(squared_radius, INT32_MAX) + 1),
      nodes_{bound(0, members_.size())} {
  constexpr size_t leaf_size = 32;
  for (size_t level = 0; level < nodes_.size();) {
    const size_t next_level = nodes_.size();
    size_t count = next_level;
    for (size_t n = level; n < next_level; ++n) {
      if (nodes_[n].end - nodes_[n].begin > leaf_size) nodes_[n].children = std::exchange(count, count + 2);
    }
    nodes_.resize(count);
    parallel_for(next_level - level, range_count(next_level - level, 64), [&](size_t begin, size_t end) {
      for (const Node& node : std::span(nodes_).subspan(level + begin, end - begin)) {
        if (node.children == 0) continue;
        const size_t middle = (node.begin + node.end) / 2;
        split(node, middle);
        nodes_[node.children] = bound(node.begin, middle);
        nodes_[node.children + 1] = bound(middle, node.end);
      }
    });
    level = next_level;
  }
}

CrowdTree::Node CrowdTree::bound(size_t begin, size_t end) const {
  Node node{{}, {}, INT32_MAX, INT32_MIN, INT32_MAX, begin, end};
  node.low.fill(INFINITY);
  node.high.fill(-INFINITY);
  for (size_t i = begin; i < end; ++i) {
    const int32_t member = members_[i];
    for (size_t a = 0; a < axes_.planes.size(); ++a) {
      node.low[a] = std::min(node.low[a], axes_.planes[a][member]);
      node.high[a] = std::max(node.high[a], axes_.planes[a][member]);
    }
    node.lowest_batch = std::min(node.lowest_batch, points_.batch_of(member));
    node.highest_batch = std::max(node.highest_batch, points_.batch_of(member));
    node.lowest_original = std::min(node.lowest_original, original_[member]);
  }
  return node;
}

void CrowdTree::split(const Node& node, size_t middle) {
  size_t longest = 0;
  for (size_t a = 1; a < axes_.planes.size(); ++a) {
    if (node.high[a] - node.low[a] > node.high[longest] - node.low[longest]) longest = a;
  }
  // Points at one place split by original index, which lets a search prune its ties.
  const auto key = [&, along = axes_.planes[longest]](int32_t member) {
    return std::tuple(points_.batch_of(member), along[member], original_[member]);
  };
  std::nth_element(members_.data() + node.begin, members_.data() + middle, members_.data() + node.end,
                   [&](int32_t a, int32_t b) { return key(a) < key(b); });
}

uint64_t CrowdTree::best_rank(const Node& node, const Place& place, int32_t batch) const {
  if (batch < node.lowest_batch || batch > node.highest_batch) return UINT64_MAX;
  float sum = 0;
  for (size_t a = 0; a < axes_.planes.size(); ++a) {
    const float gap = std::clamp(place[a], node.low[a], node.high[a]) - place[a];
    sum += gap * gap;
  }
  return rank_of(sum, node.lowest_original);
}

template <class Found>
void CrowdTree::search(const Place& place, int32_t batch, const uint64_t& limit, Found found) const {
  using Visit = std::pair<uint64_t, size_t>;
  const auto visit_of = [&](size_t n) { return Visit(best_rank(nodes_[n], place, batch), n); };
  // Splitting in halves keeps the tree under 32 levels deep.
  std::array<Visit, 34> pending{visit_of(0)};
  for (size_t depth = 1; depth > 0;) {
    const auto [best, n] = pending[--depth];
    if (best >= limit) continue;
    const Node& node = nodes_[n];
    if (node.children != 0) {
      const Visit left = visit_of(node.children), right = visit_of(node.children + 1);
      pending[depth++] = std::max(left, right);
      pending[depth++] = std::min(left, right);
      continue;
    }
    for (size_t i = node.begin; i < node.end; ++i) {
      const int32_t member = members_[i];
      const uint64_t rank = rank_of(axes_.squared_distance(member, place), original_[member]);
      if (rank < limit && points_.batch_of(member) == batch) found(rank, member);
    }
  }
}

size_t CrowdTree::count(const Place& place, int32_t batch, size_t enough) const {
  size_t count = 0;
  uint64_t limit = beyond_radius_;
  search(place, batch, limit, [&](uint64_t, int32_t) {
    if (++count >= enough) limit = 0;
  });
  return count;
}

std::vector<int32_t> CrowdTree::nearest(const Place& place, int32_t batch, size_t most) const {
  std::vector<std::pair<uint64_t, int32_t>> best;
  uint64_t limit = beyond_radius_;
  const auto trim = [&] {
    std::nth_element(best.data(), best.data() + most, best.data() + best.size(),
                     [](const auto& a, const auto& b) { return a.first < b.first; });
    limit = best[most].first;
    best.resize(most);
  };
  search(place, batch, limit, [&](uint64_t rank, int32_t member) {
    best.emplace_back(rank, member);
    if (best.size() == 2 * most) trim();
  });
  if (best.size() > most) trim();
  std::vector<int32_t> members;
  members.reserve(best.size() + 1);
  for (const auto& [rank, member] : best) members.push_back(member);
  std::sort(members.begin(), members.end());
  return members;
}

}  // namespace scree
