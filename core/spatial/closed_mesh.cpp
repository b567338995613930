#include "core/spatial/closed_mesh.hpp"

#include "core/base/cancel_poll.hpp"
#include "core/base/hash.hpp"
#include "core/geometry/groups.hpp"
#include "core/mesh/faces.hpp"
#include "core/mesh/measure.hpp"
#include "core/mesh/merge.hpp"
#include "core/mesh/new_faces.hpp"
#include "core/mesh/orient.hpp"
#include "core/mesh/polygon.hpp"
#include "core/mesh/precise.hpp"
#include "core/mesh/shading.hpp"
#include "core/spatial/solid.hpp"

namespace scree {
namespace {

double diagonal_of(const PlainMesh& mesh) {
  const auto [low, high] = bounds_of(mesh);
  return length(Precise(high) - low);
}

void flip(Component& mesh, const Array& faces) {
  apply(flip_faces(MeshView(mesh), faces), mesh);
  reverse_normals(mesh, faces);
}

void join_seams(Component& mesh) {
  const MeshView view(mesh);
  const auto reach = float(1e-6 * diagonal_of(view));
  move_shading_to_corners(mesh);
  apply(merge_points(view, merge_targets(view.positions, Array::filled(view.point_count, true), reach)),
        mesh);
}

/// Returns how many there were.
size_t cover_holes(Component& mesh) {
  const MeshView view(mesh);
  size_t unclosed = 0;
  const NewFaces faces = faces_over_holes(view, Array::filled(view.edge_count(), true), SIZE_MAX, unclosed);
  if (!faces.corner_counts.empty()) apply(append_faces(view, faces), mesh);
  return faces.corner_counts.size();
}

}  // namespace

bool is_closed(const Component& mesh) {
  return std::ranges::all_of(edge_uses(MeshView(mesh)), [](const EdgeUse& use) { return use.net == 0; });
}

Bulk bulk_of(const Component& mesh) {
  const MeshView view(mesh);
  if (view.face_count() == 0) return {};
  const Precise origin = view.positions[view.corner_points[0]];
  double volume = 0;
  Precise moment;
  PolygonCutter cutter;
  for_each_index(view.face_count(), [&](int32_t face) {
    const auto points = view.points_of(face);
    const auto at = [&](int corner) { return Precise(view.positions[points[corner]]) - origin; };
    const auto add = [&](Precise a, Precise b, Precise c) {
      const double own = dot(a, cross(b, c)) / 6;
      volume += own;
      moment = moment + (a + b + c) * (own / 4);
    };
    if (points.size() == 3) return add(at(0), at(1), at(2));
    for (const auto& [a, b, c] : cutter.cut(view.positions, points)) add(at(a), at(b), at(c));
  });
  return {volume, (volume != 0 ? origin + moment * (1 / volume) : origin).rounded()};
}

bool mend(Component& mesh) {
  if (is_closed(mesh)) return true;
  join_seams(mesh);
  if (is_closed(mesh)) return true;
  flip(mesh, misoriented_faces(MeshView(mesh)));
  return is_closed(mesh);
}

Component made_solid(Component mesh) {
  require_finite(MeshView(mesh));
  const char* way_out = "make a solid of it with mesh_to_sdf, its `thickness`, and sdf_to_mesh";
  size_t holes = 0;
  if (!mend(mesh)) {
    holes = cover_holes(mesh);
    flip(mesh, misoriented_faces(MeshView(mesh)));
    if (!is_closed(mesh))
      throw Error("the mesh is not closed, and covering its holes does not close it", way_out);
  }
  const double volume = bulk_of(mesh).volume;
  if (!(std::abs(volume) > 1e-8 * std::pow(diagonal_of(MeshView(mesh)), 3)))
    throw Error("the mesh has no inside", way_out);
  if (holes > 0)
    warn(fmt::format("the mesh is not closed, so {} of its holes were covered first", holes),
         "fill_holes does so without a warning");
  if (volume < 0) flip(mesh, Array::filled(mesh[Domain::Face].size(), true));
  return mesh;
}

std::vector<Vector> random_places_in(const Component& mesh, size_t count, uint64_t seed) {
  require_memory(count * sizeof(Vector));
  const Solid solid(mesh);
  const auto [low, high] = bounds_of(MeshView(mesh));
  std::vector<Vector> places;
  CancelPoll poll;
  for (uint64_t tries = 0; places.size() < count && tries < 1'000'000 + 10'000 * places.size(); ++tries) {
    poll();
    const auto share = [&](uint64_t axis) {
      return float(hash_combine(hash_combine(seed, tries), axis) >> 40U) * 0x1p-24F;
    };
    const Vector place = low + (high - low) * Vector{share(0), share(1), share(2)};
    if (solid.contains(place)) places.push_back(place);
  }
  return places;
}

std::vector<Component> parts_of(const Component& mesh) {
  const MeshView view(mesh);
  const Islands islands = find_islands(view);
  if (islands.count == 1) return {mesh};
  Array owners(Type::Int, view.face_count());
  const std::span owner_of(owners.edit_plane<int32_t>(), owners.size());
  for (int32_t face = 0; face < view.face_count(); ++face)
    owner_of[face] = islands.numbers.ints()[view.points_of(face)[0]];
  const Indices corner_edges = view.topology.corner_edges();
  const auto split = [&] {
    const Groups groups(owners, islands.count);
    std::vector<Component> parts(groups.count(), mesh);
    for (size_t i = 0; i < parts.size(); ++i) apply(keep_faces(view, corner_edges, groups[i]), parts[i]);
    return parts;
  };
  std::vector<Component> parts = split();
  std::vector<double> volumes;
  for (const Component& part : parts) volumes.push_back(bulk_of(part).volume);
  if (std::ranges::none_of(volumes, [](double volume) { return volume < 0; })) return parts;

  // A void belongs to the smallest part round it. What looks inwards and lies in none is a part all the same.
  std::vector<int32_t> homes(parts.size(), -1);
  for (int32_t host = 0; host < islands.count; ++host) {
    if (volumes[host] <= 0) continue;
    const Solid solid(parts[host]);
    for (int32_t part = 0; part < islands.count; ++part) {
      const bool fits = volumes[part] < 0 && -volumes[part] < volumes[host] &&
                        (homes[part] < 0 || volumes[host] < volumes[homes[part]]);
      if (fits && solid.contains(MeshView(parts[part]).positions[0])) homes[part] = host;
    }
  }
  for (int32_t& owner : std::span(owners.edit_plane<int32_t>(), owners.size()))
    owner = homes[owner] >= 0 ? homes[owner] : owner;
  parts = split();
  for (size_t i = 0; i < parts.size(); ++i) {
    if (volumes[i] < 0 && homes[i] < 0) flip(parts[i], Array::filled(parts[i][Domain::Face].size(), true));
  }
  return parts;
}

}  // namespace scree
