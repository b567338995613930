#include "core/base/execution.hpp"
#include "core/field/run/evaluate.hpp"
#include "core/geometry/builtin.hpp"
#include "core/geometry/references.hpp"
#include "core/geometry/topology.hpp"
#include "core/spatial/neighbor_search.hpp"
#include "nodes/particles/particles.hpp"

namespace scree::particles {
namespace {

/// The particles, else the bodies, else the mesh. With no points anywhere, an empty set of particles.
Component searched_in(const Geometry& geometry) {
  for (const ComponentKind kind : components_by(&ComponentType::search_rank)) {
    if (geometry.size(kind) > 0) return *geometry.find(kind);
  }
  const Component* none = geometry.find(ComponentKind::Points);
  return none != nullptr ? *none : Component(ComponentKind::Points);
}

struct ParticleCollision final : Node {
  ParticleCollision() : Node("particle_collision", "Lists the points within a radius of each point.") {
    details =
        "It works on the particles, else on the bodies, else on the mesh's points, else on those of curves, "
        "which it does not sort. Row i lists the points "
        "within `radius` (inclusive) of point i, as indices into the output geometry. A row over "
        "`max_collisions` keeps the nearest: the point itself, then by distance, then by original index.";
  }
  Input<Geometry> geometry{this, "geometry", required(), "The points to search."};
  Input<float> radius{this, "radius", required(), "How far apart two neighbors may be."};
  Input<int32_t> max_collisions{this, "max_collisions", "128", "The most neighbors that a row holds."};
  Input<bool> include_self{this, "include_self", "true",
                           "Whether a point is its own neighbor. A query ignores it."};
  Input<Geometry> query{this, "query", omissible(),
                        "Other points. There is then a row for each of these, in their own order."};
  Input<Field<int32_t>> batch{this, "batch", "0", "Only points of equal batches meet."};
  Input<std::vector<Field<float>>> coordinates{this, "coordinates", omissible(),
                                               "From 1 to 8 coordinates to use in place of the position."};
  Input<int32_t> max_grid_dim{this, "max_grid_dim", omissible(),
                              "The most grid cells on an axis. It never changes which points a row holds."};
  Input<bool> sort{this, "sort", "true",
                   "Whether to put the points of each grid cell together, which makes neighbor sums faster."};
  Input<bool> warns{this, "warn", "true",
                    "Whether to warn of cut rows. Turn it off if you want only the nearest."};
  Output<Geometry> result{this, "geometry",
                          "The points, sorted. `original_index` holds where each was before."};
  Output<Shared<Neighbors>> neighbors{this, "neighbors",
                                      "The lists, for the neighbor functions and for links."};
  Output<int32_t> truncated{this, "truncated", "How many rows were cut to `max_collisions`."};

  void check(Check& check) const override {
    const size_t count = check.types(coordinates).size();
    if (count > max_dimensions) {
      check.error(&coordinates,
                  fmt::format("a search has 1 to {} coordinates, not {}", max_dimensions, count), "");
    }
  }

  Cloud cloud_of(const Call& call, const Component& component) const {
    Cloud cloud;
    if (call.has(coordinates)) {
      cloud.coordinates = field::evaluate(component, Domain::Point, [&] {
        const std::vector<Field<float>> fields = call.get(coordinates);
        return std::vector<AnyField>(fields.begin(), fields.end());
      }());
    } else {
      cloud.coordinates = {read(component.points(), builtin::position)};
    }
    if (!call.get(batch).constant()) cloud.batch = field::evaluate(component, Domain::Point, call.get(batch));
    return cloud;
  }

  void run(Call& call) const override {
    Geometry sorted = call.take(geometry);
    Component points = searched_in(sorted);
    const SearchSettings settings{call.get(radius), call.get(max_collisions), call.get(include_self),
                                  call.get(sort) && points.kind != ComponentKind::Curves,
                                  call.find(max_grid_dim).value_or(INT32_MAX)};
    std::optional<Component> askers;
    std::optional<Cloud> asked;
    if (call.has(query)) asked = cloud_of(call, askers.emplace(searched_in(call.get(query))));
    SearchResult found = find_neighbors(cloud_of(call, points), asked ? &*asked : nullptr, settings);

    if (const size_t size = points.points().size(); size > 0) {
      const ComponentKind kind = points.kind;
      points = Component(kind);
      edit_points(sorted, kind, [&] {
        Component& edited = sorted.edit(kind);
        edited.points().remove(builtin::original_index.name);
        if (settings.sort) keep_points(edited, found.order.ints());
        edited.points().set(builtin::original_index.name,
                            settings.sort ? std::move(found.order) : Array::counting(size));
      });
      points = *sorted.find(kind);
    }
    found.neighbors->order = askers ? askers->order : points.order;
    if (askers) found.neighbors->searched = std::move(points);
    if (found.truncated > 0 && call.get(warns)) {
      warn(fmt::format("{} {} more than {} neighbors; the nearest were kept", found.truncated,
                       found.truncated == 1 ? "point has" : "points have", settings.max_collisions),
           "raise max_collisions, or lower the radius");
    }
    call.set(result, std::move(sorted));
    call.set(neighbors, std::move(found.neighbors));
    call.set(truncated, found.truncated);
  }
};

}  // namespace

void add_collision(Registry& registry) { registry.add<ParticleCollision>(); }

}  // namespace scree::particles
