// What reading with `exact` keeps of a file's columns, so that they can be written as they came.
//
// The columns' values ride on the points in private attributes, so they follow deleting, sorting and joining,
// and go into bakes. Beside them is a checksum of each attribute as it was read. That shows whether a graph
// has changed it since, in which case its kept columns are out of date.
#pragma once

#include <optional>

#include "core/geometry/geometry.hpp"
#include "core/io/readers/scanning.hpp"
#include "core/io/rounding.hpp"

namespace scree::io {

struct KeptColumn {
  /// Texts, and the bools of PLY, are whole in their attribute.
  bool has_values() const { return low.type() == Type::Int; }
  double value(size_t row) const {
    return std::bit_cast<double>(uint64_t{high.plane()[row]} << 32U | low.plane()[row]);
  }
  void set_values(std::span<const double> values);

  /// Empty if the file has no header.
  std::string heading;
  /// What it became.
  std::string attribute;
  int plane = 0;
  /// Of a PLY property.
  std::optional<Scalar> scalar;
  /// The halves of its doubles.
  Array low, high;
  /// Of a table's cells: a number of decimals, `=` and the cell itself, or nothing for the fewest digits.
  Array spellings;
  /// Whether the attribute is still as it was read. Only kept_columns sets it.
  bool is_current = false;
};

/// Stores them on the points, whose attributes must be as they were read.
void keep_columns(Attributes& points, std::span<const KeptColumn> columns);

/// Whether any point has digits that matter and that only its kept columns hold.
bool has_kept_digits(const Attributes& points);
/// In the file's order. None unless all the points came from files with the same columns.
std::vector<KeptColumn> kept_columns(const Attributes& points);
/// Whether `id` only tells which row of the file each point was.
bool has_row_numbers_as_ids(const Attributes& points);
bool is_kept_attribute(std::string_view name);

/// An example of what 32 bits lose of these columns, if that matters.
std::optional<std::string> loss_in(std::span<const KeptColumn> columns, std::string_view attribute);

/// On each axis, the median of the finite positions, which strays do not move as they do the bounds.
std::array<double, 3> median_place(const Geometry& geometry);
/// Subtracts the place from the positions, with every digit that was kept of them.
void move_to_origin(Component& component, const std::array<double, 3>& place);

}  // namespace scree::io
