#include "core/physics/rigid/glue/glue.hpp"

#include <algorithm>

#include "core/base/algorithms.hpp"
#include "core/base/parallel.hpp"
#include "core/physics/rigid/glue/loading.hpp"

namespace scree::physics {
namespace {

/// In m/s. An anchor that moves faster than this against the others tears loose.
constexpr float tearing_speed = 0.01F;

using Ends = std::array<BodySlot, 2>;
Ends pair_of(const Touch& touch) {
  return {std::min(touch.first, touch.second), std::max(touch.first, touch.second)};
}

/// Whether no piece's load differs by more than a hundredth from the one that was solved for.
bool is_as_solved(std::span<const Screw> loads, const Cluster& cluster, std::span<const Spring> masses,
                  const Seating& seating) {
  const auto size_of = [&](const Screw& load, size_t piece) {
    const Spring& mass = masses[piece];
    return length(load.linear) +
           length(load.torque_about(mass.center)) * std::sqrt(mass.stiffness / mass.turning.trace());
  };
  // In m/s². Rounding gives a free body about this much.
  constexpr double noise = 0.01;
  for (size_t i = 0; i < loads.size(); ++i) {
    const Screw& solved = seating.seats[cluster.members[i]].solved_load;
    if (!(size_of(loads[i] - solved, i) <= 0.01 * size_of(loads[i], i) + noise * masses[i].stiffness))
      return false;
  }
  return true;
}

}  // namespace

void Glue::exclude_parting(int change) {
  for (const auto [a, b] : bodies_.seating.parting) bodies_.exclude_pair(a, b, change);
}

void Glue::populate() {
  constraints_.take_loosened();
  exclude_parting(1);
  clusters_.populate(constraints_);
}

void Glue::follow(const Changes& of_bodies) {
  if (!of_bodies.removed.empty()) {
    exclude_parting(-1);
    std::erase_if(bodies_.seating.parting, [&](Ends pair) {
      return bodies_.rows().row(pair[0]) < 0 || bodies_.rows().row(pair[1]) < 0;
    });
    exclude_parting(1);
  }
  std::vector<BodySlot> loosened, reformed;
  for (const auto [slot, bits] :
       clusters_.expects_glue() ? std::span(of_bodies.changed) : std::span<const Changes::Entry>()) {
    const bool glides = bodies_.glides(slot);
    if ((bits & (Bodies::Mass | Bodies::Form | Bodies::Presence | (glides ? 0U : Bodies::Placement))) != 0) {
      reformed.push_back(slot);
    } else if ((bits & Bodies::Surfacing) != 0) {
      loosened.push_back(slot);
    }
  }
  regroup(loosened, reformed);
}

void Glue::regroup(std::span<const BodySlot> loosened, std::span<const BodySlot> reformed) {
  std::vector<BodySlot> all = constraints_.take_loosened();
  all.insert(all.end(), loosened.begin(), loosened.end());
  const std::vector<Touch> touches = clusters_.regroup(constraints_, all, reformed);
  if (touches.empty()) return;
  exclude_parting(-1);
  for (const Touch& touch : touches) {
    // An engine mends a slight overlap gently, and pieces that lie on each other must not sink in.
    const float thinner =
        std::min(bodies_.collider(touch.first).inner_radius, bodies_.collider(touch.second).inner_radius);
    if (touch.depth > touching_gap + thinner / 10) bodies_.seating.parting.push_back(pair_of(touch));
  }
  sort_unique(bodies_.seating.parting);
  exclude_parting(1);
}

void Glue::follow_parting() {
  std::vector<Ends>& parting = bodies_.seating.parting;
  const auto moves = [&](Ends pair) { return bodies_.is_awake(pair[0]) || bodies_.is_awake(pair[1]); };
  const auto mass_with = [&](BodySlot slot) {
    return bodies_.seating.is_glued(slot) ? bodies_.seating.hubs[bodies_.seating.leader_of(slot)].mass : 0;
  };
  std::vector<BodySlot> asked;
  for (const Ends pair : parting) {
    if (moves(pair)) asked.push_back(std::ranges::min(pair, {}, mass_with));
  }
  if (asked.empty()) return;
  sort_unique(asked);
  exclude_parting(-1);
  std::vector<Touch> touches;
  clusters_.find_touches(asked, false, 0, touches);
  std::vector<Ends> overlapping;
  for (const Touch& touch : touches) {
    if (touch.depth > touching_gap) overlapping.push_back(pair_of(touch));
  }
  sort_unique(overlapping);
  std::erase_if(parting,
                [&](Ends pair) { return moves(pair) && !std::ranges::binary_search(overlapping, pair); });
  exclude_parting(1);
}

void Glue::add_torn_anchors(const Cluster& cluster, Structure::Breakage& breakage) const {
  if (cluster.anchors.size() < 2 ||
      std::ranges::none_of(cluster.anchors, [&](BodySlot slot) { return bodies_.is_awake(slot); }))
    return;
  const Hub& hub = bodies_.seating.hubs[cluster.members[0]];
  for (int32_t i = 0; i < int32_t(cluster.bonds.size()); ++i) {
    const ConstraintValues& values = constraints_.values(cluster.bonds[i]);
    const BodySlot anchor = bodies_.is_dynamic(values.body1) ? values.body2 : values.body1;
    if (bodies_.is_dynamic(anchor)) continue;
    const Vector place =
        (bodies_[values.body1].pose * bodies_.anchor_on(values.body1, values.anchor1)).position;
    const Body &own = bodies_[anchor], &carrier = bodies_[hub.carrier];
    const float speed = length(own.velocity_at(place) - carrier.velocity_at(place)) +
                        length(own.angular_velocity - carrier.angular_velocity) *
                            std::sqrt(constraints_.bond(cluster.bonds[i]).area);
    if (speed > tearing_speed && std::ranges::count(breakage.bonds, i) == 0) {
      breakage.bonds.push_back(i);
      breakage.falls_apart = true;
    }
  }
}

Structure::Breakage Glue::measure(Cluster& cluster, const Structure::Loading& loading) {
  Seating& seating = bodies_.seating;
  Structure& structure = *cluster.structure;
  const std::vector<Screw> loads = structure.balance(loading);
  const bool is_solved = std::exchange(seating.hubs[cluster.members[0]].is_solved, 1) != 0 &&
                         is_as_solved(loads, cluster, structure.masses(), seating);
  if (is_solved && structure.is_measured()) return {};
  std::vector<Screw> motions;
  for (const BodySlot slot : cluster.members) motions.push_back(seating.seats[slot].motion);
  if (!is_solved) structure.solve(loads, motions);
  structure.measure(motions);
  if (is_solved) return {};
  Structure::Breakage breakage = structure.break_overloaded(loading, motions);
  for (size_t i = 0; i < loads.size(); ++i) {
    seating.seats[cluster.members[i]].motion = motions[i];
    seating.seats[cluster.members[i]].solved_load = loads[i];
  }
  return breakage;
}

bool Glue::measure(const Substep& substep) {
  if (clusters_.all().empty()) return false;
  std::vector<Cluster*> awake;
  std::map<BodySlot, Actions> actions;
  for (auto& [leader, cluster] : clusters_.all()) {
    if (!cluster.after.awake) continue;
    awake.push_back(&cluster);
    actions[leader];
  }
  const auto actions_on = [&](BodySlot slot) {
    const auto found = actions.find(bodies_.seating.leader_of(slot));
    return found != actions.end() ? &found->second : nullptr;
  };
  for (const auto& [touch, impulse] : clusters_.pushes()) {
    if (Actions* own = actions_on(touch.second)) own->pushes.push_back({touch, impulse});
    if (Actions* own = actions_on(touch.first)) own->pushes.push_back({reversed(touch), -impulse});
  }
  for (const Clusters::Pull& pull : clusters_.pulls()) {
    for (const BodySlot slot : {pull.joint->base, pull.joint->body}) {
      if (Actions* own = actions_on(slot)) own->pulls.push_back(pull);
    }
  }

  std::vector<Structure::Breakage> breakages(awake.size());
  parallel_for(awake.size(), 2, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      Cluster& cluster = *awake[i];
      if (!cluster.structure)
        cluster.structure = std::make_unique<Structure>(structure_of(cluster, bodies_, constraints_));
      breakages[i] =
          measure(cluster, loading_of(cluster, *cluster.structure, std::move(actions.at(cluster.members[0])),
                                      substep, bodies_));
      add_torn_anchors(cluster, breakages[i]);
    }
  });
  for (size_t i = 0; i < awake.size(); ++i) {
    for (const int32_t bond : breakages[i].bonds) {
      const auto [force, torque, stress] = awake[i]->structure->loads()[bond];
      constraints_.break_bond({awake[i]->bonds[bond], force, torque, stress}, bodies_);
    }
  }
  return std::ranges::any_of(breakages, &Structure::Breakage::falls_apart);
}

void Glue::accept_measurement() {
  for (const auto& [leader, cluster] : clusters_.all()) {
    for (size_t i = 0; cluster.after.awake && i < cluster.bonds.size(); ++i) {
      const auto [force, torque, stress] = cluster.structure->loads()[i];
      constraints_.count_load({cluster.bonds[i], force, torque, stress});
    }
  }
}

}  // namespace scree::physics
