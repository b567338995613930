// Elements in groups that have the same value.
#pragma once

#include <span>

#include "core/geometry/footprint.hpp"

namespace scree {

struct Groups {
  Groups() = default;
  Groups(Array group_of, size_t count);

  size_t count() const { return starts.size() > 0 ? starts.size() - 1 : 0; }
  void add_to(Footprint& footprint) const;
  std::span<const int32_t> operator[](size_t group) const {
    return members.ints().subspan(starts.ints()[group], starts.ints()[group + 1] - starts.ints()[group]);
  }

  /// By element: its group, or -1 if it is not selected.
  Array group_of{Type::Int, 0};
  /// The elements, group after group and in index order, and where each group starts and the last ends.
  Array members, starts;
};

/// The groups are in the order of their first elements. `keys` are ints or strings; without them, each
/// selected element is a group.
Groups group_elements(const Array* keys, const Array& selected);

}  // namespace scree
