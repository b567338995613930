// A growing set of places that keep a distance from each other. Its memory follows the number of places,
// however far apart they lie.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/base/buffer.hpp"
#include "core/geometry/math.hpp"

namespace scree {

class SpacingGrid {
 public:
  /// The distance must be positive before places are added.
  explicit SpacingGrid(float distance) : distance_(distance) {}

  /// Adds, in order and up to `most`, each place that is at least the distance from all those added before.
  /// Gives their indices.
  std::vector<uint32_t> add_those_with_room(std::span<const Vector> places, size_t most);

 private:
  /// One cache line. Any cells may share it, and when it is full the next takes over.
  struct Bucket {
    std::array<Vector, 5> places;
    uint32_t count;
  };
  struct Cell;

  void reserve(size_t count);
  void add(Vector place, const Cell& cell);
  bool crowds(Vector place, const Cell& cell) const;
  template <class Visit>
  void for_each_cell(std::span<const Vector> places, std::span<const uint32_t> indices, Visit visit) const;

  double distance_;
  Scratch<Bucket> buckets_;
  size_t size_ = 0;
  bool filling_up_ = false;
};

}  // namespace scree
