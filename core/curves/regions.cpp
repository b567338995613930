#include "core/curves/regions.hpp"

#include <numeric>

#include "core/curves/touching.hpp"
#include "core/geometry/groups.hpp"
#include "core/geometry/topology.hpp"
#include "core/mesh/mesh.hpp"
#include "core/mesh/outlines.hpp"

namespace scree {
namespace {

/// As a share of its size, how far a curve may stray from its plane and still be called flat.
constexpr double flatness = 1e-3;

struct Box {
  void add(Precise p) {
    low = {std::min(low.x, p.x), std::min(low.y, p.y), std::min(low.z, p.z)};
    high = {std::max(high.x, p.x), std::max(high.y, p.y), std::max(high.z, p.z)};
  }
  void add(const Box& other) {
    add(other.low);
    add(other.high);
  }
  bool holds(const Box& inner) const {
    return low.x <= inner.low.x && low.y <= inner.low.y && low.z <= inner.low.z && high.x >= inner.high.x &&
           high.y >= inner.high.y && high.z >= inner.high.z;
  }

  Precise low{INFINITY, INFINITY, INFINITY}, high{-INFINITY, -INFINITY, -INFINITY};
};

struct Ring {
  int32_t index;
  /// Without a last point that repeats the first.
  Curve curve;
  Precise normal;
  double area, margin;
  /// `reach` is wider by the margin.
  Box box, reach;
};

/// Finds the rings whose reach holds a box. The two halves of node i are 2i + 1 and 2i + 2.
class RingTree {
 public:
  explicit RingTree(std::span<const Ring> rings)
      : rings_(rings), order_(rings.size()), boxes_(2 * std::bit_ceil(rings.size())) {
    std::iota(order_.begin(), order_.end(), 0);
    if (!rings.empty()) build(0, order_);
  }

  void for_each_round(const Box& box, FunctionRef<void(int32_t)> visit) const {
    search(0, order_, box, visit);
  }

 private:
  void build(size_t node, std::span<int32_t> rings) {
    Box& box = boxes_[node] = Box();
    for (const int32_t ring : rings) box.add(rings_[ring].reach);
    if (rings.size() == 1) return;
    if (rings.size() > 4096) check_canceled();
    const Precise size = box.high - box.low;
    const int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    const size_t half = rings.size() / 2;
    std::ranges::nth_element(rings, rings.begin() + ptrdiff_t(half), {},
                             [&](int32_t ring) { return rings_[ring].box.low[axis]; });
    build(2 * node + 1, rings.first(half));
    build(2 * node + 2, rings.subspan(half));
  }
  void search(size_t node, std::span<const int32_t> rings, const Box& box,
              FunctionRef<void(int32_t)> visit) const {
    if (!boxes_[node].holds(box)) return;
    if (rings.size() == 1) return visit(rings[0]);
    search(2 * node + 1, rings.first(rings.size() / 2), box, visit);
    search(2 * node + 2, rings.subspan(rings.size() / 2), box, visit);
  }

