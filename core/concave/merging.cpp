#include "core/concave/merging.hpp"

#include <map>

#include "core/base/cancel_poll.hpp"
#include "core/base/parallel.hpp"
#include "core/concave/samples.hpp"

namespace scree::concave {
namespace {

class Merger {
 public:
  Merger(std::vector<Part> parts, const Air& air, Goal goal)
      : all_(std::move(parts)), air_(air), goal_(goal) {
    for (size_t part = 0; part < all_.size(); ++part) left_.push_back(part);
  }

  size_t count() const { return left_.size(); }
  std::vector<Part> take() {
    std::vector<Part> parts;
    for (const size_t part : left_) parts.push_back(std::move(all_[part]));
    return parts;
  }

  /// Tries the likeliest pairs, round by round, until none is left or there are only `fewest` parts.
  void merge_within(float limit, size_t fewest) {
    while (count() > fewest) {
      std::vector<Pair> pairs = disjoint(likely_pairs(limit));
      if (pairs.empty()) return;
      pairs.resize(std::min(pairs.size(), count() - fewest));
      std::vector<Part> unions(pairs.size());
      parallel_for(pairs.size(), 1, [&](size_t i, size_t /*end*/) { unions[i] = union_of(pairs[i], limit); });
      for (size_t i = 0; i < pairs.size(); ++i) {
        least_depths_[pairs[i]] = unions[i].excess.depth;
        if (unions[i].excess.depth > limit) continue;
        for (const size_t part : {pairs[i].first, pairs[i].second}) {
          std::erase(left_, part);
          all_[part] = {};
        }
        left_.push_back(all_.size());
        all_.push_back(std::move(unions[i]));
      }
    }
  }

 private:
  using Pair = std::pair<size_t, size_t>;

  Part union_of(Pair pair, float limit) const {
    std::vector<Vector> corners = all_[pair.first].wrap.corners;
    corners.insert(corners.end(), all_[pair.second].wrap.corners.begin(),
                   all_[pair.second].wrap.corners.end());
    Wrap wrap = wrap_of(corners, goal_.slack / 4);
    wrap.shortfall += std::max(all_[pair.first].wrap.shortfall, all_[pair.second].wrap.shortfall);
    const Excess excess = air_.excess_of(wrap, {.floor = limit, .probes_once_over = 0});
    return {std::move(wrap), excess};
  }

  /// A few places between the two rule out most pairs, with no need for their hull.
  float depth_between(Pair pair, float limit) const {
    const Part &first = all_[pair.first], &second = all_[pair.second];
    float depth = 0;
    for (uint64_t i = 0; i < 32 && depth <= limit; ++i) {
      const auto pick = [&](const Part& part, uint64_t draw) {
        return part.wrap.corners[hash_combine(i, draw) % part.wrap.corners.size()];
      };
      depth = std::max(depth, air_.depth_at((pick(first, 0) + pick(second, 1)) / 2));
    }
    return depth;
  }

  std::vector<Pair> likely_pairs(float limit) {
    std::ranges::stable_sort(left_, {}, [&](size_t part) { return all_[part].wrap.low.x; });
    std::vector<Pair> pairs, fresh;
    CancelPoll poll;
    for (size_t i = 0; i < left_.size(); ++i) {
      const Wrap& a = all_[left_[i]].wrap;
      for (size_t k = i + 1; k < left_.size() && all_[left_[k]].wrap.low.x <= a.high.x + 2 * limit; ++k) {
        poll();
        const Wrap& b = all_[left_[k]].wrap;
        if (std::max({a.low.y - b.high.y, b.low.y - a.high.y, a.low.z - b.high.z, b.low.z - a.high.z}) >
            2 * limit)
          continue;
        pairs.emplace_back(std::minmax(left_[i], left_[k]));
        if (!least_depths_.contains(pairs.back())) fresh.push_back(pairs.back());
      }
    }
    std::vector<float> depths(fresh.size());
    parallel_for(fresh.size(), 4, [&](size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i) depths[i] = depth_between(fresh[i], limit);
    });
    for (size_t i = 0; i < fresh.size(); ++i) least_depths_[fresh[i]] = depths[i];
    std::erase_if(pairs, [&](Pair pair) { return least_depths_.at(pair) > limit; });
    std::ranges::sort(pairs, {}, [&](Pair pair) { return std::pair(least_depths_.at(pair), pair); });
    return pairs;
  }

  /// Those that share no part with an earlier one.
  std::vector<Pair> disjoint(const std::vector<Pair>& pairs) const {
    std::vector<bool> is_taken(all_.size());
    std::vector<Pair> kept;
    for (const auto& [first, second] : pairs) {
      if (is_taken[first] || is_taken[second]) continue;
      is_taken[first] = is_taken[second] = true;
      kept.emplace_back(first, second);
    }
    return kept;
  }

  /// Also those that were merged, so that a number stands for one part for good.
  std::vector<Part> all_;
  std::vector<size_t> left_;
  /// The hull of the pair is known to be at least this deep.
  std::map<Pair, float> least_depths_;
  const Air& air_;
  Goal goal_;
};

}  // namespace

void merge_parts(std::vector<Part>& parts, const Air& air, Goal goal, size_t most) {
  float limit = goal.depth;
  for (const Part& part : parts) limit = std::max(limit, part.excess.depth);
  Merger merger(std::move(parts), air, goal);
  merger.merge_within(goal.depth, 1);
  for (; merger.count() > most; limit *= 1.08F) merger.merge_within(limit, most);
  parts = merger.take();
}

}  // namespace scree::concave
