// Chooses the points that stand for a contact. Engines go by distance alone, whether that is depth or gap,
// and may lose a hull's deepest corner. Small bodies then sink into meshes and through them.
//
// Engines share it, so it is all in the header.
#pragma once

#include <algorithm>

#include "core/physics/rigid/engine.hpp"

namespace scree::physics {

/// The cosine of a quarter of a degree, within which contacts become one. With 5 degrees, the normal on a
/// gently curved mesh is wrong for every point, and bodies rock for ever.
inline constexpr float same_normal = 0.99999F;

/// The contacts of one pair of bodies, grouped by their normals.
class Patches {
 public:
  /// On the first body, measured from its center of mass.
  struct Point {
    Vector place;
    float depth;
    size_t patch;
    float weight = 0;
  };
  /// The error of a depth that an engine finds.
  static constexpr float noise = 2e-4F;

  void clear() {
    normals_.clear();
    points_.clear();
  }

  /// Patches are numbered as they arise.
  size_t patch_of(Vector normal) {
    const size_t patch =
        std::ranges::find_if(normals_, [&](Vector known) { return dot(known, normal) > same_normal; }) -
        normals_.begin();
    if (patch == normals_.size()) normals_.push_back(normal);
    return patch;
  }
  void add(size_t patch, Vector place, float depth) { points_.push_back({place, depth, patch}); }

  /// Gives each patch's number, its normal and up to four of its points. `size` is that of the smaller body.
  template <class Visit>
  void visit(float size, const Visit& visit_patch) {
    if (normals_.size() > 1) std::ranges::stable_sort(points_, {}, &Point::patch);
    for (auto begin = points_.begin(), end = begin; begin != points_.end(); begin = end) {
      end =
          std::find_if(begin, points_.end(), [&](const Point& point) { return point.patch != begin->patch; });
      const Vector normal = normals_[begin->patch];
      std::array<const Point*, 4> chosen{};
      const size_t count = choose({begin, end}, normal, std::min(0.005F, size / 50), chosen);
      if (count > 0) visit_patch(begin->patch, normal, std::span(chosen.data(), count));
    }
  }

 private:
  /// Those that span the most while they touch, or nearly do.
  static size_t choose(std::span<Point> points, Vector normal, float near,
                       std::array<const Point*, 4>& chosen) {
    chosen[0] = points.data();
    if (points.size() == 1) return 1;
    const Point& deepest = *std::ranges::max_element(points, {}, &Point::depth);
    for (Point& point : points) {
      const float above = (deepest.depth - point.depth) / near;
      point.weight = 1 / (1 + above * above);
    }
    size_t count = 0;
    const auto add_best = [&](const auto& measure) {
      const Point* best = nullptr;
      float most = 0;
      for (const Point& point : points) {
        const float score = measure(point.place) * point.weight;
        if (score <= most) continue;
        most = score;
        best = &point;
      }
      const bool is_new = best != nullptr && std::count(chosen.data(), chosen.data() + count, best) == 0;
      if (is_new) chosen[count++] = best;
      return is_new;
    };
    if (!add_best([&](Vector place) { return length(cross(place, normal)) + near; })) return count;
    if (chosen[0]->weight < 0.5F) chosen[0] = &deepest;
    const Vector a = chosen[0]->place;
    if (!add_best([&](Vector place) { return length(cross(place - a, normal)); })) return count;
    const Vector b = chosen[1]->place, beside_ab = cross(normal, b - a);
    if (!add_best([&](Vector place) { return std::abs(dot(place - a, beside_ab)); })) return count;
    const Vector c = chosen[2]->place, beside_bc = cross(normal, c - b), beside_ca = cross(normal, a - c);
    const float outward = dot(c - a, beside_ab) > 0 ? -1 : 1;
    add_best([&](Vector place) {
      return std::max({outward * dot(place - a, beside_ab), outward * dot(place - b, beside_bc),
                       outward * dot(place - c, beside_ca)});
    });
    return count;
  }

  std::vector<Vector> normals_;
  std::vector<Point> points_;
};

/// A substep moves a body along a straight line, and the place that it stands on along a circle. This is the
/// velocity that the first body needs against the second, at their contact, to stay on its place as the two
/// turn together. `apart` leads from the second's center of mass to the first's.
inline Vector turning_slip(Vector first_spin, Vector second_spin, Vector apart, Vector normal,
                           float duration) {
  const float shared = std::max(0.0F, dot(first_spin, normal) * dot(second_spin, normal));
  // Beyond a radian per substep, the first term of the series no longer tells the circle.
  if (shared * duration * duration > 1) return {};
  return (apart - normal * dot(apart, normal)) * (-shared * duration / 2);
}

}  // namespace scree::physics
