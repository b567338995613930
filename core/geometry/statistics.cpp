#include "core/geometry/statistics.hpp"

#include <algorithm>
#include <limits>

#include "core/base/parallel.hpp"

namespace scree {
namespace {

struct Tally {
  void add(double value) {
    sum += value;
    min = value < min ? value : min;
    max = value > max ? value : max;
  }
  void add(const Tally& other) {
    sum += other.sum;
    min = std::min(min, other.min);
    max = std::max(max, other.max);
  }

  double sum = 0, min = std::numeric_limits<double>::infinity(), max = -min;
};

/// Several tallies take turns, so that no addition waits for the one before.
template <class S>
Tally tally(const S* values, size_t size) {
  Tally a, b, c, d;
  size_t i = 0;
  for (; i + 4 <= size; i += 4) {
    a.add(values[i]);
    b.add(values[i + 1]);
    c.add(values[i + 2]);
    d.add(values[i + 3]);
  }
  for (; i < size; ++i) a.add(values[i]);
  for (const Tally& other : {b, c, d}) a.add(other);
  return a;
}

template <class S>
Tally tally_selected(const S* values, const Word* flags, size_t size) {
  constexpr size_t block = 1024;
  std::array<S, block> selected;
  Tally total;
  for (size_t begin = 0; begin < size; begin += block) {
    size_t count = 0;
    for (size_t i = begin; i < std::min(size, begin + block); ++i) {
      selected[count] = values[i];
      count += flags[i] != 0 ? 1 : 0;
    }
    total.add(tally(selected.data(), count));
  }
  return total;
}

template <class S>
Tally tally_plane(const Array& array, int plane, const Array* flags) {
  const S* values = array.plane<S>(plane);
  std::vector<Tally> parts(range_count(array.size(), light_grain));
  parallel_for(array.size(), light_grain, [&](size_t begin, size_t end) {
    parts[begin / light_grain] = flags != nullptr
                                     ? tally_selected(values + begin, flags->plane() + begin, end - begin)
                                     : tally(values + begin, end - begin);
  });
  Tally total;
  for (const Tally& part : parts) total.add(part);
  // The sum is also NaN where infinities of both signs meet, and then the extremes stand.
  for (size_t i = 0; std::isnan(total.sum) && !std::isnan(total.min) && i < array.size(); ++i) {
    if (std::isnan(values[i]) && (flags == nullptr || flags->ints()[i] != 0))
      total.min = total.max = total.sum;
  }
  return total;
}

}  // namespace

Statistics statistics_of(const Array& values, const Array* flags) {
  Statistics result;
  result.count = flags != nullptr ? size_t(tally_plane<int32_t>(*flags, 0, nullptr).sum) : values.size();
  for (int p = 0; result.count > 0 && p < plane_count(values.type()); ++p) {
    const Tally total = has_float_planes(values.type()) ? tally_plane<float>(values, p, flags)
                                                        : tally_plane<int32_t>(values, p, flags);
    result.sum[p] = total.sum;
    result.min[p] = total.min;
    result.max[p] = total.max;
  }
  return result;
}

}  // namespace scree
