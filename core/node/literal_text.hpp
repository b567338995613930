// Numbers as text.
#pragma once

#include "core/geometry/type.hpp"

namespace scree {

/// A value of a plain type, with the fewest digits that read back the same.
std::string literal_text(Type type, const Words& words);

}  // namespace scree
