#include "core/fracture/fracture.hpp"

#include "core/base/hash.hpp"
#include "core/base/parallel.hpp"
#include "core/geometry/basis.hpp"
#include "core/geometry/instances.hpp"
#include "core/geometry/material.hpp"
#include "core/geometry/topology.hpp"
#include "core/mesh/normals.hpp"
#include "core/mesh/plain_mesh.hpp"
#include "core/mesh/shading.hpp"
#include "core/node/elements.hpp"
#include "core/shape/shape.hpp"
#include "core/spatial/surface.hpp"
#include "nodes/nodes.hpp"

namespace scree {
namespace {

/// One solid to break, where it stands.
struct Whole {
  Component mesh;
  /// The piece or the body that showed it, as a table of one row. A plain mesh has no attributes there.
  Attributes owner{1};
  double volume = 0;
};

/// A mesh without normals is shown smooth across its slight edges. Each piece would be smoothed by itself,
/// and the cracks would show, so the normals of the whole are stored.
void fix_shading(Component& mesh) {
  const auto has_normals = [](const Attributes& elements) {
    return elements.find(builtin::normal.name) != nullptr;
  };
  if (std::ranges::none_of(mesh.domains, has_normals))
    mesh[Domain::Corner].set(builtin::normal.name, creased_normals(mesh));
}

/// So that the small triangles of a rough face do not show.
void smooth_inside(Component& piece) {
  Array* stored = piece[Domain::Corner].find(builtin::normal.name);
  if (stored == nullptr) return;
  const Array smooth = creased_normals(piece);
  const auto is_inside = piece[Domain::Face].find(inside_attribute)->ints();
  const EditView<Vector> normals = stored->edit<Vector>();
  Topology(piece).for_each_side([&](int32_t face, int32_t corner, int32_t /*next*/) {
    if (is_inside[face] != 0) normals.set(corner, smooth.view<Vector>()[corner]);
  });
}

/// The mesh, and what each piece or body shows.
std::vector<Whole> wholes_in(const Geometry& geometry) {
  std::vector<Whole> wholes;
  if (geometry.size(ComponentKind::Mesh, Domain::Face) > 0)
    wholes.push_back({*geometry.find(ComponentKind::Mesh)});
  for (const ComponentKind kind : {ComponentKind::Points, ComponentKind::Physics}) {
    for (int32_t point = 0; point < int32_t(geometry.size(kind)); ++point) {
      check_canceled();
      Component one(ComponentKind::Points);
      one.points() = gather(geometry.find(kind)->points(), {&point, 1});
      if (const auto* shape = read(one.points(), builtin::shape).object<Shape>(0);
          shape != nullptr && !has_instances(one)) {
        if (shape->has(Shape::Kind::Plane))
          throw Error(fmt::format("body {} is an endless plane, which cannot be broken", point),
                      "leave it out with delete");
        const auto shown = std::make_shared<const Prototype>("shape", shape_mesh(*shape));
        one.points().set(builtin::instance.name, Array::filled(Type::Geometry, 1, shown));
      }
      if (has_instances(one)) wholes.push_back({realize_instances(one, false), one.points()});
    }
  }
  if (wholes.empty()) find_faces(geometry);
  for (Whole& whole : wholes) {
    move_shading_to_corners(whole.mesh);
    whole.mesh = made_solid(std::move(whole.mesh));
    fix_shading(whole.mesh);
    whole.volume = bulk_of(whole.mesh).volume;
  }
  return wholes;
}

/// What describes the owner's own pose, shape or load, and so says nothing of a part of it.
bool stays_with_owner(std::string_view name) {
  constexpr const Builtin* own[] = {&builtin::id,      &builtin::rotation,       &builtin::scale,
                                    &builtin::mass,    &builtin::force,          &builtin::torque,
                                    &builtin::inertia, &builtin::center_of_mass, &builtin::asleep};
  return is_private(name) || std::ranges::count(own, name, &Builtin::name) > 0;
}

/// A point for each shard, which moves as that place of its owner did.
Attributes pieces_of(std::vector<Shard> shards, const Whole& whole, const std::string& stem) {
  const auto of_owner = [&](const Builtin& attribute) {
    return read(whole.owner, attribute).view<Vector>()[0];
  };
  const Transform pose{of_owner(builtin::position), read(whole.owner, builtin::rotation).view<Rotation>()[0],
                       of_owner(builtin::scale)};
  const Vector pivot = pose * of_owner(builtin::center_of_mass), velocity = of_owner(builtin::velocity),
               spin = of_owner(builtin::angular_velocity);
  std::vector<Vector> centers, velocities;
  std::vector<float> volumes, radii;
  std::vector<int32_t> cells;
  std::vector<std::string> names;
  Table table{nullptr};
  for (Shard& shard : shards) {
    centers.push_back(shard.bulk.center);
    velocities.push_back(velocity + cross(spin, shard.bulk.center - pivot));
    volumes.push_back(float(shard.bulk.volume));
    radii.push_back(shard.radius);
    cells.push_back(shard.site);
    names.push_back(fmt::format("{}{}", stem, names.size()));
    table.push_back(std::make_shared<const Prototype>(names.back(), std::move(shard.mesh)));
  }
  Attributes pieces(shards.size());
  pieces.set(builtin::position.name, Array::of(centers));
  for (const auto& [name, array] : whole.owner) {
    if (!stays_with_owner(name) && name != builtin::position.name)
      pieces.set(name, gather(array, std::vector<int32_t>(shards.size())));
  }
  pieces.set(builtin::name.name, Array::of(names));
  pieces.set(builtin::radius.name, Array::of(radii));
  pieces.set("volume", Array::of(volumes));
  pieces.set("cell", Array::of(cells));
  if (velocity != Vector() || spin != Vector()) pieces.set(builtin::velocity.name, Array::of(velocities));
  if (const Array* mass = whole.owner.find(builtin::mass.name)) {
    for (float& share : volumes) share = float(share / whole.volume * mass->view<float>()[0]);
    pieces.set(builtin::mass.name, Array::of(volumes));
  }
  const Array rows = Array::counting(shards.size(), 1);
  pieces.set(builtin::instance.name,
             array_of_rows(Type::Geometry, {rows.plane(), rows.size()}, std::move(table)));
  return pieces;
}

struct FractureNode final : Node {
  FractureNode() : Node("fracture", "Breaks a solid into pieces, along the walls of Voronoi cells.") {
    details =
        "Each connected part of each cell becomes a named, closed instance about its center of mass, with "
        "`f@volume`, `i@cell` and a bounding `radius`. Outer faces keep their attributes. New ones have "
        "`b@inside`, "
        "and texture coordinates in which the solid's longest side is 1. Holes are covered first, with a "
        "warning. The "
        "pieces of a piece or a body get its attributes, their share of its `mass`, and the velocity of "
        "their place on it.";
  }

