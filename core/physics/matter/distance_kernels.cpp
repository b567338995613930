// How near a point is to a triangle, and an edge to an edge: by their boxes, and exactly.
#include "core/physics/matter/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/physics/matter/distance_kernels.cpp"
#include <hwy/foreach_target.h>

#include "core/physics/matter/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace scree::matter::HWY_NAMESPACE {
namespace {

struct Nearest {
  /// From the second to the first.
  V way;
  F s, t;
};

/// Along a normal, the way has all its digits however large the two are.
HWY_INLINE V along(const V& normal, const V& way) {
  return normal * (dot(normal, way) / safe(dot(normal, normal)));
}

HWY_INLINE void keep_nearer(Nearest& best, const Nearest& other) {
  const auto is_nearer = hn::Lt(dot(other.way, other.way), dot(best.way, best.way));
  best = {choose(is_nearer, other.way, best.way), hn::IfThenElse(is_nearer, other.s, best.s),
          hn::IfThenElse(is_nearer, other.t, best.t)};
}

HWY_INLINE Nearest point_and_face(const V& point, const V& a, const V& b, const V& c) {
  const V ab = b - a, ac = c - a, bc = c - b, ap = point - a, bp = point - b, normal = cross(ab, ac);
  const F on_ab = clamped(dot(ap, ab) / safe(dot(ab, ab))), on_ac = clamped(dot(ap, ac) / safe(dot(ac, ac))),
          on_bc = clamped(dot(bp, bc) / safe(dot(bc, bc)));
  Nearest best{ap - ab * on_ab, on_ab, all(0)};
  keep_nearer(best, {ap - ac * on_ac, all(0), on_ac});
  keep_nearer(best, {bp - bc * on_bc, all(1) - on_bc, on_bc});
  const V scaled = normal * (all(1) / safe(dot(normal, normal))), sideways = cross(scaled, ap);
  const F s = dot(sideways, ac), t = hn::Neg(dot(sideways, ab));
  const auto is_over = hn::Gt(hn::Min(hn::Min(s, t), all(1) - s - t), all(0));
  return {choose(is_over, normal * dot(scaled, ap), best.way), hn::IfThenElse(is_over, s, best.s),
          hn::IfThenElse(is_over, t, best.t)};
}

HWY_INLINE Nearest two_edges(const V& a, const V& b, const V& c, const V& d) {
  const V u = b - a, v = d - c, apart = a - c, normal = cross(u, v);
  const F uu = dot(u, u), vv = dot(v, v), uv = dot(u, v), skew = dot(normal, normal);
  const auto is_skew = hn::Gt(skew, uu * vv * all(1e-8F));
  const F first = hn::IfThenElse(is_skew, clamped(dot(cross(v, apart), normal) / safe(skew)), all(0.5F));
  const F t = clamped((uv * first + dot(v, apart)) / safe(vv)),
          s = clamped((uv * t - dot(u, apart)) / safe(uu));
  const V way = apart + u * s - v * t;
  const auto cross_over = hn::And(hn::Gt(skew, uu * vv * all(1e-4F)),
                                  hn::Gt(hn::Min(hn::Min(s, t), all(1) - hn::Max(s, t)), all(0)));
  return {choose(cross_over, along(normal, way), way), s, t};
}

template <PairKind kind, bool moves>
HWY_FLATTEN void measure_all(std::span<const Pairs> pairs, const Quad* base, const Quad* from, const Quad* to,
                             Closeness* results) {
  for (const Pairs& batch : pairs) {
    Closeness& result = *results++;
    for (size_t first = 0; first < batch_size; first += lanes) {
      const Lanes<Pairs> own{batch, first};
      const auto start_of = [&](size_t number) HWY_ATTR {
        return (moves ? own.point(number, base, from) : load_point(base, &batch.points[number][first])).place;
      };
      const V a = start_of(0), b = start_of(1), c = start_of(2), d = start_of(3);
      const Nearest nearest = kind == PairKind::Edges ? two_edges(a, b, c, d) : point_and_face(a, b, c, d);
      const F distance = hn::Sqrt(dot(nearest.way, nearest.way));
      hn::Store(distance, Tag(), &result.distance[first]);
      if (!moves) continue;
      const V normal = nearest.way * (all(1) / safe(distance));
      const F h0 = dot(normal, own.point(0, base, to).place), h1 = dot(normal, own.point(1, base, to).place),
              last = hn::Max(dot(normal, own.point(2, base, to).place),
                             dot(normal, own.point(3, base, to).place));
      hn::Store(kind == PairKind::Edges ? hn::Min(h0, h1) - last : h0 - hn::Max(h1, last), Tag(),
                &result.gap[first]);
      hn::Store(normal.x, Tag(), &result.x[first]);
      hn::Store(normal.y, Tag(), &result.y[first]);
      hn::Store(normal.z, Tag(), &result.z[first]);
      hn::Store(nearest.s, Tag(), &result.s[first]);
      hn::Store(nearest.t, Tag(), &result.t[first]);
    }
  }
}

}  // namespace

