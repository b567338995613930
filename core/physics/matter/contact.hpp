// A place where matter touches matter or a body in one substep, with Coulomb friction.
#pragma once

#include "core/physics/matter/obstacles.hpp"

namespace scree::matter {

struct Contact {
  void add(const Points& all, int32_t point, float weight) {
    if (weight == 0) return;
    points[count] = point;
    weights[count++] = weight;
    give += all.mobility(point) * weight * weight;
  }
  /// `clearance` is negative for an overlap. That is mended over many substeps, and mostly without giving
  /// speed.
  void set_clearance(float clearance, float duration) {
    constexpr float parting_speed = 0.01F, easing_speed = 2;
    slack = std::max(clearance, -parting_speed * duration);
    overlap = std::min((slack - clearance) * 0.5F, easing_speed * duration);
  }
  /// After the points. With `is_rigid`, the place moves with the body, and otherwise by `drift`.
  void set_body(const Obstacles& obstacles, int32_t number, Quad at, bool is_rigid);

  /// Points with positive weights are pushed along it, and the others and the body against it.
  Quad normal;
  Quad arm{}, drift{};
  /// The impulses so far, across the normal and along it.
  Quad drag{};
  float push = 0;
  /// How far they may close in, and how far they are to be eased apart.
  float slack = 0, overlap = 0;
  float friction = 0;
  /// How far a unit impulse parts them: through the points, through the body along the normal, and at most.
  float give = 0, body_give = 0, most_body_give = 0;
  int32_t obstacle = -1;
  /// -1 unless the place is on a rigid body that moves.
  int32_t mover = -1;
  uint32_t count = 0;
  std::array<int32_t, 4> points{};
  std::array<float, 4> weights{};
};

/// Impulses are times the substep.
class ContactSolver {
 public:
  ContactSolver(Points& points, Obstacles& obstacles) : points_(points), movers_(obstacles.movers) {}

  void solve(Contact& contact) const {
    const Quad way = moved(contact);
    const float rise = dot(way, contact.normal);
    if (rise >= -contact.slack && contact.push == 0) return;
    const float push = std::max(-(contact.slack + rise) / (contact.give + contact.body_give), -contact.push);
    Quad drag = (contact.normal * rise - way) * (1 / (contact.give + contact.most_body_give));
    const Quad sum = contact.drag + drag;
    const float limit = contact.friction * (contact.push + push);
    // Friction that it has is never taken back. In a squeeze that would fling the point.
    if (const float most = std::max(limit * limit, dot(contact.drag, contact.drag)); dot(sum, sum) > most)
      drag = sum * std::sqrt(most / dot(sum, sum)) - contact.drag;
    apply(contact, push, drag);
  }
  void ease(const Contact& contact) const {
    if (contact.overlap <= 0 || contact.give == 0) return;
    float lack = contact.overlap;
    for (uint32_t i = 0; i < contact.count; ++i)
      lack -= dot(points_.eased[contact.points[i]], contact.normal) * contact.weights[i];
    for (uint32_t i = 0; i < contact.count && lack > 0; ++i) {
      const Quad move =
          contact.normal * (lack / contact.give * contact.weights[i] * points_.mobility(contact.points[i]));
      points_.eased[contact.points[i]] += move;
      points_.shift[contact.points[i]] += move;
    }
  }
  /// For a point on a body: takes back what the easing of other contacts has pushed into it.
  void ease_back(const Contact& contact) const {
    const float lack = contact.overlap - contact.slack - dot(moved(contact), contact.normal);
    if (lack <= 0) return;
    points_.eased[contact.points[0]] += contact.normal * lack;
    points_.shift[contact.points[0]] += contact.normal * lack;
  }

  /// Something heavy that presses light points against a body. One at a time, the contacts would pass on no
  /// more than those points weigh.
  struct Squeeze {
    Contact* contact;
    /// For each of its points, the contact behind it, or null.
    std::array<Contact*, 4> backs;
    /// It moves only one of this many shares of its body. Otherwise the first few would bear all, and stick.
    float sharers = 1;
  };
  /// Whether it is one, after dropping the backs that do not stand in the way.
  bool is_squeeze(Squeeze& squeeze) const;
  void solve(const Squeeze& squeeze) const;

 private:
  Quad moved(const Contact& contact) const {
    Quad sum = contact.mover >= 0 ? -movers_[contact.mover].moved_at(contact.arm) : -contact.drift;
    for (uint32_t i = 0; i < contact.count; ++i) sum += points_.moved(contact.points[i]) * contact.weights[i];
    return sum;
  }
  void apply(Contact& contact, float push, Quad drag) const {
    contact.push += push;
    contact.drag += drag;
    const Quad impulse = contact.normal * push + drag;
    for (uint32_t i = 0; i < contact.count; ++i)
      points_.shift[contact.points[i]] +=
          impulse * (contact.weights[i] * points_.mobility(contact.points[i]));
    if (contact.body_give > 0) movers_[contact.mover].push(contact.arm, -impulse);
  }

  Points& points_;
  std::span<Mover> movers_;
};

}  // namespace scree::matter
