#include "core/physics/rigid/glue/loading.hpp"

#include <algorithm>

#include "core/physics/rigid/glue/masses.hpp"

namespace scree::physics {
namespace {

using Thrust = Structure::Thrust;

/// The cosine within which contacts with one body share their load.
constexpr float same_side = 0.95F;

int32_t number_of(const Cluster& cluster, BodySlot slot) {
  const auto found = std::ranges::lower_bound(cluster.members, slot);
  return found != cluster.members.end() && *found == slot ? int32_t(found - cluster.members.begin()) : -1;
}

/// The area that a piece touches with, from the corners of its contact. One that touches with a point or an
/// edge gets a little.
double area_of(std::span<const Thrust> corners, const Spring& mass) {
  Spring sum;
  for (const Thrust& corner : corners) sum += {1, corner.place};
  const Precise normal = corners[0].direction, x = across(normal), y = cross(normal, x);
  const double skew = dot(x, sum.turning * y),
               spread = dot(x, sum.turning * x) * dot(y, sum.turning * y) - skew * skew;
  return 4 * std::sqrt(std::max(spread, 0.0)) / double(corners.size()) +
         1e-3 * mass.turning.trace() / mass.stiffness;
}

/// Where many pieces rest on one thing, an engine may put all the weight on three of them. This shares the
/// same sum out as a stiff bed would. The thrusts are in the order of their pieces.
void share_out(std::span<Thrust> thrusts, std::span<const Spring> masses) {
  if (thrusts.front().piece == thrusts.back().piece) return;
  Screw total;
  std::vector<Spring> bed;
  for (auto begin = thrusts.begin(), end = begin; begin != thrusts.end(); begin = end) {
    end =
        std::find_if(begin, thrusts.end(), [&](const Thrust& other) { return other.piece != begin->piece; });
    const double area = area_of({begin, end}, masses[begin->piece]) / double(end - begin);
    for (const Thrust& thrust : std::span(begin, end)) {
      total += thrust.load;
      bed.push_back({area, thrust.place, Tensor::even(area * area / 100)});
    }
  }
  Screw sinking;
  for (int round = 0, lifted = 1; round < 6 && lifted > 0; ++round) {
    Spring whole;
    for (const Spring& spring : bed) whole += spring;
    sinking = Yielding(whole) * total;
    lifted = 0;
    // A bed cannot pull. The places that the engine chose stay, since they are known to be enough.
    for (size_t i = 0; i < bed.size() && round < 5; ++i) {
      const Thrust& thrust = thrusts[i];
      if (bed[i].stiffness == 0 || dot(thrust.load.linear, thrust.load.linear) > 0 ||
          dot(sinking.shift_at(thrust.place), thrust.direction) >= 0)
        continue;
      bed[i] = {};
      ++lifted;
    }
  }
  for (size_t i = 0; i < bed.size(); ++i) thrusts[i].load = bed[i] * sinking;
}

class Loader {
 public:
  Loader(Cluster& cluster, const Structure& structure, const Substep& substep, const Bodies& bodies)
      : cluster_(cluster),
        masses_(structure.masses()),
        substep_(substep),
        bodies_(bodies),
        hub_(bodies.seating.hubs[cluster.members[0]]),
        rate_(1 / std::max(substep.duration, blow_time)) {}

  Structure::Loading run(Actions actions) {
    add_pushes(std::move(actions.pushes));
    for (const Clusters::Pull& pull : actions.pulls) add_pull(pull);
    // In substeps that are shorter than a blow, a load is the mean of the last few.
    const double kept = 1 - substep_.duration * rate_;
    std::vector<Screw>& recent = cluster_.recent_loads;
    recent.clear();
    for (size_t i = 0; i < masses_.size(); ++i) {
      recent.push_back(bodies_.seating.seats[cluster_.members[i]].recent_load * kept + jolt_of(i));
      loading_.loads.push_back(recent.back() + steady_load_of(i));
    }
    for (const Thrust& thrust : loading_.thrusts) recent[thrust.piece] += thrust.load;
    return std::move(loading_);
  }

 private:
  Precise local(Vector direction) const { return turned(inverse(hub_.pose.rotation), direction); }
  Precise local_place(Vector place) const { return local(place - hub_.pose.position); }

  double mobility_of(BodySlot other, Vector place, Vector direction) const {
    const float mobility = bodies_.mobility(other, place, direction);
    return mobility == 0 && cluster_.is_anchored() ? 1 / (double(immovable) * hub_.mass) : mobility;
  }

  /// Over a substep that is longer than a blow, only the share that stops a motion is one.
  float sharpness_of(const Touch& touch) const {
    const float closing = dot(
        bodies_[touch.first].velocity_at(touch.position) - bodies_[touch.second].velocity_at(touch.position),
        touch.normal);
    if (substep_.duration <= blow_time || closing <= least_bounce_speed) return 1;
    return 1 + (substep_.duration / blow_time - 1) * closing /
                   (closing + length(substep_.gravity) * substep_.duration);
  }

