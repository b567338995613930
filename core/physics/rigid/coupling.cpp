#include "core/physics/rigid/coupling.hpp"

#include <algorithm>

namespace scree::physics {
namespace {

/// In m/s². It is more than for the graph's forces, since matter trembles a little.
constexpr float waking_push = 0.3F;

}  // namespace

void Coupling::follow(const Changes& changes, bool timed) {
  was_rearranged_ =
      !changes.removed.empty() || std::ranges::any_of(changes.changed, [&](const Changes::Entry& entry) {
        const bool shows_as_awake = timed && bodies_.is_awake(entry.slot) &&
                                    ((entry.bits & Changes::added) != 0 || !bodies_.is_dynamic(entry.slot));
        return !shows_as_awake && (entry.bits & ~(Bodies::Velocity | Bodies::Sleep)) != 0;
      });
}

bool Coupling::is_in_free_cluster(BodySlot slot) const {
  return bodies_.seating.is_glued(slot) && !clusters_.all().at(bodies_.seating.leader_of(slot)).is_anchored();
}

Whole Coupling::whole_of(BodySlot leader, float duration, int remaining) const {
  const Body& body = bodies_[leader];
  Whole whole{.pose = body.pose,
              .velocity = body.velocity,
              .angular_velocity = body.angular_velocity,
              .is_awake = body.awake != 0};
  if (bodies_.values(leader).motion == Motion::Kinematic) {
    const Pose next = whole.is_awake ? bodies_.next_pose(leader, remaining) : body.pose;
    whole.velocity = (next.position - body.pose.position) / duration;
    whole.angular_velocity =
        whole.is_awake ? turning_rate(next.rotation * inverse(body.pose.rotation)) / duration : Vector{};
  }
  std::span<const BodySlot> members(&leader, 1);
  if (is_in_free_cluster(leader)) {
    const Hub& hub = bodies_.seating.hubs[leader];
    members = clusters_.all().at(leader).members;
    whole.pose = hub.pose;
    whole.mass = hub.mass;
    whole.moments = hub.moments;
    whole.velocity = body.velocity_at(hub.pose.position);
  } else if (bodies_.is_dynamic(leader) && !bodies_.seating.is_glued(leader)) {
    whole.mass = bodies_.values(leader).mass;
    whole.moments = body.frame.moments;
  }
  for (const BodySlot slot : members) {
    const Body& member = bodies_[slot];
    const Vector arm = member.pose.position - whole.pose.position;
    whole.force = whole.force + member.force;
    whole.torque = whole.torque + member.torque + cross(arm, member.force);
    whole.borne_force = whole.borne_force + member.borne_force;
    whole.borne_torque = whole.borne_torque + member.borne_torque + cross(arm, member.borne_force);
    whole.is_awake = whole.is_awake || member.awake != 0;
  }
  return whole;
}

void Coupling::bear(BodySlot slot, Vector force, Vector torque) {
  Body& body = bodies_[slot];
  if (body.awake == 0) {
    const float mass = bodies_.values(slot).mass;
    const Vector moments = body.frame.moments;
    const float radius = std::sqrt((moments.x + moments.y + moments.z) / (2 * mass));
    if (length(force - body.borne_force) + length(torque - body.borne_torque) / radius <= waking_push * mass)
      return;
    bodies_.wake(slot);
  }
  body.borne_force = force;
  body.borne_torque = torque;
}

void Coupling::nudge(BodySlot leader, Vector shift, Vector turn) {
  if (!bodies_.is_awake(leader)) return;
  const auto nudged = [&](const Pose& pose) {
    return Pose{pose.position + shift, normalize(turn_by(turn) * pose.rotation)};
  };
  if (!is_in_free_cluster(leader)) return bodies_.move_to(leader, nudged(bodies_[leader].pose));
  Pose& pose = bodies_.seating.hubs[leader].pose;
  pose = nudged(pose);
  for (const BodySlot slot : clusters_.all().at(leader).members)
    bodies_.move_to(slot, pose * bodies_.seating.seats[slot].pose);
}

}  // namespace scree::physics