void measure_pairs(PairKind kind, std::span<const Pairs> pairs, const Quad* base, const Quad* from,
                   const Quad* to, Closeness* results) {
  using enum PairKind;
  (from != nullptr ? (kind == Edges ? measure_all<Edges, true> : measure_all<PointAndFace, true>)
                   : (kind == Edges ? measure_all<Edges, false> : measure_all<PointAndFace, false>))(
      pairs, base, from, to, results);
}

uint64_t find_meetings(const Boxes& first, const Boxes& second) {
  const hn::RebindToSigned<Tag> di;
  const uint64_t used = (1U << second.size) - 1;
  uint64_t found = 0;
  for (size_t lane = 0; lane < batch_size; lane += lanes) {
    const auto load = [&](auto tag, const auto& planes) HWY_ATTR {
      return Triple<decltype(hn::Zero(tag))>{hn::Load(tag, &planes[0][lane]), hn::Load(tag, &planes[1][lane]),
                                             hn::Load(tag, &planes[2][lane])};
    };
    const V low = load(Tag(), second.low), high = load(Tag(), second.high);
    const auto points = load(di, second.points);
    for (size_t i = 0; i < first.size; ++i) {
      const auto is_apart = [&](size_t axis, F least, F most) HWY_ATTR {
        return hn::Or(all(first.low[axis][i]) > most, least > all(first.high[axis][i]));
      };
      const auto has = [&](size_t corner) HWY_ATTR {
        const auto point = hn::Set(di, first.points[corner][i]);
        return hn::RebindMask(Tag(), hn::Or(hn::Or(points.x == point, points.y == point), points.z == point));
      };
      std::array<uint8_t, 8> bits{};
      hn::StoreMaskBits(Tag(),
                        hn::Not(hn::Or(hn::Or(hn::Or(is_apart(0, low.x, high.x), is_apart(1, low.y, high.y)),
                                              is_apart(2, low.z, high.z)),
                                       hn::Or(has(0), has(1)))),
                        bits.data());
      const uint64_t wanted = (first.new_lanes >> i & 1U) != 0 ? used : second.new_lanes;
      found |= (uint64_t(bits[0]) << lane & wanted) << (i * batch_size);
    }
  }
  return found;
}

}  // namespace scree::matter::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace scree::matter {
namespace {
HWY_EXPORT(measure_pairs);
HWY_EXPORT(find_meetings);
}  // namespace

void measure(PairKind kind, std::span<const Pairs> pairs, const Quad* base, const Quad* from, const Quad* to,
             Closeness* results) {
  HWY_DYNAMIC_DISPATCH(measure_pairs)(kind, pairs, base, from, to, results);
}

uint64_t meetings(const Boxes& first, const Boxes& second) {
  return HWY_DYNAMIC_DISPATCH(find_meetings)(first, second);
}

}  // namespace scree::matter
#endif
