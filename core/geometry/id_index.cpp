#include "core/geometry/id_index.hpp"

#include <algorithm>
#include <bit>

#include "core/base/hash.hpp"

namespace scree {

IdIndex::IdIndex(Array ids) : ids_(std::move(ids)), slots_(std::bit_ceil(2 * ids_.size() + 1)) {
  std::fill(slots_.begin(), slots_.end(), -1);
  for (size_t i = ids_.size(); i-- > 0;) slots_[slot_of(ids_.ints()[i])] = static_cast<int32_t>(i);
}

size_t IdIndex::slot_of(int32_t id) const {
  // Ids mostly come in runs, so sixteen in a row are kept together and share a cache line.
  const auto bits = static_cast<uint32_t>(id);
  const size_t mask = slots_.size() - 1;
  size_t slot = (mix_bits(bits >> 4U) + bits) & mask;
  while (slots_[slot] >= 0 && ids_.ints()[slots_[slot]] != id) slot = (slot + 17) & mask;
  return slot;
}

}  // namespace scree
