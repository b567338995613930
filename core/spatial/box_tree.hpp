// Finds the boxes that a ray passes through, with Embree. Which are found does not depend on how the tree was
// built, though their order does.
#pragma once

#include <algorithm>
#include <limits>
#include <memory>
#include <optional>
#include <vector>

#include "core/base/function_ref.hpp"
#include "core/mesh/precise.hpp"

struct RTCSceneTy;

namespace scree {

inline constexpr double endless = std::numeric_limits<double>::infinity();

inline double largest_coordinate(Precise v) {
  return std::max({std::abs(v.x), std::abs(v.y), std::abs(v.z)});
}

struct Ray {
  Precise at(double distance) const { return origin + direction * distance; }

  Precise origin, direction{0, 0, 1};
};

struct AlignedBox {
  void add(Precise point);
  AlignedBox grown(double by) const { return {low - Precise(by, by, by), high + Precise(by, by, by)}; }
  Precise corner(int index) const {
    return {(index & 1) != 0 ? high.x : low.x, (index & 2) != 0 ? high.y : low.y,
            (index & 4) != 0 ? high.z : low.z};
  }
  Precise middle() const { return (low + high) * 0.5; }
  AlignedBox within(const AlignedBox& other) const;
  double farthest() const { return std::max(largest_coordinate(low), largest_coordinate(high)); }
  /// Where the ray is first within the box, up to `reach`.
  std::optional<double> entry(const Ray& ray, double reach) const;

  Precise low{endless, endless, endless}, high{-endless, -endless, -endless};
};

/// Immutable, so any number of threads may ask at once.
class BoxTree {
 public:
  /// Past this, Embree's arithmetic overflows.
  static constexpr double farthest = 1e15;

  BoxTree() = default;
  /// Each box is widened a little, so that rounding loses nothing that lies on its faces.
  explicit BoxTree(std::vector<AlignedBox> boxes);

  /// Visits the boxes that the ray meets within `reach`, which a visit may lower. With a reach of 0 it finds
  /// those around a point. A visit must not throw.
  void along(const Ray& ray, const double& reach, FunctionRef<void(size_t box)> visit) const;
  /// Quicker, and may also visit boxes that the ray just misses, which ones depending on the tree.
  void roughly_along(const Ray& ray, const double& reach, FunctionRef<void(size_t box)> visit) const;

 private:
  std::vector<AlignedBox> boxes_;
  AlignedBox all_;
  /// Null for a few boxes.
  std::shared_ptr<RTCSceneTy> scene_;
};

}  // namespace scree
