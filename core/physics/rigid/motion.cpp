// The part of Bodies that runs during a step. Its work follows the number of awake bodies.
#include <algorithm>

#include "core/base/parallel.hpp"
#include "core/physics/rigid/bodies.hpp"

namespace scree::physics {
namespace {

/// In m/s² and rad/s².
constexpr float waking_acceleration = 0.05F;
constexpr float drift_time = 0.05F;
constexpr size_t bodies_per_task = 512;

float least(Vector v) { return std::min({v.x, v.y, v.z}); }

/// Returns whether the drift is below the threshold. It is capped, so that a body that stops is soon still.
[[gnu::always_inline]] inline bool follow_drift(Vector& drift, Vector velocity, float threshold,
                                                float share) {
  if (threshold < 1e-12F) return false;
  drift = drift + (velocity * (1 / threshold) - drift) * share;
  const float squared = dot(drift, drift);
  if (squared > 4) drift = drift * (2 / std::sqrt(squared));
  return squared < 1;
}

Drive glide(BodySlot slot, Body& body, const Pose& next, float duration) {
  body.velocity = (next.position - body.pose.position) / duration;
  body.angular_velocity = turning_rate(next.rotation * inverse(body.pose.rotation)) / duration;
  return {slot, body.velocity, body.angular_velocity};
}

/// Has the slot -1 if only gravity acts on the body.
/// A glued body is damped, and wobbles, with its cluster.
Drive push(BodySlot slot, Body& body, const BodyValues& values, bool is_glued, float duration) {
  const bool is_damped = !is_glued && (values.linear_damping > 0 || values.angular_damping > 0);
  if (is_damped) {
    body.velocity = body.velocity * std::exp(-values.linear_damping * duration);
    body.angular_velocity = body.angular_velocity * std::exp(-values.angular_damping * duration);
  }
  const Vector spin =
      is_glued ? body.angular_velocity
               : body.wobble.begin(body.angular_velocity, body.pose.rotation, body.frame.moments, duration);
  const Vector force = body.force + body.borne_force, torque = body.torque + body.borne_torque;
  if (spin == body.angular_velocity && !is_damped && force == Vector{} && torque == Vector{} &&
      body.resistance == Vector{})
    return {-1};
  // No load needs to be larger than one that reverses the top speed at once.
  const float rate = 1 / duration;
  const Vector moments = body.frame.moments;
  return {slot, body.velocity, spin, limited(force, 2 * max_speed * values.mass * rate),
          limited(torque + std::exchange(body.resistance, {}) * rate,
                  2 * max_angular_speed * std::max({moments.x, moments.y, moments.z}) * rate)};
}

}  // namespace

Vector limited(Vector vector, float most) {
  if (dot(vector, vector) <= most * most && std::isfinite(dot(vector, vector))) return vector;
  const double size = std::hypot(double(vector.x), double(vector.y), double(vector.z));
  return size <= most ? vector : vector * float(most / size);
}

Vector turning_rate(Rotation turn) {
  const Vector axis = Vector{turn.x, turn.y, turn.z} * (turn.w < 0 ? -1.0F : 1.0F);
  return normalize(axis) * (2 * std::atan2(length(axis), std::abs(turn.w)));
}

Rotation turn_by(Vector angles) {
  const Vector axis = normalize(angles) * std::sin(length(angles) / 2);
  return {axis.x, axis.y, axis.z, std::cos(length(angles) / 2)};
}

float Bodies::mobility(BodySlot slot, Vector place, Vector direction) const {
  const auto of = [&](const Pose& pose, float mass, Vector moments) {
    const Vector lever = cross(place - pose.position, direction);
    return 1 / mass + dot(lever, spin_from(lever, pose.rotation, moments));
  };
  if (!is_dynamic(slot)) return 0;
  if (!seating.is_glued(slot)) return of(bodies_[slot].pose, mirror_[slot].mass, bodies_[slot].frame.moments);
  const Hub& hub = seating.hubs[seating.leader_of(slot)];
  return hub.carrier == the_world ? of(hub.pose, hub.mass, hub.moments) : 0;
}

void Bodies::mark(BodySlot slot, uint8_t marks) {
  if (marks_[slot] == 0) marked_.push_back(slot);
  if ((marks & ~marks_[slot] & Unsent) != 0) unsent_.push_back(slot);
  marks_[slot] |= marks;
}

void Bodies::set_awake(BodySlot slot, bool awake) {
  if (awake && !is_awake(slot)) awake_.push_back(slot);
  awake_is_stale_ = awake_is_stale_ || !awake;
  bodies_[slot].awake = awake ? 1 : 0;
}

void Bodies::wake(BodySlot slot) {
  if (!is_dynamic(slot) || mirror_.row(slot) < 0) return;
  bodies_[slot].still_time = 0;
  if (is_awake(slot)) return;
  set_awake(slot, true);
  mark(slot, Unwritten | Unsent);
}

void Bodies::disturb(BodySlot slot) {
  if (slot != the_world && (marks_[slot] & Placed) == 0) wake(slot);
}

void Bodies::put_to_sleep(BodySlot slot) {
  Body& body = bodies_[slot];
  body.velocity = body.angular_velocity = body.resistance = {};
  body.wobble = {};
  set_awake(slot, false);
  mark(slot, Unwritten | Unsent);
}

void Bodies::move_to(BodySlot slot, const Pose& pose) {
  bodies_[slot].pose = pose;
  mark(slot, Unwritten | Moved | Unsent);
}

BodyState Bodies::state_of(BodySlot slot) const {
  const Body& body = bodies_[slot];
  return {slot, body.pose, body.velocity, body.angular_velocity, body.awake != 0};
}

void Bodies::flush(Engine& engine) {
  std::vector<BodyState> states;
  for (const BodySlot slot : unsent_) {
    marks_[slot] &= ~Unsent;
    states.push_back(state_of(slot));
  }
  unsent_.clear();
  if (!states.empty()) engine.set_states(states);
  if (!std::exchange(awake_is_stale_, false)) return;
  // A body that slept and woke again since the last flush is listed twice.
  std::erase_if(awake_, [&](BodySlot slot) { return std::exchange(bodies_[slot].awake, 0) == 0; });
  for (const BodySlot slot : awake_) bodies_[slot].awake = 1;
}

void Bodies::take_loads(const Attributes& attributes) {
  const Array *forces = attributes.find(builtin::force.name),
              *torques = attributes.find(builtin::torque.name);
  const bool has_loads = forces != nullptr || torques != nullptr;
  if (!std::exchange(had_loads_, has_loads) && !has_loads) {
    for (const BodySlot slot : awake_) bodies_[slot].force = bodies_[slot].torque = {};
    return;
  }
  const auto load = [&](const Array* array, const Builtin& attribute, size_t row) {
    const Vector value = array != nullptr ? array->view<Vector>()[row] : Vector{};
    if (!is_finite(value)) fail("the {} of {} is not finite", attribute.name, body_label(attributes, row));
    return value;
  };
  std::vector<std::vector<BodySlot>> woken(range_count(attributes.size(), bodies_per_task));
  parallel_for(attributes.size(), bodies_per_task, [&](size_t begin, size_t end) {
    for (size_t row = begin; row < end; ++row) {
      const BodySlot slot = mirror_.slots()[row];
      Body& body = bodies_[slot];
      const Vector force = load(forces, builtin::force, row), torque = load(torques, builtin::torque, row);
      if ((force == body.force && torque == body.torque) || !is_dynamic(slot)) continue;
      const bool disturbs = (body.awake == 0 && body.supported == 0) ||
                            length(force - body.force) > waking_acceleration * mirror_[slot].mass ||
                            length(torque - body.torque) > waking_acceleration * least(body.frame.moments);
      if (body.awake == 0 && !disturbs) continue;
      if (body.awake == 0) woken[begin / bodies_per_task].push_back(slot);
      if (disturbs) body.still_time = 0;
      body.force = force;
      body.torque = torque;
    }
  });
  for (const std::vector<BodySlot>& slots : woken) {
    for (const BodySlot slot : slots) wake(slot);
  }
}

Pose Bodies::next_pose(BodySlot slot, int remaining) const {
  const Body& body = bodies_[slot];
  const Pose now = body.pose * inverse(body.frame.pose), goal = mirror_[slot].pivot;
  const float share = 1.0F / float(remaining);
  return Pose{now.position + (goal.position - now.position) * share,
              slerp(now.rotation, normalize(goal.rotation), share)} *
         body.frame.pose;
}

void Bodies::make_drives(float duration, int remaining, std::vector<Drive>& drives) {
  drives.resize(awake_.size());
  parallel_for(drives.size(), bodies_per_task, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      Body& body = bodies_[awake_[i]];
      const BodyValues& values = mirror_[awake_[i]];
      drives[i] = values.motion == Motion::Kinematic
                      ? glide(awake_[i], body, next_pose(awake_[i], remaining), duration)
                      : push(awake_[i], body, values, seating.is_glued(awake_[i]), duration);
    }
  });
  std::erase_if(drives, [](const Drive& drive) { return drive.slot < 0; });
}

