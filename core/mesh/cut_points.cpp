#include "core/mesh/cut_points.hpp"

#include <bit>

#include "core/base/hash.hpp"

namespace scree::cutting {

CutPoints::CutPoints(const LeanMesh& mesh, Vector origin, Vector normal, Blends& blends)
    : mesh_(mesh),
      blends_(blends),
      positions_(mesh.positions.view<Vector>()),
      old_count_(mesh.point_sources.count()),
      origin_(origin),
      normal_(normalize(Precise(normal))) {
  const auto [low, high] = mesh.bounds;
  const double diagonal = length(Precise(high) - Precise(low));
  flatness_ = 2 * float_grain * (diagonal + length(Precise(low)));
  const auto rounding_at = [&](Precise position) {
    double size = diagonal;
    for (int axis = 0; axis < 3; ++axis)
      size += std::abs(normal_[axis]) * std::max(std::abs(position[axis]), std::abs(origin_[axis]));
    return float_grain * size;
  };
  const double most_rounding = rounding_at(low) + rounding_at(high);
  places_.reserve(2 * size_t(old_count_));
  places_.resize(old_count_);
  uint8_t* const places = places_.data();
  unsigned whole = On;
  // Local copies: a store of a byte may alias the members, so they would be read again for each point.
  const View<Vector> view = positions_;
  const Precise from = origin_, up = normal_;
  for (int32_t point = 0, count = old_count_; point < count; ++point) {
    const double height = dot(Precise(view[point]) - from, up);
    unsigned place = Above - unsigned(height < 0);
    if (std::abs(height) <= most_rounding) [[unlikely]] {
      if (std::abs(height) <= rounding_at(view[point])) place = On;
      touches_ = touches_ || place == On;
    }
    places[point] = uint8_t(place);
    whole |= place;
  }
  check_canceled();
  whole_ = Place(whole);
  if (whole_ != Across) return;
  buckets_ = List<int32_t>(std::bit_ceil(size_t(old_count_)), -1);
  crossings_.reserve(80);
}

std::pair<int32_t, float> CutPoints::crossing(int32_t a, int32_t b) {
  const int32_t low = places_[a] == Below ? a : b, high = places_[a] == Below ? b : a;
  int32_t& bucket = buckets_[hash_combine(low, high) & (buckets_.size() - 1)];
  int32_t found = bucket;
  while (found >= 0 && (crossings_[found].low != low || crossings_[found].high != high))
    found = crossings_[found].earlier;
  if (found < 0) {
    const Precise from = positions_[low], to = positions_[high];
    const double t = height_of(from) / (height_of(from) - height_of(to));
    const Precise place = from + (to - from) * t;
    // A plane across an axis gives its points that coordinate exactly.
    const auto along = [&](int axis) {
      return float(std::abs(normal_[axis]) == 1 ? origin_[axis] : place[axis]);
    };
    found = crossings_.count();
    crossings_.push_back({{along(0), along(1), along(2)},
                          blends_.add(mesh_.point_sources[low], mesh_.point_sources[high], float(t)),
                          low,
                          high,
                          std::exchange(bucket, found),
                          float(t)});
    places_.push_back(On);
  }
  const float t = crossings_[found].t;
  return {old_count_ + found, a == low ? t : 1 - t};
}

Array CutPoints::all_positions() const {
  Array positions(Type::Vector, places_.size());
  const EditView<Vector> out = positions.edit<Vector>();
  for_each_index(places_.size(), [&](int32_t point) { out.set(point, position_of(point)); });
  return positions;
}

}  // namespace scree::cutting
