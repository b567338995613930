#include "core/mesh/scatter.hpp"

#include <algorithm>
#include <numeric>

#include "core/base/error.hpp"
#include "core/base/execution.hpp"
#include "core/base/hash.hpp"
#include "core/base/parallel.hpp"
#include "core/geometry/builtin.hpp"
#include "core/geometry/spacing_grid.hpp"
#include "core/mesh/mesh.hpp"
#include "core/mesh/propagate.hpp"

namespace scree {
namespace {

constexpr size_t grain = 2048;
constexpr size_t largest_batch = size_t{1} << 17U;

/// A place on a triangle, by the shares of its second and third corners.
struct Sample {
  int32_t triangle;
  float u, v;
};

/// In [0, 1), with the 24 bits that a float holds.
float fraction_of(uint64_t bits) { return float(bits & 0xFFFFFFU) * 0x1p-24F; }

Sample random_sample(size_t triangle, uint64_t bits) {
  const float u = fraction_of(bits), v = fraction_of(bits >> 24U);
  const bool outside = u + v > 1;
  return {static_cast<int32_t>(triangle), outside ? 1 - u : u, outside ? 1 - v : v};
}

class ScatterSurface {
 public:
  explicit ScatterSurface(const Component& mesh)
      : mesh_(mesh), positions_(read(mesh.points(), builtin::position)) {
    for (size_t i = 0; i < positions_.size(); ++i) {
      if (!is_finite(positions_.view<Vector>()[i]))
        fail("the position of the mesh's point {} is not finite", i);
    }
    triangles_ = triangulate(mesh);
  }

  size_t triangle_count() const { return triangles_.size(); }
  double area(size_t triangle) const {
    const auto [x, y, z] = area_vector(triangle);
    return std::sqrt(x * x + y * y + z * z);
  }
  Vector position(Sample sample) const {
    const auto [a, b, c] = corners(sample.triangle);
    return a + ((b - a) * sample.u + (c - a) * sample.v);
  }

  Component points_at(std::span<const Sample> samples) const {
    Component points(ComponentKind::Points, samples.size());
    Array positions(Type::Vector, samples.size()), normals(Type::Vector, samples.size());
    const auto position_out = positions.edit<Vector>(), normal_out = normals.edit<Vector>();
    parallel_for(samples.size(), grain, [&](size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i) {
        position_out.set(i, position(samples[i]));
        const auto [x, y, z] = area_vector(samples[i].triangle);
        const double size = area(samples[i].triangle);
        normal_out.set(i, {float(x / size), float(y / size), float(z / size)});
      }
    });
    points.points().set(builtin::position.name, std::move(positions));
    points.points().set(builtin::normal.name, std::move(normals));
    for (const Domain domain : {Domain::Corner, Domain::Point, Domain::Face})
      carry(domain, samples, points.points());
    return points;
  }

 private:
  std::array<Vector, 3> corners(size_t triangle) const {
    const View<Vector> positions = positions_.view<Vector>();
    const auto [a, b, c] = triangles_[triangle].points;
    return {positions[a], positions[b], positions[c]};
  }

  /// In doubles, where the squares of tiny and huge meshes still fit.
  std::array<double, 3> area_vector(size_t triangle) const {
    const auto points = corners(triangle);
    const auto side = [&](int to, int axis) { return double(points[to][axis]) - points[0][axis]; };
    const auto part = [&](int i, int j) { return (side(1, i) * side(2, j) - side(1, j) * side(2, i)) / 2; };
    return {part(1, 2), part(2, 0), part(0, 1)};
  }

  /// Gives the points the attributes of one domain that they lack.
  void carry(Domain domain, std::span<const Sample> samples, Attributes& points) const {
    const auto is_wanted = [&](const Attributes::Entry& entry) {
      return !is_private(entry.name) && entry.name != builtin::id.name && points.find(entry.name) == nullptr;
    };
    if (std::ranges::none_of(mesh_[domain], is_wanted)) return;
    const size_t width = domain == Domain::Face ? 1 : 3;
    const Scratch<int32_t> indices(width * samples.size());
    const Scratch<float> weights(width > 1 ? indices.size() : 0);
    parallel_for(samples.size(), grain, [&](size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i) {
        const auto [index, u, v] = samples[i];
        const Triangle& triangle = triangles_[index];
        if (domain == Domain::Face) {
          indices[i] = triangle.face;
        } else {
          std::ranges::copy(domain == Domain::Point ? triangle.points : triangle.corners, &indices[3 * i]);
          std::ranges::copy(std::array{1 - u - v, u, v}, &weights[3 * i]);
        }
      }
    });
    for (const Attributes::Entry& entry : mesh_[domain]) {
      if (is_wanted(entry))
        points.set(entry.name, propagate(entry.name, entry.array, {indices, weights, width}));
    }
  }

  const Component& mesh_;
  Array positions_;
  std::vector<Triangle> triangles_;
};

/// Draws places with the wanted density: a triangle by its area and the highest weight seen on it, then a
/// place on it, which stands with the chance of its own weight against that highest one.
class Sampler {
 public:
  Sampler(const ScatterSurface& surface, const ScatterOptions& options)
      : surface_(surface), options_(options), shares_(surface.triangle_count()) {
    for (size_t t = 0; t < shares_.size(); ++t) shares_[t] = surface.area(t);
    if (options.density) {
      find_ceilings();
      for (size_t t = 0; t < shares_.size(); ++t) shares_[t] *= ceilings_[t];
    }
    std::partial_sum(shares_.begin(), shares_.end(), shares_.begin());
    guide_.resize(std::bit_ceil(shares_.size()));
    for (size_t slot = 0, t = 0; has_area() && slot < guide_.size(); ++slot) {
      t = triangle_at(double(slot) / double(guide_.size()), t);
      guide_[slot] = static_cast<uint32_t>(t);
    }
  }

