// Small algorithms that the standard library lacks.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace scree {

/// Sorts, and keeps one of each.
template <class T>
void sort_unique(std::vector<T>& values) {
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

/// In a forest where each root is its own parent. It halves the path that it follows.
inline int32_t root_in(int32_t* parents, int32_t member) {
  while (parents[member] != member) member = parents[member] = parents[parents[member]];
  return member;
}

}  // namespace scree
