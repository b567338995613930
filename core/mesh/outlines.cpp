// Each hole is joined to what lies round it by a bridge there and back, which leaves one ring for each
// region. A ring that then touches itself is cut into triangles, and those are put together again as far as
// they can be. Only the choice of bridges and triangles trusts the geometry.
#include "core/mesh/outlines.hpp"

#include <numeric>
#include <set>

#include "core/base/cancel_poll.hpp"
#include "core/mesh/loops.hpp"
#include "core/mesh/polygon_sweep.hpp"

namespace scree {
namespace {

class Filler {
 public:
  Filler(std::span<const IndexPair> sides, View<Vector> positions, Precise normal)
      : sides_(sides), positions_(positions), flat_(normal) {}

  size_t run(FunctionRef<void(std::span<const int32_t>)> visit) {
    size_t left = find_loops();
    if (std::accumulate(areas_.begin(), areas_.end(), 0.0) < 0) {
      std::swap(flat_.across, flat_.up);
      left = find_loops();
    }
    if (std::ranges::any_of(areas_, [](double area) { return area < 0; })) bridge_holes();
    List<int32_t> ring, points;
    for_each_index(nodes_.size(), [&](int32_t first) {
      ring.clear();
      points.clear();
      for (int32_t node = first; nodes_[node].next >= 0; node = std::exchange(nodes_[node].next, -1)) {
        ring.push_back(nodes_[node].side);
        points.push_back(sides_[ring.back()].first);
      }
      if (has_repeats(points)) return visit_parts(ring, points, visit);
      if (!ring.empty()) visit(ring);
    });
    return left;
  }

 private:
  struct Node {
    int32_t side, next;
  };
  /// A corner as the sweep sees it. Of several in a row at one place, there is only the last.
  struct Corner {
    Flat place;
    int32_t previous, next, loop;
    /// The nodes by which the ring arrives at it and leaves it, which differ once a bridge stands there.
    int32_t arriving, leaving;
  };
  /// The last corner that the sweep saw in a gap between two sides, and whether the gap lies by its leaving
  /// side.
  struct Helper {
    int32_t corner;
    bool leaves;
  };

  Flat start_of(int32_t side) const { return flat_(positions_[sides_[side].first]); }
  Flat direction_of(int32_t side) const { return flat_(positions_[sides_[side].second]) - start_of(side); }

  size_t find_loops() {
    nodes_.clear();
    areas_.clear();
    // The sharpest turn to the left keeps to one region. Turning straight back comes last.
    const auto cost = [&](int32_t side, int32_t next) {
      const Flat in = direction_of(side), out = direction_of(next);
      return cross(in, out) == 0 && dot(in, out) < 0 ? 4 : -std::atan2(cross(in, out), dot(in, out));
    };
    List<int32_t> loop;
    return for_each_closed_path(sides_, cost, [&](std::span<const int32_t> path) {
      const auto goes_back = [&](int32_t side, int32_t next) {
        return sides_[side].first == sides_[next].second;
      };
      loop.clear();
      for (const int32_t side : path) {
        if (!loop.empty() && goes_back(loop.back(), side)) {
          loop.pop_back();
        } else {
          loop.push_back(side);
        }
      }
      std::span<const int32_t> kept = loop;
      while (kept.size() >= 2 && goes_back(kept.back(), kept[0])) kept = kept.subspan(1, kept.size() - 2);
      if (kept.empty()) return;
      const int32_t first = nodes_.count();
      double area = 0;
      for (const int32_t side : kept) {
        area += cross(start_of(side) - start_of(kept[0]), direction_of(side));
        nodes_.push_back({side, nodes_.count() + 1});
      }
      nodes_.back().next = first;
      areas_.push_back(area);
    });
  }

  /// Each is moved into its region by far less than a float can tell, so that outlines which touch come
  /// apart.
  List<Corner> corners_to_sweep() const {
    List<Corner> corners;
    const Flat origin = start_of(nodes_[0].side);
    double extent = 0;
    for (int32_t node = 0, loop = 0, first = 0; node < nodes_.count(); ++node) {
      const Flat place = start_of(nodes_[node].side) - origin, ahead = direction_of(nodes_[node].side);
      extent = std::max({extent, std::abs(place.x), std::abs(place.y)});
      if (ahead.x != 0 || ahead.y != 0)
        corners.push_back({place, corners.count() - 1, corners.count() + 1, loop, node, node});
      if (nodes_[node].next > node) continue;
      if (corners.count() > first) {
        corners[first].previous = corners.count() - 1;
        corners.back().next = std::exchange(first, corners.count());
      }
      ++loop;
    }
    for (Corner& corner : corners) {
      const Flat in = normalize(direction_of(nodes_[corners[corner.previous].leaving].side)),
                 out = normalize(direction_of(nodes_[corner.leaving].side));
      const double step = 1e-12 * extent / std::max(1 + dot(in, out), 1e-6);
      corner.place = {corner.place.x - step * (in.y + out.y), corner.place.y + step * (in.x + out.x)};
    }
    return corners;
  }

