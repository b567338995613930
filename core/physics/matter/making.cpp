#include "core/physics/matter/making.hpp"

#include <numbers>

#include "core/mesh/precise.hpp"
#include "core/physics/matter/fabric.hpp"

namespace scree::matter {
namespace {

/// A point with next to nothing round it would be thrown about by the least touch.
Array masses_from(std::span<const double> sizes, const Array& densities, double least_size) {
  double sum = 0, count = 0;
  for (const double size : sizes) {
    sum += size;
    count += size > 0 ? 1 : 0;
  }
  const double mean = count > 0 ? sum / count : least_size;
  std::vector<float> masses;
  for (size_t i = 0; i < sizes.size(); ++i)
    masses.push_back(
        float(densities.view<float>()[i] * (sizes[i] > 0 ? std::max(sizes[i], mean / 1000) : mean)));
  return Array::of(masses);
}

void warn_of_seams(const MeshView& mesh, const std::vector<bool>& is_in_face) {
  std::vector<std::pair<std::array<float, 3>, int32_t>> places;
  for (int32_t point = 0; point < mesh.point_count; ++point) {
    if (is_in_face[point])
      places.push_back({{mesh.positions[point].x, mesh.positions[point].y, mesh.positions[point].z}, point});
  }
  std::ranges::sort(places);
  const auto found = std::ranges::adjacent_find(places, {}, [](const auto& entry) { return entry.first; });
  if (found == places.end()) return;
  warn(fmt::format("points {} and {} of the mesh are at one place, and the cloth is not joined there",
                   found[0].second, found[1].second),
       "files split meshes along their seams: use merge_by_distance first");
}

}  // namespace

void require_positive(const Array& values, std::string_view name) {
  for (size_t i = 0; i < values.size(); ++i) {
    const float value = values.view<float>()[i];
    if (!(value > 0) || !std::isfinite(value))
      fail("the {} of point {} is {}, and must be finite and above zero", name, i, value);
  }
}

void finish_making(Component& component, Stuff kind) {
  component.kind = matter_kind;
  Attributes& points = component.points();
  points.set(rest_position.name, read(points, builtin::position));
  points.set(stuff.name, Array::filled(points.size(), int32_t(kind)));
  for (const Builtin* stale : {&builtin::normal, &builtin::instance, &builtin::force, &body, &ignored})
    points.remove(stale->name);
  component[Domain::Corner].remove(builtin::normal.name);
  const MeshView view(component);
  std::vector<float> lengths;
  for (int32_t edge = 0; edge < view.edge_count(); ++edge)
    lengths.push_back(length(view.positions[view.second_ends[edge]] - view.positions[view.first_ends[edge]]));
  component.edges().set(rest_length.name, Array::of(lengths));
  for (const Builtin* attribute : {&builtin::velocity, &builtin::friction, &pinned, &damping, &tear_strain,
                                   &self_collision, &body, &ignored})
    stored(points, *attribute);
  check_values(component);
}

Component make_cloth(Component mesh, const Array& densities, const Array& thicknesses) {
  require_positive(densities, "density");
  require_positive(thicknesses, "thickness");
  const MeshView view(mesh);
  require_finite(view);
  std::vector<double> areas(view.point_count);
  std::vector<bool> is_in_face(view.point_count);
  // A sliver is stiffer than its mass can bear, so it gets some of the others' mass.
  double whole = 0, counted = 0;
  for_each_index(view.face_count(), [&](int32_t face) {
    const std::span<const int32_t> own = view.points_of(face);
    const double area = length(precise_area(view.positions, own));
    double longest = 0;
    for (size_t i = 0; i < own.size(); ++i)
      longest = std::max(longest,
                         length(Precise(view.positions[own[i]]) - view.positions[own[(i + 1) % own.size()]]));
    const double share = std::clamp(longest * longest / 5, area, 4 * area);
    whole += area;
    counted += share;
    for (const int32_t point : own) {
      areas[point] += share / 3;
      is_in_face[point] = true;
    }
  });
  for (double& area : areas) area *= counted > 0 ? whole / counted : 0;
  warn_of_seams(view, is_in_face);
  std::vector<float> angles, radii;
  const Indices faces = view.topology.corner_faces();
  const auto wing = [&](int32_t corner) {
    return view.positions[view.corner_points[view.topology.previous(faces[corner], corner)]];
  };
  for (const auto [first, second] : hinge_corners(view)) {
    const Vector from = view.positions[view.first_ends[angles.size()]],
                 to = view.positions[view.second_ends[angles.size()]];
    angles.push_back(
        first < 0 ? 0 : float(hinge_angle(from, to, wing(first), wing(second)) * 180 / std::numbers::pi));
  }
  for (size_t i = 0; i < thicknesses.size(); ++i) radii.push_back(thicknesses.view<float>()[i] / 2);
  mesh.edges().set(rest_angle.name, Array::of(angles));
  mesh.points().set(builtin::radius.name, Array::of(radii));
  mesh.points().set(builtin::mass.name, masses_from(areas, densities, 1e-4));
  finish_making(mesh, Stuff::Cloth);
  return mesh;
}

Component make_rope(Component lines, const Array& densities) {
  require_positive(densities, "density");
  const MeshView view(lines);
  require_finite(view);
  std::vector<double> lengths(view.point_count);
  for_each_index(view.edge_count(), [&](int32_t edge) {
    const int32_t a = view.first_ends[edge], b = view.second_ends[edge];
    for (const int32_t point : {a, b})
      lengths[point] += length(Precise(view.positions[b]) - view.positions[a]) / 2;
  });
  lines.points().set(builtin::mass.name, masses_from(lengths, densities, 0.01));
  finish_making(lines, Stuff::Rope);
  return lines;
}

}  // namespace scree::matter
