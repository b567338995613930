#include "core/mesh/cut.hpp"

#include <numeric>
#include <unordered_map>

#include "core/base/parallel.hpp"
#include "core/mesh/cover.hpp"
#include "core/mesh/faces.hpp"
#include "core/mesh/loops.hpp"
#include "core/mesh/new_faces.hpp"
#include "core/mesh/outlines.hpp"

namespace scree {
namespace {

constexpr int below = 0, above = 1;
/// Where a point lies. The bits of a face's points together tell where that lies.
enum Place : uint8_t { On = 0, Below = 1, Above = 2, Across = 3 };

/// A new point or corner. Those are numbered after the old ones.
struct Between {
  int32_t from, to;
  float t;
};

/// A corner of a face or a piece of one, with the old edge that its side lies on, or -1.
struct Corner {
  int32_t point, source, edge;
};

/// A side of a half's face.
struct Side {
  int32_t face, corner, next;
  /// The face's first corner.
  int32_t first;
};

struct Half {
  void add(Corner corner) {
    faces.add_corner(corner.point, corner.source);
    corner_edges.push_back(corner.edge);
  }

  NewFaces faces;
  List<int32_t> corner_edges;
  /// The sides that have an end on the plane.
  List<Side> at_plane;
  /// Those of them that get a cap.
  List<Side> rim;
  size_t caps = 0;
  /// The points that were parted. Their copies are numbered after the new points.
  List<int32_t> copied;
};

class Cutter {
 public:
  Cutter(const MeshView& mesh, Vector origin, Vector normal)
      : mesh_(mesh),
        origin_(origin),
        normal_(normalize(Precise(normal))),
        corner_edges_(mesh.topology.corner_edges()) {}

  Cut run(bool caps, bool wants_above) {
    Cut cut;
    const Place whole = place_points();
    if (whole != Across) {
      cut.halves[whole == Above ? below : above] = keep_faces(mesh_, corner_edges_, {});
      return cut;
    }
    cut_faces();
    cut_loose_edges();
    Array positions(Type::Vector, places_.size());
    const EditView<Vector> out = positions.edit<Vector>();
    for_each_index(places_.size(), [&](int32_t point) { out.set(point, position_of(point)); });
    if (caps) find_rims(positions.view<Vector>());
    for (const int side : {below, above}) {
      if (side == above && !wants_above) break;
      if (caps) cut.uncapped = std::max(cut.uncapped, add_caps(side, positions.view<Vector>()));
      if (caps && touches_points_) part_fans(halves_[side]);
      cut.halves[side] = finish(side, positions);
    }
    return cut;
  }

 private:
  double height_of(Precise position) const { return dot(position - origin_, normal_); }
  Vector position_of(int32_t point) const {
    return point < mesh_.point_count ? mesh_.positions[point] : new_positions_[point - mesh_.point_count];
  }

  Place place_points() {
    const auto [low, high] = bounds_of(mesh_);
    const double diagonal = length(Precise(high) - Precise(low));
    flatness_ = 2 * float_grain * (diagonal + length(Precise(low)));
    places_.resize(mesh_.point_count);
    uint8_t whole = On;
    for_each_index(mesh_.point_count, [&](int32_t point) {
      const Precise position = mesh_.positions[point];
      double size = diagonal;
      for (int axis = 0; axis < 3; ++axis)
        size += std::abs(normal_[axis]) * std::max(std::abs(position[axis]), std::abs(origin_[axis]));
      const double height = height_of(position);
      whole |= places_[point] = std::abs(height) <= float_grain * size ? On : height < 0 ? Below : Above;
      touches_points_ = touches_points_ || places_[point] == On;
    });
    return Place(whole);
  }

  /// The point at which the plane meets the line between two that lie on either side of it, and how far along
  /// that is.
  std::pair<int32_t, float> crossing(int32_t a, int32_t b) {
    const int32_t low = places_[a] == Below ? a : b, high = places_[a] == Below ? b : a;
    const auto [entry, is_new] =
        crossings_.try_emplace(uint64_t(low) << 32U | uint64_t(high), places_.count());
    if (is_new) {
      const Precise from = mesh_.positions[low], to = mesh_.positions[high];
      const double t = height_of(from) / (height_of(from) - height_of(to));
      const Precise place = from + (to - from) * t;
      // A plane across an axis gives its points that coordinate exactly.
      const auto along = [&](int axis) {
        return float(std::abs(normal_[axis]) == 1 ? origin_[axis] : place[axis]);
      };
      new_positions_.push_back({along(0), along(1), along(2)});
      new_points_.push_back({low, high, float(t)});
      places_.push_back(On);
    }
    const float t = new_points_[entry->second - mesh_.point_count].t;
    return {entry->second, a == low ? t : 1 - t};
  }

