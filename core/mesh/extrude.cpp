#include "core/mesh/extrude.hpp"

#include "core/base/parallel.hpp"
#include "core/mesh/edges.hpp"
#include "core/mesh/measure.hpp"
#include "core/mesh/precise.hpp"

namespace scree {
namespace {

/// The selected corners that lie side by side round one point, and so move as one. Faces that touch only at a
/// point part there.
struct Fan {
  int32_t first_corner;
  /// In the edited mesh.
  int32_t point;
};

/// Faces that were lifted out of a mesh, and are joined to it again by a wall of quads. Extruding and
/// insetting differ only in where the lifted points go.
struct LiftedRegion {
  /// Calls `visit(corner)` for each, starting where the region's border comes in, if it does.
  template <class Visit>
  void for_each_corner(const Fan& fan, const Visit& visit) const {
    int32_t corner = fan.first_corner;
    do {
      visit(corner);
    } while ((corner = around[corner]) >= 0 && corner != fan.first_corner);
  }

  /// All old elements keep their indices. New points are copies, and `made` has no positions. A wall's
  /// corners are the two on the old border, and then the two on the lifted one.
  MeshEdit edit;
  /// The first `border_fans` are those on the border.
  List<Fan> fans;
  size_t border_fans = 0;
  /// By selected corner: the next in its fan, or -1 if its side is on the border.
  List<int32_t> around;
};

class Lifter {
 public:
  Lifter(const MeshView& mesh, const Array& selected)
      : mesh_(mesh),
        selected_(selected.ints()),
        corner_edges_(mesh.topology.corner_edges()),
        corners_(mesh.corner_count(), 0),
        edges_(mesh.edge_count(), 0),
        point_is_taken_(mesh.point_count, false) {
    region_.around.resize(mesh.corner_count());
  }

  LiftedRegion run(bool individual) {
    pair_sides(individual);
    find_what_stays();
    find_fans();
    add_walls();
    add_edges(individual);
    return std::move(region_);
  }

 private:
  enum CornerFlag : uint8_t { Selected = 1, HasPredecessor = 2, OwnsEdge = 4, InFan = 8 };
  enum EdgeFlag : uint8_t { Lifted = 1, Stays = 2, Copied = 4 };

  /// Two selected sides that run against each other along an edge are inside the region.
  void pair_sides(bool individual) {
    const List<IndexPair> waiting(individual ? 0 : mesh_.edge_count(), {-1, -1});
    const auto link = [&](int32_t corner, int32_t following) {
      region_.around[corner] = following;
      corners_[following] |= HasPredecessor;
    };
    for_each_index(mesh_.face_count(), [&](int32_t face) {
      if (selected_[face] == 0) return;
      mesh_.for_each_side(face, [&](int32_t corner, int32_t next) {
        corners_[corner] |= Selected;
        const int32_t edge = corner_edges_[corner];
        may_repeat_ = may_repeat_ || edge < 0;
        if (edge < 0) return link(corner, next);
        region_.around[corner] = -1;
        const auto [other, after_other] = individual ? IndexPair{-1, -1} : waiting[edge];
        if (other >= 0 && mesh_.corner_points[other] != mesh_.corner_points[corner]) {
          link(corner, after_other);
          link(other, next);
          waiting[edge].first = -1;
          return;
        }
        corners_[corner] |= OwnsEdge;
        if (!individual && other < 0) waiting[edge] = {corner, next};
      });
    });
  }

  /// An edge stays behind if a wall or a face that is not selected stands on it, or if no face does.
  void find_what_stays() {
    for_each_index(mesh_.corner_count(), [&](int32_t corner) {
      const int32_t edge = corner_edges_[corner];
      const bool is_selected = (corners_[corner] & Selected) != 0;
      if (!is_selected) point_is_taken_[mesh_.corner_points[corner]] = true;
      if (edge < 0) return;
      edges_[edge] |= is_selected && region_.around[corner] >= 0 ? Lifted : Stays;
      wall_count_ += is_selected && region_.around[corner] < 0 ? 1 : 0;
    });
    for_each_index(mesh_.edge_count(), [&](int32_t edge) {
      if (edges_[edge] != Lifted)
        point_is_taken_[mesh_.first_ends[edge]] = point_is_taken_[mesh_.second_ends[edge]] = true;
    });
  }

