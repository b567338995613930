#include "core/concave/air.hpp"

#include <queue>

#include "core/base/parallel.hpp"
#include "core/concave/samples.hpp"

namespace scree::concave {
namespace {

float distance_to(const Facet& facet, Vector place) {
  const Precise normal = cross(Precise(facet[1]) - facet[0], Precise(facet[2]) - facet[0]);
  double least = INFINITY;
  for (int i = 0; i < 3; ++i) {
    const Precise side = Precise(facet[(i + 1) % 3]) - facet[i], way = Precise(place) - facet[i];
    if (dot(cross(side, way), normal) < 0)
      least = std::min(least, length(way - side * std::clamp(dot(way, side) / dot(side, side), 0.0, 1.0)));
  }
  return float(std::isinf(least) ? std::abs(dot(Precise(place) - facet[0], normalize(normal))) : least);
}

/// A facet or a piece of one, and the most that its depth can be.
struct Patch {
  bool operator<(const Patch& other) const { return bound < other.bound; }

  Facet facet;
  float bound;
};

}  // namespace

Air::Air(const Component& mesh, bool is_closed, float tolerance) : surface_(mesh) {
  if (is_closed) {
    solid_.emplace(mesh);
  } else {
    outside_.emplace(MeshView(mesh), std::clamp(tolerance / 2, 1.0F / 256, 1.0F / 32));
  }
  find_pockets(mesh, tolerance);
}

void Air::find_pockets(const Component& mesh, float tolerance) {
  const std::vector<Sample> samples = samples_on(LeanMesh(MeshView(mesh)), 1024);
  pockets_.resize(2 * samples.size());
  parallel_for(pockets_.size(), 128, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      const Vector from = samples[i / 2].place, way = samples[i / 2].normal * (i % 2 == 0 ? 1 : -1);
      const std::optional<SurfaceHit> across = surface_.cast(from, way, 1e-5F);
      if (!across || across->distance < 1.9F * tolerance) continue;
      // The middle of a round hollow is near to every face and slow to ask about, so few go that far.
      const Vector place = from + way * std::min(across->distance / 2, i % 32 < 2 ? 1 : 2 * tolerance);
      pockets_[i] = {depth_at(place), place};
    }
  });
  std::erase_if(pockets_,
                [&](const Excess& pocket) { return pocket.depth * Search::precision <= tolerance; });
  std::ranges::stable_sort(pockets_, std::greater(), &Excess::depth);
}

void Air::shut(const PlainMesh& covered, const Component& solids) {
  outside_ = Outside(covered, outside_->cell());
  if (solids[Domain::Face].size() > 0) solid_.emplace(solids);
  std::erase_if(pockets_, [&](const Excess& pocket) { return depth_at(pocket.place) == 0; });
}

bool Air::is_reached(Vector place, const SurfaceHit& nearest) const {
  if (!outside_) return true;
  // The cells at the surface do not tell, so it goes away from there. In a narrow gap it counts as air.
  const Vector away = normalize(place - nearest.position);
  for (int step = 0; step < 5; ++step) {
    const float distance = float(step) * outside_->cell();
    if (const Outside::State state = outside_->at(place + away * distance); state != Outside::Surface)
      return state == Outside::Reached || (step > 0 && surface_.cast(place, away, 0, distance));
  }
  return true;
}

float Air::depth_at(Vector place) const {
  if ((outside_ && outside_->at(place) == Outside::Sealed) || is_in_solid(place)) return 0;
  const std::optional<SurfaceHit> nearest = surface_.nearest(place);
  return nearest && is_reached(place, *nearest) ? nearest->distance : 0;
}

/// Halves whichever patch may be deepest. The depth grows no faster than the distance from a probe, and is at
/// most the distance from any one face, which over a patch is greatest at a corner.
Excess Air::excess_of(std::span<const Facet> facets, Search search, Excess known) const {
  const auto enough = [&] { return std::max(search.floor, known.depth) * Search::precision; };
  std::priority_queue<Patch> patches;
  for (Facet facet : facets) {
    const float bound = longest_side_first(facet) / std::sqrt(3.0F);
    if (bound > enough()) patches.push({facet, bound});
  }
  while (!patches.empty() && patches.top().bound > enough() && search.probes-- > 0) {
    if (known.depth > search.floor && search.probes_once_over-- <= 0) break;
    if (search.probes % 64 == 0) check_canceled();
    auto [facet, bound] = patches.top();
    patches.pop();
    longest_side_first(facet);
    const Vector probe = (facet[0] + facet[1]) * 0.375F + facet[2] * 0.25F;
    const std::optional<SurfaceHit> nearest = surface_.nearest(probe);
    if (!nearest) break;
    const Facet face = surface_.corners(nearest->triangle);
    float depth = nearest->distance;
    // Which side it is on takes time to find, and matters only at some distance.
    if (depth > search.floor / 4) {
      if (is_in_solid(probe) || !is_reached(probe, *nearest)) depth = -depth;
      if (depth > known.depth) known = {depth, probe};
    }
    for (const Facet& half : halves_of(facet)) {
      const auto farthest = [&](const auto& measure) {
        return std::max({measure(half[0]), measure(half[1]), measure(half[2])});
      };
      float own = std::min(bound, depth + farthest([&](Vector corner) { return length(corner - probe); }));
      if (own > enough())
        own = std::min(own, farthest([&](Vector corner) { return distance_to(face, corner); }));
      if (own > enough()) patches.push({half, own});
    }
  }
  return known;
}

Excess Air::excess_of(const Wrap& wrap, Search search) const {
  Excess known{wrap.shortfall, wrap.corners[0]};
  const auto pocket =
      std::ranges::find_if(pockets_, [&](const Excess& one) { return wrap.contains(one.place); });
  if (pocket != pockets_.end() && pocket->depth > known.depth) {
    known = *pocket;
    // It is seldom the deepest place of its hollow, so it tries steps from there.
    for (int i = 0; i < std::min(search.probes_once_over / 8, 256); ++i) {
      const Vector step{chance(i, 0) - 0.5F, chance(i, 1) - 0.5F, chance(i, 2) - 0.5F};
      const Vector place = known.place + step * (known.depth * chance(i, 3));
      if (const float depth = wrap.contains(place) ? depth_at(place) : 0; depth > known.depth)
        known = {depth, place};
    }
  }
  return excess_of(wrap.facets, search, known);
}

}  // namespace scree::concave