  void add_pushes(std::vector<Push> pushes) {
    std::erase_if(pushes, [](const Push& push) {
      return push.impulse == Vector{} && push.touch.depth < -touching_gap;
    });
    const auto other_of = [&](const Push& push) {
      return bodies_.seating.is_glued(push.touch.first) ? bodies_.seating.leader_of(push.touch.first)
                                                        : push.touch.first;
    };
    // Engines report in thread order.
    std::ranges::sort(pushes, {}, [&](const Push& push) {
      const auto& [touch, impulse] = push;
      return std::tuple(other_of(push), touch.second, touch.first,
                        std::array{touch.position.x, touch.position.y, touch.position.z, touch.normal.x,
                                   touch.normal.y, touch.normal.z, impulse.x, impulse.y, impulse.z});
    });
    for (auto begin = pushes.begin(), end = begin; begin != pushes.end(); begin = end) {
      const Push first = *begin;
      end = std::find_if(begin, pushes.end(),
                         [&](const Push& push) { return other_of(push) != other_of(first); });
      end = std::stable_partition(begin + 1, end, [&](const Push& push) {
        return dot(push.touch.normal, first.touch.normal) > same_side;
      });
      if (std::all_of(begin, end, [](const Push& push) { return push.impulse == Vector{}; })) continue;
      const size_t start = loading_.thrusts.size();
      for (const auto& [touch, impulse] : std::span(begin, end)) {
        const Precise place = local_place(touch.position);
        loading_.thrusts.push_back({number_of(cluster_, touch.second), place, local(touch.normal),
                                    Screw::load_at(place, local(impulse) * (rate_ * sharpness_of(touch))),
                                    mobility_of(touch.first, touch.position, touch.normal)});
      }
      share_out(std::span(loading_.thrusts).subspan(start), masses_);
    }
  }

  void add_pull(const Clusters::Pull& pull) {
    const Joint& joint = *pull.joint;
    const bool on_body = number_of(cluster_, joint.body) >= 0;
    const BodySlot own = on_body ? joint.body : joint.base;
    // The two frames are apart only along a rope, or along a slider, which acts at the body's.
    const Vector place = (bodies_[joint.body].pose * joint.body_frame).position,
                 direction = normalize(pull.impulse.push);
    loading_.thrusts.push_back(
        {number_of(cluster_, own), local_place(place), local(direction),
         Screw::load_at(local_place(place), local(pull.impulse.push), local(pull.impulse.turn)) *
             (on_body ? rate_ : -rate_),
         mobility_of(on_body ? joint.base : joint.body, place, direction)});
  }

  /// From the velocity that the piece had beyond its cluster's: an impulse that the graph gave it, or the
  /// change of a kinematic anchor's motion.
  Screw jolt_of(size_t piece) const {
    const Body& body = bodies_[cluster_.members[piece]];
    const bool is_carried = cluster_.motion == Motion::Kinematic;
    const BodyState& hub = is_carried ? cluster_.after : cluster_.before;
    const Vector arm = hub.pose.rotation * masses_[piece].center.rounded();
    const Vector ahead = body.velocity - (hub.velocity + cross(hub.angular_velocity, arm)),
                 spin = body.angular_velocity - hub.angular_velocity;
    if (ahead == Vector{} && spin == Vector{}) return {};
    return masses_[piece] * Screw::motion_at(masses_[piece].center, local(ahead), local(spin)) *
           (is_carried ? rate_ : 1 / blow_time);
  }

  Screw steady_load_of(size_t piece) const {
    const Body& body = bodies_[cluster_.members[piece]];
    const Spring& mass = masses_[piece];
    const Precise force = gravity_ * mass.stiffness + local(body.force + body.borne_force) -
                          cross(spin_, cross(spin_, mass.center)) * mass.stiffness;
    return Screw::load_at(mass.center, force,
                          local(body.torque + body.borne_torque) - cross(spin_, mass.turning * spin_));
  }

  Cluster& cluster_;
  std::span<const Spring> masses_;
  const Substep& substep_;
  const Bodies& bodies_;
  const Hub& hub_;
  /// From an impulse to a load.
  double rate_;
  Precise gravity_ = local(substep_.gravity), spin_ = local(cluster_.before.angular_velocity);
  Structure::Loading loading_;
};

}  // namespace

Structure structure_of(const Cluster& cluster, const Bodies& bodies, const Constraints& constraints) {
  std::vector<Spring> masses;
  for (const BodySlot slot : cluster.members)
    masses.push_back(mass_of(bodies, slot, bodies.seating.seats[slot].pose));
  std::vector<Structure::Bond> bonds;
  for (const BodySlot slot : cluster.bonds) {
    const ConstraintValues& values = constraints.values(slot);
    const BondValues& bond = constraints.bond(slot);
    const bool is_first = bodies.is_dynamic(values.body1);
    const BodySlot own = is_first ? values.body1 : values.body2;
    const Pose face =
        bodies.seating.seats[own].pose * bodies.anchor_on(own, is_first ? values.anchor1 : values.anchor2);
    const double half = std::sqrt(double(bond.area)) / 2;
    bonds.push_back({number_of(cluster, own), number_of(cluster, is_first ? values.body2 : values.body1),
                     face.position, turned(face.rotation, {0, 0, is_first ? 1.0 : -1.0}),
                     turned(face.rotation, {1, 0, 0}), turned(face.rotation, {0, 1, 0}), bond.area,
                     bond.outline.x * half, bond.outline.y * half, bond.strength, values.break_force,
                     values.break_torque});
  }
  return {std::move(masses), std::move(bonds)};
}

Structure::Loading loading_of(Cluster& cluster, const Structure& structure, Actions actions,
                              const Substep& substep, const Bodies& bodies) {
  return Loader(cluster, structure, substep, bodies).run(std::move(actions));
}

}  // namespace scree::physics
