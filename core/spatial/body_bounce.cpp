// A body is only known where the step left it. So the particle's path is followed as each body saw it,
// carried along to that last pose. Times count down to the end of the step. As with triangles, a particle is
// kept a thin skin off every surface.
#include "core/spatial/body_bounce.hpp"

namespace scree {
namespace {

using Body = BodyScene::Body;

/// A path is bent by a body's turning, and is followed in straight pieces of this many radians.
constexpr double turn_per_piece = 0.05;
constexpr int most_pieces = 256, most_bounces = 32, most_pushes = 4;

Precise turned(Precise v, Precise spin, double seconds) {
  const double angle = length(spin) * seconds;
  if (angle == 0) return v;
  const Precise axis = normalize(spin), across = cross(axis, v);
  return v + across * std::sin(angle) + cross(axis, across) * (1 - std::cos(angle));
}

/// Where the body takes a place in the time that is left, and the reverse.
Precise carried(const Body& body, Precise place, double left) {
  return body.center + turned(place + body.velocity * left - body.center, body.spin, left);
}
Precise carried_back(const Body& body, Precise place, double left) {
  return body.center + turned(place - body.center, body.spin, -left) - body.velocity * left;
}

struct Touch {
  /// Of the piece of path, up to where the particle must stop.
  double share;
  Precise normal;
};

/// `sets_out` is for the start of a step, which is only known to within rounding.
std::optional<Touch> touch_between(const Body& body, Precise from, Precise to, bool sets_out) {
  const double distance = length(to - from), error = body.error_at(from, distance);
  if (!(distance > 0)) return std::nullopt;
  const Precise direction = (to - from) * (1 / distance);
  // A body that changed its speed was not quite where it seems to have been, and may hold the start.
  const std::optional<Elevation> inside = body.shape->over_solids(body.axes, from, 0);
  if (inside && dot(to - from, inside->normal) < -error) return Touch{0, inside->normal};

  // It looks past both ends, to see a surface that the path starts on or stops just short of.
  double start = sets_out ? -error : 0;
  const auto cast = [&] {
    std::optional<ShapeHit> hit =
        body.shape->cast(body.axes, {from + direction * start, direction}, 2 * distance + 8 * error);
    if (hit) hit->distance += start;
    return hit;
  };
  std::optional<ShapeHit> hit = cast();
  // A particle that sets out from the front of a face, as when the face emits it, has not met that face.
  if (sets_out && hit && hit->is_back &&
      hit->distance * -dot(direction, hit->normal) < body.error_at(from, distance / 4)) {
    start = hit->distance + error;
    hit = cast();
  }
  if (!hit) return std::nullopt;
  const double slope = -dot(direction, hit->normal), skin = 4 * error + hit->doubt;
  if (!(slope > 0) || (hit->distance - distance) * slope >= skin) return std::nullopt;
  return Touch{std::clamp((hit->distance - skin / slope) / distance, 0.0, 1.0), hit->normal};
}

struct Contact {
  const Body* body;
  double left;
  Precise place, normal, surface_velocity;
  /// How fast the piece of path closed on the surface. On a turning body that includes its bend.
  double closing = 0;
};

std::optional<Contact> contact_with(const Body& body, Precise start, Precise velocity, double left,
                                    bool sets_out) {
  const auto pieces =
      int(std::clamp<double>(std::ceil(length(body.spin) * left / turn_per_piece), 1, most_pieces));
  const double each = left / pieces;
  Precise from = carried(body, start, left);
  for (int piece = pieces; piece-- > 0;) {
    const Precise to = carried(body, start + velocity * (left - piece * each), piece * each);
    if (const std::optional<Touch> touch = touch_between(body, from, to, sets_out && piece + 1 == pieces)) {
      const double then = std::min(left, (piece + 1 - touch->share) * each);
      const Precise place = carried_back(body, from + (to - from) * touch->share, then);
      return Contact{&body,
                     then,
                     place,
                     turned(touch->normal, body.spin, -then),
                     body.velocity_at(place + body.velocity * then),
                     dot(from - to, touch->normal) / each};
    }
    from = to;
  }
  return std::nullopt;
}

class Flight {
 public:
  Flight(const BodyScene& scene, const Particle& particle, double restitution, double friction)
      : scene_(scene),
        place_(particle.position),
        velocity_(particle.velocity),
        restitution_(restitution),
        friction_(friction) {}

