#include "core/sdf/room.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "core/sdf/sdf.hpp"

namespace scree::sdf {

void Extent::add(Precise place, double radius) {
  low = {std::min(low.x, place.x - radius), std::min(low.y, place.y - radius),
         std::min(low.z, place.z - radius)};
  high = {std::max(high.x, place.x + radius), std::max(high.y, place.y + radius),
          std::max(high.z, place.z + radius)};
}

double Extent::blocks_in_box(float voxel_size) const {
  double blocks = 1;
  for (int axis = 0; axis < 3; ++axis)
    blocks *= ((high[axis] - low[axis]) / voxel_size + 2 * band) / Block::side + 1;
  return blocks;
}

void check_voxel_size(float voxel_size) {
  if (is_voxel_size(voxel_size)) return;
  throw Error(fmt::format("the voxel size must be from 0.0001 to 1e12, but is {}", voxel_size),
              voxel_size > 0 ? "for a thing of another scale, scale it with transform_geometry first" : "");
}

void require_room(double blocks, const Extent& extent, float voxel_size) {
  // While it is made, each block has a second of indices, and each thread has some of its own.
  constexpr double bytes_per_block = 3 * sizeof(Block);
  const auto require = [&](double growth) {
    const double needed =
        std::min(blocks / (growth * growth), extent.blocks_in_box(float(voxel_size * growth)));
    check_element_count(needed);
    require_memory(static_cast<size_t>(needed * bytes_per_block));
  };
  try {
    require(1);
  } catch (const Error& limit) {
    const auto fits = [&](double growth) {
      try {
        require(growth);
        return true;
      } catch (const Error&) {
        return false;
      }
    };
    double growth = 2;
    while (growth < 1e30 && !fits(growth)) growth *= 2;
    throw Error(fmt::format("a voxel size of {} does not fit: {}", voxel_size, limit.what()),
                fmt::format("raise `voxel_size` to {:.2g} or more", voxel_size * growth));
  }
  double farthest = 0;
  for (int axis = 0; axis < 3; ++axis) farthest = std::max({farthest, -extent.low[axis], extent.high[axis]});
  if (farthest / voxel_size < Sdf::reach - 4 * Block::side) return;
  throw Error(
      fmt::format("a voxel size of {} is too fine for floats {:.3g} from the origin", voxel_size, farthest),
      fmt::format("raise `voxel_size` to {:.2g} or more, or move the geometry nearer with transform_geometry",
                  1.1 * farthest / Sdf::reach));
}

double blocks_round(double area, double voxels, float voxel_size) {
  // A slanted surface passes through half as many blocks again as one that follows them.
  return area / std::pow(double(voxel_size) * Block::side, 2) * (2 * voxels / Block::side + 1.5);
}

}  // namespace scree::sdf