BodySlot Bodies::advance(std::span<const BodyState> states, float duration) {
  const float share = std::min(1.0F, duration / drift_time);
  parallel_for(states.size(), bodies_per_task, [&](size_t begin, size_t end) {
    for (const BodyState& state : states.subspan(begin, end - begin)) {
      Body& body = bodies_[state.slot];
      const BodyValues& values = mirror_[state.slot];
      const bool is_slow = follow_drift(body.drift, state.velocity, values.linear_sleep_threshold, share);
      const bool turns_slowly =
          follow_drift(body.angular_drift, state.angular_velocity, values.angular_sleep_threshold, share);
      const bool still = is_slow && turns_slowly && body.awake != 0 && values.can_sleep != 0;
      body.still_time = still ? body.still_time + duration : 0;
      body.wobble.end(state.angular_velocity, body.pose.rotation, state.pose.rotation);
      body.pose = state.pose;
      body.velocity = state.velocity;
      body.angular_velocity = state.angular_velocity;
      body.awake = 1;
    }
  });
  BodySlot lost = -1;
  awake_.clear();
  for (const BodyState& state : states) {
    if (!is_finite(state.pose.position + state.velocity + state.angular_velocity) ||
        !std::isfinite(state.pose.rotation.w))
      lost = std::max(lost, state.slot);
    awake_.push_back(state.slot);
    mark(state.slot, Unwritten | Moved);
  }
  return lost;
}

