// The next step's path is worked out backward from its end, which rounds. So a particle is always left a
// thin skin away from the surface, and that path begins on the right side.
#include "core/spatial/bounce.hpp"

#include <algorithm>

namespace scree {
namespace {

Vector magnitudes(Vector v) { return {std::abs(v.x), std::abs(v.y), std::abs(v.z)}; }

/// Several times what rounding can add to a path of this length at this place.
float path_error(Vector place, float distance) {
  const Vector size = magnitudes(place);
  return 2.5e-6F + 5e-7F * (std::max({size.x, size.y, size.z}) + distance);
}

float skin_at(const TriangleScene& surface, const SurfaceHit& hit, float distance) {
  float reach = 0;
  for (const Vector corner : surface.corners(hit.triangle)) {
    reach = std::max(reach, dot(magnitudes(corner), magnitudes(hit.normal)));
  }
  return 4 * path_error(hit.position, distance) + 2e-6F * reach;
}

/// Looks past the end of the path, to see a surface that it stops just short of.
std::optional<SurfaceHit> surface_ahead(const TriangleScene& surface, Vector start, Vector direction,
                                        float distance) {
  const float error = path_error(start, distance), reach = 2 * distance + 8 * error;
  const Vector origin = start - direction * error;
  std::optional<SurfaceHit> hit = surface.cast(origin, direction, 0, reach);
  // A particle that sets out from the front of a face, as when the face emits it, has not met that face.
  if (hit) {
    const float leaving = dot(direction, hit->normal);
    if (leaving > 0 && (hit->distance - error) * leaving < error) {
      hit = surface.cast(origin, direction, hit->distance + error, reach);
    }
  }
  if (hit) hit->distance -= error;
  return hit;
}

/// Moves a place out to a skin's distance from the faces near it, of which a corner has several. Where it is
/// too near one to tell its side, it is on the side that it came from.
Vector kept_clear(const TriangleScene& surface, Vector place, Vector came_from) {
  const float error = path_error(place, 0);
  for (int push = 0; push < 4; ++push) {
    const std::optional<SurfaceHit> near = surface.nearest(place, 3 * error);
    if (!near) break;
    const float height = dot(place - near->position, near->normal);
    const float side = std::abs(height) > error / 2 ? height : dot(came_from - near->position, near->normal);
    place = place + near->normal * ((side < 0 ? -4 : 4) * error - height);
  }
  return place;
}

Vector rebound(Vector velocity, Vector normal, float restitution, float friction) {
  const float closing = -dot(velocity, normal);
  const Vector sliding = velocity + normal * closing;
  const float speed = length(sliding), lost = friction * (1 + restitution) * closing;
  return (speed > lost ? sliding * (1 - lost / speed) : Vector{}) + normal * (closing * restitution);
}

}  // namespace

bool bounce(const TriangleScene& surface, Particle& particle, float delta_time, float restitution,
            float friction) {
  constexpr int most_bounces = 8;
  Vector start = particle.position - particle.velocity * delta_time;
  float time_left = delta_time;
  for (int bounces = 0; bounces < most_bounces; ++bounces) {
    const float speed = length(particle.velocity), distance = speed * time_left;
    if (!(distance > 0)) return bounces > 0;
    const Vector direction = particle.velocity / speed;
    const std::optional<SurfaceHit> hit = surface_ahead(surface, start, direction, distance);
    const float slope = hit ? std::abs(dot(direction, hit->normal)) : 0;
    const float skin = hit ? skin_at(surface, *hit, distance) : 0;
    if (slope == 0 || (hit->distance - distance) * slope >= skin) {
      particle.position =
          kept_clear(surface, bounces > 0 ? start + direction * distance : particle.position, start);
      return bounces > 0;
    }
    // It stops short along its own path, which is known to be free even in a sharp corner.
    const float traveled = std::clamp(hit->distance - skin / slope, 0.0F, distance);
    const Vector normal = dot(direction, hit->normal) < 0 ? hit->normal : -hit->normal;
    start = kept_clear(surface, start + direction * traveled, start - direction * skin);
    time_left -= traveled / speed;
    particle = {start, rebound(particle.velocity, normal, restitution, friction)};
  }
  return true;
}

}  // namespace scree
