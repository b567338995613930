// Triangles for a face of very many corners, by a sweep that cuts it into pieces which run one way.
#pragma once

#include "core/mesh/polygon.hpp"

namespace scree {

/// As PolygonCutter::cut, in time n log n whatever the face is like.
std::vector<PolygonCutter::Corners> sweep_polygon(View<Vector> positions, std::span<const int32_t> points);

}  // namespace scree