void Bodies::rewind(std::span<const BodyState> states, Engine& engine) {
  for (const BodyState& state : states) mark(state.slot, Unwritten | Unsent);
  flush(engine);
}

void Bodies::write(Attributes& attributes) {
  std::vector<BodySlot> changed;
  for (const BodySlot slot : marked_) {
    if (mirror_.row(slot) >= 0) changed.push_back(slot);
  }
  parallel_for(changed.size(), bodies_per_task, [&](size_t begin, size_t end) {
    for (const BodySlot slot : std::span(changed).subspan(begin, end - begin)) {
      BodyValues& values = mirror_[slot];
      const Body& body = bodies_[slot];
      values.velocity = body.velocity;
      values.angular_velocity = body.angular_velocity;
      values.asleep = is_dynamic(slot) && body.awake == 0 ? 1 : 0;
      if ((marks_[slot] & Moved) != 0 && is_dynamic(slot))
        values.pivot = body.pose * inverse(body.frame.pose);
    }
  });
  for (const Builtin* attribute : {&builtin::position, &builtin::rotation, &builtin::velocity,
                                   &builtin::angular_velocity, &builtin::asleep})
    mirror_.write(attributes, *attribute, changed);
  for (const BodySlot slot : marked_) marks_[slot] = 0;
  marked_.clear();
}

}  // namespace scree::physics
