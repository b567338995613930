#include "core/mesh/mesh.hpp"

#include <algorithm>
#include <numeric>

#include "core/base/cancel_poll.hpp"
#include "core/base/execution.hpp"
#include "core/base/list.hpp"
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
  const size_t point_count = mesh.points().size();
  const auto for_each_side = [&](auto&& visit) {
    topology.for_each_side([&](int32_t /*face*/, int32_t corner, int32_t next) {
      const int32_t a = points[corner], b = points[next];
      if (a != b) visit(std::min(a, b), std::max(a, b));
    });
  };
  const List<int32_t> bounds(point_count + 1, 0);
  for_each_side([&](int32_t low, int32_t) { ++bounds[low]; });
  std::partial_sum(bounds.begin(), bounds.end(), bounds.begin());
  const List<int32_t> highs(bounds.back());
  for_each_side([&](int32_t low, int32_t high) { highs[--bounds[low]] = high; });

  // Each bucket's distinct ends come to its front, and -1 follows them.
  const List<size_t> starts(range_count(point_count, light_grain) + 1, 0);
  parallel_for(point_count, light_grain, [&](size_t begin, size_t end) {
    size_t count = 0;
    for (size_t low = begin; low < end; ++low) {
      int32_t *first = highs.data() + bounds[low], *last = highs.data() + bounds[low + 1];
      std::sort(first, last);
      int32_t* rest = std::unique(first, last);
      if (rest != last) *rest = -1;
      count += rest - first;
    }
    starts[begin / light_grain + 1] = count;
  });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  Array first(Type::Int, starts.back()), second(Type::Int, starts.back());
  auto *lows = first.edit_plane<int32_t>(), *others = second.edit_plane<int32_t>();
  parallel_for(point_count, light_grain, [&](size_t begin, size_t end) {
    for (size_t low = begin, edge = starts[begin / light_grain]; low < end; ++low) {
      for (int32_t i = bounds[low]; i < bounds[low + 1] && highs[i] >= 0; ++i, ++edge) {
        lows[edge] = static_cast<int32_t>(low);
        others[edge] = highs[i];
      }
    }
  });
  mesh.edges() = Attributes(first.size());
  mesh.edges().set(builtin::point1.name, std::move(first));
  mesh.edges().set(builtin::point2.name, std::move(second));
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
