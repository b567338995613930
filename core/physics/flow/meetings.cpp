#include "core/physics/flow/meetings.hpp"

#include "core/physics/flow/nearest.hpp"
#include "core/spatial/neighbor_search.hpp"

namespace scree::matter {
namespace {

/// The share of an overlap that is mended in a substep, and the most speed that this gives, in m/s.
constexpr float mended_share = 0.1F, parting_speed = 0.3F;

/// Those of its particles that lie within the bounds, and their indices.
std::pair<Cloud, std::vector<int32_t>> cloud_within(const Swarm& swarm, const Span& bounds) {
  std::vector<int32_t> indices;
  std::vector<Vector> places;
  for (size_t i = 0; i < swarm.size; ++i) {
    if (!bounds.meets({swarm.places[i], swarm.places[i]}) || !(length(swarm.places[i]) < farthest)) continue;
    indices.push_back(int32_t(i));
    places.push_back(vector_of(swarm.places[i]));
  }
  return {{{Array::of(places)}}, std::move(indices)};
}

}  // namespace

Quad Meetings::Impulse::solve(Quad normal, float gap, Quad slip, float give, float duration) {
  const float rise = dot(slip, normal), slack = std::max({gap, gap * mended_share, -parting_speed * duration});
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
  const float travel = std::min(first.travel + second.travel, 2 * std::min(own.most_radius, other.most_radius)), reach = own.most_radius + other.most_radius + travel;
  if (!first.bounds.widened(reach).meets(second.bounds)) return;
  const auto [queries, firsts] = cloud_within(own, second.bounds.widened(reach));
  const auto [points, seconds] = cloud_within(other, first.bounds.widened(reach));
  if (firsts.empty() || seconds.empty()) return;
  const auto found = find_neighbors(points, &queries, {.radius = reach, .max_collisions = 16, .sort = false}).neighbors;
  std::vector<OnBall>& contacts = balls_.emplace_back(Balls{&own, &other}).contacts;
  for (size_t query = 0; query < firsts.size(); ++query) {
    for (const int32_t point : found->row(query)) {
      const int32_t a = own.rows[firsts[query]], b = other.rows[seconds[point]];
      const float friction = first.is_wet || second.is_wet ? 0 : friction_between(own.traits.frictions[a], own.traits.frictions[b]);
      if (own.traits.collide(a, b)) contacts.push_back({{.friction = friction}, firsts[query], seconds[point]});
    }
  }
}

void Meetings::add(const Party& party, const Cloths& cloths, int substeps) {
  Swarm& swarm = *party.swarm;
  const Points& points = cloths.points;
  const auto start_of = [&](int32_t point) { return without_fourth(points.base[point]) - swarm.origin + points.start[point]; };
  const Span region = party.bounds.widened(swarm.most_radius + party.travel);
  std::vector<Box> boxes;
  std::vector<std::pair<Corners, float>> near;
  for (const Facet& facet : cloths.facets) {
    Span bounds;
    float margin = 0;
    for (const int32_t point : facet.points) {
      bounds.add(start_of(point));
      margin = std::max(margin, cloths.fabric.points[point].radius + length(points.moved(point)) * float(substeps));
    }
    if (!(margin < farthest) || !bounds.widened(margin).meets(region)) continue;
    boxes.push_back(bounds.widened(margin).box());
    near.emplace_back(facet.points, margin);
  }
  if (near.empty()) return;
  const OverlapTree tree(boxes);
  std::vector<std::vector<OnFacet>> parts(swarm.chunk_count());
  swarm.for_each_chunk([&](size_t chunk, size_t begin, size_t end) {
    std::vector<Nearest> found;
    for (size_t i = begin; i < end; ++i) {
      const Quad place = without_fourth(swarm.places[i]);
      const float reach = swarm.radius(i) + party.travel;
      found.clear();
      tree.visit(Span{place, place}.widened(reach).box(), [&](int32_t facet) {
        const auto [a, b, c] = near[facet].first;
        if (swarm.traits.collides(swarm.rows[i], cloths.fabric.points[a].group, cloths.fabric.points[a].mask))
          add_if_near({start_of(a) - place, start_of(b) - place, start_of(c) - place}, reach + near[facet].second, facet, 0, found);
      });
      keep_distinct(found, 0.05F * swarm.radius(i));
      for (const Nearest& nearest : found) {
        const Corners corners = near[nearest.source].first;
        const float friction = party.is_wet ? 0 : friction_between(swarm.traits.frictions[swarm.rows[i]], cloths.fabric.points[corners[0]].friction);
        parts[chunk].push_back({{.friction = friction}, nearest.normal, nearest.weights, corners, int32_t(i), swarm.radius(i) + cloths.fabric.mean(&Fabric::Point::radius, corners)});
      }
    }
  });
  std::vector<OnFacet>& contacts = facets_.emplace_back(Facets{&swarm}).contacts;
  for (const std::vector<OnFacet>& part : parts) contacts.insert(contacts.end(), part.begin(), part.end());
}

void Meetings::solve(const std::optional<Cloths>& cloths, float duration) {
  const auto on_ball = [&](Swarm& own, Swarm& other, OnBall& contact) {
    const int32_t a = contact.first, b = contact.second;
    const Quad way = own.places[a] - other.places[b];
    const Quad impulse = contact.impulse.solve(normalize(way), length(way) - own.radius(a) - other.radius(b),
                                               without_fourth(own.velocities[a] - other.velocities[b]) * duration, own.mobilities[a] + other.mobilities[b], duration) / duration;
    own.velocities[a] += impulse * own.mobilities[a];
    other.velocities[b] -= impulse * other.mobilities[b];
  };
  const auto on_facet = [&](Swarm& swarm, OnFacet& contact) {
    Points& points = cloths->points;
    const int32_t i = contact.particle;
    Quad way = without_fourth(swarm.places[i]), slip = without_fourth(swarm.velocities[i]) * duration;
    float give = swarm.mobilities[i];
    for (size_t corner = 0; corner < 3; ++corner) {
      const int32_t point = contact.points[corner];
      way -= (points.base[point] - swarm.origin + points.start[point]) * contact.weights[corner];
      slip -= points.moved(point) * contact.weights[corner];
      give += points.mobility(point) * contact.weights[corner] * contact.weights[corner];
    }
    const Quad impulse = contact.impulse.solve(contact.normal, dot(way, contact.normal) - contact.thickness, slip, give, duration);
    swarm.velocities[i] += impulse * (swarm.mobilities[i] / duration);
    for (size_t corner = 0; corner < 3; ++corner) points.shift[contact.points[corner]] -= impulse * (contact.weights[corner] * points.mobility(contact.points[corner]));
  };
  // There and back, which favors no direction.
  const auto sweep = [](auto& contacts, const auto& visit) {
    for (auto& contact : contacts) {
      contact.impulse = {.friction = contact.impulse.friction};
      visit(contact);
    }
    std::for_each(contacts.rbegin(), contacts.rend(), visit);
  };
  for (Balls& pair : balls_) sweep(pair.contacts, [&](OnBall& contact) { on_ball(*pair.first, *pair.second, contact); });
  for (Facets& all : facets_) sweep(all.contacts, [&](OnFacet& contact) { on_facet(*all.swarm, contact); });
}

}  // namespace scree::matter
