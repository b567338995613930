#include "core/physics/flow/meetings.hpp"

#include <ranges>

#include "core/physics/flow/nearest.hpp"
#include "core/spatial/neighbor_search.hpp"

namespace scree::matter {
namespace {

/// The share of an overlap that is mended in a substep, and the most speed that this gives, in m/s.
constexpr float mended_share = 0.2F, parting_speed = 0.5F;

constexpr size_t most_facets = 12;

/// At the start of the substep, from a place in a swarm with that origin.
TriangleCorners corners_from(const Points& points, Corners of, Quad place, Quad origin) {
  const auto corner = [&](size_t i) {
    return without_fourth(points.base[of[i]] - origin - place) + points.start[of[i]];
  };
  return {corner(0), corner(1), corner(2)};
}

/// Those of its particles that lie within the bounds, and their indices.
std::pair<Cloud, std::vector<int32_t>> cloud_within(const Swarm& swarm, const Span& bounds) {
  std::vector<int32_t> indices;
  std::vector<Vector> places;
  for (size_t i = 0; i < swarm.size; ++i) {
    if (!bounds.meets({swarm.places[i], swarm.places[i]}) || !(length(swarm.places[i]) < farthest)) continue;
    indices.push_back(int32_t(i));
    places.push_back(vector_of(swarm.places[i]));
  }
  return std::pair(Cloud{{Array::of(places)}}, std::move(indices));
}

}  // namespace

Quad Meetings::Impulse::solve(Quad normal, float gap, Quad slip, float give, float duration) {
  const float rise = dot(slip, normal),
              slack = std::max({gap, gap * mended_share, -parting_speed * duration});
  if ((rise >= -slack && push == 0) || give == 0) return Quad{};
  const float now = std::max(push - (slack + rise) / give, 0.0F);
  const Quad held = limited(drag - (slip - normal * rise) / give, friction * now);
  return normal * (now - std::exchange(push, now)) + (held - std::exchange(drag, held));
}

void Meetings::clear() {
  balls_.clear();
  facets_.clear();
}

void Meetings::add(const Party& first, const Party& second) {
  Swarm &own = *first.swarm, &other = *second.swarm;
  const float travel =
                  std::min(first.travel + second.travel, 2 * std::min(own.most_radius, other.most_radius)),
              reach = own.most_radius + other.most_radius + travel;
  if (!first.bounds.widened(reach).meets(second.bounds)) return;
  const auto [queries, firsts] = cloud_within(own, second.bounds.widened(reach));
  const auto [points, seconds] = cloud_within(other, first.bounds.widened(reach));
  if (firsts.empty() || seconds.empty()) return;
  const auto found =
      find_neighbors(points, &queries, {.radius = reach, .max_collisions = 16, .sort = false}).neighbors;
  std::vector<OnBall>& contacts =
      balls_
          .emplace_back(Balls{
              &own, &other, first.is_wet == second.is_wet ? 0 : (first.is_wet ? own : other).most_radius / 2})
          .contacts;
  for (size_t query = 0; query < firsts.size(); ++query) {
    for (const int32_t point : found->row(query)) {
      const int32_t a = own.rows[firsts[query]], b = other.rows[seconds[point]];
      const float friction = first.is_wet || second.is_wet
                                 ? 0
                                 : friction_between(own.traits.frictions[a], own.traits.frictions[b]);
      if (own.traits.collide(a, b))
        contacts.push_back({{.friction = friction}, firsts[query], seconds[point]});
    }
  }
}

void Meetings::add(const Party& party, const Cloths& cloths, int substeps) {
  Swarm& swarm = *party.swarm;
  const Points& points = cloths.points;
  const auto start_of = [&](int32_t point) {
    return without_fourth(points.base[point]) - swarm.origin + points.start[point];
  };
  const Span region = party.bounds.widened(swarm.most_radius + party.travel);
  std::vector<Box> boxes;
  std::vector<std::pair<Corners, float>> near;
  for (const Facet& facet : cloths.facets) {
    Span bounds;
    float margin = 0;
    for (const int32_t point : facet.points) {
      bounds.add(start_of(point));
      margin = std::max(margin,
                        cloths.fabric.points[point].radius + length(points.moved(point)) * float(substeps));
    }
    if (!(margin < farthest) || !bounds.widened(margin).meets(region)) continue;
    boxes.push_back(bounds.widened(margin).box());
    near.emplace_back(facet.points, margin);
  }
  if (near.empty()) return;
  const OverlapTree tree(boxes);
  std::vector<Patch>& patches =
      facets_.emplace_back(Facets{&swarm, std::vector<Patch>(swarm.chunk_count())}).patches;
  swarm.for_each_chunk([&](size_t chunk, size_t begin, size_t end) {
    std::vector<std::pair<float, int32_t>> found;
    for (size_t i = begin; i < end; ++i) {
      const Quad place = without_fourth(swarm.places[i]);
      const float reach = swarm.radius(i) + party.travel;
      found.clear();
      tree.visit(Span{place, place}.widened(reach).box(), [&](int32_t facet) {
        const auto [corners, margin] = near[facet];
        const Fabric::Point& other = cloths.fabric.points[corners[0]];
        if (!swarm.traits.collides(swarm.rows[i], other.group, other.mask)) return;
        if (const auto nearest =
                nearest_on(corners_from(points, corners, place, swarm.origin), reach + margin))
          found.emplace_back(nearest->distance, facet);
      });
      std::ranges::sort(found);
      for (const auto& [distance, facet] : std::span(found).first(std::min(found.size(), most_facets))) {
        const Corners corners = near[facet].first;
        const float friction = party.is_wet ? 0
                                            : friction_between(swarm.traits.frictions[swarm.rows[i]],
                                                               cloths.fabric.points[corners[0]].friction);
        patches[chunk].near.push_back({corners, int32_t(i),
                                       swarm.radius(i) + cloths.fabric.mean(&Fabric::Point::radius, corners),
                                       friction});
      }
    }
  });
}

// Cloth turns and slides too fast for one plane to stand for it in several substeps.
void Meetings::find_contacts(Facets& all, const Points& points, float duration) {
  const Swarm& swarm = *all.swarm;
  parallel_for(all.patches.size(), 1, [&](size_t chunk, size_t /*end*/) {
    Patch& patch = all.patches[chunk];
    patch.contacts.clear();
    for (const NearFacet& near : patch.near) {
      const Quad slip = swarm.velocities[near.particle] * duration - points.moved(near.points[0]);
      const auto nearest =
          nearest_on(corners_from(points, near.points, swarm.places[near.particle], swarm.origin),
                     1.1F * near.thickness + length(slip));
      if (nearest)
        patch.contacts.push_back({{.friction = near.friction},
                                  with_fourth(nearest->normal, nearest->distance - near.thickness),
                                  nearest->weights,
                                  near.points,
                                  near.particle});
    }
  });
}

void Meetings::solve(const std::optional<Cloths>& cloths, float duration) {
  const auto on_ball = [&](const Balls& pair, OnBall& contact) {
    Swarm &own = *pair.first, &other = *pair.second;
    const int32_t a = contact.first, b = contact.second;
    const Quad way = own.places[a] - other.places[b];
    const Quad impulse =
        contact.impulse.solve(normalize(way), length(way) - own.radius(a) - other.radius(b) + pair.softness,
                              without_fourth(own.velocities[a] - other.velocities[b]) * duration,
                              own.mobilities[a] + other.mobilities[b], duration) /
        duration;
    own.velocities[a] += impulse * own.mobilities[a];
    other.velocities[b] -= impulse * other.mobilities[b];
  };
  const auto on_facet = [&](Swarm& swarm, OnFacet& contact) {
    Points& points = cloths->points;
    const int32_t i = contact.particle;
    Quad slip = without_fourth(swarm.velocities[i]) * duration;
    float give = swarm.mobilities[i];
    for (size_t corner = 0; corner < 3; ++corner) {
      const int32_t point = contact.points[corner];
      slip -= points.moved(point) * contact.weights[corner];
      give += points.mobility(point) * contact.weights[corner] * contact.weights[corner];
    }
    const Quad impulse =
        contact.impulse.solve(without_fourth(contact.normal), contact.normal[3], slip, give, duration);
    swarm.velocities[i] += impulse * (swarm.mobilities[i] / duration);
    for (size_t corner = 0; corner < 3; ++corner)
      points.shift[contact.points[corner]] -=
          impulse * (contact.weights[corner] * points.mobility(contact.points[corner]));
  };
  // There and back, which favors no direction. What one contact takes back opens another, and under a load
  // that would add up until the particles were through. So a last round only pushes.
  const auto sweep = [](auto& contacts, const auto& visit) {
    for (auto& contact : contacts) {
      contact.impulse = {.friction = contact.impulse.friction};
      visit(contact);
    }
    std::ranges::for_each(contacts | std::views::reverse, visit);
    for (auto& contact : contacts) {
      auto last = contact;
      last.impulse = {.friction = 0};
      visit(last);
    }
  };
  for (Balls& pair : balls_) sweep(pair.contacts, [&](OnBall& contact) { on_ball(pair, contact); });
  for (Facets& all : facets_) {
    find_contacts(all, cloths->points, duration);
    auto contacts = all.patches | std::views::transform(&Patch::contacts) | std::views::join;
    sweep(contacts, [&](OnFacet& contact) { on_facet(*all.swarm, contact); });
  }
}

}  // namespace scree::matter
