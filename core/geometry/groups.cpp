#include "core/geometry/groups.hpp"

#include <numeric>

#include "core/base/cancel_poll.hpp"

namespace scree {
namespace {

/// Numbers the selected elements' keys as they first appear, and gives how many there are.
template <class KeyOf>
int32_t number_keys(const Array& selected, int32_t* group_of, KeyOf key_of) {
  std::unordered_map<decltype(key_of(0)), int32_t> numbers;
  constexpr size_t bytes_per_key = 64, checked_every = 65536;
  CancelPoll poll;
  for (size_t i = 0; i < selected.size(); ++i) {
    poll();
    if (i % checked_every == 0) require_memory(numbers.size() * bytes_per_key);
    group_of[i] = selected.ints()[i] == 0
                      ? -1
                      : numbers.try_emplace(key_of(i), static_cast<int32_t>(numbers.size())).first->second;
  }
  return static_cast<int32_t>(numbers.size());
}

}  // namespace

Groups::Groups(Array groups, size_t count)
    : group_of(std::move(groups)), starts(Array::filled(count + 1, int32_t{0})) {
  // Each entry is first its group's end, and counts down to its start.
  auto* next = starts.edit_plane<int32_t>();
  for (const int32_t group : group_of.ints()) {
    if (group >= 0) ++next[group];
  }
  std::inclusive_scan(next, next + count + 1, next);
  members = Array(Type::Int, next[count]);
  auto* out = members.edit_plane<int32_t>();
  for (auto i = static_cast<int32_t>(group_of.size()); i-- > 0;) {
    if (const int32_t group = group_of.ints()[i]; group >= 0) out[--next[group]] = i;
  }
}

void Groups::add_to(Footprint& footprint) const {
  for (const Array* array : {&group_of, &members, &starts}) footprint.add(*array);
}

Groups group_elements(const Array* keys, const Array& selected) {
  Array groups(Type::Int, selected.size());
  auto* group_of = groups.edit_plane<int32_t>();
  int32_t count = 0;
  if (keys == nullptr) {
    for (size_t i = 0; i < selected.size(); ++i) group_of[i] = selected.ints()[i] != 0 ? count++ : -1;
  } else if (keys->type() == Type::String) {
    count = number_keys(selected, group_of, [&](size_t i) { return keys->text(i); });
  } else {
    count = number_keys(selected, group_of, [&](size_t i) { return keys->ints()[i]; });
  }
  return {std::move(groups), static_cast<size_t>(count)};
}

}  // namespace scree
