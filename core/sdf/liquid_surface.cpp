// The surface is where the particles' smoothed volume is half of what it is within, which keeps that volume.
// Particles with few neighbors count for more, so that a drop, a thread and a sheet keep theirs too.
#include "core/sdf/liquid_surface.hpp"

#include <map>
#include <numbers>

#include "core/base/error.hpp"
#include "core/base/execution.hpp"
#include "core/base/list.hpp"
#include "core/base/parallel.hpp"
#include "core/geometry/builtin.hpp"
#include "core/mesh/normals.hpp"
#include "core/mesh/plain_mesh.hpp"
#include "core/mesh/propagate.hpp"
#include "core/sdf/room.hpp"
#include "core/spatial/cell_groups.hpp"

namespace scree {
namespace {

using sdf::Block;
using Cell = std::array<int32_t, 3>;

/// In radii. The kernel is (1 - q²)³, and this is its height if it is to hold a particle's volume.
constexpr float reach = 5, peak = 315 * 8 / (64 * std::numbers::pi_v<float> * reach * reach * reach);
/// The particles whose attributes a point of the mesh blends.
constexpr int32_t blended = 6;

float kernel(float squared_share) {
  const float rest = std::max(1 - squared_share, 0.0F);
  return rest * rest * rest;
}

struct Drop {
  Vector place;
  float reach, weight;
};

/// In the order of their cells.
List<Drop> drops_of(const Array& places, const Array& radii, float most_radius) {
  const Cloud cloud{{places}};
  const Grid grid(cloud, cloud.size(), reach * most_radius, INT32_MAX);
  const SortedCloud sorted = grid.sort(cloud);
  const Axes axes(sorted.cloud);
  List<Drop> drops(cloud.size());
  parallel_for(drops.size(), 1024, [&](size_t begin, size_t end) {
    Candidates candidates(sorted.cloud, reach * reach * most_radius * most_radius);
    for_each_cell_group(grid, sorted, sorted, {int32_t(begin), int32_t(end)}, [&](const CellGroup& group) {
      // In a crowd the sum is far beyond what matters.
      const bool is_crowd = group.candidate_count > 8192;
      if (!is_crowd) candidates.load(group.candidates(), group.candidate_count);
      for (int32_t i = group.queries.begin; i < group.queries.end; ++i) {
        const Place own = axes.place_of(i);
        const float size = reach * radii.view<float>()[sorted.order.ints()[i]];
        float sum = is_crowd ? 1 / peak : 0;
        for (const int32_t other : is_crowd ? std::span<int32_t>() : candidates.within(axes, i, -1))
          sum += kernel(axes.squared_distance(other, own) / (size * size));
        // Drops with few neighbors are raised, or sheets, threads and lone drops would lose volume. The two
        // numbers are fitted so that those keep theirs.
        drops[i] = {{own[0], own[1], own[2]}, size, std::max(peak, (0.58F + 0.09F / sum) / sum)};
      }
    });
  });
  return drops;
}

/// The blocks that a drop reaches, as ranges of their numbers.
std::array<Cell, 2> blocks_of(const Drop& drop, float voxel_size) {
  std::array<Cell, 2> range{};
  for (int axis = 0; const float middle : {drop.place.x, drop.place.y, drop.place.z}) {
    range[0][axis] = int32_t(std::floor((middle - drop.reach) / voxel_size)) >> 3;
    range[1][axis++] = int32_t(std::ceil((middle + drop.reach) / voxel_size)) >> 3;
  }
  return range;
}

/// Each block that some drop reaches, with those drops.
std::map<Cell, std::vector<int32_t>> drops_by_block(const List<Drop>& drops, float voxel_size) {
  std::map<Cell, std::vector<int32_t>> blocks;
  std::array<Cell, 2> range{};
  std::vector<std::vector<int32_t>*> lists;
  for_each_index(drops.size(), [&](int32_t i) {
    if (const auto own = blocks_of(drops[i], voxel_size); std::exchange(range, own) != own || i == 0) {
      lists.clear();
      for (int32_t x = range[0][0]; x <= range[1][0]; ++x) {
        for (int32_t y = range[0][1]; y <= range[1][1]; ++y) {
          for (int32_t z = range[0][2]; z <= range[1][2]; ++z) lists.push_back(&blocks[{x, y, z}]);
        }
      }
      require_memory(blocks.size() * 3 * sizeof(Block));
    }
    for (std::vector<int32_t>* list : lists) list->push_back(i);
  });
  return blocks;
}

void splat(const Drop& drop, float voxel_size, Block& block) {
  const auto squares_along = [&](int axis, float middle) {
    std::array<float, Block::side> squares{};
    const auto first = float((block.origin[axis] * double(voxel_size) - middle) / drop.reach);
    for (int i = 0; i < Block::side; ++i)
      squares[i] =
          (first + float(i) * voxel_size / drop.reach) * (first + float(i) * voxel_size / drop.reach);
    return squares;
  };
  const std::array xs = squares_along(0, drop.place.x), ys = squares_along(1, drop.place.y),
                   zs = squares_along(2, drop.place.z);
  const float least = std::ranges::min(zs), weight = drop.weight;
  for (int x = 0; x < Block::side; ++x) {
    for (int y = 0; y < Block::side && xs[x] + least < 1; ++y) {
      float* row = &block.values[size_t(x * Block::side + y) * Block::side];
      for (int z = 0; z < Block::side; ++z) row[z] += weight * kernel(xs[x] + ys[y] + zs[z]);
    }
  }
}

SdfPtr field_of(const List<Drop>& drops, float voxel_size) {
  const std::map<Cell, std::vector<int32_t>> found = drops_by_block(drops, voxel_size);
  List<Block> blocks(found.size());
  std::vector<const std::pair<const Cell, std::vector<int32_t>>*> entries;
  for (const auto& entry : found) entries.push_back(&entry);
  parallel_for(entries.size(), 4, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      const auto& [place, own] = *entries[i];
      Block& block = blocks[i] = {{place[0] * Block::side, place[1] * Block::side, place[2] * Block::side}};
      for (const int32_t drop : own) splat(drops[drop], voxel_size, block);
      block.in_band.fill(~0U);
      for (float& value : block.values) value = std::max(1 - 2 * value, -1.0F) * sdf::band * voxel_size;
    }
  });
  return sdf::make(voxel_size, [&](sdf::Stop) {
    return sdf::library().of_blocks({blocks.data(), blocks.size()}, voxel_size);
  });
}

