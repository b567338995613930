#include "core/geometry/running_sum.hpp"

#include "core/base/error.hpp"
#include "core/base/execution.hpp"

namespace scree {
namespace {

template <class S>
void sum_plane(const S* values, S* sums, size_t size) {
  double sum = 0;
  for (size_t i = 0; i < size; ++i) {
    sum += values[i];
    if (std::is_integral_v<S> && (sum > INT32_MAX || sum < INT32_MIN)) {
      throw Error(fmt::format("the sum at index {}, {:.0f}, does not fit in an int", i, sum),
                  "sum float(value) instead");
    }
    sums[i] = static_cast<S>(sum);
  }
}

}  // namespace

Array running_sum(const Array& values) {
  Array sums(values.type(), values.size());
  for (int p = 0; p < plane_count(values.type()); ++p) {
    check_canceled();
    if (has_float_planes(values.type())) {
      sum_plane(values.plane<float>(p), sums.edit_plane<float>(p), values.size());
    } else {
      sum_plane(values.plane<int32_t>(p), sums.edit_plane<int32_t>(p), values.size());
    }
  }
  return sums;
}

}  // namespace scree
