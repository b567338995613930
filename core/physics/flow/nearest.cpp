#include "core/physics/flow/nearest.hpp"

namespace scree::matter {
namespace {

/// Planes within 10° of each other are one.
constexpr float same_facing = 0.985F;

Quad weights_of_nearest_side(const TriangleCorners& corners) {
  Quad weights{};
  float least = INFINITY;
  for (size_t from = 0, to = 2; from < 3; to = from++) {
    const Quad side = corners[to] - corners[from];
    const float share = std::clamp(-dot(corners[from], side) / std::max(dot(side, side), 1e-30F), 0.0F, 1.0F);
    const Quad point = corners[from] + side * share;
    if (dot(point, point) >= least) continue;
    least = dot(point, point);
    weights = Quad{};
    weights[from] = 1 - share;
    weights[to] = share;
  }
  return weights;
}

/// Returns whether it still counts. In a hollow crease, the nearest point of the face ahead is on the face
/// underfoot. Then that face's own plane is taken.
bool look_past(const Nearest& kept, Nearest& other, float tolerance) {
  if (kept.whole != other.whole) return true;
  const auto height = [&](Quad point) { return dot(point, kept.normal) + kept.distance; };
  if (height(other.way()) <= tolerance) {
    const auto [a, b, c] = other.corners;
    if (dot(other.weights, other.weights) == 0 || std::max({height(a), height(b), height(c)}) <= tolerance)
      return false;
    const Quad facing = normalize(cross(b - a, c - a));
    other.normal = dot(facing, a) > 0 ? -facing : facing;
    other.distance = -dot(other.normal, a);
    if (dot(facing, facing) == 0 || other.distance < kept.distance ||
        dot(kept.way(), other.normal) + other.distance < -tolerance)
      return false;
  }
  return dot(kept.normal, other.normal) < same_facing;
}

}  // namespace

std::optional<Nearest> nearest_on(const TriangleCorners& corners, float reach, int32_t source) {
  const auto [a, b, c] = corners;
  const Quad area = cross(b - a, c - a);
  const float size = dot(area, area), height = dot(area, a);
  if (height * height > reach * reach * size) return std::nullopt;
  Quad weights{dot(cross(b, c - b), area), dot(cross(c, a - c), area), dot(cross(a, b - a), area)};
  const bool is_over = size > 1e-30F && std::min({weights[0], weights[1], weights[2]}) >= 0 &&
                       weights[0] + weights[1] + weights[2] > 0;
  weights = is_over ? weights / (weights[0] + weights[1] + weights[2]) : weights_of_nearest_side(corners);
  const Quad point = blend(corners, weights);
  if (!is_over && dot(point, point) > reach * reach) return std::nullopt;
  const Quad normal = is_over ? normalize(height > 0 ? -area : area) : normalize(-point);
  if (dot(normal, normal) == 0) return std::nullopt;
  return Nearest{normal, -dot(normal, point), source, 0, corners, weights};
}

void keep_distinct(std::vector<Nearest>& found, float tolerance) {
  size_t kept = 0;
  for (; kept < std::min(found.size(), most_planes); ++kept) {
    std::swap(found[kept], *std::ranges::min_element(std::span(found).subspan(kept), {}, &Nearest::distance));
    for (size_t i = found.size() - 1; i > kept; --i) {
      if (look_past(found[kept], found[i], tolerance)) continue;
      found[i] = found.back();
      found.pop_back();
    }
  }
  found.resize(kept);
}

}  // namespace scree::matter
