// The method is Lee and Preparata's: diagonals at the corners that point up or down into the face leave
// pieces that each run from top to bottom, and a stack cuts those. Only the choice of diagonals trusts the
// geometry, so a face that crosses itself still gets triangles that fit together.
#include "core/mesh/polygon_sweep.hpp"

#include <algorithm>
#include <set>

#include "core/base/cancel_poll.hpp"
#include "core/mesh/precise.hpp"

namespace scree {
namespace {

using Corners = PolygonCutter::Corners;

using Place = Flat;
using Places = std::vector<Place>;

/// The corners as seen along the axis nearest to the normal, counterclockwise. Dropping an axis rounds
/// nothing.
Places flatten(View<Vector> positions, std::span<const int32_t> points) {
  const auto at = [&](size_t corner, int axis) -> double {
    const float value = positions[points[corner]][axis % 3];
    return std::isfinite(value) ? value : 0;
  };
  const auto seen_along = [&](size_t corner, int axis) {
    return Place{at(corner, axis + 1), at(corner, axis + 2)};
  };
  std::array<double, 3> areas{};
  for (int axis = 0; axis < 3; ++axis) {
    for (size_t i = 2; i < points.size(); ++i)
      areas[axis] += turn(seen_along(0, axis), seen_along(i - 1, axis), seen_along(i, axis));
  }
  const auto axis = static_cast<int>(
      std::ranges::max_element(areas, {}, [](double area) { return std::abs(area); }) - areas.begin());
  Places places(points.size());
  for (size_t i = 0; i < points.size(); ++i) {
    places[i] = seen_along(i, axis);
    if (areas[axis] < 0) places[i].x = -places[i].x;
  }
  return places;
}

/// Cuts off the corners that repeat a neighbor or turn straight back, and returns the others.
std::vector<int32_t> without_spikes(const Places& places, std::vector<Corners>& triangles) {
  const auto is_spike = [&](int32_t before, int32_t tip, int32_t after) {
    const Place a = places[before], b = places[tip], c = places[after];
    if (turn(a, b, c) != 0 || (b.x - a.x) * (c.x - b.x) + (b.y - a.y) * (c.y - b.y) > 0) return false;
    triangles.push_back({before, tip, after});
    return true;
  };
  std::vector<int32_t> ring;
  for (int32_t i = 0; i < std::ssize(places); ++i) {
    while (ring.size() >= 2 && is_spike(ring[ring.size() - 2], ring.back(), i)) ring.pop_back();
    ring.push_back(i);
  }
  size_t first = 0;
  while (ring.size() - first > 2) {
    if (is_spike(ring[ring.size() - 2], ring.back(), ring[first])) {
      ring.pop_back();
    } else if (is_spike(ring.back(), ring[first], ring[first + 1])) {
      ++first;
    } else {
      break;
    }
  }
  ring.erase(ring.begin(), ring.begin() + static_cast<ptrdiff_t>(first));
  return ring;
}

/// Moves each corner into the face by far less than a float can tell, so that sides which touch come apart.
Places drawn_in(const Places& places) {
  double extent = 0;
  for (const Place& place : places)
    extent = std::max({extent, std::abs(place.x - places[0].x), std::abs(place.y - places[0].y)});
  const auto direction = [](Place from, Place to) {
    const double length = std::hypot(to.x - from.x, to.y - from.y);
    return Place{(to.x - from.x) / length, (to.y - from.y) / length};
  };
  const size_t size = places.size();
  Places moved(size);
  for (size_t i = 0; i < size; ++i) {
    const Place in = direction(places[(i + size - 1) % size], places[i]),
                out = direction(places[i], places[(i + 1) % size]);
    // Both sides move by the same distance, unless the corner is very sharp.
    const double step = 1e-12 * extent / std::max(1 + in.x * out.x + in.y * out.y, 1e-8);
    moved[i] = {places[i].x - places[0].x - step * (in.y + out.y),
                places[i].y - places[0].y + step * (in.x + out.x)};
  }
  return moved;
}

class MonotoneSweep {
 public:
  /// The sweep goes by `places`. Whether a triangle has an area is judged by `exact`.
  MonotoneSweep(const Places& places, const Places& exact)
      : places_(places), exact_(exact), size_(static_cast<int32_t>(places.size())), ranks_(places.size()) {}

