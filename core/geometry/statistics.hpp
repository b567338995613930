// Sums and extremes of an array, in doubles and in a fixed order.
#pragma once

#include <array>

#include "core/geometry/array.hpp"

namespace scree {

/// Each has a value per plane. All are zero of no elements, and NaN if an element is.
struct Statistics {
  size_t count = 0;
  std::array<double, 4> sum{}, min{}, max{};
};

/// Of the elements whose flag is true, or of all if there are no flags. The type must be plain.
Statistics statistics_of(const Array& values, const Array* flags = nullptr);

}  // namespace scree
