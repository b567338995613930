#include "core/physics/matter/obstacles.hpp"

namespace scree::matter {
namespace {

constexpr float settling_time = 0.04F;

/// From 0 to 1: how much other bodies knock it about, so that the past says little about what they will do.
float shaking_of(const Acquaintance& body) { return std::clamp(body.miss / 0.001F - 1, 0.0F, 1.0F); }

Axes operator*(const Axes& outer, Axes inner) {
  for (Quad* axis : {&inner.x, &inner.y, &inner.z}) *axis = outer.to_world(*axis);
  return inner;
}

}  // namespace

float Mover::mobility_at(Quad arm) const {
  const Quad squares = principal.to_local(arm) * principal.to_local(arm);
  return mobility + dot(agility, dot(arm, arm) - squares);
}

Obstacles::Obstacles(Scenery& scenery, const Coupling& coupling, const physics::Step& step,
                     std::span<const Box> regions, std::span<const BodySlot> held,
                     std::span<const Acquaintance> known)
    : gravity_(step.gravity),
      time_(step.duration),
      world_substeps_(step.substeps),
      remaining_(step.remaining) {
  const physics::Bodies& bodies = coupling.bodies();
  const OverlapTree near(regions);
  std::map<BodySlot, int32_t> numbers;
  for_each_index(bodies.rows().slot_count(), [&](BodySlot slot) {
    if (bodies.rows().row(slot) < 0) return;
    const physics::BodyValues& values = bodies.values(slot);
    const bool collides =
        values.trigger == 0 && near.meets(scenery.reach_of(coupling, slot, time_, remaining_).box());
    if (!collides && !std::ranges::binary_search(held, slot)) return;
    const auto [entry, is_new] = numbers.try_emplace(coupling.leader_of(slot), int32_t(movers.size()));
    if (is_new) add_mover(coupling, entry->first, known);
    all.push_back({slot, entry->second, bodies.rows().row(slot), values.friction, values.collision_group,
                   values.collision_mask, bodies.is_dynamic(slot)});
    if (collides) add_pieces(scenery, coupling, near);
  });
  std::vector<Box> boxes;
  for (const Piece& piece : pieces) boxes.push_back(piece.bounds.box());
  tree = OverlapTree(boxes);
}

void Obstacles::add_mover(const Coupling& coupling, BodySlot leader, std::span<const Acquaintance> known) {
  Mover& mover = movers.emplace_back(Mover{leader, coupling.whole_of(leader, time_, remaining_)});
  const physics::Whole& whole = mover.given;
  mover.origin = quad(whole.pose.position);
  mover.principal = Axes(whole.pose.rotation);
  mover.moves = whole.mass > 0 || whole.velocity != Vector{} || whole.angular_velocity != Vector{};
  if (whole.mass == 0) return;
  mover.mobility = 1 / whole.mass;
  mover.agility = Quad{1 / whole.moments.x, 1 / whole.moments.y, 1 / whole.moments.z};
  // A sleeper is in balance with what it bore.
  mover.acceleration =
      quad(whole.is_awake ? gravity_ + whole.force / whole.mass : -whole.borne_force / whole.mass);
  mover.turning_acceleration = mover.turn_from(quad(whole.is_awake ? whole.torque : -whole.borne_torque));
  const auto found = std::ranges::lower_bound(known, leader, {}, &Acquaintance::slot);
  if (!whole.is_awake || found == known.end() || found->slot != leader) return;
  mover.known = *found;
  mover.acceleration += quad(found->support);
  mover.turning_acceleration += quad(found->turning_support) * (1 - shaking_of(*found));
}

void Obstacles::add_pieces(Scenery& scenery, const Coupling& coupling, const OverlapTree& regions) {
  const auto number = int32_t(all.size() - 1);
  const BodySlot slot = all.back().slot;
  const Mover& mover = mover_of(number);
  bool deforms = false;
  for (const physics::MovingMesh& mesh : coupling.deforming_meshes()) {
    if (mesh.owner != slot) continue;
    deforms = true;
    const Relief& relief = scenery.relief_of(mesh);
    const Box box = relief.tree.bounds();
    if (!relief.facets.empty())
      pieces.push_back({&relief,
                        number,
                        -mover.origin,
                        -mover.origin,
                        Axes(),
                        Axes(),
                        {quad(box.low), quad(box.high)},
                        0});
  }
  if (deforms) return;
  const physics::Bodies& bodies = coupling.bodies();
  const Scenery::Form& form = scenery.form_of(bodies, slot);
  const physics::Pose& pose = bodies[slot].pose;
  const Axes axes(pose.rotation);
  for (size_t i = 0; i < form.piece_bounds.size(); ++i) {
    const Span bounds = placed(form.piece_bounds[i], axes, quad(pose.position));
    const float radius = length(greater(bounds.high - mover.origin, mover.origin - bounds.low));
    const float speed =
        length(mover.given.velocity) + std::min(length(mover.given.angular_velocity), 2 / time_) * radius;
    const float travel = (speed + (mover.mobility > 0 ? 0.5F + 30 * time_ : 0)) * time_;
    if (!regions.meets(bounds.widened(travel).box())) continue;
    const physics::Pose own = form.collider->pieces[i].pose;
    const Quad center = quad(pose.position) - mover.origin + axes.to_world(quad(own.position));
    const Axes own_axes(pose.rotation * own.rotation);
    pieces.push_back({&form.relief(i, *bodies.shape(slot)), number, center, center, own_axes, own_axes,
                      bounds.widened(travel), travel, radius});
  }
}

const Obstacle* Obstacles::find(BodySlot slot) const {
  const auto found = std::ranges::lower_bound(all, slot, {}, &Obstacle::slot);
  return found != all.end() && found->slot == slot ? &*found : nullptr;
}

Quad Obstacles::drift_of(const Relief& relief, int32_t point) const {
  return quad(relief.ends[point] - relief.points[point]) / (float(world_substeps_) * float(substeps));
}

Quad Obstacles::first_arm_of(const Piece& piece, int32_t point) const {
  const Quad arm = piece.first_center + piece.first_axes.to_world(quad(piece.relief->points[point]));
  return piece.relief->ends.empty()
             ? arm
             : arm + drift_of(*piece.relief, point) * (float(world_substeps_ - remaining_) * float(substeps));
}

float Obstacles::speed_of(const Piece& piece, Quad center, float radius) const {
  if (!piece.relief->ends.empty()) return piece.relief->farthest_move / (time_ * float(world_substeps_));
  const Mover& mover = mover_of(piece.obstacle);
  return length(mover.given.velocity) + length(mover.given.angular_velocity) *
                                            std::min(piece.radius, length(center - mover.origin) + radius);
}

float Obstacles::pace_of(const Piece& piece, Quad center, float radius) const {
  if (!piece.relief->ends.empty()) return speed_of(piece, center, radius) * duration_;
  const Mover& mover = mover_of(piece.obstacle);
  const float now =
      length(mover.move) +
      length(mover.turn) * std::min(piece.radius, length(center - mover.origin - mover.shift) + radius);
  return mover.mobility > 0 ? 1.2F * now + 0.1F * duration_ : now;
}

float Obstacles::movable_mass() const {
  float mass = 0;
  for (const Mover& mover : movers) mass += mover.given.mass;
  return mass;
}

float Obstacles::top_speed() const {
  float speed = 0;
  for (const Mover& mover : movers) speed = std::max(speed, length(mover.given.velocity));
  return speed;
}

void Obstacles::begin(int count) {
  substeps = count;
  duration_ = time_ / float(count);
  for (Mover& mover : movers) {
    mover.move = quad(mover.given.velocity) * duration_;
    mover.turn = quad(mover.given.angular_velocity) * duration_;
  }
}

void Obstacles::predict() {
  for (Mover& mover : movers) {
    mover.move += mover.acceleration * (duration_ * duration_);
    mover.turn += mover.turning_acceleration * (duration_ * duration_);
  }
}

void Obstacles::advance() {
  for (Mover& mover : movers) {
    if (!mover.moves) continue;
    mover.move = limited(mover.move, physics::max_speed * duration_);
    mover.turn = limited(mover.turn, physics::max_angular_speed * duration_);
    mover.shift += mover.move;
    mover.rotation = normalize(physics::turn_by(vector_of(mover.turn)) * mover.rotation);
    mover.turned = Axes(mover.rotation);
    const Axes before = std::exchange(mover.principal, Axes(mover.rotation * mover.given.pose.rotation));
    // It keeps its angular momentum.
    if (mover.mobility > 0)
      mover.turn = mover.turn_from(before.to_world(before.to_local(mover.turn) * quad(mover.given.moments)));
  }
  place_pieces();
  ++done;
}

void Obstacles::place_pieces() {
  for (Piece& piece : pieces) {
    const Mover& mover = mover_of(piece.obstacle);
    if (!mover.moves) continue;
    piece.center = mover.turned.to_world(piece.first_center);
    piece.axes = mover.turned * piece.first_axes;
  }
}

float Obstacles::catch_up(const Coupling& coupling) {
  std::vector<std::pair<float, float>> misses(movers.size());
  for (size_t i = 0; i < movers.size(); ++i) {
    Mover& mover = movers[i];
    if (mover.mobility == 0 || coupling.leader_of(mover.leader) != mover.leader) continue;
    const physics::Whole now = coupling.whole_of(mover.leader, time_, 1);
    if (now.mass != mover.given.mass) continue;
    const Quad shift = std::exchange(mover.shift, quad(now.pose.position) - mover.origin);
    const Rotation rotation =
        std::exchange(mover.rotation, normalize(now.pose.rotation * inverse(mover.given.pose.rotation)));
    mover.turned = Axes(mover.rotation);
    mover.move = quad(now.velocity) * duration_;
    mover.turn = quad(now.angular_velocity) * duration_;
    misses[i] = {length(mover.shift - shift),
                 length(physics::turning_rate(mover.rotation * inverse(rotation)))};
  }
  place_pieces();
  float most = 0;
  for (const Piece& piece : pieces) {
    const auto [way, angle] = misses[all[piece.obstacle].mover];
    most = std::max(most, way + angle * piece.radius);
  }
  return most;
}

// An engine moves a body all the way at its final velocity. Held by something stiff, it would overshoot, so
// it is nudged by the difference. But where other bodies knock it about, they would stop the velocity and
// leave the nudge. There it gets its mean velocity instead, which loses energy.
void Obstacles::end(Coupling& coupling) const {
  std::vector<bool> is_corrected(movers.size());
  std::vector<std::pair<BodySlot, std::array<Vector, 2>>> nudges;
  for (const Obstacle& obstacle : all) {
    if (!obstacle.feels) continue;
    const Mover& mover = movers[obstacle.mover];
    Quad force = obstacle.impulse / (duration_ * time_),
         torque = obstacle.turning_impulse / (duration_ * time_);
    if (dot(force, force) > 0 && mover.mobility > 0 && !is_corrected[obstacle.mover]) {
      is_corrected[obstacle.mover] = true;
      const Rotation ahead = physics::turn_by(vector_of(mover.turn) * float(substeps));
      const Vector shift = vector_of(mover.shift - mover.move * float(substeps)),
                   turn = physics::turning_rate(inverse(ahead) * mover.rotation);
      const float shaken = mover.known ? shaking_of(*mover.known) : 0;
      const Axes axes(mover.given.pose.rotation);
      force += quad(shift) * (mover.given.mass * shaken / (time_ * time_));
      torque +=
          axes.to_world(axes.to_local(quad(turn)) * quad(mover.given.moments)) * (shaken / (time_ * time_));
      if (shaken < 1) nudges.push_back({mover.leader, {shift * (1 - shaken), turn * (1 - shaken)}});
    }
    const Quad arm = quad(coupling.bodies()[obstacle.slot].pose.position) - mover.origin;
    coupling.bear(obstacle.slot, vector_of(force), vector_of(torque - cross(arm, force)));
  }
  for (const auto& [leader, by] : nudges) coupling.nudge(leader, by[0], by[1]);
}

std::vector<Acquaintance> Obstacles::acquaintances(const Coupling& coupling) const {
  std::map<BodySlot, Acquaintance> found;
  const auto entry = [&](BodySlot slot) -> Acquaintance& {
    return found.try_emplace(slot, Acquaintance{slot, coupling.bodies()[slot].generation}).first->second;
  };
  for (const Obstacle& obstacle : all) {
    if (obstacle.feels) entry(obstacle.slot);
  }
  for (const Mover& mover : movers) {
    if (mover.mobility == 0 || coupling.leader_of(mover.leader) != mover.leader) continue;
    const physics::Whole now = coupling.whole_of(mover.leader, time_, 1);
    if (now.mass != mover.given.mass) continue;
    const Vector applied = gravity_ + (now.force + now.borne_force) / now.mass,
                 turning = vector_of(mover.turn_from(quad(now.torque + now.borne_torque)));
    const Vector support = (now.velocity - mover.given.velocity) / time_ - applied,
                 turning_support = (now.angular_velocity - mover.given.angular_velocity) / time_ - turning;
    const Acquaintance before =
        mover.known.value_or(Acquaintance{.support = support, .turning_support = turning_support});
    const Vector change = support - before.support, turning_change = turning_support - before.turning_support;
    // Slowly, or it would chase the very loads that it causes. No more than those, so that a blow is not
    // repeated.
    const float share = std::min(time_ / settling_time, 0.2F),
                radius = std::sqrt(std::min({now.moments.x, now.moments.y, now.moments.z}) / now.mass);
    Acquaintance& own = entry(mover.leader);
    own.support = physics::limited(before.support + change * share, length(applied));
    own.turning_support = physics::limited(before.turning_support + turning_change * share,
                                           length(turning) + length(own.support) / radius);
    own.miss = std::max((length(change) + length(turning_change) * radius) * time_ * time_,
                        before.miss * (1 - 2 * share));
  }
  std::vector<Acquaintance> sorted;
  for (const auto& [slot, acquaintance] : found) sorted.push_back(acquaintance);
  return sorted;
}

}  // namespace scree::matter
