// The part of Clusters that finds which bodies hang together, and tells the engine.
#include <algorithm>
#include <numeric>

#include "core/base/algorithms.hpp"
#include "core/physics/rigid/glue/clusters.hpp"
#include "core/physics/rigid/glue/masses.hpp"

namespace scree::physics {
namespace {

/// A motion that was given in one frame, in another.
Screw carried_over(const Screw& motion, const Pose& from, const Pose& to) {
  const Pose between = inverse(to) * from;
  return Screw::motion_at(between.position, turned(between.rotation, motion.linear),
                          turned(between.rotation, motion.angular));
}

}  // namespace

class Clusters::Regrouping {
 public:
  Regrouping(Clusters& clusters, const Constraints& constraints)
      : owner_(clusters),
        bodies_(clusters.bodies_),
        seating_(clusters.seating()),
        constraints_(constraints),
        marks_(bodies_.rows().slot_count()) {
    seating_.seats.resize(marks_.size());
    seating_.hubs.resize(marks_.size());
    for (BodySlot slot = 0; size_t(slot) < constraints.rows().slot_count(); ++slot) {
      if (constraints.is_holding_bond(slot, bodies_)) bonds_.push_back(slot);
    }
  }

  std::vector<Touch> run(std::span<const BodySlot> loosened, std::span<const BodySlot> reformed) {
    for (const BodySlot slot : loosened) marks_[slot] |= Affected;
    for (const BodySlot slot : reformed) marks_[slot] |= Affected | Reformed;
    for (const BodySlot slot : std::exchange(owner_.waiting_, {})) marks_[slot] |= Affected;
    for (const BodySlot bond : bonds_) {
      const auto [piece, other] = ends_of(bond);
      if (!bodies_.is_dynamic(other)) marks_[piece] |= marks_[other];
    }
    take_old_clusters();
    std::map<BodySlot, Cluster> found = find_clusters();
    std::vector<BodySlot> former(marks_.size(), the_world);
    for (const BodySlot slot : affected_)
      former[slot] = std::exchange(seating_.seats[slot].leader, the_world);
    std::map<BodySlot, Pose> frames;
    for (const auto& [leader, cluster] : old_) frames[leader] = seating_.hubs[leader].pose;
    for (auto& [leader, cluster] : found) {
      for (const BodySlot slot : cluster.members) seating_.seats[slot].leader = leader;
      seating_.hubs[leader].is_solved = 0;
      if (keep(cluster)) continue;
      seat(cluster);
      for (const BodySlot slot : cluster.members) {
        Seat& seat = seating_.seats[slot];
        seat.motion = former[slot] == the_world
                          ? Screw()
                          : carried_over(seat.motion, frames[former[slot]], seating_.hubs[leader].pose);
        seat.recent_load = {};
      }
    }
    for (const BodySlot slot : affected_) {
      const bool is_ordinary = former[slot] == the_world && !seating_.is_glued(slot) && owner_.is_held(slot);
      if (!is_ordinary && (marks_[slot] & Kept) == 0) marks_[slot] |= Moved;
    }
    owner_.clusters_.merge(found);
    send();
    return touches_of_former_mates(former);
  }

  void populate() {
    owner_.waiting_.clear();
    for (BodySlot slot = 0; size_t(slot) < marks_.size(); ++slot) {
      if (bodies_.rows().row(slot) < 0 || owner_.is_held(slot)) continue;
      marks_[slot] = Affected | Moved;
      affected_.push_back(slot);
    }
    owner_.clusters_ = find_clusters();
    size_t seated = 0;
    for (const auto& [leader, cluster] : owner_.clusters_) {
      Archive::require(seating_.hubs[leader].carrier == carrier_of(cluster));
      for (const BodySlot slot : cluster.members) Archive::require(seating_.seats[slot].leader == leader);
      seated += cluster.members.size();
    }
    Archive::require(seated == size_t(std::ranges::count_if(seating_.seats, [](const Seat& seat) {
                       return seat.leader != the_world;
                     })));
    send();
  }

 private:
  enum Mark : uint8_t { Affected = 1, Reformed = 2, Kept = 4, Moved = 8 };

  /// The first is dynamic.
  std::pair<BodySlot, BodySlot> ends_of(BodySlot bond) const {
    const ConstraintValues& values = constraints_.values(bond);
    return bodies_.is_dynamic(values.body1) ? std::pair(values.body1, values.body2)
                                            : std::pair(values.body2, values.body1);
  }

