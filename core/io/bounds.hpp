// The box around some places.
#pragma once

#include <algorithm>
#include <limits>

#include "core/geometry/array.hpp"

namespace scree::io {

/// Places that are not finite are left out.
struct Bounds {
  Bounds() = default;
  explicit Bounds(const Array& places) {
    for (size_t i = 0; i < places.size(); ++i) add(places.view<Vector>()[i]);
  }

  void add(Vector p) {
    if (!is_finite(p)) return;
    low = {std::min(low.x, p.x), std::min(low.y, p.y), std::min(low.z, p.z)};
    high = {std::max(high.x, p.x), std::max(high.y, p.y), std::max(high.z, p.z)};
  }
  void add(Vector center, float radius) {
    add(center - Vector{radius, radius, radius});
    add(center + Vector{radius, radius, radius});
  }
  void add(const Bounds& other) {
    add(other.low);
    add(other.high);
  }

  bool empty() const { return low.x > high.x; }
  Vector center() const { return empty() ? Vector{} : low * 0.5F + high * 0.5F; }
  Vector size() const { return empty() ? Vector{} : high - low; }

  static constexpr float far = std::numeric_limits<float>::infinity();
  Vector low{far, far, far};
  Vector high{-far, -far, -far};
};

}  // namespace scree::io
