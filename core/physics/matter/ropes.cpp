#include "core/physics/matter/ropes.hpp"

#include "core/base/parallel.hpp"
#include "core/mesh/precise.hpp"

namespace scree::matter {
namespace {

/// In m/s.
constexpr float sewing_speed = 1;

/// For each end of each thread, numbered 2 * thread and the next: the end that the chain goes on with, or -1.
std::vector<int32_t> partners_of(const Fabric& fabric) {
  std::vector<int32_t> points;
  for (const Fabric::Edge& thread : fabric.threads)
    points.insert(points.end(), {thread.ends.first, thread.ends.second});
  const Adjacency ends_at = members_of(points, fabric.points.size());
  const auto way_of = [&](int32_t end) {
    return normalize(fabric.points[points[end ^ 1]].rest - fabric.points[points[end]].rest);
  };
  std::vector<int32_t> partners(points.size(), -1);
  for_each_index(points.size(), [&](int32_t end) {
    const std::span<const int32_t> all = ends_at.of(points[end]);
    constexpr size_t most_at_a_knot = 16;
    if (partners[end] >= 0 || all.size() > most_at_a_knot) return;
    std::pair<float, int32_t> best{all.size() == 2 ? 2.0F : -0.7F, -1};
    for (const int32_t other : all) {
      if (other != end && partners[other] < 0)
        best = std::min(best, {dot(way_of(end), way_of(other)), other});
    }
    if (best.second >= 0) std::tie(partners[end], partners[best.second]) = std::pair(best.second, end);
  });
  return partners;
}

}  // namespace

std::vector<std::vector<Fabric::Edge>> chains_of(const Fabric& fabric) {
  if (fabric.threads.empty()) return {};
  const std::vector<int32_t> partners = partners_of(fabric);
  std::vector<std::vector<Fabric::Edge>> chains;
  std::vector<bool> is_taken(fabric.threads.size());
  std::vector<size_t> chain_at(fabric.points.size());
  // Open chains first, and then the rings that are left.
  for (const bool is_open : {true, false}) {
    for_each_index(partners.size(), [&](int32_t first) {
      if (is_open && partners[first] >= 0) return;
      for (int32_t end = first; end >= 0 && !is_taken[end / 2]; end = partners[end ^ 1]) {
        is_taken[end / 2] = true;
        Fabric::Edge thread = fabric.threads[end / 2];
        if (end % 2 != 0) std::swap(thread.ends.first, thread.ends.second);
        if (end == first || chain_at[thread.ends.second] == chains.size()) chains.emplace_back();
        chains.back().push_back(thread);
        chain_at[thread.ends.first] = chain_at[thread.ends.second] = chains.size();
      }
    });
  }
  return chains;
}

Ropes::Ropes(const Fabric& fabric) {
  std::vector<std::vector<Fabric::Edge>> chains = chains_of(fabric);
  const auto part_of = [&](const std::vector<Fabric::Edge>& chain) {
    return fabric.sweep.parts.numbers[chain[0].ends.first];
  };
  std::ranges::stable_sort(chains, {}, part_of);
  constexpr size_t threads_per_task = 500;
  for (size_t i = 0, in_task = 0; i < chains.size(); in_task += chains[i++].size()) {
    if (i == 0 || (in_task >= threads_per_task && part_of(chains[i]) != part_of(chains[i - 1]))) {
      tasks_.emplace_back();
      in_task = 0;
    }
    Chain& chain = tasks_.back().emplace_back(Chain{{chains[i][0].ends.first}});
    for (const auto [ends, length] : chains[i]) {
      // A loose edge of a cloth is a strip as wide as it is long.
      const float stiffness =
          fabric.mean(&Fabric::Point::stretch_stiffness, std::array{ends.first, ends.second}) /
          (fabric.points[ends.first].stuff == Stuff::Rope ? length : 1);
      chain.points.push_back(ends.second);
      chain.lengths.push_back(length);
      chain.compliances.push_back(1 / std::max(stiffness, 1e-12F));
    }
  }
  for (const Fabric::Stitch& stitch : fabric.stitches) stitches_.push_back({stitch});
}

struct Ropes::Workspace {
  struct Link {
    Precise way, along;
    /// Its tension, times the square of the substep, and what that pulls for each meter.
    double tension = 0, pull = 0;
    double factor = 0;
  };
  std::vector<Link> links;
  std::vector<std::pair<Precise, double>> moves;
};

// First the tensions that would restore the lengths, with the directions as they are. Under a heavy load
// those would throw the light points from side to side. So the points are then placed as the ends of springs
// with these tensions, implicitly. Both systems are tridiagonal.
void Ropes::solve(const Chain& chain, Points& points, double duration, Workspace& work) {
  const size_t count = chain.lengths.size();
  const auto mobility = [&](size_t i) { return double(points.mobility(chain.points[i])); };
  const auto give_of = [&](size_t i) {
    return chain.compliances[i] / (duration * duration) + 1e-9 * (mobility(i) + mobility(i + 1));
  };
  auto& [links, moves] = work;
  links.resize(count + 1);
  for (size_t i = 0; i < count; ++i) {
    Workspace::Link& link = links[i];
    link.way = vector_of(points.between(chain.points[i], chain.points[i + 1]));
    const double size = length(link.way);
    link.along = size > 0 ? link.way * (1 / size) : Precise(0, 0, 1);
    double diagonal = mobility(i) + mobility(i + 1) + give_of(i), excess = size - chain.lengths[i];
    if (i > 0) {
      const double coupling = -mobility(i) * dot(links[i - 1].along, link.along);
      links[i - 1].factor *= coupling;
      diagonal -= coupling * links[i - 1].factor;
      excess -= coupling * links[i - 1].tension;
    }
    link.factor = 1 / diagonal;
    link.tension = excess * link.factor;
  }
  for (size_t i = count - 1; i-- > 0;) links[i].tension -= links[i].factor * links[i + 1].tension;
  for (size_t i = 0; i < count; ++i) {
    Workspace::Link& link = links[i];
    link.pull = link.tension > 0 ? link.tension / (chain.lengths[i] + give_of(i) * link.tension) : 0;
    // More pressure than this would buckle it within the substep.
    const double most_pressure = 0.2 * chain.lengths[i] / (std::max(mobility(i), mobility(i + 1)) + 1e-30);
    link.way = link.tension > 0 ? link.way * link.pull : link.along * std::max(link.tension, -most_pressure);
  }
  links[count] = {};

  moves.resize(count + 1);
  for (size_t i = 0; i <= count; ++i) {
    const double before = i > 0 ? mobility(i) * links[i - 1].pull : 0, after = mobility(i) * links[i].pull;
    const double scale = 1 / (1 + after + (i > 0 ? before * (1 - moves[i - 1].second) : 0));
    Precise move = links[i].way * mobility(i);
    if (i > 0) move = move - links[i - 1].way * mobility(i) + moves[i - 1].first * before;
    moves[i] = {move * scale, after * scale};
  }
  Precise move;
  for (size_t i = count + 1; i-- > 0;) {
    move = moves[i].first + move * moves[i].second;
    points.shift[chain.points[i]] += quad(move.rounded());
  }
}

void Ropes::solve(Points& points, float duration) {
  parallel_for(tasks_.size(), 1, [&](size_t task, size_t /*end*/) {
    Workspace work;
    for (const Chain& chain : tasks_[task]) solve(chain, points, duration, work);
  });
  for (auto& [stitch, impulse] : stitches_) {
    const auto [a, b] = stitch.ends;
    const float both = points.mobility(a) + points.mobility(b);
    const Quad way = points.between(a, b);
    const float size = length(way),
                allowed =
                    std::max(length(way - points.moved(b) + points.moved(a)) - sewing_speed * duration, 0.0F);
    if (both == 0 || size <= allowed) continue;
    const Quad pull = way * ((1 - allowed / size) / both);
    points.shift[a] += pull * points.mobility(a);
    points.shift[b] -= pull * points.mobility(b);
    impulse += pull / duration;
  }
}

std::vector<IndexPair> Ropes::take_broken_stitches(float time) {
  std::vector<IndexPair> broken;
  for (auto& [stitch, impulse] : stitches_) {
    if (length(std::exchange(impulse, Quad{})) > stitch.break_force * time) broken.push_back(stitch.ends);
  }
  return broken;
}

}  // namespace scree::matter
