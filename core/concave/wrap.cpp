#include "core/concave/wrap.hpp"

#include "core/base/error.hpp"
#include "core/mesh/qhull.hpp"

namespace scree::concave {
namespace {

/// Axes in which the points fill a unit box well. Qhull judges a point by its height over a face, which at
/// the rim of a thin hull would say nothing of its distance.
struct Frame {
  explicit Frame(std::span<const Vector> points) {
    const auto farthest = [&](Precise from, Precise ignored) {
      Precise best;
      for (const Vector point : points) {
        const Precise way = Precise(point) - from, across = way - ignored * dot(way, ignored);
        if (dot(across, across) > dot(best, best)) best = across;
      }
      return best;
    };
    origin = Precise(points[0]) + farthest(points[0], {});
    const Precise longest = farthest(origin, {});
    size = std::max(length(longest), 1e-9);
    axes[0] = length(longest) > 0 ? normalize(longest) : Precise(1, 0, 0);
    const Precise widest = farthest(origin, axes[0]),
                  any = cross(axes[0], std::abs(axes[0].x) < 0.7 ? Precise(1, 0, 0) : Precise(0, 1, 0));
    axes[1] = normalize(length(widest) > flat * size ? widest : any);
    axes[2] = cross(axes[0], axes[1]);
    for (int axis = 0; axis < 3; ++axis) {
      double low = 0, high = 0;
      for (const Vector point : points) {
        low = std::min(low, dot(Precise(point) - origin, axes[axis]));
        high = std::max(high, dot(Precise(point) - origin, axes[axis]));
      }
      is_flat[axis] = high - low <= flat * size;
      axes[axis] = axes[axis] * (1 / std::max(high - low, flat * size));
    }
  }

  /// Along a flat axis the points are repeated, so that they have a hull.
  std::vector<double> coordinates_of(std::span<const Vector> points) const {
    std::vector<double> all;
    all.reserve(3 * points.size());
    for (const Vector point : points) {
      for (int axis = 0; axis < 3; ++axis)
        all.push_back(is_flat[axis] ? 0 : dot(Precise(point) - origin, axes[axis]));
    }
    for (size_t axis = 0; axis < 3; ++axis) {
      for (size_t i = 0, count = is_flat[axis] ? all.size() : 0; i < count; ++i)
        all.push_back(i % 3 == axis ? 1 : all[i]);
    }
    return all;
  }

  static constexpr double flat = 1e-5;
  Precise origin;
  double size;
  std::array<Precise, 3> axes;
  std::array<bool, 3> is_flat{};
};

}  // namespace

bool Wrap::contains(Vector place) const {
  for (int axis = 0; axis < 3; ++axis) {
    if (place[axis] < low[axis] || place[axis] > high[axis]) return false;
  }
  return std::ranges::all_of(planes,
                             [&](const Plane& plane) { return dot(plane.normal, place) <= plane.offset; });
}

Wrap wrap_of(std::span<const Vector> points, float slack) {
  const Frame frame(points);
  std::vector<double> coordinates = frame.coordinates_of(points);
  // TA252: the first four points and 252 more are the 256 corners that an engine takes.
  const Qhull hull(coordinates,
                   fmt::format("qhull QJ Pp Q9 TA252 W{:.9f}", std::min(slack / frame.size, 0.01)));
  const auto point_at = [&](int32_t index) { return points[size_t(index) % points.size()]; };
  Wrap wrap{.low = points[0], .high = points[0]};
  for (const int32_t corner : hull.corners()) {
    const Vector p = wrap.corners.emplace_back(point_at(corner));
    wrap.low = {std::min(wrap.low.x, p.x), std::min(wrap.low.y, p.y), std::min(wrap.low.z, p.z)};
    wrap.high = {std::max(wrap.high.x, p.x), std::max(wrap.high.y, p.y), std::max(wrap.high.z, p.z)};
  }
  if (wrap.corners.empty()) fail("the hull of a part cannot be built");
  for (facetT* found : hull.facets()) {
    Facet& facet = wrap.facets.emplace_back();
    for (int i = 0; i < 3; ++i) facet[i] = point_at(hull.index_of(SETelemt_(found->vertices, i, vertexT)));
    Precise normal;
    for (int axis = 0; axis < 3; ++axis) normal = normal + frame.axes[axis] * found->normal[axis];
    wrap.planes.push_back({normal, dot(normal, frame.origin) - found->offset});
    if (found->outsideset != nullptr && qh_setsize(hull.state(), found->outsideset) > 0)
      wrap.shortfall = std::max(wrap.shortfall, float(found->furthestdist / length(normal)));
    const auto at = [&](int i) { return Precise(facet[i]) - frame.origin; };
    wrap.volume += std::abs(dot(at(0), cross(at(1), at(2)))) / 6;
  }
  return wrap;
}

}  // namespace scree::concave
