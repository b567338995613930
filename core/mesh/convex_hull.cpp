#include "core/mesh/convex_hull.hpp"

#include "core/base/parallel.hpp"
#include "core/mesh/edges.hpp"
#include "core/mesh/measure.hpp"
#include "core/mesh/new_faces.hpp"
#include "core/mesh/precise.hpp"
#include "core/mesh/qhull.hpp"

namespace scree {
namespace {

List<double> coordinates_of(const PlainMesh& mesh, std::span<const int32_t> points) {
  // Qhull's tolerance grows with the coordinates, and its products must not overflow.
  const Precise origin = mesh.positions[points[0]];
  double reach = 0;
  for (const int32_t point : points) {
    const Precise way = Precise(mesh.positions[point]) - origin;
    reach = std::max({reach, std::abs(way.x), std::abs(way.y), std::abs(way.z)});
  }
  const double scale = std::ldexp(1.0, -std::ilogb(reach > 0 ? reach : 1));
  List<double> coordinates;
  coordinates.reserve(3 * points.size());
  for (const int32_t point : points) {
    const Precise place = (Precise(mesh.positions[point]) - origin) * scale;
    for (int axis = 0; axis < 3; ++axis) coordinates.push_back(place[axis]);
  }
  return coordinates;
}

/// Leaves out points that are inside the hull of a batch of them. Batches run side by side and fit the cache.
List<int32_t> candidates_among(const PlainMesh& mesh, std::span<const int32_t> points) {
  constexpr size_t batch = 65536;
  std::vector<std::vector<int32_t>> corners(range_count(points.size(), batch));
  parallel_for(points.size(), batch, [&](size_t begin, size_t end) {
    const auto own = points.subspan(begin, end - begin);
    std::vector<int32_t>& kept = corners[begin / batch];
    if (corners.size() > 1) {
      const List<double> coordinates = coordinates_of(mesh, own);
      kept = Qhull(coordinates, "qhull").corners();
    }
    for (int32_t& corner : kept) corner = own[corner];
    if (kept.empty()) kept.assign(own.begin(), own.end());
  });
  List<int32_t> all;
  for (const std::vector<int32_t>& kept : corners) {
    for (const int32_t point : kept) all.push_back(point);
  }
  return all;
}

/// Empty if Qhull fails, or gives no closed surface.
NewFaces solid_hull(const PlainMesh& mesh, std::span<const int32_t> points, const char* options) {
  const List<double> coordinates = coordinates_of(mesh, points);
  const Qhull hull(coordinates, options);
  NewFaces faces;
  for (facetT* facet : hull.facets()) {
    setT* ring = qh_facet3vertex(hull.state(), facet);
    // Qhull's order is clockwise from outside.
    for (int i = qh_setsize(hull.state(), ring); i-- > 0;) {
      const int32_t point = points[hull.index_of(SETelemt_(ring, i, vertexT))];
      faces.add_corner(point, point);
    }
    qh_settempfree(hull.state(), &ring);
    faces.end_face(-1);
  }
  return is_closed(mesh.point_count, faces.corner_counts, faces.corner_points) ? std::move(faces)
                                                                               : NewFaces();
}

/// Andrew's monotone chain, as seen along the axis nearest to the normal.
NewFaces flat_hull(View<Vector> positions, std::span<int32_t> points, Precise normal) {
  const Projection flat(normal);
  std::ranges::sort(points, {}, [&](int32_t point) {
    return std::tuple(flat(positions[point]).x, flat(positions[point]).y, point);
  });
  List<int32_t> ring;
  for (int chain = 0; chain < 2; ++chain) {
    const size_t start = ring.size();
    for (const int32_t point : points) {
      while (ring.size() >= start + 2 && turn(flat(positions[ring[ring.size() - 2]]),
                                              flat(positions[ring.back()]), flat(positions[point])) <= 0)
        ring.pop_back();
      ring.push_back(point);
    }
    ring.pop_back();
    std::ranges::reverse(points);
  }
  NewFaces faces;
  for (int side = 0; side < 2; ++side) {
    for (const int32_t point : ring) faces.add_corner(point, point);
    faces.end_face(-1);
    std::reverse(ring.begin() + 1, ring.end());
  }
  return faces;
}

/// Only these two points and an edge between them, or only the one if they are the same.
MeshEdit straight_hull(int32_t a, int32_t b) {
  MeshEdit edit;
  List<int32_t>& points = edit[Domain::Point].emplace(Sources{.distinct = true}).indices;
  points.push_back(std::min(a, b));
  if (a != b) points.push_back(std::max(a, b));
  EdgeList edges(1);
  edges.add(0, points.count() - 1);
  edges.finish(points.size(), edit);
  NewFaces().put_in(edit);
  return edit;
}

}  // namespace

MeshEdit convex_hull(const MeshView& mesh, const Array& selected) {
  List<int32_t> points;
  for_each_index(mesh.point_count, [&](int32_t point) {
    if (selected.ints()[point] == 0) return;
    require_finite(mesh, point);
    points.push_back(point);
  });
  if (points.empty()) return replace_faces(mesh, {}, mesh.corner_points, mesh.point_count, false);
  constexpr size_t bytes_per_point = 64;
  require_memory(points.size() * bytes_per_point);

  const auto at = [&](int32_t point) { return Precise(mesh.positions[point]); };
  const auto farthest = [&](const auto& distance) {
    const List<std::pair<int32_t, double>> bests(range_count(points.size(), light_grain), {points[0], 0});
    parallel_for(points.size(), light_grain, [&](size_t begin, size_t end) {
      std::pair<int32_t, double> best{points[0], 0};
      for (const int32_t point : std::span(points).subspan(begin, end - begin)) {
        if (const double found = distance(at(point)); found > best.second) best = {point, found};
      }
      bests[begin / light_grain] = best;
    });
    return std::ranges::max(bests, {}, &std::pair<int32_t, double>::second);
  };
  const int32_t a = farthest([&](Precise p) { return length(p - at(points[0])); }).first;
  const auto [b, span] = farthest([&](Precise p) { return length(p - at(a)); });
  const double grain = float_grain * (length(at(a)) + span);
  const Precise along = normalize(at(b) - at(a));
  const auto [c, width] = farthest([&](Precise p) { return length(cross(along, p - at(a))); });
  if (width <= grain) return straight_hull(a, b);
  const Precise normal = normalize(cross(along, at(c) - at(a)));
  const double thickness = farthest([&](Precise p) { return std::abs(dot(normal, p - at(a))); }).second;

  if (thickness > grain) points = candidates_among(mesh, points);
  NewFaces faces =
      thickness <= grain ? flat_hull(mesh.positions, points, normal) : solid_hull(mesh, points, "qhull");
  if (faces.corner_counts.empty()) faces = solid_hull(mesh, points, "qhull QJ");
  if (faces.corner_counts.empty()) fail("the hull of these points cannot be built");
  const size_t count = faces.corner_counts.size();
  MeshEdit edit = replace_faces(mesh, std::move(faces), mesh.corner_points, mesh.point_count, false);
  edit.new_faces = count;
  return edit;
}

}  // namespace scree
