// The points of some cells and those around them, copied side by side, so that every point of those cells
// can test them in whole vectors with no gaps.
#pragma once

#include <array>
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

  void load(std::span<const PointRun> runs, size_t total);
  /// For each query in the run: how many candidates lie within the radius.
  void count(const Axes& queries, PointRun run, int32_t* counts) const;
  /// Those within the radius, in rising order, but for `skipped`. The caller may edit them until its next
  /// call.
  std::span<int32_t> within(const Axes& queries, int32_t query, int32_t skipped);

  /// What the SIMD kernels see. Each plane is `stride` long, with room for whole vectors past `size`.
  struct Planes {
    size_t dimensions = 0, size = 0, stride = 0;
    float squared_radius = 0;
    float* coordinates = nullptr;
    int32_t* indices = nullptr;
    int32_t* found = nullptr;
  };

 private:
  Axes points_;
  size_t point_count_;
  Buffer buffer_;
  Planes planes_;
};

}  // namespace scree
