#include "core/sdf/operations.hpp"

#include <numbers>

#include "core/base/hash.hpp"
#include "core/base/list.hpp"
#include "core/base/parallel.hpp"
#include "core/mesh/mesh.hpp"
#include "core/mesh/plain_mesh.hpp"
#include "core/sdf/room.hpp"
#include "core/sdf/solids.hpp"

namespace scree {
namespace {

using sdf::combine_two;
using sdf::Operation;
using sdf::Stop;
using sdf::Triangles;

/// In voxels. A shell is filled with distances, so a thicker one is grown from this.
constexpr float thickest_half_shell = 8;

Triangles triangles_of(const Component& mesh) {
  const MeshView view(mesh);
  require_finite(view);
  Triangles surface;
  require_memory(view.point_count * sizeof(Vector) + view.corner_points.size() * sizeof(Vector));
  surface.points.reserve(view.point_count);
  for (int32_t point = 0; point < view.point_count; ++point) surface.points.push_back(view.positions[point]);
  for (const Triangle& triangle : triangulate(mesh)) surface.indices.push_back(triangle.points);
  return surface;
}

/// For distances up to that many voxels from the triangles.
void require_room_round(const Triangles& surface, double voxels, float voxel_size) {
  sdf::Extent extent;
  double area = 0, longest = 0;
  for (const auto& [i, j, k] : surface.indices) {
    const Precise a = surface.points[i], b = surface.points[j], c = surface.points[k];
    area += length(cross(b - a, c - a)) / 2;
    longest = std::max({longest, dot(b - a, b - a), dot(c - a, c - a)});
    for (const Precise corner : {a, b, c}) extent.add(corner, (voxels - sdf::band) * voxel_size);
  }
  // A sliver has voxels along it, though it has no area.
  area += std::sqrt(longest) * 2 * voxels * voxel_size;
  sdf::require_room(sdf::blocks_round(area, voxels, voxel_size), extent, voxel_size);
}

/// In halves, so that many parts take little more time than their sum.
SdfPtr combine_all(std::span<const SdfPtr> sdfs, Operation operation) {
  if (sdfs.size() <= 1) return sdfs.empty() ? nullptr : sdfs[0];
  const SdfPtr first = combine_all(sdfs.first(sdfs.size() / 2), operation);
  return combine_two(first, combine_all(sdfs.subspan(sdfs.size() / 2), operation), operation);
}

/// With true distances, and at any voxel size.
SdfPtr rebuilt(const Sdf& source, float voxel_size) {
  Triangles surface = sdf::surface_of(source);
  if (surface.indices.empty()) return nullptr;
  require_room_round(surface, sdf::band, voxel_size);
  return sdf::inside_of(std::move(surface), voxel_size).sdf;
}

/// A ball takes the blocks round its surface, and balls that lie together share theirs.
double blocks_of_balls(std::span<const Vector> centers, std::span<const float> radii, float voxel_size) {
  const auto blocks_of = [&](double radius) {
    return 1 + sdf::blocks_round(4 * std::numbers::pi * radius * radius, sdf::band, voxel_size);
  };
  const List<std::pair<uint64_t, float>> cells(centers.size());
  parallel_for(cells.size(), light_grain, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      const double side = std::exp2(std::ceil(std::log2(2.0 * radii[i] + sdf::Block::side * voxel_size)));
      auto key = std::bit_cast<uint64_t>(side);
      for (int axis = 0; axis < 3; ++axis)
        key = hash_combine(key, std::bit_cast<uint64_t>(std::floor(centers[i][axis] / side)));
      cells[i] = {key, radii[i]};
    }
  });
  std::ranges::sort(cells);
  double blocks = 0;
  for (size_t i = 0; i < cells.size(); ++i) {
    if (i + 1 == cells.size() || cells[i + 1].first != cells[i].first)
      blocks += blocks_of(cells[i].second + sdf::band * voxel_size);
  }
  return blocks;
}

}  // namespace

SdfPtr mesh_to_sdf(const Component& mesh, float voxel_size) {
  sdf::check_voxel_size(voxel_size);
  Triangles surface = triangles_of(mesh);
  if (surface.indices.empty()) return nullptr;
  require_room_round(surface, sdf::band, voxel_size);
  const auto [inside, is_closed] = sdf::inside_of(std::move(surface), voxel_size);
  if (!is_closed) {
    warn("the mesh is not closed, so where a gap is wider than a voxel, it has no inside",
         "close it with merge_by_distance and fill_holes, or give it a `thickness`");
  }
  return inside;
}

