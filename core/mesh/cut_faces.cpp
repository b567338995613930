#include "core/mesh/cut_faces.hpp"

#include <bit>

#include "core/base/cancel_poll.hpp"
#include "core/mesh/cover.hpp"
#include "core/mesh/loops.hpp"

namespace scree::cutting {
namespace {

/// Gives each face that is too thin to look either way the place of its neighbors.
void place_slivers(const PlainMesh& mesh, List<int32_t> slivers, const List<uint8_t>& places) {
  const List<IndexPair> sides(mesh.corner_count());
  for_each_index(mesh.face_count(), [&](int32_t face) {
    mesh.for_each_side(face, [&](int32_t corner, int32_t next) {
      sides[corner] = IndexPair::unordered(mesh.corner_points[corner], mesh.corner_points[next]);
    });
  });
  const List<int32_t> edges = first_equal(sides, mesh.point_count);
  const Adjacency faces = Adjacency::collect(edges.size(), edges.size(), [&](const auto& visit) {
    for_each_index(mesh.face_count(), [&](int32_t face) {
      mesh.for_each_side(face, [&](int32_t corner, int32_t) {
        if (sides[corner].first != sides[corner].second) visit(edges[corner], face);
      });
    });
  });
  const auto for_each_neighbor = [&](int32_t face, const auto& visit) {
    mesh.for_each_side(
        face, [&](int32_t corner, int32_t) { std::ranges::for_each(faces.of(edges[corner]), visit); });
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
}

/// Where each face lies. One in the plane belongs to the solid behind it.
List<uint8_t> place_faces(const PlainMesh& mesh, const CutPoints& places_of_points) {
  List<uint8_t> places(mesh.face_count());
  List<int32_t> slivers;
  for_each_index(places.size(), [&](int32_t face) {
    const auto points = mesh.points_of(face);
    places[face] = On;
    for (const int32_t point : points) places[face] |= places_of_points[point];
    if (places[face] != On) return;
    double reach = 0;
    for (const int32_t point : points)
      reach = std::max(reach, length(Precise(mesh.positions[point]) - Precise(mesh.positions[points[0]])));
    const double area = dot(precise_area(mesh.positions, points), places_of_points.normal());
    if (std::abs(area) <= places_of_points.flatness() * reach) return slivers.push_back(face);
    places[face] = area > 0 ? Below : Above;
  });
  if (!slivers.empty()) place_slivers(mesh, std::move(slivers), places);
  return places;
}

class FaceCutter {
 public:
  FaceCutter(const LeanMesh& mesh, CutPoints& points, Blends& corners, Halves& halves, bool needs_above)
      : mesh_(mesh),
        positions_(mesh.positions.view<Vector>()),
        points_(points),
        corners_(corners),
        halves_(halves),
        needs_above_(needs_above),
        last_faces_(points.old_count(), -1) {
    ring_.reserve(128);
  }

  /// The face has points on both sides.
  void cut(int32_t face) {
    face_ = mesh_.faces[face];
    const auto points = mesh_.points_of(face);
    const int32_t start = mesh_.face_starts[face], size = static_cast<int32_t>(points.size());
    const auto corner_at = [&](int32_t i) { return Corner{points[i], mesh_.corners[start + i]}; };
    bool repeats = false;
    for (const int32_t point : points) repeats |= std::exchange(last_faces_[point], face) == face;
    // A triangle that lies across the plane is cut without a look at its normal.
    const Precise normal = size == 3 ? Precise() : normalize(precise_area(positions_, points));
    if (!repeats && (size == 3 || is_flat(points, normal))) return cut_polygon(size, corner_at, normal);
    for (const PolygonCutter::Corners& triangle : cover_.cut(positions_, points)) {
      const std::array own{points[triangle[0]], points[triangle[1]], points[triangle[2]]};
      const auto corner_of_triangle = [&](int32_t i) {
        Corner corner = corner_at(triangle[i]);
        if ((triangle[i] + 1) % size != triangle[(i + 1) % 3]) corner.origin.edge = -1;
        return corner;
      };
      if (!has_repeats(own)) cut_polygon(3, corner_of_triangle, precise_area(positions_, own));
    }
  }

 private:
  struct Corner {
    int32_t point;
    LeanMesh::Corner origin;
  };

  bool is_flat(std::span<const int32_t> points, Precise normal) const {
    const Precise first = positions_[points[0]];
    return dot(normal, normal) > 0 && std::ranges::all_of(points, [&](int32_t point) {
             return std::abs(dot(Precise(positions_[point]) - first, normal)) <= points_.flatness();
           });
  }

  /// The polygon is flat, and comes to no point twice.
  template <class CornerAt>
  void cut_polygon(int32_t size, const CornerAt& corner_at, Precise normal) {
    ring_.clear();
    on_line_.clear();
    unsigned place = On;
    Corner to = corner_at(0);
    for (int32_t i = 1; i <= size; ++i) {
      const Corner from = std::exchange(to, corner_at(i < size ? i : 0));
      place |= points_[from.point];
      if (points_[from.point] == On) on_line_.push_back(ring_.count());
      ring_.push_back(from);
      if ((points_[from.point] | points_[to.point]) != Across) continue;
      const auto [point, t] = points_.crossing(from.point, to.point);
      on_line_.push_back(ring_.count());
      ring_.push_back({point, {corners_.add(from.origin.source, to.origin.source, t), from.origin.edge}});
    }
    if (place != Across) {
      const int side = place == Above || (place == On && dot(normal, points_.normal()) < 0) ? above : below;
      if (side == above && !needs_above_) return;
      for (const Corner corner : ring_) halves_[side].mesh.add_corner(corner.point, corner.origin);
      return halves_[side].end_face(face_, points_);
    }
    if (on_line_.size() > 2) return cut_concave(cross(normal, points_.normal()));
    for (const auto& [first, last] :
         {std::pair(on_line_[0], on_line_[1]), std::pair(on_line_[1], on_line_[0])}) {
      const int side = points_[ring_[after(first)].point] == Above ? above : below;
      if (side == above && !needs_above_) continue;
      LeanMesh& half = halves_[side].mesh;
      for (int32_t i = first; i != last; i = after(i)) half.add_corner(ring_[i].point, ring_[i].origin);
      half.add_corner(ring_[last].point, {ring_[last].origin.source, -1});
      halves_[side].end_face(face_, points_);
    }
  }

  int32_t after(int32_t place) const { return place + 1 < ring_.count() ? place + 1 : 0; }

  /// Each side of the ring goes to a half. Chords along the line then close the lower half's sides, and so
  /// their reverses close the upper's, in whatever order the points on the line are taken. Chords run
  /// `forwards` below.
  void cut_concave(Precise forwards) {
    const auto rank_of = [&](int32_t i) {
      return std::pair(dot(Precise(points_.position_of(ring_[i].point)), forwards), i);
    };
    std::array<List<IndexPair>, 2> sides;
    const List<int32_t> arrivals(ring_.size(), 0);
    for (int32_t i = 0; i < ring_.count(); ++i) {
      const unsigned place = points_[ring_[i].point] | points_[ring_[after(i)].point];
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
    add_loops(sides[below], halves_[below]);
    if (needs_above_) add_loops(sides[above], halves_[above]);
  }

  /// The sides join places in the ring.
  void add_loops(std::span<const IndexPair> sides, Half& half) {
    List<int32_t> places;
    const auto add_pieces = [&](std::span<const int32_t> path) {
      places.clear();
      for (const int32_t i : path) places.push_back(sides[i].first);
      for_each_simple_loop(places, [&](std::span<const int32_t> loop) {
        for (const int32_t k : loop) {
          const auto [from, to] = sides[path[k]];
          const auto [point, origin] = ring_[from];
          half.mesh.add_corner(point, {origin.source, to == after(from) ? origin.edge : -1});
        }
        half.end_face(face_, points_);
      });
    };
    for_each_closed_path(sides, [](int32_t, int32_t) { return 0.0; }, add_pieces);
  }

  const LeanMesh& mesh_;
  View<Vector> positions_;
  CutPoints& points_;
  Blends& corners_;
  Halves& halves_;
  bool needs_above_;
  /// By point, the last face that was cut and has it.
  List<int32_t> last_faces_;
  PolygonCover cover_;
  /// The face that is being cut, its polygon with the new corners, and the places in that on the plane.
  LeanMesh::Face face_{};
  List<Corner> ring_;
  List<int32_t> on_line_;
};

void cut_loose_edges(const LeanMesh& mesh, CutPoints& points, Halves& halves) {
  const auto add = [&](unsigned place, LeanMesh::LooseEdge edge) {
    halves[place == Above ? above : below].mesh.loose_edges.push_back(edge);
  };
  for_each_index(mesh.loose_edges.size(), [&](int32_t i) {
    const auto [a, b, source] = mesh.loose_edges[i];
    if ((points[a] | points[b]) != Across) return add(points[a] | points[b], {a, b, source});
    const int32_t middle = points.crossing(a, b).first;
    add(points[a], {a, middle, source});
    add(points[b], {middle, b, source});
  });
}

}  // namespace

void Half::end_face(LeanMesh::Face face, const CutPoints& points) {
  const int32_t first = mesh.face_starts.back(), end = mesh.corners.count();
  const int least = points.touches() ? 1 : 2;
  for (int32_t corner = first; corner < end; ++corner) {
    const int32_t next = corner + 1 < end ? corner + 1 : first;
    if (int(points[mesh.corner_points[corner]] == On) + int(points[mesh.corner_points[next]] == On) >= least)
      at_plane.push_back({mesh.faces.count(), corner, next});
  }
  mesh.end_face(face);
}

Halves cut_faces(const LeanMesh& mesh, CutPoints& points, Blends& corners, bool wants_above) {
  Halves halves;
  for (Half& half : std::span(halves).first(wants_above ? 2 : 1)) {
    half.at_plane.reserve(128);
    half.mesh.corner_points.reserve(std::bit_ceil(mesh.corners.size()));
    half.mesh.corners.reserve(std::bit_ceil(mesh.corners.size()));
    half.mesh.faces.reserve(std::bit_ceil(mesh.faces.size()));
    half.mesh.face_starts.reserve(std::bit_ceil(mesh.faces.size()));
  }
  const List<uint8_t> places = points.touches() ? place_faces(mesh.plain(), points) : List<uint8_t>();
  FaceCutter cutter(mesh, points, corners, halves, wants_above || points.touches());
  // Below or Above if all its points are, and else On.
  const auto clear_side_of = [&](int32_t face) {
    const auto own = mesh.points_of(face);
    unsigned side = points[own[0]] & points[own[1]] & points[own[2]];
    for (const int32_t point : own.subspan(3)) side &= points[point];
    return side;
  };
  CancelPoll poll;
  for (int32_t face = 0, end = 1; face < mesh.faces.count(); face = end++) {
    poll();
    if (const unsigned side = clear_side_of(face); side != On) {
      while (end < mesh.faces.count() && clear_side_of(end) == side) ++end;
      if (side == Below || wants_above) halves[side == Below ? below : above].mesh.add_faces(mesh, face, end);
    } else if (places.empty() || places[face] == Across) {
      cutter.cut(face);
    } else {
      Half& half = halves[places[face] == Above ? above : below];
      for (int32_t corner = mesh.face_starts[face]; corner < mesh.face_starts[end]; ++corner)
        half.mesh.add_corner(mesh.corner_points[corner], mesh.corners[corner]);
      half.end_face(mesh.faces[face], points);
    }
  }
  cut_loose_edges(mesh, points, halves);
  for (Half& half : halves) half.first_cap = half.mesh.faces.count();
  return halves;
}

}  // namespace scree::cutting