  void end_face(Half& half, int32_t source) {
    const int32_t first = half.faces.ended, end = half.faces.corner_points.count();
    for (int32_t corner = first; corner < end; ++corner) {
      const int32_t next = corner + 1 < end ? corner + 1 : first;
      if (places_[half.faces.corner_points[corner]] == On || places_[half.faces.corner_points[next]] == On)
        half.at_plane.push_back({half.faces.corner_counts.count(), corner, next, first});
    }
    half.faces.end_face(source);
  }

  /// Where each face lies. One in the plane belongs to the solid behind it. If it is too thin to look either
  /// way, it goes with its neighbors.
  List<uint8_t> place_faces() const {
    List<uint8_t> places(mesh_.face_count());
    List<int32_t> slivers;
    for_each_index(places.size(), [&](int32_t face) {
      const auto points = mesh_.points_of(face);
      places[face] = On;
      for (const int32_t point : points) places[face] |= places_[point];
      if (places[face] != On) return;
      double reach = 0;
      for (const int32_t point : points)
        reach =
            std::max(reach, length(Precise(mesh_.positions[point]) - Precise(mesh_.positions[points[0]])));
      const double area = dot(precise_area(mesh_.positions, points), normal_);
      if (std::abs(area) <= flatness_ * reach) return slivers.push_back(face);
      places[face] = area > 0 ? Below : Above;
    });
    if (slivers.empty()) return places;

    const Adjacency faces =
        Adjacency::collect(mesh_.edge_count(), corner_edges_.size(), [&](const auto& visit) {
          mesh_.topology.for_each_side([&](int32_t face, int32_t corner, int32_t) {
            if (corner_edges_[corner] >= 0) visit(corner_edges_[corner], face);
          });
        });
    const auto for_each_neighbor = [&](int32_t face, const auto& visit) {
      mesh_.for_each_side(face, [&](int32_t corner, int32_t) {
        if (corner_edges_[corner] >= 0) std::ranges::for_each(faces.of(corner_edges_[corner]), visit);
      });
    };
    for (size_t i = 0; i < slivers.size(); ++i) {
      const int32_t face = slivers[i];
      if (places[face] != On) continue;
      for_each_neighbor(face, [&](int32_t other) {
        if (places[other] == Below || places[other] == Above) places[face] = places[other];
      });
      if (places[face] == On) continue;
      for_each_neighbor(face, [&](int32_t other) {
        if (places[other] == On) slivers.push_back(other);
      });
    }
    return places;
  }

  bool is_flat(std::span<const int32_t> points, Precise normal) const {
    const Precise first = mesh_.positions[points[0]];
    return dot(normal, normal) > 0 && std::ranges::all_of(points, [&](int32_t point) {
             return std::abs(dot(Precise(mesh_.positions[point]) - first, normal)) <= flatness_;
           });
  }

  void cut_faces() {
    const List<uint8_t> places = place_faces();
    PolygonCover cutter;
    List<Corner> corners;
    for_each_index(mesh_.face_count(), [&](int32_t face) {
      const auto points = mesh_.points_of(face);
      const int32_t start = mesh_.face_starts[face], size = static_cast<int32_t>(points.size());
      const auto corner_at = [&](int32_t i) {
        return Corner{points[i], start + i, corner_edges_[start + i]};
      };
      if (places[face] != Across) {
        Half& half = halves_[places[face] == Above ? above : below];
        for (int32_t i = 0; i < size; ++i) half.add(corner_at(i));
        return end_face(half, face);
      }
      const Precise normal = normalize(precise_area(mesh_.positions, points));
      if (is_flat(points, normal) && !has_repeats(points)) {
        corners.clear();
        for (int32_t i = 0; i < size; ++i) corners.push_back(corner_at(i));
        return cut_polygon(face, corners, normal);
      }
      for (const auto& [a, b, c] : cutter.cut(mesh_.positions, points)) {
        if (has_repeats(std::array{points[a], points[b], points[c]})) continue;
        const auto side = [&](int32_t from, int32_t to) {
          return (from + 1) % size == to ? corner_at(from) : Corner{points[from], start + from, -1};
        };
        cut_polygon(face, std::array{side(a, b), side(b, c), side(c, a)},
                    precise_area(mesh_.positions, std::array{points[a], points[b], points[c]}));
      }
    });
  }

