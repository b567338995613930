// A growing set of places that tells whether a new one would lie too near any of them. Its memory follows
// the number of places, however far apart they lie.
#pragma once

#include <cstdint>
#include <vector>

#include "core/geometry/math.hpp"

namespace scree {

class SpacingGrid {
 public:
  /// The distance must be positive before places are added.
  explicit SpacingGrid(float distance) : distance_(distance), heads_(1024, -1) {}

  size_t size() const { return entries_.size(); }
  void add(Vector place);
  /// Whether a place lies nearer than the distance, leaving out the `skipped` that were added first.
  bool crowds(Vector place, size_t skipped = 0) const;

 private:
  struct Entry {
    Vector place;
    /// The entry that was added to the same bucket before.
    int32_t earlier;
  };
  void link(size_t entry);

  double distance_;
  std::vector<int32_t> heads_;
  std::vector<Entry> entries_;
};

}  // namespace scree