  void find_fans() {
    MeshEdit& edit = region_.edit;
    tops_ = edit.make(builtin::corner_point, mesh_.corner_count() + 4 * wall_count_);
    std::ranges::copy(mesh_.corner_points, tops_);
    region_.fans.reserve(mesh_.point_count + wall_count_);
    Sources& points =
        edit[Domain::Point].emplace(Sources::counting(mesh_.point_count, mesh_.point_count + wall_count_));
    points.indices.resize(mesh_.point_count);
    const auto add_fans = [&](uint8_t flags_to_lack) {
      for_each_index(mesh_.corner_count(), [&](int32_t first) {
        if ((corners_[first] & (Selected | flags_to_lack)) != Selected) return;
        Fan fan{first, mesh_.corner_points[first]};
        if (std::exchange(point_is_taken_[fan.point], true))
          points.indices.push_back(std::exchange(fan.point, points.indices.count()));
        region_.fans.push_back(fan);
        region_.for_each_corner(fan, [&](int32_t corner) {
          corners_[corner] |= InFan;
          tops_[corner] = fan.point;
        });
      });
    };
    add_fans(HasPredecessor);
    region_.border_fans = region_.fans.size();
    add_fans(InFan);
  }

  void add_walls() {
    MeshEdit& edit = region_.edit;
    const size_t face_count = mesh_.face_count(), corner_count = mesh_.corner_count();
    edit.new_faces = wall_count_;
    int32_t* counts = edit.make(builtin::corner_count, face_count + wall_count_);
    std::fill_n(counts + face_count, wall_count_, 4);
    int32_t* faces =
        edit[Domain::Face].emplace(Sources::counting(face_count, face_count + wall_count_)).indices.data() +
        face_count;
    int32_t* corners = edit[Domain::Corner]
                           .emplace(Sources::counting(corner_count, corner_count + 4 * wall_count_))
                           .indices.data() +
                       corner_count;
    int32_t* points = tops_ + corner_count;
    lifted_sides_.reserve(
        std::ranges::count_if(corners_, [](uint8_t flags) { return (flags & OwnsEdge) != 0; }));
    for_each_index(face_count, [&](int32_t face) {
      counts[face] = static_cast<int32_t>(mesh_.points_of(face).size());
      if (selected_[face] == 0) return;
      mesh_.for_each_side(face, [&](int32_t corner, int32_t next) {
        if ((corners_[corner] & OwnsEdge) == 0) return;
        lifted_sides_.push_back({corner, next});
        if (region_.around[corner] >= 0) return;
        *faces++ = face;
        for (const int32_t source : {corner, next, next, corner}) *corners++ = source;
        for (const int32_t point :
             {mesh_.corner_points[corner], mesh_.corner_points[next], tops_[next], tops_[corner]})
          *points++ = point;
      });
    });
  }

  void add_edges(bool individual) {
    MeshEdit& edit = region_.edit;
    // The first side that is lifted off an edge which does not stay takes that edge along.
    const size_t count =
        mesh_.edge_count() + lifted_sides_.size() + region_.border_fans - std::ranges::count(edges_, Lifted);
    int32_t *firsts = edit.make(builtin::point1, count), *seconds = edit.make(builtin::point2, count);
    std::ranges::copy(mesh_.first_ends, firsts);
    std::ranges::copy(mesh_.second_ends, seconds);
    const Sources& sources = edit[Domain::Edge].emplace(Sources::counting(mesh_.edge_count(), count));
    size_t added = mesh_.edge_count();
    const auto put = [&](size_t at, int32_t first, int32_t second, int32_t source) {
      firsts[at] = first;
      seconds[at] = second;
      sources.indices[at] = source;
    };
    for_each_index(lifted_sides_.size(), [&](int32_t i) {
      auto [from, to] = lifted_sides_[i];
      const int32_t edge = corner_edges_[from];
      if (mesh_.corner_points[from] != mesh_.first_ends[edge]) std::swap(from, to);
      const uint8_t flags = std::exchange(edges_[edge], Stays | Copied);
      may_repeat_ = may_repeat_ || (!individual && (flags & Copied) != 0);
      put(flags == Lifted ? edge : added++, tops_[from], tops_[to], edge);
    });
    for (const Fan& fan : std::span(region_.fans).first(region_.border_fans))
      put(added++, mesh_.corner_points[fan.first_corner], fan.point, -1);
    if (!may_repeat_) return;

    PlainMesh old = mesh_;
    old.first_ends = {firsts, mesh_.first_ends.size()};
    old.second_ends = {seconds, mesh_.first_ends.size()};
    EdgeList edges(old, count - old.edge_count());
    for (size_t edge = old.edge_count(); edge < count; ++edge)
      edges.add(firsts[edge], seconds[edge], sources.indices[edge]);
    edges.finish(edit[Domain::Point]->size(), edit);
  }

