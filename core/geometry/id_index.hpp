// Finds elements by their id.
#pragma once

#include "core/geometry/array.hpp"

namespace scree {

class IdIndex {
 public:
  explicit IdIndex(Array ids);

  /// The first element with this id, or -1.
  int32_t find(int32_t id) const { return slots_[slot_of(id)]; }

 private:
  /// The slot that holds the id, or else the free one where it would go.
  size_t slot_of(int32_t id) const;

  Array ids_;
  Scratch<int32_t> slots_;
};

}  // namespace scree
