#include "core/mesh/cover.hpp"

#include <algorithm>

#include "core/mesh/polygon_sweep.hpp"
#include "core/mesh/precise.hpp"

namespace scree {

std::span<const PolygonCutter::Corners> PolygonCover::mend(View<Vector> positions,
                                                           std::span<const int32_t> points,
                                                           std::span<const PolygonCutter::Corners> ears) {
  // The signed areas add up to the face's, so triangles cover it exactly if none is turned over.
  const Precise area = precise_area(positions, points);
  const auto turned_over = [&](std::span<const PolygonCutter::Corners> triangles) {
    double sum = 0;
    for (const auto& [a, b, c] : triangles)
      sum -= std::min(dot(precise_area(positions, std::array{points[a], points[b], points[c]}), area), 0.0);
    return sum;
  };
  const double fault = turned_over(ears);
  if (!(fault > float_grain * dot(area, area))) return ears;
  swept_ = sweep_polygon(positions, points);
  return turned_over(swept_) < fault ? swept_ : ears;
}

}  // namespace scree