  const MeshView& mesh_;
  std::span<const int32_t> selected_;
  Indices corner_edges_;
  List<uint8_t> corners_, edges_;
  /// Whether a fan at the point needs a copy of it.
  List<bool> point_is_taken_;
  /// A corner and the next, for each edge that the lifted faces have.
  List<IndexPair> lifted_sides_;
  size_t wall_count_ = 0;
  /// Two lifted sides can have the same ends only where the faces are no plain surface.
  bool may_repeat_ = false;
  /// The points of the edited mesh's corners.
  int32_t* tops_ = nullptr;
  LiftedRegion region_;
};

/// At a very sharp corner, a point moves at most this many times the distance.
constexpr double longest_miter = 8;

Precise within_miter(Precise move) {
  return dot(move, move) > longest_miter * longest_miter ? normalize(move) * longest_miter : move;
}

/// The move of a point by which the planes that meet there each move by 1, as nearly as can be.
/// `for_each_normal(visit)` gives their normals.
template <class ForEach>
Precise even_move(const ForEach& for_each_normal) {
  Precise sum;
  double count = 0;
  for_each_normal([&](Precise normal) {
    sum = sum + normal;
    count += dot(normal, normal);
  });
  const double agreement = dot(sum, sum);
  if (agreement < 1e-12) return {};
  if (agreement > 0.999 * count * count) return sum * (count / agreement);

  // Least squares, damped so that planes which are almost parallel do not send the point far along them.
  const double damping = 1e-3 * count;
  std::array<Precise, 3> rows{{{damping, 0, 0}, {0, damping, 0}, {0, 0, damping}}};
  for_each_normal([&](Precise normal) {
    for (int axis = 0; axis < 3; ++axis) rows[axis] = rows[axis] + normal * normal[axis];
  });
  const std::array inverse{cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1])};
  const double scale = 1 / dot(rows[0], inverse[0]);
  Precise move = normalize(sum);
  for (int pass = 0; pass < 4; ++pass) {
    const Precise goal = sum + move * damping;
    move = Precise(dot(inverse[0], goal), dot(inverse[1], goal), dot(inverse[2], goal)) * scale;
  }
  return within_miter(move);
}

/// Sets the positions: the first `count` fans' points are moved by `move_of(fan's index)`.
template <class MoveOf>
void move_fans(const PlainMesh& mesh, LiftedRegion& region, size_t count, const MoveOf& move_of) {
  const List<int32_t>& sources = region.edit[Domain::Point]->indices;
  Array positions(Type::Vector, sources.size());
  const EditView<Vector> out = positions.edit<Vector>();
  parallel_for(sources.size(), light_grain, [&](size_t begin, size_t end) {
    for (size_t point = begin; point < end; ++point) out.set(point, mesh.positions[sources[point]]);
  });
  parallel_for(count, light_grain / 4, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      const int32_t point = region.fans[i].point;
      out.set(point, (Precise(out[point]) + move_of(i)).rounded());
    }
  });
  region.edit.set(builtin::position, std::move(positions));
}

using Blend = std::array<Sources::Share, 3>;

/// The weights of a corner and two others of its face that give the place at an offset from it. Where the
/// corner is straight, its neighbors span no plane, so a corner farther back serves.
Blend blend_at(const MeshView& mesh, int32_t face, int32_t corner, Precise offset) {
  const int32_t start = mesh.face_starts[face], size = mesh.face_starts[face + 1] - start;
  const auto side_to = [&](int32_t other) {
    return Precise(mesh.positions[mesh.corner_points[other]]) -
           Precise(mesh.positions[mesh.corner_points[corner]]);
  };
  const int32_t next = mesh.topology.next(face, corner);
  const Precise ahead = side_to(next);
  Blend blend{{{corner, 1}, {corner, 0}, {corner, 0}}};
  double widest = 1e-12;
  for (int64_t back = 1; back < size && widest < 0.01; back *= 2) {
    const auto other = static_cast<int32_t>(start + (corner - start + size - back) % size);
    const Precise behind = side_to(other), normal = cross(ahead, behind);
    const double span = dot(normal, normal), width = span / (dot(ahead, ahead) * dot(behind, behind));
    if (!(width > widest)) continue;
    widest = width;
    const double a = dot(cross(offset, behind), normal) / span, b = dot(cross(ahead, offset), normal) / span;
    blend = {{{corner, float(1 - a - b)}, {next, float(a)}, {other, float(b)}}};
  }
  return blend;
}

}  // namespace