void blend_attributes(const Attributes& particles, const Array& places, float most_radius, Component& mesh) {
  const Cloud queries{{read(mesh.points(), builtin::position)}};
  const auto near = find_neighbors({{places}}, &queries,
                                   {.radius = reach * most_radius, .max_collisions = blended, .sort = false})
                        .neighbors;
  std::vector<int32_t> indices(queries.size() * blended);
  std::vector<float> weights(indices.size());
  parallel_for(queries.size(), 4096, [&](size_t begin, size_t end) {
    for (size_t point = begin; point < end; ++point) {
      const std::span<float> own = std::span(weights).subspan(point * blended, blended);
      float sum = 0;
      // Spare places repeat a neighbor, since even with no weight a stranger's infinity would spoil the sum.
      if (!near->row(point).empty()) std::fill_n(&indices[point * blended], blended, near->row(point)[0]);
      for (size_t k = 0; const int32_t particle : near->row(point)) {
        const Vector way =
            (places.view<Vector>()[particle] - queries.coordinates[0].view<Vector>()[point]) / most_radius;
        indices[point * blended + k] = particle;
        sum += own[k++] = 1 / ((1 + dot(way, way)) * (1 + dot(way, way)));
      }
      if (sum == 0) sum = own[0] = 1;
      for (float& weight : own) weight /= sum;
    }
  });
  for (const auto& [name, array] : particles) {
    if (std::ranges::none_of(std::array{&builtin::position, &builtin::id, &builtin::radius, &builtin::mass},
                             [&, own = name](const Builtin* skipped) { return skipped->name == own; }))
      mesh.points().set(name,
                        propagate(name, array, {.indices = indices, .weights = weights, .width = blended}));
  }
}

}  // namespace

Component liquid_surface(const Attributes& particles, std::optional<float> voxel_size) {
  if (voxel_size) sdf::check_voxel_size(*voxel_size);
  if (particles.size() == 0) return Component(ComponentKind::Mesh);
  const Array places = read(particles, builtin::position), radii = read(particles, builtin::radius);
  require_finite(Cloud{{places}}, "particle");
  sdf::Extent extent;
  float least = INFINITY, most = 0;
  double volume = 0;
  for (size_t i = 0; i < radii.size(); ++i) {
    const float radius = radii.view<float>()[i];
    if (!(radius > 0 && radius < 1e9F))
      fail("the radius of particle {} is {:g}, and must be above zero and below 1e+09", i, radius);
    least = std::min(least, radius);
    most = std::max(most, radius);
    volume += 8.0 * radius * radius * radius;
    extent.add(places.view<Vector>()[i], reach * radius);
  }
  const float size = voxel_size.value_or(std::max({least, most / 2, 1e-4F}));
  if (size > 2 * least)
    warn("drops of the liquid can fall between the voxels",
         fmt::format("make `voxel_size` {:g} or less", 2 * least));
  sdf::require_room(
      std::max(volume, std::pow(2.0 * reach * most, 3)) / std::pow(double(size) * Block::side, 3), extent,
      size);
  Component mesh = sdf_to_mesh(field_of(drops_of(places, radii, most), size));
  if (mesh.points().size() == 0) return mesh;
  blend_attributes(particles, places, most, mesh);
  mesh.points().set(builtin::normal.name, smooth_normals(mesh));
  return mesh;
}

}  // namespace scree