  /// The polygon is flat, and comes to no point twice.
  void cut_polygon(int32_t face, std::span<const Corner> corners, Precise normal) {
    ring_.clear();
    on_line_.clear();
    uint8_t place = On;
    for (size_t i = 0; i < corners.size(); ++i) {
      const Corner from = corners[i], to = corners[(i + 1) % corners.size()];
      place |= places_[from.point];
      ring_.push_back(from);
      if ((places_[from.point] | places_[to.point]) != Across) continue;
      const auto [point, t] = crossing(from.point, to.point);
      ring_.push_back({point, mesh_.corner_count() + new_corners_.count(), from.edge});
      new_corners_.push_back({from.source, to.source, t});
    }
    if (place != Across) {
      Half& half = halves_[place == Above || (place == On && dot(normal, normal_) < 0) ? above : below];
      for (const Corner corner : ring_) half.add(corner);
      return end_face(half, face);
    }
    for (int32_t i = 0; i < ring_.count(); ++i) {
      if (places_[ring_[i].point] == On) on_line_.push_back(i);
    }
    if (on_line_.size() > 2) return cut_concave(face, cross(normal, normal_));
    for (const auto& [first, last] :
         {std::pair(on_line_[0], on_line_[1]), std::pair(on_line_[1], on_line_[0])}) {
      Half& half = halves_[places_[ring_[after(first)].point] == Above ? above : below];
      for (int32_t i = first; i != last; i = after(i)) half.add(ring_[i]);
      half.add({ring_[last].point, ring_[last].source, -1});
      end_face(half, face);
    }
  }

  int32_t after(int32_t place) const { return place + 1 < ring_.count() ? place + 1 : 0; }

  /// Each side of the ring goes to a half. Chords along the line then close the lower half's sides, and so
  /// their reverses close the upper's, in whatever order the points on the line are taken. Chords run
  /// `forwards` below.
  void cut_concave(int32_t face, Precise forwards) {
    const auto rank_of = [&](int32_t i) {
      return std::pair(dot(Precise(position_of(ring_[i].point)), forwards), i);
    };
    std::array<List<IndexPair>, 2> sides;
    const List<int32_t> arrivals(ring_.size(), 0);
    for (int32_t i = 0; i < ring_.count(); ++i) {
      const unsigned place = places_[ring_[i].point] | places_[ring_[after(i)].point];
      const bool is_below = place == On ? rank_of(i) < rank_of(after(i)) : place == Below;
      sides[is_below ? below : above].push_back({i, after(i)});
      arrivals[i] -= int(is_below);
      arrivals[after(i)] += int(is_below);
    }
    std::ranges::sort(on_line_, {}, rank_of);
    for (int32_t k = 0, chords = 0; k + 1 < on_line_.count(); ++k) {
      chords += arrivals[on_line_[k]];
      for (int32_t chord = 0; chord < std::abs(chords); ++chord) {
        sides[chords > 0 ? below : above].push_back({on_line_[k], on_line_[k + 1]});
        sides[chords > 0 ? above : below].push_back({on_line_[k + 1], on_line_[k]});
      }
    }
    List<int32_t> places;
    for (const int side : {below, above}) {
      const auto add_pieces = [&](std::span<const int32_t> path) {
        places.clear();
        for (const int32_t i : path) places.push_back(sides[side][i].first);
        for_each_simple_loop(places, [&](std::span<const int32_t> loop) {
          for (const int32_t k : loop) {
            const auto [from, to] = sides[side][path[k]];
            halves_[side].add(
                {ring_[from].point, ring_[from].source, to == after(from) ? ring_[from].edge : -1});
          }
          end_face(halves_[side], face);
        });
      };
      for_each_closed_path(sides[side], [](int32_t, int32_t) { return 0.0; }, add_pieces);
    }
  }

  /// Also the points that are on no edge.
  void cut_loose_edges() {
    const List<bool> is_loose(mesh_.edge_count(), true), is_alone(mesh_.point_count, true);
    for (const int32_t edge : corner_edges_) {
      if (edge >= 0) is_loose[edge] = false;
    }
    for_each_index(mesh_.edge_count(), [&](int32_t edge) {
      const int32_t a = mesh_.first_ends[edge], b = mesh_.second_ends[edge];
      is_alone[a] = is_alone[b] = false;
      if (!is_loose[edge]) return;
      const unsigned place = places_[a] | places_[b];
      if (place != Across) return loose_[place == Above ? above : below].push_back({a, b, edge});
      const int32_t middle = crossing(a, b).first;
      loose_[places_[a] == Above ? above : below].push_back({a, middle, edge});
      loose_[places_[b] == Above ? above : below].push_back({middle, b, edge});
    });
    for_each_index(mesh_.point_count, [&](int32_t point) {
      if (is_alone[point]) loose_[places_[point] == Above ? above : below].push_back({point, point, -1});
    });
  }

