#include "core/physics/rigid/glue/patch.hpp"

#include "core/physics/rigid/glue/masses.hpp"

namespace scree::physics {

void Polygon::set(const HalfSpace& plane, const Box& box) {
  const Precise middle = box.middle(),
                center = middle - plane.normal * (dot(plane.normal, middle) - plane.level);
  const Precise x = across(plane.normal) * length(Precise(box.high) - box.low), y = cross(plane.normal, x);
  corners_ = {center + x, center + y, center - x, center - y};
}

void Polygon::keep_behind(const HalfSpace& plane) {
  if (is_empty()) return;
  spare_.clear();
  Precise from = corners_.back();
  double before = dot(plane.normal, from) - plane.level;
  for (const Precise to : corners_) {
    const double height = dot(plane.normal, to) - plane.level;
    if ((before <= 0) != (height <= 0)) spare_.push_back(from + (to - from) * (before / (before - height)));
    if (height <= 0) spare_.push_back(to);
    from = to;
    before = height;
  }
  corners_.swap(spare_);
}

void Patch::add(const Polygon& polygon, Precise normal) {
  if (polygon.is_empty()) return;
  const std::span<const Precise> corners = polygon.corners();
  for (size_t i = 2; i < corners.size(); ++i) {
    const Precise a = corners[0] - origin_, b = corners[i - 1] - origin_, c = corners[i] - origin_;
    const double area = length(cross(b - a, c - a)) / 2;
    area_ += area;
    normals_ = normals_ + normal * area;
    first_ = first_ + (a + b + c) * (area / 3);
    second_ = second_ + (Tensor::outer(a + b + c) + Tensor::outer(a) + Tensor::outer(b) + Tensor::outer(c)) *
                            (area / 12);
  }
  for (size_t i = 0; i < corners.size(); ++i)
    sides_.push_back({corners[i], corners[(i + 1) % corners.size()] - corners[i]});
}

Precise Patch::x_axis(Precise normal) const {
  constexpr size_t most_tries = 32;
  std::vector<Precise> ways;
  for (const auto& [corner, way] : sides_) ways.push_back(way - normal * dot(way, normal));
  std::ranges::stable_sort(ways, std::greater(), [](Precise way) { return dot(way, way); });
  const auto width = [&](Precise along) {
    const auto [low, high] =
        std::ranges::minmax(sides_, {}, [&](const auto& side) { return dot(side[0], along); });
    return dot(high[0] - low[0], along);
  };
  Precise best = across(normal);
  double least = width(best) * width(cross(normal, best));
  for (const Precise way : std::span(ways).first(std::min(ways.size(), most_tries))) {
    const Precise along = normalize(way);
    const double area = width(along) * width(cross(normal, along));
    if (area > 0 && area < least) std::tie(best, least) = std::pair(along, area);
  }
  return best;
}

Meeting Patch::summary(Precise between) const {
  Precise normal = normalize(length(normals_) > 1e-3 * area_ ? normals_ : between);
  if (dot(normal, normal) == 0) normal = {0, 0, 1};
  const Precise x = x_axis(normal), y = cross(normal, x);
  const auto side = [&](Precise along) {
    return float(std::sqrt(std::max(12 * dot(along, spread() * along) / area_, 1e-8)));
  };
  const Rotation tilt = rotation_from_z(normal.rounded());
  const Precise untilted = turned(inverse(tilt), x);
  return {.center = (origin_ + first_ * (1 / area_)).rounded(),
          .frame = normalize(tilt * turn_by({0, 0, float(std::atan2(untilted.y, untilted.x))})),
          .area = float(area_),
          .outline = {side(x), side(y), 0}};
}

}  // namespace scree::physics
