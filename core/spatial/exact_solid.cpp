#include "core/spatial/exact_solid.hpp"

#include "core/mesh/mesh.hpp"

namespace scree {

ExactSolid::ExactSolid(const Component& source)
    : mesh(make_mesh(read(source.points(), builtin::position),
                     read(source[Domain::Face], builtin::corner_count),
                     read(source[Domain::Corner], builtin::corner_point))),
      solid(mesh),
      surface(mesh) {}

float ExactSolid::strength(Vector place, float distance) const {
  if (!is_finite(place)) return 0;
  if (solid.contains(place)) return 1;
  const std::optional<SurfaceHit> hit = surface.nearest(place, distance);
  return !hit ? 0 : hit->distance > 0 ? std::max(0.0F, 1 - hit->distance / distance) : 1;
}

}  // namespace scree
