#include "core/spatial/solid.hpp"

#include <numeric>

#include "core/base/hash.hpp"
#include "core/base/parallel.hpp"
#include "core/mesh/measure.hpp"
#include "core/mesh/merge.hpp"
#include "core/mesh/mesh.hpp"
#include "core/mesh/precise.hpp"

namespace scree {
namespace {

constexpr size_t leaf_size = 8;

/// On which side of the line from a to b the origin lies. Swapping the ends gives exactly the opposite, and a
/// tie is broken as if the origin were moved a little, so a line through an edge or a corner meets just one
/// of its faces.
int side_of(Flat a, Flat b) {
  for (const double measure : {cross(a, b), a.y - b.y, b.x - a.x}) {
    if (measure != 0) return measure > 0 ? 1 : -1;
  }
  return 0;
}

}  // namespace

Solid::Solid(const Component& mesh) : mesh_(mesh) {
  const List<int32_t> welded = merge_targets(mesh_.positions, Array::filled(mesh_.point_count, true), 0);
  List<int32_t> corners;
  for (const Triangle& triangle : triangulate(mesh)) {
    triangles_.push_back(
        {welded[triangle.points[0]], welded[triangle.points[1]], welded[triangle.points[2]]});
    for (const int32_t point : triangles_.back()) corners.push_back(point);
  }
  is_closed_ = scree::is_closed(mesh_.point_count, List<int32_t>(triangles_.size(), 3), corners);
  if (!is_closed_) {
    point_triangles_ = Adjacency::collect(mesh_.point_count, corners.size(), [&](const auto& visit) {
      for_each_index(corners.size(), [&](int32_t corner) { visit(corners[corner], corner / 3); });
    });
    return;
  }
  const auto is_lost = [&](const TriangleScene::Indices& points) {
    return !std::ranges::all_of(points, [&](int32_t point) { return is_finite(mesh_.positions[point]); });
  };
  triangles_.resize(std::remove_if(triangles_.begin(), triangles_.end(), is_lost) - triangles_.begin());
  boxes_.resize(2 * std::bit_ceil(triangles_.size() / leaf_size + 1));
  build(0, 0, triangles_.size());
}

void Solid::build(size_t node, size_t begin, size_t end) {
  if (end - begin > light_grain) check_canceled();
  const auto grow = [](Box& box, Box part) {
    box = {std::min(box.low_y, part.low_y), std::max(box.high_y, part.high_y),
           std::min(box.low_z, part.low_z), std::max(box.high_z, part.high_z)};
  };
  const bool is_leaf = end - begin <= leaf_size;
  Box box{INFINITY, -INFINITY, INFINITY, -INFINITY};
  // A sample tells well enough which way to split.
  for (size_t i = begin; i < end; i += 1 + (end - begin) / (2 * leaf_size)) {
    for (const int32_t point : triangles_[i]) {
      const Vector p = mesh_.positions[point];
      grow(box, {p.y, p.y, p.z, p.z});
    }
  }
  if (!is_leaf) {
    const int axis = box.high_y - box.low_y > box.high_z - box.low_z ? 1 : 2;
    const size_t middle = (begin + end) / 2;
    std::ranges::nth_element(
        &triangles_[begin], &triangles_[middle], triangles_.begin() + end, {},
        [&](const TriangleScene::Indices& points) { return mesh_.positions[points[0]][axis]; });
    build(2 * node + 1, begin, middle);
    build(2 * node + 2, middle, end);
    grow(box, boxes_[2 * node + 1]);
    grow(box, boxes_[2 * node + 2]);
  }
  boxes_[node] = box;
}

template <class Visit>
void Solid::cross_line(float y, float z, const Visit& visit, size_t node, size_t begin, size_t end) const {
  const Box box = boxes_[node];
  if (!(y >= box.low_y && y <= box.high_y && z >= box.low_z && z <= box.high_z)) return;
  if (end - begin > leaf_size) {
    cross_line(y, z, visit, 2 * node + 1, begin, (begin + end) / 2);
    return cross_line(y, z, visit, 2 * node + 2, (begin + end) / 2, end);
  }
  for (size_t i = begin; i < end; ++i) {
    const Precise p = mesh_.positions[triangles_[i][0]], q = mesh_.positions[triangles_[i][1]],
                  r = mesh_.positions[triangles_[i][2]];
    const Flat a{p.y - y, p.z - z}, b{q.y - y, q.z - z}, c{r.y - y, r.z - z};
    const int way = side_of(a, b);
    if (way == 0 || side_of(b, c) != way || side_of(c, a) != way) continue;
    const double area = cross(a, b) + cross(b, c) + cross(c, a);
    visit(area != 0 ? p.x + (cross(c, a) * (q.x - p.x) + cross(a, b) * (r.x - p.x)) / area : p.x, way);
  }
}

int Solid::winding(Vector place) const {
  int sum = 0;
  cross_line(
      place.y, place.z, [&](double x, int way) { sum += x > place.x ? way : 0; }, 0, 0, triangles_.size());
  return sum;
}

/// At a corner or an edge, the nearest face's own normal can look either way. The sum of the normals that
/// meet there, each weighted by its angle, cannot.
bool Solid::is_behind(const TriangleScene& scene, Vector place) const {
  const std::optional<SurfaceHit> hit = scene.nearest(place);
  if (!hit) return false;
  const TriangleScene::Indices& nearest = triangles_[hit->triangle];
  const auto at = [&](int32_t point) { return Precise(mesh_.positions[point]); };
  const Precise found = hit->position;
  const double grain = float_grain * (length(found) + length(at(nearest[0]) - found));
  const auto normal_round = [&](int32_t point, std::optional<int32_t> other_end) {
    Precise sum;
    for (const int32_t triangle : point_triangles_->of(point)) {
      TriangleScene::Indices points = triangles_[triangle];
      std::ranges::rotate(points, std::ranges::find(points, point));
      if (other_end && points[1] != other_end && points[2] != other_end) continue;
      const Precise ahead = at(points[1]) - at(point), back = at(points[2]) - at(point),
                    normal = cross(ahead, back);
      if (length(normal) > 0)
        sum = sum + normalize(normal) * (other_end ? 1 : std::atan2(length(normal), dot(ahead, back)));
    }
    return sum;
  };
  const auto normal = [&]() -> Precise {
    for (const int32_t point : nearest) {
      if (length(at(point) - found) <= grain) return normal_round(point, std::nullopt);
    }
    for (int i = 0; i < 3; ++i) {
      const int32_t from = nearest[i], to = nearest[(i + 1) % 3];
      if (length(cross(normalize(at(to) - at(from)), found - at(from))) <= grain)
        return normal_round(from, to);
    }
    return hit->normal;
  };
  return dot(normal(), Precise(place) - found) < 0;
}

Array Solid::grid_inside(float spacing, float jitter, int32_t seed) const {
  require_finite(mesh_);
  const std::array<Vector, 2> bounds = bounds_of(mesh_);
  const Precise low = bounds[0];
  std::array<double, 3> counts{};
  for (int axis = 0; axis < 3; ++axis)
    counts[axis] = std::ceil((bounds[1][axis] - low[axis]) / spacing - 0.5);
  if (std::ranges::min(counts) <= 0) return {Type::Vector, 0};
  const double expected = std::abs(measure_faces(mesh_).volume) / std::pow(double(spacing), 3);
  try {
    check_element_count(std::max({expected, counts[0], counts[1] * counts[2]}));
    require_memory(static_cast<size_t>(expected * sizeof(Vector) + counts[1] * counts[2] * sizeof(size_t)));
  } catch (const Error& limit) {
    throw Error(fmt::format("a spacing of {} does not fit: {}", spacing, limit.what()),
                "raise `spacing`: twice as much gives an eighth of the points");
  }

  const auto columns = static_cast<size_t>(counts[1]), row_count = columns * static_cast<size_t>(counts[2]);
  const auto coordinate = [&](int axis, size_t step) {
    return float(low[axis] + (double(step) + 0.5) * spacing);
  };
  // Calls `visit(row, first step, end step)` for each stretch of a row that lies inside.
  const auto for_each_stretch = [&](const auto& visit) {
    parallel_for(row_count, 64, [&](size_t begin, size_t end) {
      List<std::pair<double, int>> crossings;
      for (size_t row = begin; row < end; ++row) {
        crossings.clear();
        cross_line(
            coordinate(1, row % columns), coordinate(2, row / columns),
            [&](double x, int way) { crossings.push_back({x, way}); }, 0, 0, triangles_.size());
        std::ranges::sort(crossings);
        const auto step_at = [&](size_t i) {
          return static_cast<size_t>(
              std::clamp(std::ceil((crossings[i].first - low.x) / spacing - 0.5), 0.0, counts[0]));
        };
        for (int winding = 0, i = 0; i + 1 < crossings.count(); ++i) {
          winding += crossings[i].second;
          if (winding != 0) visit(row, step_at(i), step_at(i + 1));
        }
      }
    });
  };
  const List<size_t> starts(row_count + 1, 0);
  for_each_stretch([&](size_t row, size_t first, size_t end) { starts[row + 1] += end - first; });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  check_element_count(double(starts.back()));
  Array places(Type::Vector, starts.back());
  const EditView<Vector> out = places.edit<Vector>();
  for_each_stretch([&](size_t row, size_t first, size_t end) {
    for (size_t step = first; step < end; ++step) {
      const Vector place{coordinate(0, step), coordinate(1, row % columns), coordinate(2, row / columns)};
      const uint64_t bits = hash_combine(hash_combine(hash_combine(0, seed), row), step);
      const auto share = [&](unsigned axis) {
        return float(bits >> (21 * axis) & 0x1FFFFFU) * 0x1p-21F - 0.5F;
      };
      const Vector moved = place + Vector{share(0), share(1), share(2)} * (jitter * spacing);
      out.set(starts[row]++, jitter > 0 && contains(moved) ? moved : place);
    }
  });
  return places;
}

}  // namespace scree
