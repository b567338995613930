#include "core/physics/rigid/rest.hpp"

#include <algorithm>
#include <numeric>

#include "core/base/algorithms.hpp"

namespace scree::physics {
namespace {

/// Finds a slot's place in a sorted list of slots, which keeps the work apart from the number of sleepers.
class Places {
 public:
  explicit Places(std::vector<BodySlot> slots) : slots_(std::move(slots)) {
    std::sort(slots_.begin(), slots_.end());
  }

  /// -1 if it is not in the list.
  int32_t of(BodySlot slot) const {
    const auto found = std::lower_bound(slots_.begin(), slots_.end(), slot);
    return found != slots_.end() && *found == slot ? static_cast<int32_t>(found - slots_.begin()) : -1;
  }
  const std::vector<BodySlot>& slots() const { return slots_; }

 private:
  std::vector<BodySlot> slots_;
};

/// Groups the drowsy bodies. A group that meets any other awake body is restless.
class Islands {
 public:
  enum Trait : uint8_t { Restless = 1, Supported = 2, Pushed = 4 };

  Islands(std::vector<BodySlot> drowsy, const Bodies& bodies)
      : places_(std::move(drowsy)), bodies_(bodies), parents_(slots().size()), traits_(slots().size()) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  const std::vector<BodySlot>& slots() const { return places_.slots(); }
  uint8_t& traits(size_t place) { return traits_[root(static_cast<int32_t>(place))]; }

  void link(BodySlot a, BodySlot b, bool holds, bool restless) {
    const int32_t first = places_.of(a), second = places_.of(b), inside = std::max(first, second);
    if (inside < 0) return;
    if (first >= 0 && second >= 0) {
      const uint8_t joined = traits(first) | traits(second);
      parents_[root(first)] = root(second);
      traits(second) = joined;
    } else if (bodies_.is_awake(first < 0 ? a : b)) {
      traits(inside) |= Restless;
    } else if (holds) {
      traits(inside) |= Supported;
    }
    if (restless) traits(inside) |= Restless;
  }

 private:
  int32_t root(int32_t place) { return root_in(parents_.data(), place); }

