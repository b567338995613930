// Numbers as text, and text laid out in columns.
#pragma once

#include <string>
#include <vector>

#include "core/geometry/type.hpp"

namespace scree::cli {

/// The shortest text that reads back as the same value. The type is a bool, an int or a float.
std::string number_text(Type type, Word word);
/// The type of each of a plain type's planes.
constexpr Type plane_type(Type type) { return has_float_planes(type) ? Type::Float : type; }

/// Rows as lines, each column as wide as its widest cell. `alignment` has an `r` for each column that
/// is flush right; its last letter also serves for further columns.
std::string in_columns(const std::vector<std::vector<std::string>>& rows, std::string_view alignment);

}  // namespace scree::cli
