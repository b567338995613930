// Finds the walls of particles, and those that they have passed through.
#include "core/physics/flow/walls.hpp"
#include "core/physics/matter/solid_contacts.hpp"

namespace scree::matter {
namespace {

/// The particles that are tested against a piece together.
constexpr size_t block_size = 16;
/// In radii.
constexpr float flatness = 0.02F, least_distance = 0.02F;

/// Whether the way leads from outside a convex piece into it. Each plane that is found has all of it behind.
bool enters(const Relief& relief, Quad from, Quad to, float margin) {
  const Quad way = to - from;
  float share = 0;
  for (int round = 0; round < 16; ++round) {
    const Quad elevation = relief.elevation(from + way * share, relief.planes);
    if (round == 0 && elevation[3] <= 0) return false;
    if (round == 0) margin = std::min(margin, elevation[3] / 2);
    if (elevation[3] <= margin) return true;
    const float slope = dot(elevation, way);
    if (slope >= 0) return false;
    share -= (elevation[3] - margin / 2) / slope;
    if (share > 1) return false;
  }
  return false;
}

/// The weights of where the origin passes through a triangle that goes from one place to another, or comes
/// nearer than the margin to doing so. The triangle counts as a little larger than it is.
std::optional<Quad> passage(const TriangleCorners& from, const TriangleCorners& to, float margin,
                            float spare) {
  const auto height_over = [](const TriangleCorners& of) {
    return dot(normalize(cross(of[1] - of[0], of[2] - of[0])), of[0]);
  };
  const float first = height_over(from), last = height_over(to) * std::copysign(1.0F, first);
  if (first == 0 || last >= std::min(margin, std::abs(first) * 0.999F)) return std::nullopt;
  const float share = std::min(std::abs(first) / (std::abs(first) - last), 1.0F);
  const auto at = [&](size_t corner) { return from[corner] + (to[corner] - from[corner]) * share; };
  const Quad a = at(0), b = at(1), c = at(2), area = cross(b - a, c - a), normal = normalize(area);
  const Quad weights{dot(cross(b, c - b), normal), dot(cross(c, a - c), normal),
                     dot(cross(a, b - a), normal)};
  if (weights[0] < -spare * length(c - b) || weights[1] < -spare * length(a - c) ||
      weights[2] < -spare * length(b - a) || length(area) == 0)
    return std::nullopt;
  return weights / length(area);
}

/// Where the particle would be if it had kept its place by the piece, if its way leads through that.
std::optional<Quad> stopped_by(const Placement& before, const Placement& now, Quad start, Quad end,
                               float radius) {
  const Quad from = before.to_local(start), to = now.to_local(end);
  const float margin = least_distance * radius;
  if (now.relief->is_solid())
    return enters(*now.relief, from, to, margin) ? std::optional(now.to_world(from)) : std::nullopt;
  Span way{from, from};
  way.add(to);
  std::optional<Quad> found;
  now.relief->tree.visit(way.widened(margin).box(), [&](int32_t facet) {
    const std::optional<Quad> weights =
        found ? std::nullopt
              : passage(before.corners_of(facet, from), now.corners_of(facet, to), margin,
                        now.deforms() ? radius / 4 : margin / 2);
    if (!weights) return;
    found = now.to_world(from + (now.deforms() ? blend(now.corners_of(facet, from), *weights) -
                                                     blend(before.corners_of(facet, from), *weights)
                                               : Quad{}));
  });
  return found;
}

}  // namespace

/// For one chunk.
class Walls::Gatherer {
 public:
  Gatherer(Walls& owner, const Obstacles& obstacles, Patch& patch, int substeps, float slack)
      : owner_(owner),
        swarm_(owner.swarm_),
        obstacles_(obstacles),
        patch_(patch),
        substeps_(float(substeps)),
        slack_(slack) {}