  Input<Geometry> mesh{this, "mesh", required(),
                       "A closed mesh, or pieces or bodies, each of which is broken."};
  Input<int32_t> count{this, "count", omissible(),
                       "How many sites are spread through the inside. Several solids share them by volume."};
  Input<Geometry> sites{this, "sites", omissible(),
                        "In place of `count`: points, each of which gets what is nearest to it."};
  Input<int32_t> seed{this, "seed", "0", "Another seed gives other sites and other bumps."};
  Input<Vector> stretch{this, "stretch", "1", "Draws the cells out along each axis, for splinters."};
  Input<float> roughness{
      this, "roughness", "0",
      "From 0 to 1: how uneven the new faces are, alike on both sides. Bodies collide with the flat faces."};
  Input<Color> inside_color{
      this, "inside_color", omissible(),
      "Gives the new faces a material named `inside`. By default each has that of a face at its rim."};
  Output<Geometry> result{this, "geometry", "The pieces alone."};

  void check(Check& check) const override { check.require_one_of(*this, {&count, &sites}); }

  std::vector<Vector> given_sites(const Call& call) const {
    const Geometry geometry = call.get(sites);
    const Component* points = only_component(geometry, Domain::Point);
    if (points == nullptr) return {};
    const MeshView view(*points);
    require_finite(view);
    std::vector<Vector> places(view.point_count);
    for (size_t i = 0; i < places.size(); ++i) {
      places[i] = view.positions[i];
      if (largest_of(places[i]) > farthest) fail("site {} is over {} from the origin", i, farthest);
    }
    return places;
  }