  static IndexPair ends_of(const Half& half, Side side) {
    return {half.faces.corner_points[side.corner], half.faces.corner_points[side.next]};
  }

  /// Whether two faces of a half meet at the bottom of a groove, which parts the cap in two.
  bool is_groove(const Half& half, Side a, Side b, View<Vector> positions) const {
    const auto normal_of = [&](Side side) {
      const auto points =
          std::span(half.faces.corner_points).subspan(side.first, half.faces.corner_counts[side.face]);
      const bool is_in_plane =
          std::ranges::all_of(points, [&](int32_t point) { return places_[point] == On; });
      return is_in_plane ? Precise() : normalize(precise_area(positions, points));
    };
    const auto [from, to] = ends_of(half, a);
    const Precise along = normalize(Precise(position_of(to)) - Precise(position_of(from)));
    return dot(cross(normal_of(a), normal_of(b)), along) < -1e-6;
  }

  /// The rims are where one half's faces end and the other's begin. A border that the mesh had gets no cap.
  void find_rims(View<Vector> positions) {
    struct Use {
      int32_t half;
      Side side;
    };
    List<Use> uses;
    List<IndexPair> pairs;
    for (const int half : {below, above}) {
      for (const Side side : halves_[half].at_plane) {
        const auto [a, b] = ends_of(halves_[half], side);
        if (a == b || places_[a] != On || places_[b] != On) continue;
        uses.push_back({half, side});
        pairs.push_back(IndexPair::unordered(a, b));
      }
    }
    const List<int32_t> firsts = first_equal(pairs, places_.size());
    const Adjacency by_edge = Adjacency::collect(uses.size(), uses.size(), [&](const auto& visit) {
      for_each_index(uses.size(), [&](int32_t use) { visit(firsts[use], use); });
    });
    const auto way_of = [&](int32_t use) {
      return ends_of(halves_[uses[use].half], uses[use].side).first == pairs[use].first ? 1 : -1;
    };
    for_each_index(uses.size(), [&](int32_t edge) {
      const auto all = by_edge.of(edge);
      std::array<int32_t, 2> nets{};
      for (const int32_t use : all) nets[uses[use].half] += way_of(use);
      if (all.size() == 2 && nets == std::array{0, 0}) {
        Half& half = halves_[uses[edge].half];
        if (!is_groove(half, uses[all[0]].side, uses[all[1]].side, positions)) return;
        for (const int32_t use : all) half.rim.push_back(uses[use].side);
      }
      if (int64_t{nets[below]} * nets[above] >= 0) return;
      const int32_t shared = std::min(std::abs(nets[below]), std::abs(nets[above]));
      std::array wanted{shared, shared};
      for (const int32_t use : all) {
        const int32_t half = uses[use].half;
        if (way_of(use) * nets[half] > 0 && wanted[half]-- > 0) halves_[half].rim.push_back(uses[use].side);
      }
    });
  }

  size_t add_caps(int side, View<Vector> positions) {
    Half& half = halves_[side];
    const List<IndexPair> outline(half.rim.size());
    for_each_index(outline.size(), [&](int32_t i) {
      const auto [from, to] = ends_of(half, half.rim[i]);
      outline[i] = {to, from};
    });
    return fill_outlines(outline, positions, normal_ * (side == below ? 1 : -1),
                         [&](std::span<const int32_t> cap) {
                           for (const int32_t i : cap)
                             half.add({outline[i].first, half.faces.corner_sources[half.rim[i].next], -1});
                           end_face(half, half.faces.face_sources[half.rim[cap[0]].face]);
                           ++half.caps;
                         });
  }