  std::vector<Corners> run() {
    std::vector<std::pair<int32_t, int32_t>> diagonals = find_diagonals();
    // By their later corner, and of those the shortest first, so that each closes a piece on the stack.
    std::ranges::sort(diagonals, {}, [](const auto& ends) { return std::pair(ends.second, -ends.first); });
    std::vector<int32_t> open;
    auto diagonal = diagonals.begin();
    for (int32_t corner = 0; corner < size_; ++corner) {
      open.push_back(corner);
      for (; diagonal != diagonals.end() && diagonal->second == corner; ++diagonal) {
        const auto from = std::ranges::lower_bound(open, diagonal->first);
        if (*from != diagonal->first || open.end() - from < 3) continue;
        cut_piece({from, open.end()});
        open.erase(from + 1, open.end() - 1);
      }
    }
    if (open.size() >= 3) cut_piece(open);
    return std::move(triangles_);
  }

 private:
  struct Corner {
    int32_t index;
  };

  /// The order from left to right of the sides that the sweep line crosses. A side is named for its upper
  /// end.
  struct LeftOf {
    using is_transparent = void;
    /// Positive if the corner lies to the right of the side.
    double side_of(int32_t side, int32_t corner) const {
      return turn(sweep->places_[side], sweep->places_[sweep->next(side)], sweep->places_[corner]);
    }
    bool operator()(int32_t a, int32_t b) const {
      const bool b_is_later = sweep->is_above(a, b);
      const int32_t earlier = b_is_later ? a : b, later = b_is_later ? b : a;
      double side = side_of(earlier, later);
      if (side == 0) side = side_of(earlier, sweep->next(later));
      return b_is_later ? side > 0 : side < 0;
    }
    bool operator()(int32_t side, Corner corner) const { return side_of(side, corner.index) > 0; }

    const MonotoneSweep* sweep;
  };

  int32_t next(int32_t corner) const { return corner + 1 < size_ ? corner + 1 : 0; }
  int32_t previous(int32_t corner) const { return (corner > 0 ? corner : size_) - 1; }
  bool is_above(int32_t a, int32_t b) const { return ranks_[a] < ranks_[b]; }

  std::vector<int32_t> from_the_top() {
    struct Key {
      Place place;
      int32_t corner;
    };
    std::vector<Key> keys(size_);
    for (int32_t i = 0; i < size_; ++i) keys[i] = {places_[i], i};
    std::ranges::stable_sort(keys, polling(poll_, [](const Key& a, const Key& b) {
                               return a.place.y != b.place.y ? a.place.y > b.place.y : a.place.x < b.place.x;
                             }));
    std::vector<int32_t> order(size_);
    for (int32_t rank = 0; rank < size_; ++rank) ranks_[order[rank] = keys[rank].corner] = rank;
    return order;
  }

  std::vector<std::pair<int32_t, int32_t>> find_diagonals() {
    // Only the sides with the face to their right. Each has a helper: the last corner that it had in sight.
    std::multiset<int32_t, LeftOf> sides(LeftOf{this});
    std::vector<std::multiset<int32_t, LeftOf>::iterator> entries(size_);
    std::vector<int32_t> helpers(size_);
    std::vector<bool> merges(size_);
    std::vector<std::pair<int32_t, int32_t>> diagonals;
    for (const int32_t corner : from_the_top()) {
      poll_();
      const int32_t before = previous(corner), after = next(corner);
      const bool comes_down = is_above(before, corner), goes_down = is_above(corner, after);
      const bool is_reflex = turn(places_[before], places_[corner], places_[after]) < 0;
      const auto connect = [&](int32_t side, bool always) {
        if (always || merges[helpers[side]]) diagonals.emplace_back(std::minmax(helpers[side], corner));
      };
      auto hint = sides.end();
      if (comes_down) {
        connect(before, false);
        hint = sides.erase(entries[before]);
      }
      merges[corner] = comes_down && !goes_down && is_reflex;
      if (comes_down == goes_down ? !comes_down : is_reflex) {
        if (const auto right = sides.lower_bound(Corner{corner}); right != sides.begin()) {
          connect(*std::prev(right), goes_down);
          helpers[*std::prev(right)] = corner;
        }
      }
      if (goes_down) {
        entries[corner] = sides.insert(hint, corner);
        helpers[corner] = corner;
      }
    }
    return diagonals;
  }

