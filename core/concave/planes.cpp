#include "core/concave/planes.hpp"

#include <bitset>

#include "core/base/parallel.hpp"
#include "core/concave/samples.hpp"

namespace scree::concave {
namespace {

constexpr size_t most_pairs = 256;
constexpr std::array<Vector, 3> axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

struct Pair {
  Sample a, b;
  float weight;
};

/// Every second pair is from near the deepest place, so that a small dent in a large part is not missed.
std::vector<Pair> pairs_across_air(const LeanMesh& mesh, Vector deepest, const Air& air) {
  std::vector<Sample> samples = samples_on(mesh, 1024);
  std::ranges::stable_sort(samples, {},
                           [&](const Sample& s) { return dot(s.place - deepest, s.place - deepest); });
  std::vector<Pair> pairs;
  constexpr size_t batch = 256;
  for (size_t first = 0; first < 8 * batch && pairs.size() < most_pairs && !samples.empty(); first += batch) {
    std::array<Pair, batch> tried{};
    parallel_for(batch, 64, [&](size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i) {
        const float near = i % 2 == 0 ? 1 : 0.15F + 0.85F * chance(first + i, 3);
        const auto pick = [&](uint64_t draw) {
          return samples[size_t(chance(first + i, draw) * near * near * float(samples.size() - 1))];
        };
        const Sample a = pick(4), b = pick(5);
        const float depth = air.depth_at((a.place + b.place) / 2);
        tried[i] = {a, b, depth > 1e-5F ? depth * depth : 0};
      }
    });
    for (const Pair& pair : tried) {
      if (pair.weight > 0 && pairs.size() < most_pairs) pairs.push_back(pair);
    }
  }
  return pairs;
}

/// The planes that a pair suggests. Each has as its score a factor that prefers the plainer ones.
void suggest(const Pair& pair, bool is_solid, std::vector<CutPlane>& planes) {
  const auto add = [&](Vector normal, float offset, float favor) {
    if (const float size = length(normal); size > 1e-3F)
      planes.push_back({normal / size, offset / size, favor});
  };
  const Vector a = pair.a.place, b = pair.b.place, middle = (a + b) / 2;
  const auto facing = [&](const Sample& sample) {
    return is_solid || dot(sample.normal, middle - sample.place) > 0 ? sample.normal : -sample.normal;
  };
  const Vector from_a = facing(pair.a), from_b = facing(pair.b);
  // Just off a face, since in it rounding would leave a skin of that face on the other half.
  constexpr float clearance = 2e-5F;
  add(from_a, dot(from_a, a) + clearance, 1.05F);
  add(from_b, dot(from_b, b) + clearance, 1.05F);
  // Halfway between the two faces: through their crease, or the axis that they bend round.
  add(from_a - from_b, dot(from_a, a) - dot(from_b, b), 1.02F);
  add(b - a, dot(b - a, middle), 1);
  for (const Vector axis : axes) add(axis, dot(axis, middle), 1.03F);
}

}  // namespace

std::vector<CutPlane> promising_planes(const Chunk& chunk, const Wrap& wrap, Vector deepest, const Air& air,
                                       size_t most) {
  std::vector<Pair> pairs = pairs_across_air(chunk.mesh, deepest, air);
  std::ranges::stable_sort(pairs, std::greater(), &Pair::weight);
  std::vector<CutPlane> planes;
  float total = 0;
  for (size_t i = 0; i < pairs.size(); ++i) {
    if (i < 64) suggest(pairs[i], chunk.is_solid, planes);
    total += pairs[i].weight;
  }
  const auto is_above = [](const CutPlane& plane, const Sample& end) {
    return dot(plane.normal, end.place) > plane.offset;
  };
  for (CutPlane& plane : planes) {
    float parted = 0;
    for (const Pair& pair : pairs)
      parted += float(is_above(plane, pair.a) != is_above(plane, pair.b)) * pair.weight;
    plane.score *= parted / total;
  }
  std::ranges::stable_sort(planes, std::greater(), &CutPlane::score);

  std::vector<CutPlane> chosen;
  std::vector<std::bitset<2 * most_pairs>> taken;
  for (const CutPlane& plane : planes) {
    if (chosen.size() == most || plane.score <= planes[0].score / 2) break;
    std::bitset<2 * most_pairs> sides;
    for (size_t i = 0; i < pairs.size(); ++i)
      sides.set(2 * i, is_above(plane, pairs[i].a)).set(2 * i + 1, is_above(plane, pairs[i].b));
    const auto is_alike = [&](const auto& other) {
      const size_t moved = (sides ^ other).count();
      return std::min(moved, 2 * pairs.size() - moved) <= pairs.size() / 5;
    };
    if (std::ranges::any_of(taken, is_alike)) continue;
    chosen.push_back(plane);
    taken.push_back(sides);
  }
  if (!chosen.empty()) return chosen;
  const Vector longest =
      std::ranges::max(axes, {}, [&](Vector axis) { return dot(axis, wrap.high - wrap.low); });
  return {{longest, dot(longest, wrap.low + wrap.high) / 2}};
}

}  // namespace scree::concave