  /// Gives each fan of faces round a point on the plane a point of its own.
  void part_fans(Half& half) const {
    const List<int32_t>& points = half.faces.corner_points;
    const List<Side>& sides = half.at_plane;
    const List<IndexPair> pairs(sides.size());
    for_each_index(sides.size(), [&](int32_t i) {
      pairs[i] = IndexPair::unordered(points[sides[i].corner], points[sides[i].next]);
    });
    const List<int32_t> firsts = first_equal(pairs, places_.size());
    const Adjacency by_edge = Adjacency::collect(sides.size(), sides.size(), [&](const auto& visit) {
      for_each_index(sides.size(), [&](int32_t i) { visit(firsts[i], i); });
    });
    const List<int32_t> links(points.size());
    std::iota(links.begin(), links.end(), 0);
    const auto root = [&](int32_t corner) {
      while (links[corner] != corner) corner = links[corner] = links[links[corner]];
      return corner;
    };
    const auto join = [&](Side a, Side b) {
      for (const int32_t mine : {a.corner, a.next}) {
        for (const int32_t other : {b.corner, b.next}) {
          if (points[mine] == points[other]) links[root(mine)] = root(other);
        }
      }
    };
    const auto is_cap = [&](int32_t i) {
      return size_t(sides[i].face) + half.caps >= half.faces.corner_counts.size();
    };
    for_each_index(sides.size(), [&](int32_t edge) {
      const auto all = by_edge.of(edge);
      const auto start_of = [&](int k) { return points[sides[all[k]].corner]; };
      // In a groove, each of the two faces goes with the cap that runs against it.
      if (all.size() == 4 && !is_cap(all[1]) && is_cap(all[2]) && start_of(0) != start_of(1) &&
          start_of(2) != start_of(3)) {
        const int partner = start_of(0) != start_of(2) ? 2 : 3;
        join(sides[all[0]], sides[all[partner]]);
        return join(sides[all[1]], sides[all[5 - partner]]);
      }
      for (const int32_t i : all) join(sides[i], sides[edge]);
    });

    const List<int32_t> point_of_fan(points.size(), -1);
    const List<bool> is_taken(places_.size(), false);
    for (const Side side : sides) {
      const int32_t point = points[side.corner];
      if (places_[point] != On) continue;
      int32_t& own = point_of_fan[root(side.corner)];
      if (own < 0) {
        own = std::exchange(is_taken[point], true) ? places_.count() + half.copied.count() : point;
        if (own != point) half.copied.push_back(point);
      }
      points[side.corner] = own;
    }
  }

  static void add_source(Sources& sources, int32_t index, int32_t old_count, std::span<const Between> added) {
    if (index < old_count) return sources.add(index);
    const Between& between = added[index - old_count];
    sources.add_between(between.from, between.to, between.t);
  }

  MeshEdit finish(int side, const Array& positions) {
    Half& half = halves_[side];
    MeshEdit edit{.new_faces = half.caps};
    const List<int32_t> new_index(places_.size() + half.copied.size(), -1);
    for (const int32_t point : half.faces.corner_points) new_index[point] = 0;
    for (const LooseEdge edge : loose_[side]) new_index[edge.first] = new_index[edge.second] = 0;
    List<int32_t> kept;
    Sources& points = edit[Domain::Point].emplace();
    for_each_index(new_index.size(), [&](int32_t point) {
      if (new_index[point] < 0) return;
      new_index[point] = kept.count();
      kept.push_back(point < places_.count() ? point : half.copied[point - places_.size()]);
      add_source(points, kept.back(), mesh_.point_count, new_points_);
    });
    edit.set(builtin::position, gather(positions, kept));

    for (int32_t& point : half.faces.corner_points) point = new_index[point];
    EdgeList edges(half.corner_edges.size() + loose_[side].size());
    edges.add_sides(half.faces.corner_counts, half.faces.corner_points, half.corner_edges);
    for (const LooseEdge edge : loose_[side])
      edges.add(new_index[edge.first], new_index[edge.second], edge.source);
    edges.finish(kept.size(), edit);

    Sources corners;
    corners.indices.reserve(half.corner_edges.size() + 2 * new_corners_.size());
    for (const int32_t source : half.faces.corner_sources)
      add_source(corners, source, mesh_.corner_count(), new_corners_);
    std::move(half.faces).put_in(edit);
    edit[Domain::Corner] = std::move(corners);
    return edit;
  }

  struct LooseEdge {
    int32_t first, second, source;
  };

  const MeshView& mesh_;
  Precise origin_, normal_;
  Indices corner_edges_;
  /// How far a point of a flat face may lie off its plane.
  double flatness_ = 0;
  bool touches_points_ = false;
  /// By point, old and new.
  List<uint8_t> places_;
  std::unordered_map<uint64_t, int32_t> crossings_;
  List<Between> new_points_, new_corners_;
  List<Vector> new_positions_;
  std::array<Half, 2> halves_;
  std::array<List<LooseEdge>, 2> loose_;
  /// The polygon that is being cut, with its new corners, and the places in it that lie on the plane.
  List<Corner> ring_;
  List<int32_t> on_line_;
};

}  // namespace

Cut cut_mesh(const MeshView& mesh, Vector origin, Vector normal, bool caps) {
  return Cutter(mesh, origin, normal).run(caps, true);
}

MeshEdit cut_below(const MeshView& mesh, Vector origin, Vector normal) {
  return std::move(Cutter(mesh, origin, normal).run(true, false).halves[below]);
}

}  // namespace scree
