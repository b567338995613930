#include "core/curves/lengths.hpp"

namespace scree {

CurveLengths::CurveLengths(const CurvesView& curves) : along_(curves.point_count()), totals_(curves.count()) {
  curves.for_each([&](int32_t index, const Curve& curve) {
    double sum = 0;
    for (int32_t point = curve.first; point < curve.end(); ++point) {
      along_[point] = sum;
      if (point < curve.last() || curve.closed) sum += length(curves.step(curve, point));
    }
    totals_[index] = sum;
  });
}

Spot CurveLengths::spot_at(size_t index, const Curve& curve, double distance) const {
  const double total = totals_[index];
  if (!(total > 0)) return {curve.first, curve.first, 0};
  const double *first = &along_[curve.first], *end = first + curve.segment_count();
  distance = distance > 0 ? std::min(distance, total) : 0;
  const double* after =
      distance < total ? std::upper_bound(first, end, distance) : std::lower_bound(first, end, distance);
  const auto from = static_cast<int32_t>(after - along_.data() - 1);
  const double reach = after < end ? *after : total;
  return {from, curve.next(from), (distance - along_[from]) / (reach - along_[from])};
}

}  // namespace scree
