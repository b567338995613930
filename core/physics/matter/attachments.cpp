#include "core/physics/matter/attachments.hpp"

namespace scree::matter {
namespace {

/// A share is at most this many times the point's mass, so that the pull on it still shows in a float.
constexpr float most_share = 1e4F;
/// The engine never moves a body quite as was foreseen. A miss of more than this is made up over the
/// substeps.
constexpr float sudden_miss = 3e-4F;
/// Only this share of it is made up. A light body would be flung against what pushed it, and be missed by
/// more each time.
constexpr float closed_share = 0.2F;

}  // namespace

std::vector<Tie> ties_of(const Component& matter, size_t body_count) {
  const Attributes& points = matter.points();
  const Array bodies = column(points, body), pins = column(points, pinned), anchors = column(points, anchor),
              holds = column(points, hold);
  std::vector<Tie> ties;
  for_each_index(points.size(), [&](int32_t point) {
    if (size_t(bodies.ints()[point]) < body_count && pins.ints()[point] == 0)
      ties.push_back(
          {point, bodies.ints()[point], anchors.view<Vector>()[point], holds.view<float>()[point]});
  });
  return ties;
}

Attachments::Attachments(std::span<const Tie> ties, const physics::Bodies& bodies, Points& points,
                         Obstacles& obstacles)
    : points_(points), obstacles_(obstacles) {
  std::vector<float> counts(obstacles.movers.size());
  for (const Tie& tie : ties) {
    const BodySlot slot = bodies.rows().slots()[tie.body];
    const Obstacle& obstacle = *obstacles.find(slot);
    const Mover& mover = obstacles.movers[obstacle.mover];
    const physics::Pose& pose = bodies[slot].pose;
    const Quad arm = quad(pose.position) - mover.origin +
                     quad(pose.rotation * bodies.anchor_on(slot, {tie.anchor}).position);
    const Quad miss = arm - (without_fourth(points.base[tie.point]) - mover.origin),
               sudden = limited(miss, sudden_miss);
    all_.push_back({tie.point, int32_t(&obstacle - obstacles.all.data()), tie.hold,
                    1 / points.mobility(tie.point), 0, arm, sudden,
                    (miss - sudden) * (mover.mobility > 0 ? closed_share : 1)});
    ++counts[obstacle.mover];
  }
  for (Held& held : all_) {
    const int32_t mover = obstacles.all[held.obstacle].mover;
    held.share = 1 / std::max(obstacles.movers[mover].mobility_at(held.first_arm) * counts[mover],
                              1 / (most_share * held.mass));
  }
}

Quad Attachments::goal_of(const Held& held) const {
  const Mover& mover = obstacles_.mover_of(held.obstacle);
  return held.start + held.lag * (float(obstacles_.done + 1) / float(obstacles_.substeps)) +
         mover.shift_at(held.first_arm) + mover.moved_at(held.arm);
}

void Attachments::load() {
  for (Held& held : all_) {
    held.arm = obstacles_.mover_of(held.obstacle).turned.to_world(held.first_arm);
    held.goal = goal_of(held);
    Quad& shift = points_.shift[held.point];
    shift = held.goal + (shift - held.goal) * (held.mass / (held.mass + held.share));
    points_.base[held.point][3] = 1 / (held.mass + held.share);
  }
}

void Attachments::pass_on(Held& held, Quad impulse) {
  obstacles_.mover_of(held.obstacle).push(held.arm, impulse);
  obstacles_.count(held.obstacle, held.arm, impulse);
  held.impulse += impulse;
}

void Attachments::pull() {
  for (Held& held : all_) pass_on(held, (points_.shift[held.point] - held.goal) * held.share);
  for (Held& held : all_) {
    const Quad miss = points_.shift[held.point] - goal_of(held);
    const Quad impulse =
        miss / (1 / held.mass + obstacles_.mover_of(held.obstacle).mobility_at(held.arm, normalize(miss)));
    points_.shift[held.point] -= impulse / held.mass;
    pass_on(held, impulse);
    // The point keeps its share of the body's mass while contacts are solved.
    points_.base[held.point][3] = 1 / (held.mass + held.share);
  }
}

std::vector<int32_t> Attachments::broken(float duration) const {
  std::vector<int32_t> points;
  for (const Held& held : all_) {
    if (length(held.impulse) > held.hold * duration * duration * float(obstacles_.substeps))
      points.push_back(held.point);
  }
  return points;
}

}  // namespace scree::matter
