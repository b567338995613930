#include "core/mesh/simplify.hpp"

#include <meshoptimizer.h>

#include "core/base/abandon.hpp"
#include "core/base/parallel.hpp"
#include "core/mesh/cover.hpp"
#include "core/mesh/loops.hpp"
#include "core/mesh/new_faces.hpp"

namespace scree {
namespace {

/// The corners of a point that lie on one side of the seams there. meshoptimizer calls that a vertex.
struct Wedges {
  Wedges(const PlainMesh& mesh, std::span<const Array> seams) : of_corner(mesh.corner_count()) {
    std::vector<const Word*> planes;
    for (const Array& array : seams) {
      for (int p = 0; p < plane_count(array.type()); ++p) planes.push_back(array.plane(p));
    }
    // A point with more wedges than two never moves, so there is no need to look far.
    constexpr int most_tries = 16;
    const List<int32_t> latest(mesh.point_count, -1);
    List<int32_t> earlier;
    for_each_index(mesh.corner_count(), [&](int32_t corner) {
      int32_t& head = latest[mesh.corner_points[corner]];
      for (int32_t wedge = head, tries = 0; wedge >= 0 && tries < most_tries;
           wedge = earlier[wedge], ++tries) {
        const auto agrees = [&](const Word* plane) { return plane[corner] == plane[first_corners[wedge]]; };
        if (!std::ranges::all_of(planes, agrees)) continue;
        of_corner[corner] = wedge;
        return;
      }
      of_corner[corner] = first_corners.count();
      earlier.push_back(std::exchange(head, first_corners.count()));
      first_corners.push_back(corner);
    });
  }

  List<int32_t> of_corner, first_corners;
};

List<unsigned> triangles_of(const PlainMesh& mesh, const Wedges& wedges) {
  List<unsigned> indices(3 * (mesh.corner_count() - 2 * size_t(mesh.face_count())));
  parallel_for(mesh.face_count(), light_grain / 4, [&](size_t begin, size_t end) {
    PolygonCover cutter;
    unsigned* out = &indices[3 * (mesh.face_starts[begin] - 2 * begin)];
    for (size_t face = begin; face < end; ++face) {
      for (const PolygonCutter::Corners& triangle : cutter.cut(mesh.positions, mesh.points_of(face))) {
        for (const int32_t corner : triangle) *out++ = wedges.of_corner[mesh.face_starts[face] + corner];
      }
    }
  });
  return indices;
}

struct Collapsed {
  /// Three wedges for each triangle.
  List<unsigned> indices;
  /// By wedge.
  List<int32_t> points;
  /// As a share of the mesh's extent, like `limit`.
  float error = 0;
};

Collapsed collapse(const PlainMesh& mesh, const Wedges& wedges, const Simplification& goal, float limit) {
  const size_t wedge_count = wedges.first_corners.size();
  const auto shared =
      std::make_shared<Collapsed>(Collapsed{triangles_of(mesh, wedges), List<int32_t>(wedge_count)});
  Collapsed& result = *shared;
  const Scratch<Vector> places(wedge_count);
  for_each_index(wedge_count, [&](int32_t wedge) {
    result.points[wedge] = mesh.corner_points[wedges.first_corners[wedge]];
    // A quarter, so that the extent is finite. Adding zero makes the two zeros one.
    places[wedge] = mesh.positions[result.points[wedge]] * 0.25F + Vector{};
  });
  constexpr size_t bytes_per_wedge = 100, bytes_per_index = 24;
  const size_t count = result.indices.size(), wanted = std::min(3 * goal.triangles, count);
  require_memory(wedge_count * bytes_per_wedge + count * bytes_per_index);
  const float extent = meshopt_simplifyScale(&places[0].x, wedge_count, sizeof(Vector)),
              most_error = extent > 0 ? std::min({0.25F * goal.max_error / extent, limit, 1e9F}) : 0;
  const unsigned options = goal.keeps_borders ? meshopt_SimplifyLockBorder : 0;
  const auto work = [shared, places, wanted, most_error, options] {
    List<unsigned>& indices = shared->indices;
    indices.resize(meshopt_simplify(indices.data(), indices.data(), indices.size(), &places[0].x,
                                    places.size(), sizeof(Vector), wanted, most_error, options,
                                    &shared->error));
  };
  // Fewer take a few milliseconds.
  constexpr size_t many_indices = 30'000;
  if (count < many_indices) {
    work();
  } else {
    run_or_abandon(work);
  }
  return std::move(result);
}

}  // namespace

MeshEdit simplify(const MeshView& mesh, const Simplification& goal) {
  const Wedges wedges(mesh, goal.seams);
  const size_t wedge_count = wedges.first_corners.size();
  Collapsed result = collapse(mesh, wedges, goal, INFINITY);
  // Where seams hold many triangles, the rest would have to give up the shape to reach the goal.
  constexpr float slight = 0.01F, most_for_seams = 1.5F;
  if (result.error > slight && wedge_count > size_t(mesh.point_count)) {
    const float limit =
        std::max(slight, most_for_seams * collapse(mesh, Wedges(mesh, {}), goal, INFINITY).error);
    if (result.error > limit) result = collapse(mesh, wedges, goal, limit);
  }
  const List<unsigned>& indices = result.indices;
  const List<int32_t>& points = result.points;
  const size_t count = indices.size();

  NewFaces faces;
  faces.reserve(count / 3, count);
  for_each_index(count / 3, [&](int32_t triangle) {
    const auto corners = std::span(indices).subspan(3 * size_t(triangle), 3);
    if (has_repeats(std::array{points[corners[0]], points[corners[1]], points[corners[2]]})) return;
    for (const unsigned wedge : corners) faces.add_corner(points[wedge], static_cast<int32_t>(wedge));
    faces.end_face(-1);
  });
  return replace_faces(mesh, std::move(faces), wedges.of_corner, wedge_count, true);
}

}  // namespace scree