  void take_old_clusters() {
    for (BodySlot slot = 0; size_t(slot) < marks_.size(); ++slot) {
      if (marks_[slot] != 0 && seating_.is_glued(slot))
        old_.insert(owner_.clusters_.extract(seating_.leader_of(slot)));
    }
    for (const auto& [leader, cluster] : old_) {
      for (const BodySlot slot : cluster.members) marks_[slot] |= Affected;
    }
    for (BodySlot slot = 0; size_t(slot) < marks_.size(); ++slot) {
      if (marks_[slot] != 0) affected_.push_back(slot);
    }
  }

  /// Among the affected bodies.
  std::map<BodySlot, Cluster> find_clusters() {
    std::erase_if(bonds_, [&](BodySlot bond) { return marks_[ends_of(bond).first] == 0; });
    std::vector<BodySlot> links(marks_.size());
    std::iota(links.begin(), links.end(), 0);
    const auto root = [&](BodySlot slot) { return root_in(links.data(), slot); };
    for (const BodySlot bond : bonds_) {
      const auto [piece, other] = ends_of(bond);
      const BodySlot a = root(piece), b = bodies_.is_dynamic(other) ? root(other) : a;
      links[std::max(a, b)] = std::min(a, b);
    }
    std::map<BodySlot, Cluster> found;
    for (const BodySlot bond : bonds_) {
      const auto [piece, other] = ends_of(bond);
      Cluster& cluster = found[root(piece)];
      cluster.bonds.push_back(bond);
      if (!bodies_.is_dynamic(other)) cluster.anchors.push_back(other);
    }
    for (const BodySlot slot : affected_) {
      if (const auto own = found.find(root(slot)); own != found.end()) own->second.members.push_back(slot);
    }
    for (auto& [leader, cluster] : found) {
      sort_unique(cluster.anchors);
      if (!cluster.anchors.empty()) cluster.motion = bodies_.values(carrier_of(cluster)).motion;
    }
    return found;
  }

  /// A static anchor wins over a kinematic one.
  BodySlot carrier_of(const Cluster& cluster) const {
    if (cluster.anchors.empty()) return the_world;
    return std::ranges::min(cluster.anchors, {}, [&](BodySlot slot) { return bodies_.values(slot).motion; });
  }

  /// Whether it is the same body to the engine as before, which then keeps its shape.
  bool keep(Cluster& cluster) {
    const auto old = old_.find(cluster.members[0]);
    if (old == old_.end() || old->second.members != cluster.members ||
        seating_.hubs[old->first].carrier != carrier_of(cluster) ||
        std::ranges::any_of(cluster.members, [&](BodySlot slot) { return (marks_[slot] & Reformed) != 0; }))
      return false;
    cluster.collider = old->second.collider;
    for (const BodySlot slot : cluster.members) marks_[slot] |= Kept;
    return true;
  }

  /// From where the members are now.
  void seat(const Cluster& cluster) {
    const Vector origin = bodies_[cluster.members[0]].pose.position;
    Spring mass;
    for (const BodySlot slot : cluster.members)
      mass += mass_of(bodies_, slot, {bodies_[slot].pose.position - origin, bodies_[slot].pose.rotation});
    const MassFrame frame = principal_frame(mass);
    Hub& hub = seating_.hubs[cluster.members[0]];
    hub = {{origin + frame.pose.position, frame.pose.rotation},
           float(mass.stiffness),
           frame.moments,
           carrier_of(cluster)};
    if (hub.carrier != the_world) hub.on_carrier = inverse(bodies_[hub.carrier].pose) * hub.pose;
    const Rotation back = inverse(hub.pose.rotation);
    for (const BodySlot slot : cluster.members) {
      const Pose& pose = bodies_[slot].pose;
      seating_.seats[slot].pose = {back * (pose.position - origin - frame.pose.position),
                                   normalize(back * pose.rotation)};
    }
  }

  std::shared_ptr<const Collider> collider_of(const Cluster& cluster) const {
    const auto whole = std::make_shared<Collider>();
    for (const BodySlot slot : cluster.members) {
      const Collider& own = bodies_.collider(slot);
      for (Collider::Piece piece : own.pieces) {
        piece.pose = seating_.seats[slot].pose * piece.pose;
        whole->pieces.push_back(std::move(piece));
      }
      whole->owners.resize(cluster.members.size() > 1 ? whole->pieces.size() : 1, slot);
      whole->inner_radius = std::max(whole->inner_radius, own.inner_radius);
    }
    return whole;
  }

