#pragma once

#include "core/geometry/array.hpp"

namespace scree {

/// out[i] = values[0] + ... + values[i], for each plane, added in doubles and in that order. A sum that
/// does not fit in an int is an Error.
Array running_sum(const Array& values);

}  // namespace scree
