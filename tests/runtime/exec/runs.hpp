#pragma once

#include <algorithm>

#include "runtime/exec/instance.hpp"

namespace scree::test {

inline uint64_t runs_of(const Instance& instance, const std::string& label) {
  const std::vector<ProfileRow> rows = instance.profile();
  const auto row = std::ranges::find(rows, label, &ProfileRow::label);
  return row != rows.end() ? row->cost.calls : 0;
}

}  // namespace scree::test