  BodySettings settings_of(Cluster& cluster) const {
    const Hub& hub = seating_.hubs[cluster.members[0]];
    if (!cluster.collider) cluster.collider = collider_of(cluster);
    BodySettings settings = bodies_.settings_of(cluster.members[0]);
    settings.collider = cluster.collider;
    settings.motion = cluster.motion;
    settings.mass = hub.mass;
    settings.inertia = hub.moments;
    settings.feels = true;
    for (const BodySlot slot : cluster.members) {
      const BodyValues& values = bodies_.values(slot);
      settings.restitution = std::max(settings.restitution, bodies_.finish_of(slot).restitution);
      settings.continuous = settings.continuous || values.continuous != 0;
      cluster.linear_damping += values.linear_damping * (values.mass / hub.mass);
      cluster.angular_damping += values.angular_damping * (values.mass / hub.mass);
    }
    return settings;
  }

  void send() {
    const auto has_moved = [&](BodySlot slot) { return slot != the_world && (marks_[slot] & Moved) != 0; };
    std::vector<int32_t> joints, withdrawn;
    for (auto& [joint, is_sent] : owner_.joints_) {
      if (!joint || !(has_moved(joint->base) || has_moved(joint->body))) continue;
      joints.push_back(joint->index);
      if (std::exchange(is_sent, false)) withdrawn.push_back(joint->index);
    }
    if (!withdrawn.empty()) owner_.engine_->remove_joints(withdrawn);

    std::vector<BodySlot> removed;
    std::vector<BodyState> states;
    std::vector<BodySettings> settings;
    for (const BodySlot slot : affected_) {
      if (bodies_.rows().row(slot) < 0 || owner_.stand_in(slot) != slot) {
        if (!owner_.is_held(slot)) continue;
        removed.push_back(slot);
        owner_.held_[slot] = {};
      } else if (seating_.is_glued(slot)) {
        Cluster& cluster = owner_.clusters_.at(slot);
        settings.push_back(settings_of(cluster));
        states.push_back(for_engine(cluster, owner_.state_of(cluster)));
      } else if (has_moved(slot)) {
        settings.push_back(bodies_.settings_of(slot));
        states.push_back(bodies_.state_of(slot));
      }
    }
    if (!removed.empty()) owner_.engine_->remove_bodies(removed);
    owner_.send_bodies(states, settings);
    owner_.send_joints(joints);
  }

  std::vector<Touch> touches_of_former_mates(std::span<const BodySlot> former) const {
    std::vector<BodySlot> asked;
    for (const auto& [leader, cluster] : old_) {
      std::vector<BodySlot> heirs = owner_.stand_ins(cluster.members);
      if (heirs.size() < 2) continue;
      // The others find whatever the largest would.
      heirs.erase(std::ranges::max_element(heirs, {}, [&](BodySlot slot) {
        return seating_.is_glued(slot) ? owner_.clusters_.at(slot).members.size() : 1;
      }));
      asked.insert(asked.end(), heirs.begin(), heirs.end());
    }
    std::vector<Touch> touches;
    owner_.engine_->find_touches(asked, false, 0, touches);
    std::erase_if(touches, [&](const Touch& touch) {
      return former[touch.first] == the_world || former[touch.first] != former[touch.second];
    });
    return touches;
  }

  Clusters& owner_;
  const Bodies& bodies_;
  Seating& seating_;
  const Constraints& constraints_;
  /// By slot.
  std::vector<uint8_t> marks_;
  std::vector<BodySlot> affected_, bonds_;
  std::map<BodySlot, Cluster> old_;
};

std::vector<Touch> Clusters::regroup(const Constraints& constraints, std::span<const BodySlot> loosened,
                                     std::span<const BodySlot> reformed) {
  if (!expects_glue_ || (loosened.empty() && reformed.empty() && waiting_.empty())) return {};
  return Regrouping(*this, constraints).run(loosened, reformed);
}

void Clusters::populate(const Constraints& constraints) {
  if (expects_glue_) Regrouping(*this, constraints).populate();
}

}  // namespace scree::physics
