#include "core/mesh/mesh.hpp"

#include <algorithm>
#include <numeric>

#include "core/base/cancel_poll.hpp"
#include "core/base/execution.hpp"
#include "core/base/parallel.hpp"
#include "core/geometry/builtin.hpp"
#include "core/mesh/polygon.hpp"
#include "core/mesh/topology.hpp"

namespace scree {
namespace {

/// Sides are bucketed by their lower point, which leaves only short runs to sort.
void add_face_edges(Component& mesh) {
  const Topology topology(mesh);
  const auto points = topology.corner_points();
  // The buckets, and two ends for each edge, of which a closed surface has one for two corners.
  require_memory((mesh.points().size() + 2 * points.size()) * sizeof(int32_t));
  CancelPoll poll;
  const auto for_each_side = [&](auto&& visit) {
    topology.for_each_side([&](int32_t /*face*/, int32_t corner, int32_t next) {
      const int32_t a = points[corner], b = points[next];
      if (a != b) visit(std::min(a, b), std::max(a, b));
    });
  };
  std::vector<int32_t> bounds(mesh.points().size() + 1);
  for_each_side([&](int32_t low, int32_t) { ++bounds[low]; });
  std::partial_sum(bounds.begin(), bounds.end(), bounds.begin());
  std::vector<int32_t> highs(bounds.back());
  for_each_side([&](int32_t low, int32_t high) { highs[--bounds[low]] = high; });

  std::vector<int32_t> first, second;
  for (size_t low = 0; low + 1 < bounds.size(); ++low) {
    poll();
    const auto begin = highs.begin() + bounds[low], end = highs.begin() + bounds[low + 1];
    std::sort(begin, end);
    second.insert(second.end(), begin, std::unique(begin, end));
    first.resize(second.size(), static_cast<int32_t>(low));
  }
  mesh.edges() = Attributes(first.size());
  mesh.edges().set(builtin::point1.name, Array::of(first));
  mesh.edges().set(builtin::point2.name, Array::of(second));
}

}  // namespace

Component make_mesh(Array positions, Array corner_counts, Array corner_points) {
  Component mesh(ComponentKind::Mesh, positions.size());
  mesh.points().set(builtin::position.name, std::move(positions));
  mesh[Domain::Face] = Attributes(corner_counts.size());
  mesh[Domain::Face].set(builtin::corner_count.name, std::move(corner_counts));
  mesh[Domain::Corner] = Attributes(corner_points.size());
  mesh[Domain::Corner].set(builtin::corner_point.name, std::move(corner_points));
  add_face_edges(mesh);
  return mesh;
}

std::vector<Triangle> triangulate(const Component& mesh) {
  const Topology topology(mesh);
  const Array positions = read(mesh.points(), builtin::position);
  std::vector<Triangle> triangles;
  const size_t count = topology.corner_points().size() - 2 * size_t(topology.face_count());
  require_memory(count * sizeof(Triangle));
  triangles.reserve(count);
  PolygonCutter cutter;
  CancelPoll poll;
  for (int32_t face = 0; face < topology.face_count(); ++face) {
    poll();
    const int32_t start = topology.face_starts()[face];
    const auto points = topology.points_of(face);
    const auto add = [&](const PolygonCutter::Corners& corners) {
      const auto [a, b, c] = corners;
      triangles.push_back({{points[a], points[b], points[c]}, {start + a, start + b, start + c}, face});
    };
    if (points.size() == 3) {
      add({0, 1, 2});
    } else {
      std::ranges::for_each(cutter.cut(positions.view<Vector>(), points), add);
    }
  }
  return triangles;
}

Array face_area_vectors(const Component& mesh) {
  const Topology topology(mesh);
  const Array positions = read(mesh.points(), builtin::position);
  Array result(Type::Vector, topology.face_count());
  const auto out = result.edit<Vector>();
  parallel_for(result.size(), light_grain, [&](size_t begin, size_t end) {
    for (size_t face = begin; face < end; ++face) {
      out.set(face, area_vector(positions.view<Vector>(), topology.points_of(face)));
    }
  });
  return result;
}

}  // namespace scree
