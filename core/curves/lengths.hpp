// Distances along curves.
#pragma once

#include "core/curves/curves.hpp"

namespace scree {

/// A share of the way from one point to the next.
struct Spot {
  int32_t from, to;
  double share;
};

class CurveLengths {
 public:
  explicit CurveLengths(const CurvesView& curves);

  double of(size_t curve) const { return totals_[curve]; }
  /// From the first point of its curve.
  double along(size_t point) const { return along_[point]; }
  /// A distance beyond an end gives that end. The spot's segment has a length, if the curve has any. At a
  /// corner it is the one that starts there.
  Spot spot_at(size_t index, const Curve& curve, double distance) const;

 private:
  List<double> along_, totals_;
};

inline Vector position_at(const CurvesView& curves, Spot spot) {
  const Precise from = curves.position(spot.from), to = curves.position(spot.to);
  return (spot.share < 1 ? from + (to - from) * spot.share : to).rounded();
}

}  // namespace scree