  /// Follows the path that ended at the place again.
  void retrace(double left) {
    Precise start = place_ - velocity_ * left;
    const Body* pusher = nullptr;
    for (int bounces = 0; bounces < most_bounces; ++bounces) {
      came_from_ = {start, left};
      const std::optional<Contact> contact = first_contact(start, velocity_, left, nullptr);
      if (!contact) return;
      rebound(*contact);
      left = contact->left;
      start = off_faces({contact->place, left});
      place_ = start + velocity_ * left;
      if (length(contact->surface_velocity) > 0) pusher = contact->body;
    }
    // It is caught in a corner, and goes along with the last thing that pushed it, as far as it can.
    place_ = start;
    velocity_ = {};
    if (pusher == nullptr || left == 0) return;
    const Precise goal = carried(*pusher, start, left);
    const std::optional<Contact> stop = first_contact(start, (goal - start) * (1 / left), left, pusher);
    place_ = stop ? stop->place : goal;
    if (!stop) velocity_ = pusher->velocity_at(goal);
  }

  /// Out of the solids, and off the surfaces that are near, of which a corner has several.
  void keep_clear() {
    for (int push = 0; push <= most_pushes; ++push) {
      const std::optional<Nearest> near = nearest({place_, 0}, true);
      if (!near) return;
      const double error = near->body->error_at(place_);
      if (near->is_solid && near->height < 0) {
        if (!escape(*near)) return;
      } else if (push < most_pushes) {
        const Ray away{place_ + near->normal * (near->is_solid ? 0 : error), near->normal};
        const double wanted = 4 * error - near->height;
        place_ = place_ + near->normal * std::min(wanted, to_first_face(away, 2 * wanted) / 2);
      }
    }
  }

  Particle particle() const { return {place_.rounded(), velocity_.rounded()}; }
  bool has_hit() const { return has_hit_; }

 private:
  struct Event {
    Precise place;
    double left = 0;
  };
  struct Nearest : Elevation {
    const Body* body;
    bool is_solid;
  };

  std::optional<Contact> first_contact(Precise start, Precise velocity, double left,
                                       const Body* skipped) const {
    std::optional<Contact> first;
    if (!(left > 0)) return first;
    const double speed = length(velocity);
    scene_.along(
        speed > 0 ? Ray{start, normalize(velocity)} : Ray{start}, speed * left, [&](const Body& body) {
          const std::optional<Contact> contact =
              &body != skipped ? contact_with(body, start, velocity, left, !has_hit_) : std::nullopt;
          if (contact &&
              (!first || std::pair(-contact->left, body.index) < std::pair(-first->left, first->body->index)))
            first = contact;
        });
    return first;
  }

  void rebound(const Contact& contact) {
    const Precise relative = velocity_ - contact.surface_velocity;
    const double closing = -dot(relative, contact.normal);
    const double change = std::max({(1 + restitution_) * closing, contact.closing, 0.0});
    const Precise sliding = relative + contact.normal * closing;
    velocity_ = velocity_ + contact.normal * change -
                normalize(sliding) * std::min(length(sliding), friction_ * change);
    has_hit_ = true;
  }

