// The part of Clusters that takes a substep.
#include <algorithm>

#include "core/base/parallel.hpp"
#include "core/physics/rigid/glue/clusters.hpp"

namespace scree::physics {
namespace {

/// Slower than this, a kinematic body slides along a structure and does not run into it.
constexpr float least_closing = 0.01F;

}  // namespace

std::vector<Drive> Clusters::drives_for_engine(std::span<const Drive> drives, float duration) {
  std::vector<Drive> own;
  std::map<BodySlot, Screw> loads;
  for (const Drive& drive : drives) {
    const BodySlot leader = seating().leader_of(drive.slot);
    if (leader == the_world) {
      own.push_back(drive);
    } else {
      const Vector arm = bodies_[drive.slot].pose.position - seating().hubs[leader].pose.position;
      // In the order of the slots, which the list of drives is not in.
      loads[drive.slot] = Screw::load_at(arm, drive.force, drive.torque);
    }
  }
  std::vector<BodyState> woken;
  for (auto& [leader, cluster] : clusters_) {
    Hub& hub = seating().hubs[leader];
    BodyState& state = cluster.before = state_of(cluster);
    if (!state.awake &&
        std::ranges::any_of(cluster.anchors, [&](BodySlot slot) { return bodies_.is_awake(slot); })) {
      state.awake = true;
      woken.push_back(for_engine(cluster, state));
    }
    cluster.after = state;
    if (!state.awake || cluster.motion == Motion::Static) continue;
    if (cluster.motion == Motion::Kinematic) {
      const Body& carrier = bodies_[hub.carrier];
      const Pose goal =
          Pose{carrier.pose.position + carrier.velocity * duration,
               normalize(turn_by(carrier.angular_velocity * duration) * carrier.pose.rotation)} *
          hub.on_carrier;
      own.push_back(!bodies_.is_awake(hub.carrier)
                        ? Drive{leader}
                        : Drive{leader, (goal.position - hub.pose.position) / duration,
                                turning_rate(goal.rotation * inverse(hub.pose.rotation)) / duration});
      continue;
    }
    Screw load;
    for (size_t i = 0; i < cluster.members.size() && !loads.empty(); ++i) {
      if (const auto found = loads.find(cluster.members[i]); found != loads.end()) load += found->second;
    }
    const Vector spin = state.angular_velocity * std::exp(-cluster.angular_damping * duration);
    own.push_back({leader, state.velocity * std::exp(-cluster.linear_damping * duration),
                   hub.wobble.begin(spin, hub.pose.rotation, hub.moments, duration), load.linear.rounded(),
                   load.angular.rounded()});
  }
  if (!woken.empty()) engine_->set_states(woken);
  return own;
}

// An engine sees no contact between two bodies that it does not move. Such a push is given as the impulse
// that would bring a thousand times the structure up to speed.
void Clusters::meet_kinematics(std::span<const Drive> drives, float duration, std::vector<Touch>* touches) {
  if (std::ranges::none_of(clusters_, [](const auto& entry) { return entry.second.is_anchored(); })) return;
  const auto is_anchored = [&](BodySlot slot) { return seating().is_glued(slot) && !is_free(slot); };
  for (const Drive& drive : drives) {
    if (is_free(drive.slot) || (drive.velocity == Vector{} && drive.angular_velocity == Vector{})) continue;
    std::vector<BodySlot> near;
    engine_->find_near({&drive.slot, 1}, widest_gap, near);
    if (std::ranges::none_of(near, is_anchored)) continue;
    std::vector<Touch> found;
    engine_->find_touches({&drive.slot, 1}, false, widest_gap, found);
    const size_t first = pushes_.size();
    const BodySlot mover = held_[drive.slot].owner;
    const Vector center = seating().is_glued(drive.slot) ? seating().hubs[drive.slot].pose.position
                          : mover == drive.slot          ? bodies_[mover].pose.position
                                                         : held_[drive.slot].position;
    for (Touch touch : found) {
      if (stand_in(touch.first) != mover) touch = reversed(touch);
      const BodySlot glued = is_anchored(touch.second) ? touch.second : touch.first;
      if (is_free(touch.second) || !is_anchored(glued)) continue;
      const Cluster& cluster = clusters_.at(stand_in(glued));
      if (std::ranges::binary_search(cluster.anchors, glued == touch.first ? touch.second : touch.first))
        continue;
      if (touches != nullptr) touches->push_back(touch);
      if (!bodies_.are_solid(touch.first, touch.second)) continue;
      const Vector own = drive.velocity + cross(drive.angular_velocity, touch.position - center);
      const float closing = dot(own - bodies_[touch.second].velocity_at(touch.position), touch.normal);
      if (closing > least_closing && closing * duration > -touch.depth)
        pushes_.push_back(
            {touch, touch.normal * (closing * immovable * seating().hubs[stand_in(glued)].mass)});
    }
    for (Push& push : std::span(pushes_).subspan(first))
      push.impulse = push.impulse / float(pushes_.size() - first);
  }
}

// An engine would do this for a dynamic body.
void Clusters::wake_anchored() {
  const auto wake = [&](BodySlot slot) {
    if (seating().is_glued(slot) && !is_free(slot)) clusters_.at(stand_in(slot)).after.awake = true;
  };
  for (const Push& push : pushes_) {
    wake(push.touch.first);
    wake(push.touch.second);
  }
  for (const auto& [joint, is_sent] : joints_) {
    if (!joint || !is_sent) continue;
    if (bodies_.is_awake(joint->base)) wake(joint->body);
    if (bodies_.is_awake(joint->body)) wake(joint->base);
  }
}

bool Clusters::step(const Substep& substep, std::span<const Drive> drives, std::vector<Touch>* touches) {
  pushes_.clear();
  if (clusters_.empty()) return engine_->step(substep, drives, touches);
  const std::vector<Drive> own = drives_for_engine(drives, substep.duration);
  meet_kinematics(own, substep.duration, touches);
  const bool had_room = engine_->step(substep, own, touches);
  if (had_room) engine_->read_pushes(pushes_);
  engine_->read_awake(awake_);
  std::erase_if(awake_, [&](const BodyState& state) {
    if (seating().is_glued(state.slot)) clusters_.at(state.slot).after = state;
    return seating().is_glued(state.slot);
  });
  wake_anchored();
  return had_room;
}

void Clusters::read_awake(std::vector<BodyState>& states) const {
  if (clusters_.empty()) return engine_->read_awake(states);
  states = awake_;
  for (const auto& [leader, cluster] : clusters_) {
    const BodyState& hub = cluster.after;
    if (!hub.awake) continue;
    const bool stands = cluster.is_anchored() && hub.pose == cluster.before.pose;
    for (const BodySlot slot : cluster.members) {
      const Pose& seat = seating().seats[slot].pose;
      states.push_back(
          stands ? BodyState{slot, bodies_[slot].pose, {}, {}, true}
                 : BodyState{slot, hub.pose * seat,
                             hub.velocity + cross(hub.angular_velocity, hub.pose.rotation * seat.position),
                             hub.angular_velocity, true});
    }
  }
}

void Clusters::accept() {
  std::vector<BodySlot> woken;
  std::vector<BodyState> carried;
  for (auto& [leader, cluster] : clusters_) {
    if (!cluster.after.awake) continue;
    Hub& hub = seating().hubs[leader];
    hub.wobble.end(cluster.after.angular_velocity, hub.pose.rotation, cluster.after.pose.rotation);
    hub.pose = cluster.after.pose;
    for (size_t i = 0; i < cluster.recent_loads.size(); ++i)
      seating().seats[cluster.members[i]].recent_load = cluster.recent_loads[i];
    if (std::exchange(hub.was_awake, 1) == 0 && cluster.is_anchored()) woken.push_back(leader);
    if (cluster.motion == Motion::Kinematic && !cluster.before.awake) carried.push_back(cluster.after);
  }
  if (!carried.empty()) engine_->set_states(carried);
  // What sleeps on an anchored cluster has to wake with it, or its weight would be missed.
  std::vector<Touch> touches;
  engine_->find_touches(woken, false, touching_gap, touches);
  for (const Touch& touch : touches) {
    if (!bodies_.are_solid(touch.first, touch.second)) continue;
    for (const BodySlot slot : {touch.first, touch.second}) {
      if (!bodies_.is_awake(slot)) bodies_.wake(slot);
    }
  }
}

}  // namespace scree::physics
