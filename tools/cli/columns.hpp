// Text laid out in columns.
#pragma once

#include <string>
#include <vector>

namespace scree::cli {

/// Rows as lines, each column as wide as its widest cell. `alignment` has an `r` for each column that
/// is flush right; its last letter also serves for further columns.
std::string in_columns(const std::vector<std::vector<std::string>>& rows, std::string_view alignment);

}  // namespace scree::cli
