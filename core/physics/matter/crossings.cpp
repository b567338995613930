#include "core/physics/matter/crossings.hpp"

#include <map>

#include "core/base/algorithms.hpp"

namespace scree::matter {

Approach::Approach(PairKind kind, const std::array<int32_t, 4>& points, const Closeness& closeness,
                   size_t lane)
    : normal{closeness.x[lane], closeness.y[lane], closeness.z[lane], 0},
      points(points),
      weights(),
      distance(closeness.distance[lane]) {
  const float s = closeness.s[lane], t = closeness.t[lane];
  weights = kind == PairKind::Edges ? std::array{1 - s, s, t - 1, -t}
                                    : std::array{1.0F, std::min(s + t - 1, 0.0F), -s, -t};
}

Quad Approach::way(const Points& all, const Quads& shifts) const {
  Quad sum{};
  for (size_t i = 0; i < 4; ++i)
    sum += (without_fourth(all.base[points[i]] - all.base[points[0]]) + shifts[points[i]]) * weights[i];
  return sum;
}

// Conservative advancement: the pair is moved on by as much as is known to be safe, until it is through or
// stuck.
std::optional<Approach> crossing_of(PairKind kind, const std::array<int32_t, 4>& pair, const Points& points,
                                    float least) {
  constexpr int most_rounds = 24;
  const size_t split = kind == PairKind::Edges ? 2 : 1;
  std::array<Quad, 4> base{}, from{}, to{};
  Pairs batch{};
  for (size_t i = 0; i < 4; ++i) {
    base[i] = points.base[pair[i]];
    from[i] = points.start[pair[i]];
    to[i] = points.shift[pair[i]];
    batch.points[i].fill(int32_t(i));
  }
  float travel = 0;
  for (size_t i = 0; i < split; ++i) {
    for (size_t j = split; j < 4; ++j)
      travel = std::max(travel, length(points.moved(pair[i]) - points.moved(pair[j])));
  }
  Closeness closeness{};
  for (int round = 0; round < most_rounds; ++round) {
    measure(kind, {&batch, 1}, base.data(), from.data(), to.data(), &closeness);
    const float distance = closeness.distance[0], gap = std::max(closeness.gap[0], distance - travel);
    if (gap >= least) return std::nullopt;
    if (travel == 0 || distance < least / 2) break;
    const float share = gap > 0 ? 1 : 0.8F * distance / (distance - gap);
    for (size_t i = 0; i < 4; ++i) from[i] += (to[i] - from[i]) * share;
    travel *= 1 - share;
  }
  return Approach(kind, pair, closeness, 0);
}

int32_t ImpactZones::root(int32_t point) {
  if (size_t(point) >= parents_.size()) parents_.resize(point + 1, -1);
  if (parents_[point] < 0) members_.push_back(parents_[point] = point);
  return root_in(parents_.data(), point);
}

bool ImpactZones::join(const std::array<int32_t, 4>& points) {
  bool grows = false;
  for (const int32_t point : points) {
    const auto [low, high] = std::minmax({root(point), root(points[0])});
    grows = grows || low != high;
    parents_[high] = low;
  }
  return grows;
}

void ImpactZones::move(Points& points) {
  struct Sums {
    /// The fourth numbers are the weights.
    Quad free{}, fixed{};
  };
  std::map<int32_t, Sums> zones;
  for (const int32_t point : members_) {
    const Quad own = points.moved(point) + Quad{0, 0, 0, 1};
    Sums& sums = zones[root(point)];
    (points.mobility(point) > 0 ? sums.free : sums.fixed) +=
        points.mobility(point) > 0 ? own / points.mobility(point) : own;
  }
  for (const int32_t point : members_) {
    if (points.mobility(point) == 0) continue;
    const Sums& sums = zones[root(point)];
    const Quad sum = sums.fixed[3] > 0 ? sums.fixed : sums.free;
    points.shift[point] = points.start[point] + without_fourth(sum / sum[3]);
    points.eased[point] = Quad{};
  }
}

}  // namespace scree::matter
