#include "core/mesh/cut_caps.hpp"

#include <numeric>

#include "core/base/algorithms.hpp"
#include "core/mesh/outlines.hpp"

namespace scree::cutting {
namespace {

/// Whether two faces of a half meet at the bottom of a groove, which parts the cap in two.
bool is_groove(const Half& half, Side a, Side b, const CutPoints& places, View<Vector> positions) {
  const auto normal_of = [&](Side side) {
    const auto points = half.mesh.points_of(side.face);
    const bool is_in_plane = std::ranges::all_of(points, [&](int32_t point) { return places[point] == On; });
    return is_in_plane ? Precise() : normalize(precise_area(positions, points));
  };
  const auto [from, to] = half.ends_of(a);
  const Precise along = normalize(Precise(positions[to]) - Precise(positions[from]));
  return dot(cross(normal_of(a), normal_of(b)), along) < -1e-6;
}

/// The rims are where one half's faces end and the other's begin. A border that the mesh had gets no cap.
void find_rims(Halves& halves, const CutPoints& points) {
  Array positions;
  struct Use {
    int32_t half;
    Side side;
  };
  List<Use> uses;
  List<IndexPair> pairs;
  for (const int half : {below, above}) {
    for (const Side side : halves[half].at_plane) {
      const auto [a, b] = halves[half].ends_of(side);
      if (a == b || points[a] != On || points[b] != On) continue;
      uses.push_back({half, side});
      pairs.push_back(IndexPair::unordered(a, b));
    }
  }
  const List<int32_t> firsts = first_equal(pairs, points.count());
  const Adjacency by_edge = Adjacency::collect(uses.size(), uses.size(), [&](const auto& visit) {
    for_each_index(uses.size(), [&](int32_t use) { visit(firsts[use], use); });
  });
  const auto way_of = [&](int32_t use) {
    return halves[uses[use].half].ends_of(uses[use].side).first == pairs[use].first ? 1 : -1;
  };
  for_each_index(uses.size(), [&](int32_t edge) {
    const auto all = by_edge.of(edge);
    std::array<int32_t, 2> nets{};
    for (const int32_t use : all) nets[uses[use].half] += way_of(use);
    if (all.size() == 2 && nets == std::array{0, 0}) {
      Half& half = halves[uses[edge].half];
      if (positions.size() == 0) positions = points.all_positions();
      if (!is_groove(half, uses[all[0]].side, uses[all[1]].side, points, positions.view<Vector>())) return;
      for (const int32_t use : all) half.rim.push_back(uses[use].side);
    }
    if (int64_t{nets[below]} * nets[above] >= 0) return;
    const int32_t shared = std::min(std::abs(nets[below]), std::abs(nets[above]));
    std::array wanted{shared, shared};
    for (const int32_t use : all) {
      const int32_t half = uses[use].half;
      if (way_of(use) * nets[half] > 0 && wanted[half]-- > 0) halves[half].rim.push_back(uses[use].side);
    }
  });
}

using AddCap = FunctionRef<void(std::span<const int32_t>)>;

/// Does what fill_outlines would, in a fraction of its time, for the usual outline: loops of new points that
/// neither touch nor go round holes. For any other it does nothing, and returns false.
bool fill_plain_outline(std::span<const IndexPair> outline, const CutPoints& points, AddCap add) {
  if (points.touches()) return false;
  const List<int32_t> leaving(points.count() - points.old_count(), -1);
  const auto side_from = [&](int32_t point) -> int32_t& { return leaving[point - points.old_count()]; };
  for (int32_t side = 0; side < std::ssize(outline); ++side) {
    if (std::exchange(side_from(outline[side].first), side) >= 0) return false;
  }
  const Projection flat(points.normal());
  List<int32_t> path, ends;
  path.reserve(outline.size());
  int turns = 0;
  for (int32_t first = 0; first < std::ssize(outline); ++first) {
    const int32_t start = outline[first].first, before = path.count();
    if (side_from(start) < 0) continue;
    int32_t point = start;
    double area = 0;
    while (side_from(point) >= 0) {
      path.push_back(std::exchange(side_from(point), -1));
      const int32_t last = std::exchange(point, outline[path.back()].second);
      area += turn(flat(points.position_of(start)), flat(points.position_of(last)),
                   flat(points.position_of(point)));
    }
    if (point != start || path.count() - before < 3) return false;
    turns += int(area > 0) - int(area < 0);
    ends.push_back(path.count());
  }
  if (std::abs(turns) != ends.count()) return false;
  for (int32_t begin = 0; const int32_t end : ends) {
    add({path.data() + begin, path.data() + end});
    begin = end;
  }
  return true;
}

/// Returns how many of the rim's sides got no cap.
size_t fill_rim(Half& half, const CutPoints& points, Precise normal) {
  const List<IndexPair> outline(half.rim.size());
  for_each_index(outline.size(), [&](int32_t i) {
    const auto [from, to] = half.ends_of(half.rim[i]);
    outline[i] = {to, from};
  });
  LeanMesh& mesh = half.mesh;
  const auto add = [&](std::span<const int32_t> cap) {
    for (const int32_t i : cap)
      mesh.add_corner(outline[i].first, {mesh.corners[half.rim[i].next].source, -1});
    const LeanMesh::Face face{mesh.faces[half.rim[cap[0]].face].source, true};
    points.touches() ? half.end_face(face, points) : mesh.end_face(face);
  };
  if (fill_plain_outline(outline, points, add)) return 0;
  return fill_outlines(outline, points.all_positions().view<Vector>(), normal, add);
}

/// Gives each fan of faces round a point on the plane a point of its own.
void part_fans(Half& half, const CutPoints& places) {
  const List<int32_t>& points = half.mesh.corner_points;
  const List<Side>& sides = half.at_plane;
  const List<IndexPair> pairs(sides.size());
  for_each_index(sides.size(), [&](int32_t i) {
    pairs[i] = IndexPair::unordered(points[sides[i].corner], points[sides[i].next]);
  });
  const List<int32_t> firsts = first_equal(pairs, places.count());
  const Adjacency by_edge = Adjacency::collect(sides.size(), sides.size(), [&](const auto& visit) {
    for_each_index(sides.size(), [&](int32_t i) { visit(firsts[i], i); });
  });
  const List<int32_t> links(points.size());
  std::iota(links.begin(), links.end(), 0);
  const auto root = [&](int32_t corner) { return root_in(links.data(), corner); };
  const auto join = [&](Side a, Side b) {
    for (const int32_t mine : {a.corner, a.next}) {
      for (const int32_t other : {b.corner, b.next}) {
        if (points[mine] == points[other]) links[root(mine)] = root(other);
      }
    }
  };
  const auto is_cap = [&](int32_t i) { return sides[i].face >= half.first_cap; };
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
  const List<bool> is_taken(places.count(), false);
  for (const Side side : sides) {
    const int32_t point = points[side.corner];
    if (places[point] != On) continue;
    int32_t& own = point_of_fan[root(side.corner)];
    if (own < 0) {
      own = std::exchange(is_taken[point], true) ? places.count() + half.copied.count() : point;
      if (own != point) half.copied.push_back(point);
    }
    points[side.corner] = own;
  }
}

}  // namespace

size_t add_caps(Halves& halves, const CutPoints& points, bool wants_above) {
  if (wants_above || points.touches()) {
    find_rims(halves, points);
  } else {
    // Every side in the plane is a chord across a face, which the other half would have too.
    halves[below].rim = std::move(halves[below].at_plane);
  }
  size_t uncapped = 0;
  for (int side = below; side <= (wants_above ? above : below); ++side) {
    uncapped = std::max(uncapped, fill_rim(halves[side], points, points.normal() * (side == below ? 1 : -1)));
    if (points.touches()) part_fans(halves[side], points);
  }
  return uncapped;
}

}  // namespace scree::cutting