  bool has_area() const { return !shares_.empty() && shares_.back() > 0; }

  /// Those that stand of the next `count` draws.
  std::vector<Sample> draw(size_t count) {
    std::vector<Sample> samples(count);
    const uint64_t first = std::exchange(drawn_, drawn_ + count);
    const auto random = [&](size_t i, uint64_t use) {
      return hash_combine(mix_bits(uint64_t(options_.seed) * 4 + use), first + i);
    };
    parallel_for(count, grain, [&](size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i) {
        const double fraction = double(random(i, 0) >> 12U) * 0x1p-52;
        const size_t triangle = triangle_at(fraction, guide_[size_t(fraction * double(guide_.size()))]);
        samples[i] = random_sample(triangle, random(i, 1));
      }
    });
    if (!options_.density) return samples;
    const Array weights = weigh(samples, first);
    size_t kept = 0;
    for (size_t i = 0; i < count; ++i) {
      const float bar = fraction_of(random(i, 2)) * ceilings_[samples[i].triangle];
      if (weights.view<float>()[i] > bar) samples[kept++] = samples[i];
    }
    samples.resize(kept);
    return samples;
  }

 private:
  /// The triangle at this fraction of all the chances, which is not before `first`.
  size_t triangle_at(double fraction, size_t first) const {
    while (first + 1 < shares_.size() && shares_[first] <= fraction * shares_.back()) ++first;
    return first;
  }

  Array weigh(std::span<const Sample> samples, uint64_t first_id) const {
    Component points = surface_.points_at(samples);
    points.points().set(builtin::id.name, Array::counting(samples.size(), static_cast<int32_t>(first_id)));
    Array weights = options_.density(points);
    for (size_t i = 0; i < samples.size(); ++i) {
      if (std::isfinite(weights.view<float>()[i])) continue;
      const Vector place = surface_.position(samples[i]);
      fail("the density is not finite at [{}, {}, {}]", place.x, place.y, place.z);
    }
    return weights;
  }

  /// Probes each triangle's corners and middle, and large triangles all over.
  void find_ceilings() {
    constexpr double spread_probes = 16384;
    const double area = std::accumulate(shares_.begin(), shares_.end(), 0.0);
    ceilings_.resize(shares_.size());
    std::vector<Sample> probes;
    for (size_t t = 0; t < shares_.size(); ++t) {
      if (shares_[t] > 0) {
        const auto index = static_cast<int32_t>(t);
        probes.insert(probes.end(), {{index, 0, 0}, {index, 1, 0}, {index, 0, 1}, {index, 0.33F, 0.33F}});
        for (auto k = size_t(shares_[t] / area * spread_probes); k > 0; --k) {
          probes.push_back(random_sample(t, hash_combine(t, k)));
        }
      }
      if (probes.size() < largest_batch && t + 1 < shares_.size()) continue;
      const Array weights = weigh(probes, t);
      for (size_t i = 0; i < probes.size(); ++i) {
        float& ceiling = ceilings_[probes[i].triangle];
        ceiling = std::max(ceiling, weights.view<float>()[i]);
      }
      probes.clear();
    }
  }

  const ScatterSurface& surface_;
  const ScatterOptions& options_;
  /// The running sum of the triangles' chances.
  std::vector<double> shares_;
  /// The triangles at evenly spaced fractions, which spare each draw a search.
  std::vector<uint32_t> guide_;
  std::vector<float> ceilings_;
  uint64_t drawn_ = 0;
};

/// Drops the samples that lie too near an earlier one, and adds the others to the grid, up to `most`.
void space_out(std::vector<Sample>& samples, size_t most, const ScatterSurface& surface, SpacingGrid& grid) {
  const Scratch<Vector> places(samples.size());
  parallel_for(samples.size(), grain, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) places[i] = surface.position(samples[i]);
  });
  const std::vector<uint32_t> kept = grid.add_those_with_room(places, most);
  for (size_t i = 0; i < kept.size(); ++i) samples[i] = samples[kept[i]];
  samples.resize(kept.size());
}

/// Tells when so few of the recent draws found room that the surface counts as full.
class Patience {
 public:
  bool runs_out(size_t drawn, size_t tried, size_t placed) {
    drawn_ += drawn;
    tried_ += tried;
    placed_ += placed;
    if (tried_ < 16384 && drawn_ < 16 * largest_batch) return false;
    const bool full = placed_ * 256 <= tried_;
    *this = {};
    return full;
  }

 private:
  size_t drawn_ = 0, tried_ = 0, placed_ = 0;
};

}  // namespace

Component scatter_on_mesh(const Component& mesh, const ScatterOptions& options) {
  const ScatterSurface surface(mesh);
  Sampler sampler(surface, options);
  std::vector<Sample> placed;
  if (options.count == 0 || !sampler.has_area()) return surface.points_at(placed);
  constexpr size_t bytes_per_point = 64;
  if (options.min_distance == 0) require_memory(options.count * bytes_per_point);

  SpacingGrid grid(options.min_distance);
  Patience patience;
  for (size_t batch = 256; placed.size() < options.count; batch = std::min(2 * batch, largest_batch)) {
    check_canceled();
    require_memory((placed.size() + batch) * bytes_per_point);
    std::vector<Sample> samples = sampler.draw(batch);
    const size_t tried = samples.size(), wanted = options.count - placed.size();
    if (options.min_distance > 0) space_out(samples, wanted, surface, grid);
    samples.resize(std::min(samples.size(), wanted));
    placed.insert(placed.end(), samples.begin(), samples.end());
    if (patience.runs_out(batch, tried, samples.size())) break;
  }
  return surface.points_at(placed);
}

}  // namespace scree