  /// Goes down the piece's two chains at once. The stack holds the corners that still wait for triangles.
  void cut_piece(std::span<const int32_t> piece) {
    const size_t size = piece.size();
    const size_t top =
        std::ranges::min_element(piece, {}, [&](int32_t corner) { return ranks_[corner]; }) - piece.begin();
    size_t left = (top + 1) % size, right = (top + size - 1) % size;
    stack_.assign(1, piece[top]);
    bool stack_is_left = false;
    for (size_t taken = 1; taken < size; ++taken) {
      poll_();
      const bool is_last = taken + 1 == size;
      const bool is_left = is_last ? !stack_is_left : is_above(piece[left], piece[right]);
      const int32_t corner = piece[is_left ? left : right];
      (is_left ? left : right) = is_left ? (left + 1) % size : (right + size - 1) % size;
      const auto triangle_at = [&](size_t i) {
        return stack_is_left ? Corners{stack_[i - 1], stack_[i], corner}
                             : Corners{stack_[i], stack_[i - 1], corner};
      };
      if (is_left != stack_is_left) {
        for (size_t i = 1; i < stack_.size(); ++i) triangles_.push_back(triangle_at(i));
        stack_.erase(stack_.begin(), stack_.end() - 1);
      }
      for (; stack_.size() > 1; stack_.pop_back()) {
        const Corners ear = triangle_at(stack_.size() - 1);
        if (turn(exact_[ear[0]], exact_[ear[1]], exact_[ear[2]]) <= 0) break;
        triangles_.push_back(ear);
      }
      stack_.push_back(corner);
      stack_is_left = is_left;
    }
  }

  const Places &places_, &exact_;
  int32_t size_;
  /// Each corner's place in the order from the top down.
  std::vector<int32_t> ranks_;
  std::vector<int32_t> stack_;
  std::vector<Corners> triangles_;
  CancelPoll poll_;
};

/// The signed areas add up to the face's, so the triangles cover it exactly if this is 0.
double area_turned_over(const Places& places, std::span<const Corners> triangles) {
  double area = 0;
  for (const auto& [a, b, c] : triangles) area -= std::min(turn(places[a], places[b], places[c]), 0.0);
  return area;
}

}  // namespace

std::vector<Corners> sweep_polygon(View<Vector> positions, std::span<const int32_t> points) {
  constexpr size_t bytes_per_corner = 160;
  require_memory(points.size() * bytes_per_corner);
  std::vector<Corners> triangles;
  triangles.reserve(points.size() - 2);
  Places places = flatten(positions, points);
  const std::vector<int32_t> ring = without_spikes(places, triangles);
  if (ring.size() < 3) return triangles;
  for (size_t i = 0; i < ring.size(); ++i) places[i] = places[ring[i]];
  places.resize(ring.size());

  std::vector<Corners> best = MonotoneSweep(places, places).run();
  if (const double fault = area_turned_over(places, best); fault > 0) {
    std::vector<Corners> second = MonotoneSweep(drawn_in(places), places).run();
    if (area_turned_over(places, second) < fault) best = std::move(second);
  }
  for (const auto& [a, b, c] : best) triangles.push_back({ring[a], ring[b], ring[c]});
  return triangles;
}

}  // namespace scree
