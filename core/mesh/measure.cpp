#include "core/mesh/measure.hpp"

#include <numbers>

#include "core/base/algorithms.hpp"
#include "core/base/parallel.hpp"
#include "core/mesh/cover.hpp"
#include "core/mesh/edges.hpp"
#include "core/mesh/precise.hpp"

namespace scree {

FaceMeasures measure_faces(const PlainMesh& mesh) {
  constexpr size_t grain = 4096;
  FaceMeasures measures{Array(Type::Float, mesh.face_count()), Array(Type::Vector, mesh.face_count())};
  auto* areas = measures.areas.edit_plane<float>();
  const EditView<Vector> normals = measures.normals.edit<Vector>();
  const auto [low, high] = bounds_of(mesh);
  const Precise middle = (Precise(low) + Precise(high)) * 0.5;
  const List<std::array<double, 2>> sums(range_count(mesh.face_count(), grain));
  parallel_for(mesh.face_count(), grain, [&](size_t begin, size_t end) {
    PolygonCover cutter;
    double all_areas = 0, volume = 0;
    for (size_t face = begin; face < end; ++face) {
      const auto points = mesh.points_of(face);
      Precise normal;
      double area = 0;
      for (const auto& [a, b, c] : cutter.cut(mesh.positions, points)) {
        const Precise twice = precise_area(mesh.positions, std::array{points[a], points[b], points[c]}) * 2;
        normal = normal + twice;
        area += length(twice) / 2;
        volume += dot(twice, Precise(mesh.positions[points[a]]) - middle);
      }
      areas[face] = float(area);
      normals.set(face, normalize(normal).rounded());
      all_areas += area;
    }
    sums[begin / grain] = {all_areas, volume / 6};
  });
  for (const auto [area, volume] : sums) {
    measures.area += area;
    measures.volume += volume;
  }
  return measures;
}

List<Vector> face_normals(const PlainMesh& mesh) {
  List<Vector> normals(mesh.face_count());
  parallel_for(normals.size(), light_grain / 4, [&](size_t begin, size_t end) {
    for (size_t face = begin; face < end; ++face) {
      const auto points = mesh.points_of(face);
      const auto at = [&](int corner) { return Precise(mesh.positions[points[corner]]); };
      normals[face] = normalize(points.size() == 4 ? cross(at(2) - at(0), at(3) - at(1))
                                                   : precise_area(mesh.positions, points))
                          .rounded();
    }
  });
  return normals;
}

List<EdgeUse> edge_uses(const MeshView& mesh) {
  const Indices edges = mesh.topology.corner_edges();
  List<EdgeUse> uses(mesh.edge_count(), {});
  for_each_index(edges.size(), [&](int32_t corner) {
    if (edges[corner] < 0) return;
    EdgeUse& use = uses[edges[corner]];
    if (use.count < 2) use.corners[use.count] = corner;
    ++use.count;
    use.net += mesh.first_ends[edges[corner]] == mesh.corner_points[corner] ? 1 : -1;
  });
  return uses;
}

bool is_closed(size_t point_count, std::span<const int32_t> corner_counts,
               std::span<const int32_t> corner_points) {
  List<IndexPair> sides;
  sides.reserve(corner_points.size());
  const List<int32_t> nets(corner_points.size());
  for_each_index(corner_counts.size(), [&](int32_t face) {
    const auto points = corner_points.subspan(sides.size(), corner_counts[face]);
    for (size_t i = 0; i < points.size(); ++i) {
      const int32_t a = points[i], b = points[i + 1 < points.size() ? i + 1 : 0];
      nets[sides.size()] = int(a < b) - int(a > b);
      sides.push_back(IndexPair::unordered(a, b));
    }
  });
  const List<int32_t> firsts = first_equal(sides, point_count);
  for_each_index(firsts.size(), [&](int32_t side) {
    if (firsts[side] != side) nets[firsts[side]] += std::exchange(nets[side], 0);
  });
  return std::ranges::all_of(nets, [](int32_t net) { return net == 0; });
}

Array edge_angles(const MeshView& mesh, std::span<const EdgeUse> uses, const Array& face_normals) {
  const Indices faces = mesh.topology.corner_faces();
  const View<Vector> normals = face_normals.view<Vector>();
  Array angles = Array::filled(uses.size(), 0.0F);
  auto* out = angles.edit_plane<float>();
  parallel_for(uses.size(), light_grain / 4, [&](size_t begin, size_t end) {
    for (size_t edge = begin; edge < end; ++edge) {
      const EdgeUse& use = uses[edge];
      if (use.count != 2) continue;
      const int32_t from = mesh.corner_points[use.corners[0]];
      const int32_t to = from == mesh.first_ends[edge] ? mesh.second_ends[edge] : mesh.first_ends[edge];
      const Precise along = normalize(Precise(mesh.positions[to]) - Precise(mesh.positions[from]));
      const Precise first = normals[faces[use.corners[0]]];
      // A neighbor that is wound the other way is measured as if it agreed.
      const Precise second = Precise(normals[faces[use.corners[1]]]) * (use.net == 0 ? 1 : -1);
      const Precise turn = cross(first, second);
      const double degrees = std::atan2(length(turn), dot(first, second) + 0.0) * 180 / std::numbers::pi;
      out[edge] = float(dot(turn, along) < 0 ? -degrees : degrees);
    }
  });
  return angles;
}

Islands find_islands(const PlainMesh& mesh) {
  Islands islands{Array::counting(mesh.point_count)};
  // Each point leads to a lower one of its island, until the numbers take the place of those links.
  auto* links = islands.numbers.edit_plane<int32_t>();
  for_each_index(mesh.edge_count(), [&](int32_t edge) {
    const int32_t a = root_in(links, mesh.first_ends[edge]), b = root_in(links, mesh.second_ends[edge]);
    links[std::max(a, b)] = std::min(a, b);
  });
  for_each_index(mesh.point_count, [&](int32_t point) {
    links[point] = links[point] == point ? islands.count++ : links[links[point]];
  });
  return islands;
}

}  // namespace scree