  /// The surface that a place is lowest over, if it is within half a skin. Where it is too near a face to
  /// tell its side, it is on the side that it came from.
  std::optional<Nearest> nearest(const Event& event, bool with_solids) const {
    std::optional<Nearest> best;
    scene_.along({event.place}, 0, [&](const Body& body) {
      if (!with_solids && !body.shape->has_faces()) return;
      const Precise place = carried(body, event.place, event.left);
      const double error = body.error_at(place);
      const auto consider = [&](double height, Precise normal, bool is_solid) {
        if (!best || std::pair(height, body.index) < std::pair(best->height, best->body->index))
          best = {{height, turned(normal, body.spin, -event.left)}, &body, is_solid};
      };
      if (const auto solid =
              with_solids ? body.shape->over_solids(body.axes, place, 2 * error) : std::nullopt)
        consider(solid->height, solid->normal, true);
      const std::optional<Elevation> face = body.shape->over_faces(body.axes, place, 2 * error);
      if (!face) return;
      const double before =
          face->height + dot(carried(body, came_from_.place, came_from_.left) - place, face->normal);
      const double side = (std::abs(face->height) > error / 2 ? face->height : before) < -error / 2 ? -1 : 1;
      consider(side * face->height, face->normal * side, false);
    });
    return best;
  }

  /// A path that stops short of one face may have grazed another.
  Precise off_faces(Event event) const {
    for (int push = 0; push < most_pushes; ++push) {
      const std::optional<Nearest> near = nearest(event, false);
      if (!near) break;
      event.place = event.place + near->normal * (4 * near->body->error_at(event.place) - near->height);
    }
    return event.place;
  }

  double to_first_face(const Ray& ray, double reach) const {
    double nearest = endless;
    scene_.along(ray, reach, [&](const Body& body) {
      if (const auto hit = body.shape->cast_on_faces(body.axes, ray, reach))
        nearest = std::min(nearest, hit->distance);
    });
    return nearest;
  }

  /// How far it is to open air. Endless if that is past the limit, or through the face of a mesh.
  double way_out(Precise direction, double skin, double limit) const {
    constexpr int most_solids = 64;
    double gone = 0;
    for (int solids = 0; solids < most_solids && gone < limit; ++solids) {
      const Ray ray{place_ + direction * gone, direction};
      double further = -1;
      scene_.along(ray, 0, [&](const Body& body) {
        further = std::max(further, body.shape->way_out(body.axes, ray).value_or(-1));
      });
      if (further < 0) return to_first_face({place_, direction}, gone + skin) == endless ? gone : endless;
      gone += further + skin;
    }
    return endless;
  }

  /// Through the nearest face if that is free. A particle under a box on the ground must leave by a side.
  bool escape(const Nearest& near) {
    const Body& body = *near.body;
    const double skin = 4 * body.error_at(place_);
    Precise best = near.normal;
    double shortest = way_out(best, skin, endless);
    const bool is_free = shortest <= 2 * skin - near.height;
    for (int i = 0; !is_free && i < 27; ++i) {
      const auto step = [&](int period) { return double(i / period % 3 - 1); };
      const auto& [x, y, z] = body.axes.rows;
      const Precise direction =
          normalize(normalize(x) * step(1) + normalize(y) * step(3) + normalize(z) * step(9));
      const double distance = length(direction) > 0 ? way_out(direction, skin, shortest) : endless;
      if (distance >= shortest) continue;
      shortest = distance;
      best = direction;
    }
    if (shortest == endless) return false;
    place_ = place_ + best * shortest;
    rebound({&body, 0, place_, best, body.velocity_at(place_)});
    return true;
  }

  const BodyScene& scene_;
  Precise place_, velocity_;
  /// Where the last straight part of the path began.
  Event came_from_;
  double restitution_, friction_;
  bool has_hit_ = false;
};

}  // namespace

bool bounce(const BodyScene& bodies, Particle& particle, float delta_time, float restitution,
            float friction) {
  if (!is_finite(particle.position) || !is_finite(particle.velocity) || !std::isfinite(delta_time))
    return false;
  Flight flight(bodies, particle, restitution, friction);
  flight.retrace(delta_time);
  flight.keep_clear();
  particle = flight.particle();
  return flight.has_hit();
}

}  // namespace scree