  void add_block(size_t begin, size_t end) {
    Span bounds;
    Quad* starts = owner_.starts_.data();
    for (size_t first = begin; first < end; first += 4) {
      const Quad reaches = reaches_of(first);
#pragma GCC unroll 4
      for (size_t k = 0; k < 4; ++k) {
        if (first + k == end) break;
        const Quad place = swarm_.places[first + k];
        bounds.add(Span{place, place}.widened(reaches[k]));
        starts[first + k] = with_fourth(place, reaches[k]);
      }
    }
    find_pieces({without_fourth(bounds.low), without_fourth(bounds.high)});
    for (size_t i = begin; i < end && !near_.empty(); ++i) starts[i][3] = add_particle(i, starts[i][3]);
  }

 private:
  /// A piece near the block, and how far it may come towards it.
  struct Near {
    const Placement& placement;
    const Obstacle& obstacle;
    const Mover& mover;
    int32_t piece;
    float travel;
  };

  template <class T>
  T margin_for(T radius) const {
    return radius * (owner_.wetting_.is_wet ? 2.0F : 1.0F) + slack_;
  }
  /// Of four particles, which may be the padding.
  Quad reaches_of(size_t first) const {
    const auto [x, y, z, unused] = transposed(&swarm_.velocities[first]);
    const auto size_of = [](Quad q) { return greater(q, -q); };
    const Quad most = greater(greater(size_of(x), size_of(y)), size_of(z));
    // At least the speed, without a root.
    const Quad speeds = most + 0.42F * (size_of(x) + size_of(y) + size_of(z) - most);
    return margin_for(transposed(&swarm_.places[first])[3]) +
           lesser(speeds, Quad{} + most_speed) * owner_.duration_ * substeps_;
  }

  void find_pieces(const Span& bounds) {
    near_.clear();
    const Quad middle = (bounds.low + bounds.high) / 2;
    const float radius = length(bounds.high - middle);
    obstacles_.tree.visit(
        Span{bounds.low + swarm_.origin, bounds.high + swarm_.origin}.box(), [&](int32_t number) {
          const Placement& placement = owner_.placements_[number];
          const float travel =
              obstacles_.pace_of(obstacles_.pieces[number], middle + swarm_.origin, radius) * substeps_;
          const Quad local = placement.to_local(middle);
          const Relief& relief = *placement.relief;
          bool is_near = false;
          if (relief.is_solid()) {
            const Quad elevation = relief.elevation(local, relief.planes),
                       normal = placement.axes.to_world(elevation);
            is_near = elevation[3] < dot(greater(normal, -normal), bounds.high - middle) + travel;
          } else {
            const Quad half = bounds.high - middle;
            const auto along = [&](Quad axis) { return dot(greater(axis, -axis), half); };
            const Quad own{along(placement.axes.x), along(placement.axes.y), along(placement.axes.z)};
            is_near = relief.tree.meets(Span{local - own, local + own}.widened(travel).box());
          }
          const Obstacle& obstacle = obstacles_.all[obstacles_.pieces[number].obstacle];
          if (is_near)
            near_.push_back({placement, obstacle, obstacles_.movers[obstacle.mover], number, travel});
        });
  }

  /// Returns its clearance.
  float add_particle(size_t i, float reach) {
    const Quad place = swarm_.places[i];
    float clearance = reach;
    found_.clear();
    for (const auto& [placement, obstacle, mover, piece, travel] : near_) {
      const Quad local = placement.to_local(place),
                 elevation = placement.relief->is_solid()
                                 ? placement.relief->elevation(local, placement.relief->planes)
                                 : Quad{};
      if (elevation[3] >= reach + travel) continue;
      if (swarm_.mobilities[i] + mover.mobility == 0 ||
          !swarm_.traits.collides(swarm_.rows[i], obstacle.group, obstacle.mask))
        continue;
      // Its way as the piece sees it, and how far from that the piece counts.
      Quad way = swarm_.velocities[i] * owner_.duration_;
      if (mover.moves && !placement.deforms())
        way -= mover.moved_at(place - (mover.origin - swarm_.origin + mover.shift));
      way *= substeps_;
      const float margin = margin_for(swarm_.radius(i)) + travel * (placement.deforms() ? 1 : 0.2F);
      const int32_t whole = mover.moves ? obstacle.mover : -1;
      float distance = 0;
      if (placement.relief->is_solid()) {
        const Quad normal = placement.axes.to_world(elevation);
        distance = elevation[3];
        if (distance + std::min(dot(normal, way), 0.0F) < margin)
          found_.push_back({normal, distance, piece, whole});
      } else {
        distance = add_facets(placement, piece, local, placement.axes.to_local(way), margin, whole);
      }
      clearance = std::min(clearance, distance - travel);
    }
    if (found_.size() > 1) keep_distinct(found_, flatness * swarm_.radius(i));
    if (!found_.empty()) add_walls(i);
    return clearance;
  }

