// A value as tables, for `scree inspect` and the viewer's spreadsheet.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/node/value.hpp"

namespace scree {

struct Sheet {
  struct Column {
    std::string name;
    /// Where `lists` is set, this is unused, and each cell is a list of indices.
    Array array;
    std::function<std::span<const int32_t>(size_t row)> lists;

    /// How many cells it has in a row.
    int width() const { return lists ? 1 : plane_count(array.type()); }
    /// The letter of one of several cells.
    char axis(int cell) const { return (array.type() == Type::Color ? "rgb" : "xyzw")[cell]; }
    /// Unless it is `exact`, a float has six digits.
    std::string text(size_t row, int cell, bool exact) const;
  };

  /// Both are empty unless it is of a geometry.
  std::string component, domain;
  size_t size = 0;
  std::vector<Column> columns;
};

/// One for each domain of a geometry that has elements, one for neighbor lists, and else none. Unless `whole`
/// is set, they leave out the attributes of bodies that are all at their default.
std::vector<Sheet> sheets_of(const Value& value, bool whole);

}  // namespace scree
