#include "core/physics/flow/pouring.hpp"

#include <algorithm>
#include <numbers>

#include "core/base/error.hpp"
#include "core/base/execution.hpp"
#include "core/base/hash.hpp"
#include "core/base/parallel.hpp"
#include "core/physics/matter/making.hpp"
#include "core/spatial/grid.hpp"

namespace scree::matter {
namespace {

/// The median, over a sample of the points, of the distance to the fourth nearest. In a lattice that is its
/// spacing, and it is -1 if there are too few to tell.
float spacing_among(const Array& places) {
  constexpr size_t samples = 15, rank = 4;
  if (places.size() < 4 * rank) return -1;
  const std::array planes{places.plane<float>(0), places.plane<float>(1), places.plane<float>(2)};
  std::array<float, samples> distances{};
  parallel_for(samples, places.size() > light_grain ? 1 : samples, [&](size_t begin, size_t end) {
    for (size_t sample = begin; sample < end; ++sample) {
      const Vector own = places.view<Vector>()[mix_bits(sample + 1) % places.size()];
      // It counts itself.
      std::array<float, rank + 1> nearest{};
      nearest.fill(INFINITY);
      for (size_t i = 0; i < places.size(); ++i) {
        const Vector way = Vector{planes[0][i], planes[1][i], planes[2][i]} - own;
        if (dot(way, way) >= nearest.back()) continue;
        nearest.back() = dot(way, way);
        std::ranges::sort(nearest);
      }
      distances[sample] = std::sqrt(nearest.back());
    }
  });
  std::ranges::sort(distances);
  return distances[samples / 2];
}

Component finished(Component particles, Stuff kind, const Array& densities, float volume_per_cube) {
  require_positive(densities, "density");
  const Array radii = read(particles.points(), builtin::radius);
  Array masses(Type::Float, radii.size());
  float* own = masses.edit_plane<float>();
  for (size_t i = 0; i < radii.size(); ++i)
    own[i] = float(densities.view<float>()[i] * double(volume_per_cube) * radii.view<float>()[i] *
                   radii.view<float>()[i] * radii.view<float>()[i]);
  particles.points().set(builtin::mass.name, std::move(masses));
  particles.points().set(packing.name, Array::filled(radii.size(), 0.0F));
  for (const Builtin* stale : {&is_placed, &last_position, &excess}) particles.points().remove(stale->name);
  finish_making(particles, kind);
  // There may be millions, and these mean nothing to them.
  for (const Builtin* unused : {&tear_strain, &self_collision}) particles.points().remove(unused->name);
  particles.points().set(ignored.name, column(particles.points(), body));
  return particles;
}

}  // namespace

Component make_grains(Component points, const Array& densities) {
  const Array radii = read(points.points(), builtin::radius),
              places = read(points.points(), builtin::position);
  require_positive(radii, "radius");
  require_finite(Cloud{{places}}, "point");
  double sum = 0;
  for (size_t i = 0; i < radii.size(); ++i) sum += radii.view<float>()[i];
  const auto radius = float(sum / double(std::max<size_t>(radii.size(), 1)));
  if (const float apart = spacing_among(places); apart >= 0 && apart < 1.5F * radius)
    warn(fmt::format(
             "the grains have a radius of {:.3g}, but the points are about {:.3g} apart, so they will swell",
             radius, apart),
         apart > 0
             ? fmt::format("give `radius: {:.3g}`, or put the points {:.3g} apart", apart / 2, 2 * radius)
             : "");
  return finished(std::move(points), Stuff::Grain, densities, 4 * std::numbers::pi_v<float> / 3);
}

Component make_liquid(Component points, float spacing, const Array& densities) {
  if (!(spacing >= 1e-5F && spacing <= 1e3F))
    fail("the spacing is {:g}, and must be from 1e-05 to 1000", spacing);
  const Array places = read(points.points(), builtin::position);
  require_finite(Cloud{{places}}, "point");
  // A few may be a spray.
  const float apart = spacing_among(places);
  if (apart >= 0 && (apart < 0.75F * spacing || (apart > 1.6F * spacing && places.size() >= 200))) {
    warn(fmt::format("the spacing is {:.3g}, but the points are about {:.3g} apart, so the liquid will {}",
                     spacing, apart, apart < spacing ? "swell" : "shrink"),
         apart > 0 ? fmt::format("give `spacing: {:.3g}`, or put the points {:.3g} apart", apart, spacing)
                   : "");
  }
  points.points().set(builtin::radius.name, Array::filled(places.size(), spacing / 2));
  return finished(std::move(points), Stuff::Liquid, densities, 8);
}

}  // namespace scree::matter