  Places places_;
  const Bodies& bodies_;
  std::vector<int32_t> parents_;
  std::vector<uint8_t> traits_;
};

/// The part of `most` that stops a turning, and no more.
Vector braking(Vector spin, float most, const Body& body, float added_inertia) {
  const Vector axis = normalize(spin), local = inverse(body.pose.rotation) * axis;
  if (axis == Vector{}) return {};
  const float inertia = 1 / dot(local, spin_from(local, Rotation{}, body.frame.moments)) + added_inertia;
  return axis * -std::min(most, inertia * length(spin));
}

}  // namespace

void resist_rolling(std::span<const Touch> touches, std::span<const BodyState> states, const Substep& substep,
                    Bodies& bodies) {
  // Each touch as each of its dynamic bodies sees it.
  std::vector<Touch> sides;
  for (const Touch& touch : touches) {
    const BodyValues &a = bodies.values(touch.first), &b = bodies.values(touch.second);
    if (a.rolling_friction + a.spinning_friction + b.rolling_friction + b.spinning_friction == 0) continue;
    if (touch.depth < -touching_gap || !bodies.are_solid(touch.first, touch.second)) continue;
    if (bodies.is_dynamic(touch.first)) sides.push_back(touch);
    if (bodies.is_dynamic(touch.second)) sides.push_back(reversed(touch));
  }
  if (sides.empty()) return;
  const auto rank = [](const Touch& t) {
    return std::tie(t.first, t.second, t.position.x, t.position.y, t.position.z, t.normal.x, t.normal.y,
                    t.normal.z);
  };
  std::sort(sides.begin(), sides.end(), [&](const Touch& a, const Touch& b) { return rank(a) < rank(b); });
  std::unordered_map<BodySlot, const BodyState*> now;
  for (const BodyState& state : states) now[state.slot] = &state;

  for (auto begin = sides.begin(); begin != sides.end();) {
    const BodySlot slot = begin->first;
    const auto end = std::find_if(begin, sides.end(), [&](const Touch& side) { return side.first != slot; });
    const std::span<const Touch> own(std::exchange(begin, end), end);
    if (!now.contains(slot)) continue;
    Body& body = bodies[slot];
    const BodyValues& values = bodies.values(slot);
    // Not every engine tells its contact impulses, but their sum shows in the body's momentum.
    const Vector pushed =
        (now[slot]->velocity - body.velocity - substep.gravity * substep.duration) * values.mass -
        (body.force + body.borne_force) * substep.duration;
    float total = 0;
    for (const Touch& side : own) total += std::max(0.0F, -dot(pushed, side.normal));
    body.resistance = {};
    for (const Touch& side : own) {
      const float pressure = -dot(pushed, side.normal);
      if (!(pressure > 0)) continue;
      const BodyValues& other = bodies.values(side.second);
      const Vector spin = now[slot]->angular_velocity -
                          (now.contains(side.second) ? now[side.second]->angular_velocity : Vector{});
      const Vector spinning = side.normal * dot(spin, side.normal);
      const float arm = std::abs(dot(side.position - body.pose.position, side.normal));
      const float rolling_friction = std::max(values.rolling_friction, other.rolling_friction);
      const float spinning_friction = std::max(values.spinning_friction, other.spinning_friction);
      // A body that grips has to be slowed along with its turning.
      const bool grips = std::sqrt(values.friction * other.friction) > rolling_friction;
      const Vector brake = braking(spin - spinning, rolling_friction * pressure * arm, body,
                                   grips ? values.mass * arm * arm : 0) +
                           braking(spinning, spinning_friction * pressure * arm, body, 0);
      // Two bodies that brake against each other do half of it each.
      body.resistance =
          body.resistance + brake * (pressure / total * (bodies.is_dynamic(side.second) ? 0.5F : 1));
    }
  }
}

bool any_drowsy(const Bodies& bodies, float duration) {
  return std::any_of(bodies.awake().begin(), bodies.awake().end(), [&](BodySlot slot) {
    return bodies[slot].still_time + duration >= time_to_sleep && bodies.is_dynamic(slot);
  });
}

void put_islands_to_sleep(std::span<const Touch> touches, Vector gravity, const Constraints& constraints,
                          Bodies& bodies) {
  std::vector<BodySlot> drowsy;
  for (const BodySlot slot : bodies.awake()) {
    if (bodies[slot].still_time >= time_to_sleep && bodies.is_dynamic(slot)) drowsy.push_back(slot);
  }
  if (drowsy.empty()) return;
  Islands islands(std::move(drowsy), bodies);
  // Touches across a gap count too, because an engine would wake the sleeper on the other side.
  for (const Touch& touch : touches) {
    if (bodies.are_solid(touch.first, touch.second))
      islands.link(touch.first, touch.second, touch.depth > -4 * touching_gap, false);
  }
  for (const BodySlot slot : constraints.rows().slots()) {
    const ConstraintValues& values = constraints.values(slot);
    if (values.enabled != 0) islands.link(values.body1, values.body2, true, values.motor_runs());
  }
  const std::vector<BodySlot>& slots = islands.slots();
  for (size_t i = 0; i < slots.size(); ++i) {
    const Body& body = bodies[slots[i]];
    if (gravity + body.force / bodies.values(slots[i]).mass != Vector{} || body.torque != Vector{})
      islands.traits(i) |= Islands::Pushed;
    if (body.borne_force != Vector{}) islands.traits(i) |= Islands::Supported;
  }
  for (size_t i = 0; i < slots.size(); ++i) {
    const uint8_t traits = islands.traits(i);
    if ((traits & Islands::Restless) != 0 || traits == Islands::Pushed) continue;
    bodies[slots[i]].supported = (traits & Islands::Supported) != 0 ? 1 : 0;
    bodies.put_to_sleep(slots[i]);
  }
}

}  // namespace scree::physics
