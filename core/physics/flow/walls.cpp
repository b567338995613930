// Keeps particles off their walls. Moves are over one substep.
#include "core/physics/flow/walls.hpp"

namespace scree::matter {
namespace {

/// A wall's share of the packing of a particle that touches it. It is that of one more layer of particles.
constexpr float touching_share = 0.087F;
/// In m/s: how fast a particle is put out of a body. It gains no speed by that.
constexpr float easing_speed = 0.3F;
/// And how fast a body is lifted off a particle that cannot give way.
constexpr float lifting_speed = 0.05F;
/// The drag of a liquid's turbulent layer along a wall, over the friction, the density and the square of the
/// speed.
constexpr float skin_friction = 0.01F;
/// The share of its radius that a particle of liquid can lose between two walls.
constexpr float thinning = 0.85F;
/// To a body, a particle that is pinned or pressed against the ground weighs this many times what it does.
constexpr float held_weight = 1000;

}  // namespace

/// For one particle.
class Walls::Resolver {
 public:
  Resolver(const Walls& owner, const Obstacles& obstacles, const Reactions& reactions, Patch& patch,
           const Touch& touch)
      : owner_(owner),
        swarm_(owner.swarm_),
        obstacles_(obstacles),
        patch_(patch),
        particle_(touch.particle),
        walls_(patch.walls.data() + touch.first, touch.count),
        move_(without_fourth(swarm_.velocities[particle_]) * owner.duration_) {
    const Quad place = swarm_.places[particle_];
    for (size_t k = 0; k < walls_.size(); ++k) {
      const Wall& wall = walls_[k];
      State& state = states_[k];
      state = {.normal = without_fourth(wall.plane),
               .move = wall.drift,
               .gap = dot(wall.plane, place) - wall.plane[3],
               .least = wall.push};
      if (wall.mover >= 0) state.move = obstacles.movers[wall.mover].moved_at(arm_to(wall.mover));
      // The pressure eases as the body gives way to it.
      if (wall.mover >= 0 && wall.push > 0)
        state.least = std::max(
            wall.push + dot(reactions.yielded_at(wall.mover, arm_to(wall.mover)), state.normal), 0.0F);
      if (owner.wetting_.is_wet) state.stickiness = stickiness_of(wall, state);
    }
    if (owner.wetting_.is_wet && walls_.size() > 1) flatten();
    for (int pass = 0, pushing = 2; pass < 3 && pushing > 1; ++pass) {
      const Quad before = move_;
      pushing = 0;
      for (size_t k = 0; k < walls_.size(); ++k) {
        solve(walls_[k], states_[k]);
        pushing += int(states_[k].push > 0) * (k > 0 ? 2 : 1);
      }
      if (pass > 0 && dot(move_ - before, move_ - before) == 0) break;
    }
  }

  void react() {
    const float mass =
        swarm_.mobilities[particle_] > 0 ? 1 / swarm_.mobilities[particle_] : held_weight * swarm_.least_mass;
    for (size_t k = 0; k < walls_.size(); ++k) {
      State state = states_[k];
      if (walls_[k].reaction < 0 || (state.push == 0 && state.stickiness == 0)) continue;
      Reaction& reaction = patch_.reactions[walls_[k].reaction];
      const Quad arm = arm_to(obstacles_.all[reaction.obstacle].mover);
      reaction.add(arm, state.normal, -(state.normal * state.push + state.drag), mass, state.push > 0 ? 1 : 0,
                   state.stickiness);
      // A particle between the body and the ground bears it.
      const State& back = states_[walls_.size() - 1];
      if (walls_.back().reaction >= 0 || back.push == 0 ||
          dot(back.normal, state.normal) > (owner_.wetting_.is_wet ? -0.99F : -0.9F))
        continue;
      const Quad slip = back.move - back.normal * std::max(back.gap, 0.0F) - state.move;
      const float lack = std::min(-std::max(state.gap, 0.1F * state.gap), lifting_speed * owner_.duration_) -
                         dot(slip, state.normal);
      if (lack <= 0) continue;
      const Quad slide = slip - state.normal * dot(slip, state.normal);
      const float share = std::min(walls_[k].friction * lack / std::max(length(slide), 1e-30F), 1.0F);
      reaction.add(arm, state.normal, slide * share - state.normal * lack, held_weight * mass, 1, share);
    }
  }

  void finish() {
    Quad eased{};
    for (size_t k = 0; k < walls_.size(); ++k) {
      const State& state = states_[k];
      const float gap = state.gap + dot(move_ - state.move, state.normal);
      eased += state.normal *
               std::max(std::min(-gap, easing_speed * owner_.duration_) - dot(eased, state.normal), 0.0F);
      walls_[k].plane[3] += dot(state.move, state.normal);
    }
    if (swarm_.mobilities[particle_] == 0) return;
    swarm_.velocities[particle_] = with_fourth(move_ / owner_.duration_, swarm_.velocities[particle_][3]);
    swarm_.places[particle_] += eased;
  }

 private:
  struct State {
    Quad normal, move;
    /// What the wall has done to the particle's move, across the normal and along it.
    Quad drag{};
    float push = 0;
    float gap, least;
    /// The share of the sliding that the wall takes away.
    float stickiness = 0;
  };

  Quad arm_to(int32_t number) const {
    const Mover& mover = obstacles_.movers[number];
    return without_fourth(swarm_.places[particle_]) - (mover.origin - swarm_.origin + mover.shift);
  }

