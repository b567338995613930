#include "core/physics/matter/primitives.hpp"

#include <cstring>

#include "core/base/parallel.hpp"

namespace scree::matter {
namespace {

/// Stores each axis of four vectors in its plane, from that lane on.
void scatter(const std::array<Quad, 4>& of, std::array<std::array<float, batch_size>, 3>& planes,
             size_t lane) {
  const std::array<Quad, 4> axes = transposed(of.data());
#pragma GCC unroll 3
  for (size_t axis = 0; axis < 3; ++axis) std::memcpy(&planes[axis][lane], &axes[axis], sizeof(Quad));
}

}  // namespace

template <size_t corners>
Primitives::Run Primitives::finish_run() {
  const Run run{batches_.size(), batches_.size() + range_count(members_.size(), batch_size)};
  batches_.reserve(std::bit_ceil(std::max<size_t>(run.end, 1024)));
  batches_.resize(run.end);
  for (size_t first = 0; first < members_.size(); first += batch_size) {
    Boxes& batch = batches_[run.begin + first / batch_size];
    const size_t size = std::min(members_.size() - first, batch_size);
    Span all;
    uint32_t new_lanes = 0;
    for (size_t lane = 0; lane < batch_size; lane += 4) {
      std::array<Quad, 4> lows{}, highs{};
#pragma GCC unroll 4
      for (size_t k = 0; k < 4; ++k) {
        const Corners& points = members_[first + std::min(lane + k, size - 1)];
        Span own = bounds_[points[0]];
#pragma GCC unroll 3
        for (size_t i = 0; i < 3; ++i) {
          batch.points[i][lane + k] = points[i];
          if (i >= corners) continue;
          if (i > 0) own.add(bounds_[points[i]]);
          new_lanes |= uint32_t(is_new_[points[i]]) << (lane + k);
        }
        all.add(own);
        lows[k] = own.low;
        highs[k] = own.high;
      }
      scatter(lows, batch.low, lane);
      scatter(highs, batch.high, lane);
    }
    batch.bounds = all;
    batch.size = uint32_t(size);
    batch.new_lanes = new_lanes & ((1U << size) - 1);
  }
  members_.clear();
  return run;
}

Primitives::Group Primitives::add(std::span<const Facet> facets) {
  Group group;
  for (const bool is_lone : {false, true}) {
    for (const Facet& facet : facets) {
      for (unsigned left = (facet.size == 1) == is_lone ? facet.own_points : 0; left != 0; left &= left - 1) {
        const int32_t point = facet.points[std::countr_zero(left)];
        members_.push_back({point, point, point});
      }
    }
    (is_lone ? group.lone_points : group.points) = finish_run<1>();
  }
  for (const Facet& facet : facets) {
    for (unsigned left = facet.own_sides; left != 0; left &= left - 1) {
      const auto [a, b] = facet.side(std::countr_zero(left));
      members_.push_back({a, b, b});
    }
  }
  group.sides = finish_run<2>();
  for (const Facet& facet : facets) members_.push_back(facet.points);
  group.faces = finish_run<3>();
  return group;
}

}  // namespace scree::matter
