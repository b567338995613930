// Matter as ordinary geometry.
#include "core/curves/chains.hpp"
#include "core/geometry/topology.hpp"
#include "core/matter/matter.hpp"
#include "core/mesh/faces.hpp"
#include "core/mesh/normals.hpp"
#include "core/mesh/precise.hpp"

namespace scree {
namespace {

/// What only the solver needs would clutter files.
void drop_settings(Component& component) {
  for (const Builtin* attribute : {&matter::pinned,
                                   &matter::rest_position,
                                   &matter::damping,
                                   &matter::stretch_stiffness,
                                   &matter::bend_stiffness,
                                   &matter::tear_strain,
                                   &matter::pressure,
                                   &matter::self_collision,
                                   &matter::stiffness,
                                   &matter::poisson,
                                   &matter::cohesion,
                                   &matter::viscosity,
                                   &matter::surface_tension,
                                   &matter::excess,
                                   &matter::rest_length,
                                   &matter::rest_angle,
                                   &matter::stuff,
                                   &matter::body,
                                   &matter::anchor,
                                   &matter::hold,
                                   &matter::ignored,
                                   &matter::sewn,
                                   &matter::wind,
                                   &matter::air_density,
                                   &matter::is_placed,
                                   &matter::last_position,
                                   &matter::still_time,
                                   &matter::last_stimulus,
                                   &matter::skin,
                                   &matter::tetrahedron,
                                   &matter::tip,
                                   &builtin::friction,
                                   &builtin::collision_group,
                                   &builtin::collision_mask,
                                   &builtin::force,
                                   &builtin::enabled,
                                   &builtin::break_force})
    component[attribute->domain].remove(attribute->name);
}

/// The mesh of one soft body, whose tetrahedra are these faces. It loses what rode in those that are gone.
Component skin_of(const Component& matter, const Attributes& shown, int32_t first_face, int32_t end_face) {
  const MeshView view(matter);
  const Array numbers = matter::column(matter[Domain::Face], matter::tetrahedron),
              tips = matter::column(matter[Domain::Corner], matter::tip),
              rests = matter::column(matter.points(), matter::rest_position);
  Component mesh = matter[Domain::Face].find(matter::skin.name)->object<Prototype>(first_face)->mesh;
  const Array homes = matter::column(mesh.points(), matter::home),
              shares = matter::column(mesh.points(), matter::shares);
  const std::span<const int32_t> own = numbers.ints().subspan(first_face, end_face - first_face);
  const auto corners_of = [&](int32_t face) {
    std::array<int32_t, 4> points{};
    for (int32_t corner = view.face_starts[face]; corner < view.face_starts[face + 1]; ++corner)
      points[tips.ints()[corner] & 3] = view.corner_points[corner];
    return points;
  };
  std::vector<int32_t> indices;
  std::vector<float> weights;
  std::vector<bool> is_lost;
  for (size_t point = 0; point < homes.size(); ++point) {
    const auto found = std::ranges::lower_bound(own, homes.ints()[point]);
    is_lost.push_back(found == own.end() || *found != homes.ints()[point]);
    const std::array<int32_t, 4> points =
        corners_of(first_face + (is_lost.back() ? 0 : int32_t(found - own.begin())));
    const Vector share = shares.view<Vector>()[point];
    indices.insert(indices.end(), points.begin(), points.end());
    weights.insert(weights.end(), {1 - share.x - share.y - share.z, share.x, share.y, share.z});
  }
  for (const auto& [name, array] : shown) {
    const bool moves = name == builtin::position.name || name == builtin::velocity.name;
    if (name != builtin::id.name && (moves || mesh.points().find(name) == nullptr))
      mesh.points().set(name, propagate(name, array, {.indices = indices, .weights = weights, .width = 4}));
  }
  const auto edges_of = [](View<Vector> places, const int32_t* points) {
    const Precise origin = places[points[0]];
    return std::array{Precise(places[points[1]]) - origin, Precise(places[points[2]]) - origin,
                      Precise(places[points[3]]) - origin};
  };
  const auto [x, y, z] = edges_of(rests.view<Vector>(), corners_of(first_face).data());
  const bool is_mirrored = dot(x, cross(y, z)) < 0;
  const Array points = read(mesh[Domain::Corner], builtin::corner_point);
  const EditView<Vector> normals = matter::stored(mesh[Domain::Corner], builtin::normal).edit<Vector>();
  for (size_t corner = 0; corner < points.size(); ++corner) {
    const auto [a, b, c] = edges_of(view.positions, &indices[4 * size_t(points.ints()[corner])]);
    const Vector along = normals[corner];
    normals.set(corner, normalize((cross(b, c) * along.x + cross(c, a) * along.y + cross(a, b) * along.z) *
                                  (is_mirrored ? -1 : 1))
                            .rounded());
  }
  mesh.points().remove(matter::home.name);
  mesh.points().remove(matter::shares.name);
  if (is_mirrored) apply(flip_faces(MeshView(mesh), Array::filled(mesh[Domain::Face].size(), true)), mesh);
  if (std::ranges::count(is_lost, true) > 0) remove_elements(mesh, Domain::Point, Array::of(is_lost));
  return mesh;
}

/// Only these points, and no stitches.
Component part_of(Component matter, const Array& stitches, const std::vector<bool>& is_kept) {
  matter.kind = ComponentKind::Mesh;
  if (std::ranges::count(stitches.ints(), 1) > 0) remove_elements(matter, Domain::Edge, stitches);
  if (std::ranges::count(is_kept, false) > 0) keep_points(matter, indices_where(Array::of(is_kept), true));
  return matter;
}

}  // namespace

Attributes matter::liquid_of(const Component& matter) {
  const Array stuffs = column(matter.points(), stuff);
  std::vector<int32_t> rows;
  for (size_t row = 0; row < stuffs.size(); ++row) {
    if (Stuff(stuffs.ints()[row]) == Stuff::Liquid) rows.push_back(int32_t(row));
  }
  Component drops(ComponentKind::Points);
  drops.points() = matter.points();
  drop_settings(drops);
  if (rows.size() < stuffs.size()) keep_points(drops, rows);
  return drops.points();
}

Geometry matter_to_geometry(const Component& matter) {
  const MeshView view(matter);
  const Array numbers = matter::column(matter[Domain::Face], matter::tetrahedron),
              stitches = matter::column(matter.edges(), matter::sewn),
              stuffs = matter::column(matter.points(), matter::stuff);
  Component plain = matter;
  drop_settings(plain);
  std::vector<bool> in_cloth(view.point_count), in_rope(view.point_count), is_loose(view.point_count);
  for (int32_t face = 0; face < view.face_count(); ++face) {
    for (const int32_t point : view.points_of(face)) in_cloth[point] = numbers.ints()[face] == 0;
  }
  for (int32_t edge = 0; edge < view.edge_count(); ++edge) {
    for (const int32_t point : {view.first_ends[edge], view.second_ends[edge]}) {
      const bool is_rope = stuffs.ints()[point] == int32_t(matter::Stuff::Rope);
      if (stitches.ints()[edge] == 0) (is_rope ? in_rope : in_cloth)[point] = true;
    }
  }
  for (int32_t point = 0; point < view.point_count; ++point)
    is_loose[point] =
        !in_cloth[point] && !in_rope[point] && stuffs.ints()[point] != int32_t(matter::Stuff::Soft);

  std::vector<Geometry> parts;
  const auto any = [](const std::vector<bool>& flags) { return std::ranges::count(flags, true) > 0; };
  if (any(in_cloth)) {
    Component cloth = part_of(plain, stitches, in_cloth);
    cloth[Domain::Corner].remove(builtin::normal.name);
    cloth.points().set(builtin::normal.name, smooth_normals(cloth));
    parts.emplace_back(std::move(cloth));
  }
  const Array* skins = matter[Domain::Face].find(matter::skin.name);
  for (int32_t first = 0, end = 1; skins != nullptr && first < view.face_count(); first = end++) {
    while (end < view.face_count() && skins->object(end) == skins->object(first) &&
           numbers.ints()[end] > numbers.ints()[end - 1])
      ++end;
    if (numbers.ints()[first] > 0 && skins->type() == Type::Geometry && skins->object(first) != nullptr)
      parts.emplace_back(skin_of(matter, plain.points(), first, end));
  }
  if (any(in_rope)) {
    const Component ropes = part_of(plain, stitches, in_rope);
    parts.emplace_back(curves_from_edges(ropes, Array::counting(ropes.edges().size()).ints()));
  }
  if (any(is_loose)) {
    Component points(ComponentKind::Points);
    points.points() = part_of(plain, stitches, is_loose).points();
    parts.emplace_back(std::move(points));
  }
  return join(std::move(parts));
}

}  // namespace scree
