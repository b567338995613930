#include "core/geometry/spacing_grid.hpp"

#include <array>
#include <bit>

#include "core/base/hash.hpp"

namespace scree {
namespace {

/// Cells are twice the distance wide, so on each axis only the neighbor on the nearer side is in reach.
struct Cell {
  Cell(Vector place, double distance) {
    constexpr std::array<uint64_t, 3> strides{0x9E3779B97F4A7C15ULL, 0xC2B2AE3D27D4EB4FULL,
                                              0x165667B19E3779F9ULL};
    for (int axis = 0; axis < 3; ++axis) {
      const double x = place[axis] / (2 * distance) + 0.5;
      // This far out, floats that differ at all are further apart than the distance.
      const bool far = std::abs(x) > 0x1p60;
      const int64_t whole = far ? std::bit_cast<int64_t>(x) : int64_t(x) - (x < double(int64_t(x)) ? 1 : 0);
      key += uint64_t(whole) * strides[axis];
      steps[axis] = x - double(whole) < 0.5 ? -strides[axis] : strides[axis];
    }
  }

  /// Each bit of `neighbor` steps along one axis.
  size_t bucket(unsigned neighbor, size_t bucket_count) const {
    uint64_t moved = key;
    for (unsigned axis = 0; axis < 3; ++axis) moved += ((neighbor >> axis) & 1U) * steps[axis];
    return mix_bits(moved) & (bucket_count - 1);
  }

  uint64_t key = 0;
  std::array<uint64_t, 3> steps{};
};

}  // namespace

void SpacingGrid::add(Vector place) {
  entries_.push_back({place, -1});
  if (2 * entries_.size() <= heads_.size()) return link(entries_.size() - 1);
  heads_.assign(4 * heads_.size(), -1);
  for (size_t entry = 0; entry < entries_.size(); ++entry) link(entry);
}

void SpacingGrid::link(size_t entry) {
  int32_t& head = heads_[Cell(entries_[entry].place, distance_).bucket(0, heads_.size())];
  entries_[entry].earlier = head;
  head = static_cast<int32_t>(entry);
}

bool SpacingGrid::crowds(Vector place, size_t skipped) const {
  const Cell cell(place, distance_);
  for (unsigned neighbor = 0; neighbor < 8; ++neighbor) {
    for (int32_t i = heads_[cell.bucket(neighbor, heads_.size())]; i >= int64_t(skipped);
         i = entries_[i].earlier) {
      const Vector other = entries_[i].place;
      const double x = double(other.x) - place.x, y = double(other.y) - place.y,
                   z = double(other.z) - place.z;
      if (x * x + y * y + z * z < distance_ * distance_) return true;
    }
  }
  return false;
}

}  // namespace scree
