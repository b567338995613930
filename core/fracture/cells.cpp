// Each cell starts as the box. While one of its corners is nearer to another site, that site's wall cuts it.
#include "core/fracture/cells.hpp"

#include "core/base/execution.hpp"
#include "core/base/parallel.hpp"
#include "core/spatial/segment_scene.hpp"

namespace scree {
namespace {

/// A convex solid as its corners and edges. It only tells which walls matter, so it need not be exact.
class Polytope {
 public:
  struct Corner {
    Precise place;
    /// The three planes that meet there. An edge joins two corners that share two.
    std::array<int32_t, 3> planes;
    bool is_checked = false;
  };

  Polytope(Precise low, Precise high) {
    for (int i = 0; i < 8; ++i) {
      const int x = i % 2, y = i / 2 % 2, z = i / 4;
      corners.push_back(
          {{(x != 0 ? high : low).x, (y != 0 ? high : low).y, (z != 0 ? high : low).z}, {x, 2 + y, 4 + z}});
    }
  }

  void clip(Precise origin, Precise normal) {
    const auto height = [&](const Corner& corner) { return dot(corner.place - origin, normal); };
    const auto first_gone = std::stable_partition(corners.begin(), corners.end(),
                                                  [&](const Corner& c) { return height(c) <= 0; });
    const std::vector<Corner> gone(first_gone, corners.end());
    corners.erase(first_gone, corners.end());
    for (size_t i = 0, kept = corners.size(); i < kept; ++i) {
      for (const Corner& far : gone) {
        const Corner near = corners[i];
        const auto is_shared = [&](int k) {
          return int(near.planes[k] == far.planes[0]) + int(near.planes[k] == far.planes[1]) +
                 int(near.planes[k] == far.planes[2]);
        };
        if (is_shared(0) + is_shared(1) + is_shared(2) != 2) continue;
        const std::array shared{near.planes[1 - is_shared(0)], near.planes[1 + is_shared(2)], plane_count_};
        corners.push_back(
            {near.place + (far.place - near.place) * (height(near) / (height(near) - height(far))), shared});
      }
    }
    ++plane_count_;
  }

  std::vector<Corner> corners;

 private:
  int32_t plane_count_ = 6;
};

class Sites {
 public:
  Sites(std::span<const Vector> sites, Vector stretch, Precise middle)
      : sites_(sites), stretch_(stretch), middle_(middle), view_(as_curves()), scene_(view_) {}

  Cell cell_of(int32_t site, Vector low, Vector high) const {
    if (nearest_to(sites_[site]) != site) return {};
    Polytope polytope(low, high);
    std::vector<int32_t> neighbors{site};
    for (auto corner = polytope.corners.begin(); corner != polytope.corners.end();) {
      const int32_t other = std::exchange(corner->is_checked, true) ? site : nearest_to(corner->place);
      if (std::ranges::count(neighbors, other) > 0) {
        ++corner;
        continue;
      }
      neighbors.push_back(other);
      // Rounding may have misled the search, so the corner is asked again if it stays.
      corner->is_checked = false;
      const Cell::Wall wall = wall_between(site, other);
      polytope.clip(wall.origin, wall.normal);
      corner = polytope.corners.begin();
    }
    Cell cell;
    for (const Polytope::Corner& corner : polytope.corners) {
      const Vector p = corner.place.rounded();
      cell.low = {std::min(cell.low.x, p.x), std::min(cell.low.y, p.y), std::min(cell.low.z, p.z)};
      cell.high = {std::max(cell.high.x, p.x), std::max(cell.high.y, p.y), std::max(cell.high.z, p.z)};
    }
    std::ranges::sort(neighbors, {}, [&](int32_t other) {
      return std::pair(length(even(sites_[other]) - even(sites_[site])), other);
    });
    for (const int32_t other : neighbors) {
      if (other != site) cell.walls.push_back(wall_between(site, other));
    }
    return cell;
  }

 private:
  Precise divided(Precise v) const { return {v.x / stretch_.x, v.y / stretch_.y, v.z / stretch_.z}; }
  /// In the space where distances count alike.
  Precise even(Precise place) const { return divided(place - middle_); }

  /// Each site is a curve of one point.
  CurvesView as_curves() const {
    std::vector<Vector> places;
    for (const Vector site : sites_) places.push_back(even(site).rounded());
    const Attributes points(places.size(), {{std::string(builtin::position.name), Array::of(places)}});
    return CurvesView(
        make_curves(points, Array::filled(places.size(), int32_t{1}), Array::filled(places.size(), false)));
  }
  int32_t nearest_to(Precise place) const {
    const std::optional<SegmentScene::Hit> hit = scene_.nearest(even(place).rounded());
    return hit ? hit->curve : 0;
  }
  Cell::Wall wall_between(int32_t site, int32_t other) const {
    const Precise a = sites_[site], b = sites_[other];
    return {((a + b) * 0.5).rounded(), normalize(divided(divided(b - a))).rounded()};
  }

  std::span<const Vector> sites_;
  Precise stretch_, middle_;
  CurvesView view_;
  SegmentScene scene_;
};

}  // namespace

std::vector<Cell> voronoi_cells(std::span<const Vector> sites, Vector stretch, Vector low, Vector high) {
  constexpr size_t bytes_per_cell = 512;
  require_memory(sites.size() * bytes_per_cell);
  const Sites all(sites, stretch, (Precise(low) + high) * 0.5);
  std::vector<Cell> cells(sites.size());
  parallel_for(cells.size(), 16, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) cells[i] = all.cell_of(static_cast<int32_t>(i), low, high);
  });
  return cells;
}

}  // namespace scree
