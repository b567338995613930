// How a table's columns, or a PLY element's properties, become attributes.
#pragma once

#include <algorithm>
#include <vector>

#include "core/io/readers/readers.hpp"
#include "core/io/readers/scanning.hpp"

namespace scree::io {

struct Column {
  std::string name;
  /// Bool, Int, Float or String.
  Type type = Type::Float;
  /// The value of a full color channel, if the file's type tells.
  float full_channel = 0;
  /// The file says that it is an attribute by itself, with just this name.
  bool is_apart = false;
  /// As the file has it, or empty.
  std::string heading;
  /// Of a PLY property. A table's column has none.
  std::optional<Scalar> scalar;
  /// Whether the file may hold values that the attribute's 32 bits cannot.
  bool is_wide = false;
};

/// The columns that make one attribute.
struct ColumnGroup {
  std::string name;
  Type type;
  /// One for each plane, or fewer for a flat vector.
  std::vector<size_t> columns;
  /// Whether it is a color or an alpha as displays take it.
  bool encoded = false;
};

/// A name that graphs can spell: letters, digits and underscores.
std::string attribute_name(std::string_view heading);

/// The columns that hold x, y and, unless the table is flat, z. Empty if there are none.
std::vector<size_t> position_columns(std::span<const Column> columns);

/// In the order of the columns, with the position first. A column that repeats what others say better is in
/// none. With `surface`, the columns s and t, or u and v, are texture coordinates.
std::vector<ColumnGroup> group_columns(std::span<const Column> columns, Domain domain, bool surface);

}  // namespace scree::io
