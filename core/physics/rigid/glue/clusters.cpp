// What the world tells and asks the engine between substeps.
#include "core/physics/rigid/glue/clusters.hpp"

#include <algorithm>

#include "core/base/algorithms.hpp"

namespace scree::physics {

bool Clusters::is_free(BodySlot slot) const {
  if (seating().is_glued(slot)) return seating().hubs[seating().leader_of(slot)].carrier == the_world;
  return size_t(slot) < bodies_.rows().slot_count() && bodies_.is_dynamic(slot);
}

std::vector<BodySlot> Clusters::stand_ins(std::span<const BodySlot> slots) const {
  std::vector<BodySlot> result;
  for (const BodySlot slot : slots) {
    if (is_held(stand_in(slot))) result.push_back(stand_in(slot));
  }
  sort_unique(result);
  return result;
}

BodyState Clusters::state_of(const Cluster& cluster) const {
  const BodySlot leader = cluster.members[0];
  const Hub& hub = seating().hubs[leader];
  BodyState state{leader, hub.pose};
  state.awake = std::ranges::any_of(cluster.members, [&](BodySlot slot) { return bodies_.is_awake(slot); });
  if (!state.awake || cluster.is_anchored()) return state;
  Precise momentum, spin;
  for (const BodySlot slot : cluster.members)
    momentum = momentum + Precise(bodies_[slot].velocity) * bodies_.values(slot).mass;
  double mass = 0;
  for (const BodySlot slot : cluster.members) mass += bodies_.values(slot).mass;
  state.velocity = (momentum * (1 / mass)).rounded();
  for (const BodySlot slot : cluster.members) {
    const Body& body = bodies_[slot];
    const Vector arm = hub.pose.rotation * seating().seats[slot].pose.position;
    spin = spin + cross(Precise(arm), Precise(body.velocity - state.velocity)) * bodies_.values(slot).mass +
           body.pose.rotation * (body.frame.moments * (inverse(body.pose.rotation) * body.angular_velocity));
  }
  state.angular_velocity =
      limited(spin_from(spin.rounded(), hub.pose.rotation, hub.moments), max_angular_speed);
  return state;
}

void Clusters::send_bodies(std::span<const BodyState> states, std::span<const BodySettings> settings) {
  if (states.empty()) return;
  for (size_t i = 0; i < states.size(); ++i) {
    const BodySlot slot = states[i].slot, owner = settings[i].collider->owner(slot);
    held_.resize(std::max(held_.size(), size_t(slot) + 1));
    held_[slot] = {owner == several ? slot : owner, states[i].pose.position};
  }
  engine_->set_bodies(states, settings);
}

void Clusters::set_bodies(std::span<const BodyState> states, std::span<const BodySettings> settings) {
  if (!expects_glue_) return send_bodies(states, settings);
  std::vector<BodyState> own_states;
  std::vector<BodySettings> own_settings;
  for (size_t i = 0; i < states.size(); ++i) {
    const BodySlot slot = states[i].slot;
    if (seating().is_glued(slot) || (!is_held(slot) && settings[i].motion == Motion::Dynamic)) {
      waiting_.push_back(slot);
    } else {
      own_states.push_back(states[i]);
      own_settings.push_back(settings[i]);
    }
  }
  send_bodies(own_states, own_settings);
}

void Clusters::set_states(std::span<const BodyState> states) {
  if (!expects_glue_) return engine_->set_states(states);
  std::vector<BodyState> sent;
  std::vector<BodySlot> glued;
  for (const BodyState& state : states) {
    if (seating().is_glued(state.slot)) {
      glued.push_back(state.slot);
    } else if (is_held(state.slot)) {
      sent.push_back(state);
      held_[state.slot].position = state.pose.position;
    }
  }
  for (const BodySlot leader : stand_ins(glued)) {
    const Cluster& cluster = clusters_.at(leader);
    const BodyState state = state_of(cluster);
    if (!state.awake) seating().hubs[leader].was_awake = 0;
    sent.push_back(for_engine(cluster, state));
  }
  engine_->set_states(sent);
}

void Clusters::remove_bodies(std::span<const BodySlot> slots) {
  std::vector<BodySlot> own;
  for (const BodySlot slot : slots) {
    if (seating().is_glued(slot)) {
      waiting_.push_back(slot);
    } else {
      own.push_back(slot);
      held_[slot] = {};
    }
  }
  if (!own.empty()) engine_->remove_bodies(own);
}

void Clusters::send_joints(std::span<const int32_t> indices) {
  std::vector<Joint> set;
  std::vector<int32_t> removed;
  for (const int32_t index : indices) {
    KnownJoint& known = joints_[index];
    Joint joint = known.joint.value_or(Joint());
    const bool acts = known.joint && (is_free(joint.base) || is_free(joint.body));
    for (const auto& [slot, frame] :
         {std::pair(&joint.base, &joint.base_frame), std::pair(&joint.body, &joint.body_frame)}) {
      if (seating().is_glued(*slot)) *frame = seating().seats[*slot].pose * *frame;
      *slot = stand_in(*slot);
    }
    const bool is_sent = acts && joint.base != joint.body && is_held(joint.body) &&
                         (joint.base == the_world || is_held(joint.base));
    if (is_sent) set.push_back(joint);
    if (std::exchange(known.is_sent, is_sent) && !is_sent) removed.push_back(index);
  }
  if (!removed.empty()) engine_->remove_joints(removed);
  if (!set.empty()) engine_->set_joints(set);
}

void Clusters::set_joints(std::span<const Joint> joints) {
  std::vector<int32_t> indices;
  for (const Joint& joint : joints) {
    joints_.resize(std::max(joints_.size(), size_t(joint.index) + 1));
    joints_[joint.index].joint = joint;
    indices.push_back(joint.index);
  }
  send_joints(indices);
}

void Clusters::remove_joints(std::span<const int32_t> indices) {
  for (const int32_t index : indices) joints_[index].joint.reset();
  send_joints(indices);
}

void Clusters::read_joints(std::span<const int32_t> indices, std::span<JointImpulse> impulses) const {
  if (clusters_.empty()) return engine_->read_joints(indices, impulses);
  for (size_t i = 0; i < indices.size(); ++i) {
    impulses[i] = {};
    if (joints_[indices[i]].is_sent) engine_->read_joints(indices.subspan(i, 1), impulses.subspan(i, 1));
  }
}

std::vector<Clusters::Pull> Clusters::pulls() const {
  std::vector<Pull> pulls;
  for (const auto& [joint, is_sent] : joints_) {
    if (!joint || !is_sent || !(seating().is_glued(joint->base) || seating().is_glued(joint->body))) continue;
    pulls.push_back({&*joint});
    engine_->read_joints({&joint->index, 1}, {&pulls.back().impulse, 1});
  }
  return pulls;
}

void Clusters::read_pushes(std::vector<Push>& pushes) const {
  pushes.insert(pushes.end(), pushes_.begin(), pushes_.end());
}

void Clusters::find_near(std::span<const BodySlot> slots, float gap, std::vector<BodySlot>& near) {
  if (!expects_glue_) return engine_->find_near(slots, gap, near);
  engine_->find_near(stand_ins(slots), gap, near);
}

void Clusters::find_touches(std::span<const BodySlot> slots, bool upward, float gap,
                            std::vector<Touch>& touches) {
  if (clusters_.empty()) return engine_->find_touches(slots, upward, gap, touches);
  std::vector<BodySlot> own(slots.begin(), slots.end());
  // Going upward, all the slots come by, and so does each leader.
  if (upward) std::erase_if(own, [&](BodySlot slot) { return stand_in(slot) != slot; });
  engine_->find_touches(stand_ins(own), upward, gap, touches);
}

void Clusters::find_crossed_triggers(BodySlot slot, Vector path, std::vector<Touch>& touches) {
  if (stand_in(slot) == slot) engine_->find_crossed_triggers(slot, path, touches);
}

}  // namespace scree::physics
