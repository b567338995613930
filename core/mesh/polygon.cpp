#include "core/mesh/polygon.hpp"

#include <algorithm>

#include "core/base/execution.hpp"
#include "core/mesh/polygon_sweep.hpp"

namespace scree {
namespace {

/// Whether the diagonal from the first corner has a triangle on each side.
bool is_plain_quad(View<Vector> positions, std::span<const int32_t> points) {
  const Vector normal = area_vector(positions, points), a = positions[points[0]], c = positions[points[2]];
  return dot(cross(positions[points[1]] - a, c - a), normal) > 0 &&
         dot(cross(positions[points[3]] - c, a - c), normal) >= 0;
}

}  // namespace

std::span<const PolygonCutter::Corners> PolygonCutter::cut(View<Vector> positions,
                                                           std::span<const int32_t> points) {
  triangles_.clear();
  // The usual faces get the triangles that clip_ears would give them, without its ring.
  if (points.size() == 3 || (points.size() == 4 && is_plain_quad(positions, points))) {
    static constexpr std::array<Corners, 2> fan{{{0, 1, 2}, {0, 2, 3}}};
    return std::span(fan).first(points.size() - 2);
  }
  if (!clip_ears(positions, points)) triangles_ = sweep_polygon(positions, points);
  return triangles_;
}

/// Quickest for ordinary faces, but each ear is tested against every reflex corner, so it gives up on a face
/// that takes too long. Where no ear is left, as in a face that crosses itself, it cuts any corner.
bool PolygonCutter::clip_ears(View<Vector> positions, std::span<const int32_t> points) {
  const auto size = static_cast<int32_t>(points.size());
  const Vector normal = area_vector(positions, points);
  const auto turn = [&](int32_t a, int32_t b, int32_t c) {
    const Vector from = positions[points[a]];
    return dot(cross(positions[points[b]] - from, positions[points[c]] - from), normal);
  };
  next_.resize(size);
  previous_.resize(size);
  reflex_.clear();
  for (int32_t i = 0; i < size; ++i) {
    next_[i] = (i + 1) % size;
    previous_[i] = (i + size - 1) % size;
    if (turn(previous_[i], i, next_[i]) < 0) reflex_.push_back(i);
  }
  int64_t tests_left = (int64_t{1} << 20U) + 4 * int64_t{size};
  const auto is_ear = [&](int32_t a, int32_t b, int32_t c) {
    return turn(a, b, c) > 0 && std::ranges::none_of(reflex_, [&](int32_t p) {
             --tests_left;
             const Vector place = positions[points[p]];
             const bool is_corner = place == positions[points[a]] || place == positions[points[b]] ||
                                    place == positions[points[c]];
             return !is_corner && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= 0;
           });
  };
  int32_t tip = 1;
  for (int32_t left = size, misses = 0; left > 2; tip = next_[tip]) {
    if (--tests_left < 0) return false;
    if (size > 64 && tip % 64 == 0) check_canceled();
    if (left > 3 && misses < left && !is_ear(previous_[tip], tip, next_[tip])) {
      ++misses;
      continue;
    }
    triangles_.push_back({previous_[tip], tip, next_[tip]});
    next_[previous_[tip]] = next_[tip];
    previous_[next_[tip]] = previous_[tip];
    // A cut that was forced tested nothing, but goes over the reflex corners all the same.
    if (misses >= left) tests_left -= std::ssize(reflex_);
    std::erase(reflex_, tip);
    if (misses < left) misses = 0;
    --left;
  }
  return true;
}

}  // namespace scree