SdfPtr shell_to_sdf(const Component& mesh, float thickness, float voxel_size) {
  sdf::check_voxel_size(voxel_size);
  if (!(thickness > 0) || !std::isfinite(thickness))
    fail("the thickness must be finite and above 0, but is {}", thickness);
  const Triangles surface = triangles_of(mesh);
  if (surface.indices.empty()) return nullptr;
  if (thickness < voxel_size)
    warn("the thickness is less than a voxel, so the shell has gaps", "make it two voxels or more");
  const float first = std::min(thickness / 2, thickest_half_shell * voxel_size);
  require_room_round(surface, first / voxel_size + sdf::band, voxel_size);
  return offset(sdf::make(voxel_size,
                          [&](Stop stop) { return sdf::library().round(surface, first, voxel_size, stop); }),
                thickness / 2 - first);
}

SdfPtr points_to_sdf(const Array& centers, const Array& radii, float voxel_size) {
  sdf::check_voxel_size(voxel_size);
  List<Vector> places;
  List<float> sizes;
  sdf::Extent extent;
  size_t tiny = 0;
  for_each_index(centers.size(), [&](int32_t point) {
    const Vector center = centers.view<Vector>()[point];
    const float radius = radii.view<float>()[point];
    if (radius <= 0) return;
    if (!std::isfinite(radius)) fail("the radius of point {} is not finite", point);
    require_finite(PlainMesh{.positions = centers.view<Vector>()}, point);
    places.push_back(center);
    sizes.push_back(radius);
    extent.add(center, radius);
    tiny += radius < 0.87F * voxel_size ? 1 : 0;
  });
  if (places.empty()) return nullptr;
  // Counting takes time, and a small box settles the matter.
  const double most = extent.blocks_in_box(voxel_size);
  sdf::require_room(most < 16384 ? most : blocks_of_balls(places, sizes, voxel_size), extent, voxel_size);
  if (tiny > 0)
    warn(fmt::format("{} of the balls can fall between the voxels", tiny),
         "make `radius` at least 1.5 times `voxel_size`");
  return sdf::make(voxel_size,
                   [&](Stop stop) { return sdf::library().balls(places, sizes, voxel_size, stop); });
}

SdfPtr combine(std::vector<SdfPtr> sdfs, Operation operation) {
  float finest = INFINITY;
  for (const SdfPtr& sdf : sdfs) finest = sdf ? std::min(finest, sdf->voxel_size) : finest;
  for (SdfPtr& sdf : sdfs) {
    if (sdf && sdf->voxel_size != finest) sdf = rebuilt(*sdf, finest);
  }
  if (operation != Operation::Subtract || sdfs.empty()) return combine_all(sdfs, operation);
  return combine_two(sdfs[0], combine_all(std::span(sdfs).subspan(1), Operation::Union), operation);
}

SdfPtr offset(SdfPtr sdf, float distance) {
  if (!std::isfinite(distance)) fail("the distance must be finite, but is {}", distance);
  if (!sdf || distance == 0) return sdf;
  const float voxel_size = sdf->voxel_size;
  const auto [low, high] = sdf->voxels->bounds();
  const Vector size = high - low;
  if (-2 * distance > std::min({size.x, size.y, size.z})) return nullptr;
  if (distance > 0) {
    sdf::Extent extent;
    extent.add(low, distance);
    extent.add(high, distance);
    const double least_area = 4 * std::numbers::pi * distance * distance;
    sdf::require_room(sdf::blocks_round(least_area, sdf::band, voxel_size), extent, voxel_size);
  }
  // Shrinking would open a seam into a crack.
  if (distance < 0 && sdf->voxels->has_seams()) sdf = rebuilt(*sdf, voxel_size);
  if (!sdf) return nullptr;
  require_memory(3 * sdf->voxels->bytes());
  return sdf::make(voxel_size, [&](Stop stop) { return sdf->voxels->offset(distance, stop); });
}

SdfPtr smooth(const SdfPtr& sdf, int iterations) {
  if (iterations < 0) fail("the number of iterations must be at least 0, but is {}", iterations);
  if (!sdf || iterations == 0) return sdf;
  require_memory(3 * sdf->voxels->bytes());
  return sdf::make(sdf->voxel_size, [&](Stop stop) { return sdf->voxels->smoothed(iterations, stop); });
}

}  // namespace scree
