#include "core/physics/flow/grips.hpp"

namespace scree::matter {

using physics::Archive;

List<int32_t> find_formers(const Grips& grips, const Swarm& swarm, const Array& ids) {
  const size_t count = grips.ids.size(), mask = std::bit_ceil(2 * count + 1) - 1;
  List<int32_t> slots(mask + 1, -1), formers(swarm.size);
  // Ids that follow each other get slots side by side.
  const auto slot_of = [&](int32_t id) {
    size_t slot = (uint32_t(id) + (uint32_t(id) >> 10U) * 0x9E3779B1U / 1024 * 1024) & mask;
    for (size_t stride = 1; slots[slot] >= 0 && grips.ids[slots[slot]] != id; stride += 1)
      slot = (slot + stride * 1021) & mask;
    return slot;
  };
  for (size_t i = 0; i < count; ++i) slots[slot_of(grips.ids[i])] = int32_t(i);
  parallel_for(swarm.size, light_grain, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) formers[i] = slots[slot_of(ids.ints()[swarm.rows[i]])];
  });
  return formers;
}

void save(const Recollections& swarms, Archive& archive) {
  for (Recollection swarm : swarms) {
    archive(swarm.rate);
    // An archive that writes changes nothing.
    auto& grips = const_cast<Grips&>(*swarm.grips);  // NOLINT(cppcoreguidelines-pro-type-const-cast)
    archive(grips.ids, grips.ends);
    for (List<Grip>& list : grips.lists) archive(list);
  }
}

Recollections restore_recollections(Archive& archive) {
  Recollections swarms;
  while (!archive.unread().empty()) {
    float rate = 0;
    Grips grips;
    archive(rate, grips.ids, grips.ends);
    Archive::require(rate >= 0 && rate < 1e12F && grips.ids.size() == grips.ends.size());
    grips.lists.resize(range_count(grips.ends.size(), chunk_size));
    for (List<Grip>& list : grips.lists) archive(list);
    for (size_t i = 0; i < grips.ends.size(); ++i)
      Archive::require(size_t(grips.ends[i]) <= grips.lists[i / chunk_size].size());
    swarms.push_back({rate, std::make_shared<Grips>(std::move(grips))});
  }
  return swarms;
}

}  // namespace scree::matter
