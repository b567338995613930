// The points of some cells and those around them, copied side by side, so that every point of those cells
// can test them in whole vectors with no gaps.
#pragma once

#include <array>
#include <bit>
#include <span>
#include <vector>

#include "core/spatial/neighbor_search.hpp"

namespace scree {

/// A point's coordinates. Those past the cloud's axes are zero.
using Place = std::array<float, max_dimensions>;

/// The planes of a cloud, with its distance: every part of a search rounds it in this same way.
struct Axes {
  explicit Axes(const Cloud& cloud) : planes(cloud.axes()) {}

  Place place_of(size_t point) const {
    Place place{};
    for (size_t a = 0; a < planes.size(); ++a) place[a] = planes[a][point];
    return place;
  }
  float squared_distance(size_t point, const Place& place) const {
    float sum = 0;
    for (size_t a = 0; a < planes.size(); ++a) {
      const float gap = planes[a][point] - place[a];
      sum += gap * gap;
    }
    return sum;
  }

  std::vector<const float*> planes;
};

struct PointRun {
  int32_t begin = 0, end = 0;
};

/// One thread's working copy.
class Candidates {
 public:
  Candidates(const Cloud& points, float squared_radius);

  void load(std::span<const PointRun> runs, size_t total) {
    load_places(runs, total);
    load_indices(runs, total);
  }
  /// Those within the radius, in rising order, but for `skipped`. The caller may edit them until its next
  /// call.
  std::span<int32_t> within(const Axes& queries, int32_t query, int32_t skipped);

  // The same in two passes. The first needs only the places, and the second only the indices.

  void load_places(std::span<const PointRun> runs, size_t total);
  void load_indices(std::span<const PointRun> runs, size_t total);
  /// Of the marks that say which of so many candidates are within the radius of one query.
  size_t mark_bytes(size_t total) const {
    return ((total + lanes_ - 1) >> std::countr_zero(lanes_)) * ((lanes_ + 7) / 8);
  }
  /// For each query in the run: the marks, and how many candidates lie within the radius.
  void test(const Axes& queries, PointRun run, uint8_t* marks, int32_t* counts) const;
  /// Removes the mark of a point that is in one of the runs.
  void unmark(std::span<const PointRun> runs, int32_t point, uint8_t* marks) const;
  /// Stores those that are marked, in rising order, and up to Array::padding words more. Without `out`, it
  /// uses room of its own, which the caller may edit until its next call.
  std::span<int32_t> list(const uint8_t* marks, int32_t* out = nullptr) const;

  /// What the SIMD kernels see. Each plane is `stride` long, with room for whole vectors past `size`.
  struct Planes {
    size_t dimensions = 0, size = 0, stride = 0;
    float squared_radius = 0;
    float* coordinates = nullptr;
    int32_t* indices = nullptr;
    int32_t* found = nullptr;
  };

 private:
  void make_room(size_t total);

  Axes points_;
  size_t point_count_, lanes_;
  Buffer buffer_;
  Planes planes_;
};

}  // namespace scree