  std::span<const Ring> rings_;
  List<int32_t> order_;
  List<Box> boxes_;
};

std::optional<Ring> ring_of(const CurvesView& curves, int32_t index) {
  Curve curve = curves[index];
  while (curve.size > 1 && curves.position(curve.last()) == curves.position(curve.first)) {
    --curve.size;
    curve.closed = true;
  }
  if (!curve.closed || curve.size < 3) return std::nullopt;
  Ring ring{index, curve};
  const Precise origin = curves.position(curve.first);
  for (int32_t point = curve.first; point < curve.end(); ++point) {
    ring.normal = ring.normal + cross(Precise(curves.position(point)) - origin, curves.step(curve, point));
    ring.box.add(curves.position(point));
  }
  ring.area = length(ring.normal) / 2;
  if (ring.area == 0) return std::nullopt;
  ring.normal = normalize(ring.normal);
  ring.margin = flatness * length(ring.box.high - ring.box.low) + 4 * float_grain * length(origin);
  const Precise margin(ring.margin, ring.margin, ring.margin);
  ring.reach = {ring.box.low - margin, ring.box.high + margin};
  return ring;
}

bool lies_in_plane_of(const CurvesView& curves, const Ring& ring, const Ring& other, double margin) {
  const Precise origin = curves.position(other.curve.first);
  for (int32_t point = ring.curve.first; point < ring.curve.end(); ++point) {
    if (std::abs(dot(Precise(curves.position(point)) - origin, other.normal)) > margin) return false;
  }
  return true;
}

/// Three places just within the inner ring decide, so that it may touch the outer.
bool encloses(const CurvesView& curves, const Ring& outer, const Ring& inner) {
  if (!lies_in_plane_of(curves, inner, outer, outer.margin)) return false;
  const Projection flat(outer.normal);
  const double inwards = std::copysign(flatness, dot(inner.normal, outer.normal));
  int votes = 0;
  for (int64_t third = 0; third < 3; ++third) {
    const auto from = static_cast<int32_t>(inner.curve.first + third * inner.curve.size / 3);
    const Flat p = flat(curves.position(from)), q = flat(curves.position(inner.curve.next(from)));
    const Flat place{(p.x + q.x) / 2 - inwards * (q.y - p.y), (p.y + q.y) / 2 + inwards * (q.x - p.x)};
    bool is_inside = false;
    for (int32_t point = outer.curve.first; point < outer.curve.end(); ++point) {
      const Flat a = flat(curves.position(point)), b = flat(curves.position(outer.curve.next(point)));
      if ((a.y > place.y) != (b.y > place.y) && (turn(a, b, place) > 0) == (b.y > a.y))
        is_inside = !is_inside;
    }
    votes += is_inside ? 1 : 0;
  }
  return votes >= 2;
}

/// By ring: itself if it is an outline, and else the outline in which it is a hole.
Array find_outlines(const CurvesView& curves, std::span<const Ring> rings) {
  const auto is_larger = [&](int32_t a, int32_t b) {
    return std::pair(rings[a].area, b) > std::pair(rings[b].area, a);
  };
  const List<int32_t> order(rings.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, is_larger);
  const RingTree tree(rings);
  Array outlines(Type::Int, rings.size());
  auto* outline_of = outlines.edit_plane<int32_t>();
  std::vector<int32_t> around;
  for (const int32_t ring : order) {
    around.clear();
    tree.for_each_round(rings[ring].box, [&](int32_t other) {
      // A curve that is there twice is no hole in itself.
      if (rings[other].area > rings[ring].area * (1 + 1e-6)) around.push_back(other);
    });
    std::sort(around.rbegin(), around.rend(), is_larger);
    const auto parent = std::ranges::find_if(around, [&](int32_t other) {
      check_canceled();
      return encloses(curves, rings[other], rings[ring]);
    });
    outline_of[ring] = parent != around.end() && outline_of[*parent] == *parent ? *parent : ring;
  }
  return outlines;
}

}  // namespace

Regions::Regions(const CurvesView& curves, Use use) : ways(curves.count(), 0) {
  curves.require_finite();
  List<Ring> rings;
  for_each_index(curves.count(), [&](int32_t index) {
    if (const std::optional<Ring> ring = ring_of(curves, index)) rings.push_back(*ring);
  });
  const Groups families(find_outlines(curves, rings), rings.size());
  List<IndexPair> sides;
  for_each_index(rings.size(), [&](int32_t outline) {
    const Ring& outer = rings[outline];
    if (!lies_in_plane_of(curves, outer, outer, 10 * outer.margin)) ++bent;
    if (families[outline].empty()) return;
    const Projection flat(outer.normal);
    const bool looks_back = outer.normal[use == Use::Caps ? 2 : 3 - flat.across - flat.up] < 0;
    const Precise normal = outer.normal * (looks_back ? -1 : 1);
    sides.clear();
    for (const int32_t member : families[outline]) {
      const Ring& ring = rings[member];
      const bool runs_on = (dot(ring.normal, normal) > 0) == (member == outline);
      ways[ring.index] = runs_on ? 1 : -1;
      for (int32_t point = ring.curve.first; point < ring.curve.end(); ++point) {
        const int32_t next = ring.curve.next(point);
        sides.push_back(runs_on ? IndexPair{point, next} : IndexPair{next, point});
      }
    }
    const View<Vector> positions = curves.positions().view<Vector>();
    if (use == Use::Fill && families[outline].size() > 1)
      sides = without_shared_parts(sides, positions, flat);
    fill_outlines(sides, positions, normal, [&](std::span<const int32_t> face) {
      for (const int32_t side : face) corner_points.push_back(sides[side].first);
      corner_counts.push_back(static_cast<int32_t>(face.size()));
      outlines.push_back(outer.index);
    });
  });
}

Array region_uvs(const CurvesView& curves, const Regions& regions) {
  Array uvs(Type::Vector, regions.corner_points.size());
  const EditView<Vector> out = uvs.edit<Vector>();
  std::optional<Ring> ring;
  int32_t corner = 0;
  for_each_index(regions.outlines.size(), [&](int32_t face) {
    if (!ring || ring->index != regions.outlines[face]) ring = ring_of(curves, regions.outlines[face]);
    if (!ring) return;
    const Projection flat(ring->normal * regions.ways[ring->index]);
    const Precise size = ring->box.high - ring->box.low;
    for (const int32_t end = corner + regions.corner_counts[face]; corner < end; ++corner) {
      const Precise from_low = Precise(curves.position(regions.corner_points[corner])) - ring->box.low;
      out.set(corner, {float(from_low[flat.across] / size[flat.across]),
                       float(from_low[flat.up] / size[flat.up]), 0});
    }
  });
  return uvs;
}

Component fill_curves(const Component& curves, const Regions& regions) {
  const CurvesView view(curves);
  Component mesh = make_mesh(
      view.positions(), Array::of(std::vector(regions.corner_counts.begin(), regions.corner_counts.end())),
      Array::of(std::vector(regions.corner_points.begin(), regions.corner_points.end())));
  mesh.next_id = curves.next_id;
  add_to_surface(curves.points(), Array::counting(view.point_count()).ints(), mesh.points());
  add_to_surface(curves[Domain::Curve], regions.outlines, mesh[Domain::Face]);
  if (const Array* ids = curves.points().find(builtin::id.name)) mesh.points().set(builtin::id.name, *ids);
  mesh[Domain::Corner].set(uv_attribute, region_uvs(view, regions));
  Array is_used = Array::filled(view.point_count(), false);
  Word* used = is_used.edit_plane();
  for (const int32_t point : regions.corner_points) used[point] = 1;
  if (const Scratch<int32_t> kept = indices_where(is_used, true); kept.size() < is_used.size())
    keep_points(mesh, kept);
  return mesh;
}

}  // namespace scree