MeshEdit extrude_faces(const MeshView& mesh, const Array& selected, const Array& moves, bool individual) {
  const bool along_normals = moves.type() == Type::Float;
  Lifter lifter(mesh, selected);
  LiftedRegion region;
  List<Vector> normals;
  Indices faces({}, 0);
  // Lifting is serial, so the rest is done beside it.
  parallel_for(2, mesh.face_count() > int32_t(light_grain) ? 1 : 2, [&](size_t begin, size_t end) {
    if (begin == 0) region = lifter.run(individual);
    if (end < 2) return;
    faces = mesh.topology.corner_faces();
    if (along_normals) normals = face_normals(mesh);
  });
  const auto* distances = moves.plane<float>();
  const View<Vector> offsets = moves.view<Vector>();
  move_fans(mesh, region, region.fans.size(), [&](size_t i) {
    const Fan& fan = region.fans[i];
    Precise sum;
    double count = 0;
    region.for_each_corner(fan, [&](int32_t corner) {
      sum = sum + (along_normals ? Precise(distances[faces[corner]], 0, 0) : offsets[faces[corner]]);
      ++count;
    });
    if (!along_normals) return sum * (1 / count);
    return even_move([&](const auto& visit) {
             region.for_each_corner(fan, [&](int32_t corner) { visit(normals[faces[corner]]); });
           }) *
           (sum.x / count);
  });
  return std::move(region.edit);
}

MeshEdit inset_faces(const MeshView& mesh, const Array& selected, const Array& distances, bool individual) {
  LiftedRegion region = Lifter(mesh, selected).run(individual);
  const Indices faces = mesh.topology.corner_faces();
  const List<Vector> normals = face_normals(mesh);
  const auto inwards_of = [&](int32_t corner) {
    const int32_t from = mesh.corner_points[corner],
                  to = mesh.corner_points[mesh.topology.next(faces[corner], corner)];
    return normalize(
        cross(Precise(normals[faces[corner]]), Precise(mesh.positions[to]) - Precise(mesh.positions[from])));
  };
  const List<Precise> moves(region.border_fans);
  move_fans(mesh, region, moves.size(), [&](size_t i) {
    const int32_t first = region.fans[i].first_corner;
    int32_t last = first;
    region.for_each_corner(region.fans[i], [&](int32_t corner) { last = corner; });
    const Precise in = inwards_of(mesh.topology.previous(faces[first], first)), out = inwards_of(last);
    const double distance =
        (double(distances.plane<float>()[faces[first]]) + distances.plane<float>()[faces[last]]) / 2;
    return moves[i] = within_miter((in + out) * (1 / std::max(1 + dot(in, out), 1e-9))) * distance;
  });

  // The fans on the border were the first to get new points, one each.
  MeshEdit& edit = region.edit;
  const auto border_fan_at = [&,
                              tops = read(edit.made[Domain::Corner], builtin::corner_point)](int32_t corner) {
    const int32_t fan = tops.ints()[corner] - mesh.point_count;
    return size_t(fan) < moves.size() ? fan : -1;
  };
  Sources points, corners;
  for_each_index(edit[Domain::Point]->size(), [&](int32_t point) {
    const int32_t fan = point - mesh.point_count;
    if (size_t(fan) >= moves.size()) return points.add(edit[Domain::Point]->indices[point]);
    const int32_t corner = region.fans[fan].first_corner;
    Blend blend = blend_at(mesh, faces[corner], corner, moves[fan]);
    for (Sources::Share& share : blend) share.index = mesh.corner_points[share.index];
    points.add(blend);
  });
  for_each_index(edit[Domain::Corner]->size(), [&](int32_t corner) {
    const int32_t source = edit[Domain::Corner]->indices[corner], fan = border_fan_at(corner);
    if (fan < 0) return corners.add(source);
    corners.add(blend_at(mesh, faces[source], source, moves[fan]));
  });
  edit[Domain::Point] = std::move(points);
  edit[Domain::Corner] = std::move(corners);
  edit.new_faces = 0;
  return std::move(edit);
}

}  // namespace scree