  /// Between two walls that close, a liquid is pressed thin. Otherwise whatever sinks would stay a spacing
  /// above the ground.
  void flatten() {
    for (size_t k = 1; k < walls_.size(); ++k) {
      for (State& other : std::span(states_).first(k)) {
        State& own = states_[k];
        const float room = own.gap + other.gap - dot(own.move, own.normal) - dot(other.move, other.normal);
        if (room >= 0 || dot(own.normal, other.normal) > -0.7F) continue;
        for (State* side : {&own, &other}) side->gap += std::min(-room / 2, thinning * swarm_.most_radius);
      }
    }
  }

  float stickiness_of(const Wall& wall, const State& state) const {
    const float per_spacing = 0.5F / swarm_.most_radius,
                nearness = std::clamp(1 - state.gap * per_spacing * (2 / (wet_reach - 1)), 0.0F, 1.0F);
    const float rate =
        (wall.viscous_drag + skin_friction * per_spacing * wall.friction * length(move_ - state.move)) *
        nearness * nearness * wall.weight;
    return std::min(rate, 1.0F);
  }

  void solve(const Wall& wall, State& state) {
    const Quad slip = move_ - state.move;
    const float rise = dot(slip, state.normal),
                push = std::max(state.push - std::max(state.gap, 0.0F) - rise, state.least);
    Quad slide = slip - state.normal * rise - (state.drag - state.normal * dot(state.drag, state.normal));
    // A liquid clings as well.
    if (owner_.wetting_.is_wet && push == 0)
      slide += state.normal * std::max(rise - state.push - dot(state.drag, state.normal), 0.0F);
    if (!owner_.wetting_.is_wet)
      state.stickiness =
          push > 0 ? std::min(wall.friction * push / std::max(length(slide), 1e-30F), 1.0F) : 0;
    const Quad drag = slide * -state.stickiness;
    move_ +=
        state.normal * (push - std::exchange(state.push, push)) + (drag - std::exchange(state.drag, drag));
  }

  const Walls& owner_;
  Swarm& swarm_;
  const Obstacles& obstacles_;
  Patch& patch_;
  size_t particle_;
  std::span<Wall> walls_;
  Quad move_;
  // In a union, so that those which are not needed are not cleared.
  union {
    std::array<State, most_planes> states_;
  };
};

void Walls::add_packings(size_t chunk, float factor, float* sums) {
  Patch& patch = patches_[chunk];
  const float radius = swarm_.most_radius, span = (wet_reach - 1) * radius;
  for (const Touch& touch : patch.touches) {
    const std::span<Wall> walls = std::span(patch.walls).subspan(touch.first, touch.count);
    const auto gap_to = [&](const Wall& wall) {
      return dot(wall.plane, swarm_.places[touch.particle]) - wall.plane[3];
    };
    float sum = 0;
    for (Wall& wall : walls) {
      float gap = gap_to(wall), weight = wall.weight;
      // One that is within a body is on its way out, and needs no pressure for that.
      if (gap < 0 &&
          std::ranges::none_of(
              walls,
              [&](const Wall& other) { return dot(wall.plane, other.plane) < -0.7F && gap_to(other) < 0; }))
        weight *= std::max(1 + std::exchange(gap, 0.0F) / (2 * radius), 0.0F);
      const float nearness = std::clamp(1 - gap / span, 0.0F, 2.0F),
                  share = touching_share * weight * nearness * nearness;
      sum += share * nearness;
      wall.slope = 3 * share / span;
    }
    // A particle that is alone has no pressure.
    sums[touch.particle % chunk_size] += std::min(sum, 0.42F) * factor;
  }
}

void Walls::set_pressures(size_t chunk, const Quad* pressures, float factor) {
  Patch& patch = patches_[chunk];
  for (const Touch& touch : patch.touches) {
    const float push =
        std::max(pressures[touch.particle][3], 0.0F) * factor * swarm_.mobilities[touch.particle];
    for (Wall& wall : std::span(patch.walls).subspan(touch.first, touch.count)) wall.push = push * wall.slope;
  }
}

bool Walls::is_clear(const Patch& patch, const Touch& touch) const {
  const Quad place = swarm_.places[touch.particle],
             end = place + swarm_.velocities[touch.particle] * duration_;
  const float reach = wetting_.is_wet ? (wet_reach - 1) * swarm_.most_radius : 0;
  return !touch.moves &&
         std::ranges::all_of(std::span(patch.walls).subspan(touch.first, touch.count), [&](const Wall& wall) {
           return std::min(dot(wall.plane, place), dot(wall.plane, end)) - wall.plane[3] > reach;
         });
}

void Walls::weigh(const Obstacles& obstacles, Reactions& reactions) {
  if (!is_felt_) return;
  parallel_for(patches_.size(), 4, [&](size_t begin, size_t end) {
    for (Patch& patch : std::span(patches_).subspan(begin, end - begin)) {
      for (size_t i = 0; i < patch.touches.size() && !patch.reactions.empty(); ++i) {
        if (patch.touches[i].is_felt) Resolver(*this, obstacles, reactions, patch, patch.touches[i]).react();
      }
    }
  });
  for (Patch& patch : patches_) reactions.take(patch.reactions);
}

void Walls::move(const Obstacles& obstacles, Reactions& reactions) {
  swarm_.for_each_chunk([&](size_t chunk, size_t begin, size_t end) {
    Patch& patch = patches_[chunk];
    for (const Touch& touch : patch.touches) {
      if (is_clear(patch, touch)) continue;
      Resolver resolver(*this, obstacles, reactions, patch, touch);
      if (touch.is_felt) resolver.react();
      resolver.finish();
    }
    Quad* places = swarm_.places.data();
    const Quad *velocities = swarm_.velocities.data(), duration{duration_, duration_, duration_};
    for (size_t i = begin; i < end; ++i) places[i] += velocities[i] * duration;
  });
  for (size_t i = 0; i < patches_.size() && is_felt_; ++i) reactions.take(patches_[i].reactions);
}

}  // namespace scree::matter