  /// Returns a distance within which there is none.
  float add_facets(const Placement& placement, int32_t piece, Quad local, Quad way, float margin,
                   int32_t whole) {
    facets_.clear();
    const float half = length(way) / 2;
    const Quad middle = local + way / 2;
    float least = margin;
    const auto is_near = [&](const Box& box) {
      const Quad gap = greater(greater(quad(box.low) - middle, middle - quad(box.high)), Quad{});
      return dot(gap, gap) <= (margin + half) * (margin + half);
    };
    placement.relief->tree.visit_where(is_near, [&](int32_t facet) {
      const std::optional<Nearest> nearest =
          nearest_on(placement.corners_of(facet, local), margin + 2 * half, facet);
      if (!nearest || nearest->distance + std::min(dot(nearest->normal, way), 0.0F) > margin) return;
      facets_.push_back(*nearest);
      least = std::min(least, nearest->distance);
      // A fine mesh has hundreds within reach, nearly all in one plane.
      if (facets_.size() > 16) margin = std::min(margin, std::max(least, swarm_.most_radius) + slack_);
    });
    keep_distinct(facets_, flatness * swarm_.least_radius);
    for (const Nearest& nearest : facets_) {
      Nearest& own = found_.emplace_back(
          Nearest{placement.axes.to_world(nearest.normal), nearest.distance, piece, whole});
      if (!placement.deforms()) continue;
      // Its drift rides in the corners, and it hides nothing more.
      const Corners points = placement.relief->facets[nearest.source].points;
      for (size_t corner = 0; corner < 3; ++corner)
        own.corners[0] += obstacles_.drift_of(*placement.relief, points[corner]) * nearest.weights[corner];
      own.whole = -1 - int32_t(found_.size());
    }
    return least;
  }

  /// A liquid does not slip at the wall, half a spacing from the particles that touch it.
  float viscous_drag_of(size_t i) const {
    const float spacing = 2 * swarm_.radius(i),
                own = std::min(swarm_.traits.viscosities[swarm_.rows[i]], 1e9F) * spacing *
                      swarm_.mobilities[i];
    return std::min(2 * (own + owner_.wetting_.least_viscosity / (spacing * spacing)) * owner_.duration_,
                    1e6F);
  }

  void add_walls(size_t i) {
    Touch touch{int32_t(i), uint32_t(patch_.walls.size()), uint32_t(found_.size())};
    const float friction = swarm_.traits.frictions[swarm_.rows[i]],
                drag = owner_.wetting_.is_wet ? viscous_drag_of(i) : 0;
    for (const bool gives_way : {true, false}) {
      for (size_t k = 0; k < touch.count; ++k) {
        const Nearest& nearest = found_[k];
        const int32_t number = obstacles_.pieces[nearest.source].obstacle;
        const Obstacle& obstacle = obstacles_.all[number];
        const Mover& mover = obstacles_.movers[obstacle.mover];
        if ((mover.mobility > 0) != gives_way) continue;
        float weight = 1;
        for (size_t before = 0; before < k; ++before)
          weight = std::min(weight, 1 - dot(found_[before].normal, nearest.normal));
        const bool deforms = owner_.placements_[nearest.source].deforms();
        patch_.walls.push_back({with_fourth(nearest.normal, dot(nearest.normal, swarm_.places[i]) -
                                                                nearest.distance + swarm_.radius(i)),
                                nearest.corners[0], mover.moves && !deforms ? obstacle.mover : -1,
                                obstacle.feels ? reaction_for(number) : -1,
                                std::min(friction_between(friction, obstacle.friction), 1e3F), weight,
                                friction * obstacle.friction > 0 ? drag : 0});
        touch.moves = touch.moves || mover.moves || deforms;
        touch.is_felt = touch.is_felt || obstacle.feels;
      }
    }
    patch_.touches.push_back(touch);
  }