  /// Sweeps from the top down. The top of a hole can see the last corner that was met in its gap.
  void bridge_holes() {
    constexpr size_t bytes_per_node = 64;
    require_memory(nodes_.size() * bytes_per_node);
    const List<Corner> corners = corners_to_sweep();
    const auto is_above = [&](int32_t a, int32_t b) {
      return std::tuple(corners[b].place.y, corners[a].place.x, a) <
             std::tuple(corners[a].place.y, corners[b].place.x, b);
    };
    const List<int32_t> order(corners.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, polling(poll_, is_above));

    // The sides that run down, which have their gaps to the right, from left to right. Each is named for its
    // top.
    const auto right_of = [&](int32_t side, int32_t corner) {
      return turn(corners[side].place, corners[corners[side].next].place, corners[corner].place);
    };
    const auto is_left_of = [&](int32_t a, int32_t b) {
      return is_above(a, b) ? right_of(a, b) > 0 : right_of(b, a) < 0;
    };
    std::multiset<int32_t, decltype(is_left_of)> active(is_left_of);
    std::vector<decltype(active)::iterator> entries(corners.size());
    const List<Helper> helpers(corners.size());
    const List<bool> is_seen(areas_.size(), false);
    for (const int32_t at : order) {
      poll_();
      Corner& corner = corners[at];
      const bool comes_down = is_above(corner.previous, at), goes_down = is_above(at, corner.next);
      const bool starts_hole = !std::exchange(is_seen[corner.loop], true) && areas_[corner.loop] < 0;
      const bool is_reflex =
          turn(corners[corner.previous].place, corner.place, corners[corner.next].place) < 0;
      if (comes_down) active.erase(entries[corner.previous]);
      if (starts_hole || (comes_down == goes_down ? !comes_down : is_reflex)) {
        if (const auto right = active.lower_bound(at); right != active.begin()) {
          Helper& helper = helpers[*std::prev(right)];
          if (starts_hole) bridge(corners[helper.corner], helper.leaves, corner);
          helper = {at, false};
        }
      }
      if (!goes_down) continue;
      entries[at] = active.insert(at);
      helpers[at] = {at, true};
    }
  }

  void bridge(Corner& outer, bool by_leaving_side, Corner& hole) {
    const int32_t from = by_leaving_side ? outer.leaving : outer.arriving, back = nodes_.count();
    nodes_.push_back(nodes_[from]);
    nodes_.push_back(nodes_[hole.arriving]);
    nodes_[from].next = hole.leaving = back + 1;
    nodes_[hole.arriving].next = back;
    if (outer.leaving == from) outer.leaving = back;
  }

  /// Grows each face from a triangle, by every neighbor whose far point it does not have yet.
  void visit_parts(std::span<const int32_t> ring, std::span<const int32_t> points,
                   FunctionRef<void(std::span<const int32_t>)> visit) {
    const std::vector<PolygonCutter::Corners> triangles = sweep_polygon(positions_, points);
    // The corners of the triangles are counted through, and so are the sides that start at them.
    const auto place_of = [&](int32_t side) { return triangles[side / 3][side % 3]; };
    const auto after = [](int32_t side) { return side % 3 < 2 ? side + 1 : side - 2; };
    List<IndexPair> pairs(3 * triangles.size());
    for_each_index(pairs.size(), [&](int32_t side) {
      pairs[side] = IndexPair::unordered(place_of(side), place_of(after(side)));
    });
    const List<int32_t> twins = first_equal(pairs, ring.size());
    for_each_index(twins.size(), [&](int32_t side) {
      if (twins[side] < side) twins[twins[side]] = side;
    });
    pairs.resize(points.size());
    for_each_index(points.size(), [&](int32_t place) {
      pairs[place] = {points[place] % int32_t(points.size()), points[place]};
    });
    const List<int32_t> first_places = first_equal(pairs, points.size());

    const List<int32_t> face_of_point(points.size(), -1);
    const auto face_at = [&](int32_t side) -> int32_t& {
      return face_of_point[first_places[place_of(side)]];
    };
    const List<bool> is_taken(triangles.size(), false);
    List<int32_t> waiting, face;
    for_each_index(triangles.size(), [&](int32_t seed) {
      const auto [a, b, c] = triangles[seed];
      if (is_taken[seed] || has_repeats(std::array{points[a], points[b], points[c]})) return;
      is_taken[seed] = true;
      for (int32_t side = 3 * seed + 2; side >= 3 * seed; --side) {
        face_at(side) = seed;
        waiting.push_back(side);
      }
      face.clear();
      while (!waiting.empty()) {
        poll_();
        const int32_t side = waiting.pop_back(), twin = twins[side], far = after(after(twin));
        if (is_taken[twin / 3] || face_at(far) == seed) {
          face.push_back(ring[place_of(side)]);
          continue;
        }
        is_taken[twin / 3] = true;
        face_at(far) = seed;
        waiting.push_back(far);
        waiting.push_back(after(twin));
      }
      visit(face);
    });
  }

  std::span<const IndexPair> sides_;
  View<Vector> positions_;
  Projection flat_;
  /// The rings. Until there are bridges, each loop's nodes follow each other.
  List<Node> nodes_;
  /// By loop.
  List<double> areas_;
  CancelPoll poll_;
};

}  // namespace

size_t fill_outlines(std::span<const IndexPair> sides, View<Vector> positions, Precise normal,
                     FunctionRef<void(std::span<const int32_t>)> visit) {
  return Filler(sides, positions, normal).run(visit);
}

}  // namespace scree