  Fracture settings(const Call& call) const {
    Fracture how{.stretch = call.get(stretch), .roughness = call.get(roughness)};
    const float most = largest_of(how.stretch);
    if (!is_finite(how.stretch) || !(std::min({how.stretch.x, how.stretch.y, how.stretch.z}) > most / 1000))
      fail("'stretch' must be finite and above 0, and no axis may have 1000 times that of another");
    how.stretch = how.stretch / most;
    share("roughness", how.roughness);
    if (const std::optional<Color> color = call.find(inside_color)) {
      if (!std::ranges::all_of(std::array{color->r, color->g, color->b},
                               [](float c) { return c >= 0 && c <= 1; }))
        fail("'inside_color' must be from 0 to 1");
      const auto material = std::make_shared<Material>();
      material->name = inside_attribute;
      material->base_color = *color;
      material->roughness = 0.9F;
      how.material = material;
    }
    return how;
  }

  void run(Call& call) const override {
    Fracture how = settings(call);
    if (call.find(count).value_or(1) < 1) fail("the count must be at least 1, but is {}", call.get(count));
    constexpr size_t bytes_per_piece = 16384;
    require_memory(size_t(call.find(count).value_or(0)) * bytes_per_piece);
    const std::vector<Vector> given = call.has(sites) ? given_sites(call) : std::vector<Vector>();
    const std::vector<Whole> wholes = wholes_in(call.get(mesh));
    if (call.has(sites) && given.empty() && !wholes.empty()) warn("there are no sites, so nothing is broken");
    double total = 0, before = 0;
    for (const Whole& whole : wholes) total += whole.volume;
    std::vector<Attributes> pieces;
    for (const Whole& whole : wholes) {
      const auto [low, high] = bounds_of(MeshView(whole.mesh));
      if (std::max(largest_of(low), largest_of(high)) > farthest)
        fail("the mesh reaches over {} from the origin", farthest);
      const auto sites_in = [&](double volume) {
        return std::llround(call.find(count).value_or(0) * volume / total);
      };
      const auto wanted = size_t(sites_in(before + whole.volume) - sites_in(before));
      before += whole.volume;
      how.seed = hash_combine(uint64_t(call.get(seed)), pieces.size());
      std::vector<Vector> places = call.has(sites) ? given : random_places_in(whole.mesh, wanted, how.seed);
      if (places.size() < wanted)
        warn("the mesh is so thin that not all the sites were placed",
             "give `sites`, as from scatter_on_mesh");
      if (places.empty()) places.push_back(low);
      how.sites = places;
      const std::string_view name = read(whole.owner, builtin::name).text(0);
      const std::string stem = !name.empty()       ? fmt::format("{}_", name)
                               : wholes.size() > 1 ? fmt::format("piece{}_", pieces.size())
                                                   : "piece";
      std::vector<Shard> shards = fracture(whole.mesh, how);
      if (how.roughness > 0)
        parallel_for(shards.size(), 1, [&](size_t i, size_t /*end*/) { smooth_inside(shards[i].mesh); });
      pieces.push_back(pieces_of(std::move(shards), whole, stem));
    }
    Component all(ComponentKind::Points);
    all.points() = concatenate(pieces);
    call.set(result, geometry_of(std::move(all)));
  }

  /// Beyond this, the search for the nearest site overflows.
  static constexpr float farthest = 1e12F;
};

}  // namespace

void add_destruction_nodes(Registry& registry) { registry.add<FractureNode>(); }

}  // namespace scree
