#include "core/geometry/mesh.hpp"

#include <algorithm>
#include <numeric>

#include "core/base/cancel_poll.hpp"
#include "core/base/execution.hpp"
#include "core/base/parallel.hpp"
#include "core/geometry/builtin.hpp"
#include "core/mesh/polygon.hpp"

namespace scree {
namespace {

/// Sides are bucketed by their lower point, which leaves only short runs to sort.
void add_face_edges(Component& mesh) {
  const std::vector<int32_t> starts = face_starts(mesh);
  const Array corner_points = read(mesh[Domain::Corner], builtin::corner_point);
  const auto points = corner_points.ints();
  // The buckets, and two ends for each edge, of which a closed surface has one for two corners.
  require_memory((mesh.points().size() + 2 * points.size()) * sizeof(int32_t));
  CancelPoll poll;
  const auto for_each_side = [&](auto&& visit) {
    for (size_t face = 0; face + 1 < starts.size(); ++face) {
      poll();
      for (int32_t c = starts[face]; c < starts[face + 1]; ++c) {
        const int32_t a = points[c], b = points[c + 1 < starts[face + 1] ? c + 1 : starts[face]];
        if (a != b) visit(std::min(a, b), std::max(a, b));
      }
    }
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

std::vector<int32_t> face_starts(const Component& mesh) {
  const Array counts = read(mesh[Domain::Face], builtin::corner_count);
  std::vector<int32_t> starts(counts.size() + 1);
  std::partial_sum(counts.ints().begin(), counts.ints().end(), starts.begin() + 1);
  return starts;
}

std::vector<Triangle> triangulate(const Component& mesh) {
  const std::vector<int32_t> starts = face_starts(mesh);
  const Array positions = read(mesh.points(), builtin::position);
  const Array corner_points = read(mesh[Domain::Corner], builtin::corner_point);
  std::vector<Triangle> triangles;
  const size_t count = corner_points.size() - 2 * (starts.size() - 1);
  require_memory(count * sizeof(Triangle));
  triangles.reserve(count);
  PolygonCutter cutter;
  CancelPoll poll;
  for (int32_t face = 0; face + 1 < static_cast<int32_t>(starts.size()); ++face) {
    poll();
    const int32_t start = starts[face];
    const auto points = corner_points.ints().subspan(start, starts[face + 1] - start);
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
  const std::vector<int32_t> starts = face_starts(mesh);
  const Array positions = read(mesh.points(), builtin::position);
  const Array corner_points = read(mesh[Domain::Corner], builtin::corner_point);
  Array result(Type::Vector, starts.size() - 1);
  const auto out = result.edit<Vector>();
  parallel_for(result.size(), light_grain, [&](size_t begin, size_t end) {
    for (size_t face = begin; face < end; ++face) {
      const auto points = corner_points.ints().subspan(starts[face], starts[face + 1] - starts[face]);
      out.set(face, area_vector(positions.view<Vector>(), points));
    }
  });
  return result;
}

}  // namespace scree
