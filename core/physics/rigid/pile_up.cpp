#include "core/physics/rigid/pile_up.hpp"

#include <algorithm>

#include "core/base/cancel_poll.hpp"
#include "core/base/hash.hpp"

namespace scree::physics {
namespace {

constexpr size_t least_crowd = 8;
/// No engine takes less for a pair of bodies that overlap.
constexpr size_t least_bytes_per_pair = 500;
constexpr const char* spread_them = "give each body its own `position`";

/// The same for bodies of one size whose centers are so near that they are deep in each other.
uint64_t cell_of(Vector center, float inner_radius) {
  const int level = std::ilogb(inner_radius) - 1;
  auto cell = static_cast<uint64_t>(level);
  for (int axis = 0; axis < 3; ++axis)
    cell = hash_combine(cell, static_cast<uint64_t>(std::llrint(std::ldexp(double(center[axis]), -level))));
  return cell;
}

}  // namespace

void check_for_pile_up(const Changes& changes, const Bodies& bodies, const Attributes& attributes) {
  std::vector<std::pair<uint64_t, int32_t>> cells;
  for (const auto [slot, bits] : changes.changed) {
    if ((bits & Bodies::Placement) != 0 && bodies.is_dynamic(slot) && bodies.values(slot).trigger == 0) {
      cells.emplace_back(cell_of(bodies[slot].pose.position, bodies.collider(slot).inner_radius),
                         bodies.rows().row(slot));
    }
  }
  CancelPoll poll;
  std::sort(cells.begin(), cells.end(), polling(poll, std::less<>()));
  const auto slot_at = [&](size_t i) { return bodies.rows().slots()[cells[i].second]; };
  size_t largest = 0, largest_at = 0, pairs = 0;
  for (size_t begin = 0, end = 0; begin < cells.size(); begin = end) {
    size_t crowd = 1;
    for (end = begin + 1; end < cells.size() && cells[end].first == cells[begin].first; ++end)
      crowd += bodies.allows(slot_at(end - 1), slot_at(end)) ? 1 : 0;
    pairs += crowd * (crowd - 1) / 2;
    if (crowd > largest) std::tie(largest, largest_at) = std::pair(crowd, begin);
  }
  if (largest < least_crowd) return;

  const std::string fault = fmt::format("{} bodies are at one place, inside {}", largest,
                                        body_label(attributes, cells[largest_at].second));
  try {
    require_memory(pairs * least_bytes_per_pair);
  } catch (const Error& error) {
    throw Error(fmt::format("{}; for their contacts, {}", fault, error.what()), spread_them);
  }
  warn(fault + ", which makes the steps slow", spread_them);
}

}  // namespace scree::physics
