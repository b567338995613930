// Triangles for a face, checked to cover it.
#pragma once

#include "core/mesh/polygon.hpp"

namespace scree {

/// Where corners lie almost in line, rounding can make PolygonCutter clip an ear that reaches out of a
/// concave face. Released results rest on its triangles, so it stays as it is, and this mends such faces.
class PolygonCover {
 public:
  /// As PolygonCutter::cut.
  std::span<const PolygonCutter::Corners> cut(View<Vector> positions, std::span<const int32_t> points) {
    const auto ears = cutter_.cut(positions, points);
    return points.size() <= 4 ? ears : mend(positions, points, ears);
  }

 private:
  std::span<const PolygonCutter::Corners> mend(View<Vector> positions, std::span<const int32_t> points,
                                               std::span<const PolygonCutter::Corners> ears);

  PolygonCutter cutter_;
  std::vector<PolygonCutter::Corners> swept_;
};

}  // namespace scree