  int32_t reaction_for(int32_t obstacle) {
    const auto found = std::ranges::find(patch_.reactions, obstacle, &Reaction::obstacle);
    if (found != patch_.reactions.end()) return int32_t(found - patch_.reactions.begin());
    patch_.reactions.push_back({obstacle});
    return int32_t(patch_.reactions.size() - 1);
  }

  Walls& owner_;
  const Swarm& swarm_;
  const Obstacles& obstacles_;
  Patch& patch_;
  float substeps_, slack_;
  std::vector<Near> near_;
  std::vector<Nearest> found_, facets_;
};

void Walls::gather(const Obstacles& obstacles, Wetting wetting, float duration, int substeps, float slack) {
  wetting_ = wetting;
  duration_ = duration;
  gathered_at_ = obstacles.done;
  placements_.clear();
  for (const Piece& piece : obstacles.pieces) placements_.emplace_back(obstacles, piece, swarm_.origin);
  patches_.resize(swarm_.chunk_count());
  starts_.resize(placements_.empty() ? 0 : swarm_.size);
  swarm_.for_each_chunk([&](size_t chunk, size_t begin, size_t end) {
    Patch& patch = patches_[chunk];
    patch.touches.clear();
    patch.walls.clear();
    patch.reactions.clear();
    Gatherer gatherer(*this, obstacles, patch, substeps, slack);
    for (size_t first = begin; first < end && !placements_.empty(); first += block_size)
      gatherer.add_block(first, std::min(first + block_size, end));
  });
  is_felt_ = false;
  free_speed_ = 0;
  for (const Patch& patch : patches_) {
    for (const Reaction& reaction : patch.reactions) {
      const physics::Whole& whole = obstacles.mover_of(reaction.obstacle).given;
      is_felt_ = true;
      if (whole.mass > 0) free_speed_ = std::max(free_speed_, length(whole.velocity));
    }
  }
}

void Walls::guard(const Obstacles& obstacles, float jump) {
  const List<Quad> starts = std::exchange(starts_, {});
  if (starts.empty()) return;
  std::vector<Placement> now;
  for (const Piece& piece : obstacles.pieces) now.emplace_back(obstacles, piece, swarm_.origin);
  const auto stop = [&](size_t i, int32_t piece) {
    const Obstacle& obstacle = obstacles.all[obstacles.pieces[piece].obstacle];
    const Mover& mover = obstacles.movers[obstacle.mover];
    const std::optional<Quad> place =
        stopped_by(placements_[piece], now[piece], starts[i], swarm_.places[i], swarm_.radius(i));
    if (!place || !swarm_.traits.collides(swarm_.rows[i], obstacle.group, obstacle.mask)) return false;
    const Quad move = now[piece].deforms()
                          ? (*place - starts[i]) / float(std::max(obstacles.done - gathered_at_, 1))
                          : mover.moved_at(*place - (mover.origin - swarm_.origin + mover.shift));
    swarm_.places[i] = with_fourth(*place, swarm_.radius(i));
    swarm_.velocities[i] = with_fourth(move / duration_, swarm_.velocities[i][3]);
    return true;
  };
  swarm_.for_each_chunk([&](size_t /*chunk*/, size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      const Quad way = swarm_.places[i] - starts[i];
      const float clearance = starts[i][3] - jump - 0.1F * swarm_.radius(i);
      if ((clearance > 0 && dot(way, way) < clearance * clearance) || swarm_.mobilities[i] == 0) continue;
      // Where one body puts it into another, that which cannot give way has the last word.
      for (bool is_first = true, again = true; std::exchange(again, false); is_first = false) {
        Span bounds{starts[i] + swarm_.origin, starts[i] + swarm_.origin};
        bounds.add(swarm_.places[i] + swarm_.origin);
        obstacles.tree.visit(bounds.widened(jump + swarm_.radius(i)).box(), [&](int32_t piece) {
          const bool gives_way = obstacles.mover_of(obstacles.pieces[piece].obstacle).mobility > 0;
          if (is_first || !gives_way) again = (stop(i, piece) && is_first) || again;
        });
      }
    }
  });
}

}  // namespace scree::matter
