#include "core/physics/flow/particle_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/physics/flow/particle_kernels.cpp"
#include <hwy/foreach_target.h>

#include "core/physics/matter/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace scree::matter::HWY_NAMESPACE {
namespace {
namespace wide {

using Tag = hn::CappedTag<float, row_size>;
using F = hn::Vec<Tag>;
using V = Triple<F>;
constexpr size_t lanes = hn::MaxLanes(Tag());
constexpr std::array<int32_t, row_size> in_order{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

HWY_INLINE F all(float value) { return hn::Set(Tag(), value); }
/// Keeps a divisor above zero.
HWY_INLINE F safe(F value) { return hn::Max(value, all(1e-30F)); }

/// The pressure answers to the packing that is this many substeps ahead, which damps the fastest ripples.
constexpr float foresight = 0.3F;
/// Beyond that much compression, this share of any more becomes excess. Otherwise a liquid would bounce off a
/// hard blow.
constexpr float elastic_limit = 0.03F, crushed_share = 0.6F;
constexpr float crowded_excess = 0.7F, most_squeeze = 0.1F;
/// Where the squares of the slopes add up to more, a pressure would move the particles too far, so it is
/// lowered.
constexpr float most_squares = 0.018F;
/// In each second: the share of what they lack of a third of the reach by which two particles part.
constexpr float parting_rate = 10;

/// A Quad in each lane.
struct Four {
  V v;
  F w;
};

#if HWY_TARGET == HWY_SCALAR

template <class Index>
HWY_INLINE Four load(const Quad* values, const Index* indices) {
  const Quad value = *at(values, *indices);
  return {{all(value[0]), all(value[1]), all(value[2])}, all(value[3])};
}

HWY_INLINE void add(Quad* values, const int32_t* indices, const Four& by) {
  values[*indices] += Quad{hn::GetLane(by.v.x), hn::GetLane(by.v.y), hn::GetLane(by.v.z), hn::GetLane(by.w)};
}

#else

template <class Index>
HWY_INLINE Four load(const Quad* values, const Index* indices) {
  F a = load_row<Tag>(values, indices), b = load_row<Tag>(values, indices + 1),
    c = load_row<Tag>(values, indices + 2), d = load_row<Tag>(values, indices + 3);
  transpose<Tag>(a, b, c, d);
  return {{a, b, c}, d};
}

/// Lane by lane, as they may repeat an index.
HWY_INLINE void add(Quad* values, const int32_t* indices, Four by) {
  transpose<Tag>(by.v.x, by.v.y, by.v.z, by.w);
  std::array<Quad, lanes> parts;  // NOLINT(cppcoreguidelines-pro-type-member-init): it is written first.
  store_row<Tag>(by.v.x, parts.data(), in_order.data());
  store_row<Tag>(by.v.y, parts.data(), in_order.data() + 1);
  store_row<Tag>(by.v.z, parts.data(), in_order.data() + 2);
  store_row<Tag>(by.w, parts.data(), in_order.data() + 3);
#pragma GCC unroll 16
  for (size_t lane = 0; lane < lanes; ++lane) values[indices[lane]] += parts[lane];
}

#endif

HWY_INLINE Four load(const Quad* values) { return load(values, in_order.data()); }
HWY_INLINE void store(Quad* values, const Four& given) {
  std::fill_n(values, lanes, Quad{});
  add(values, in_order.data(), given);
}
HWY_INLINE V zero() { return {all(0), all(0), all(0)}; }

/// Of the liquid's kernel.
HWY_INLINE F nearness(F distance, F per_reach) { return hn::Max(all(1) - distance * per_reach, all(0)); }

struct Pair {
  /// From the neighbor.
  V way;
  F distance, fourth;
  const Neighbor* others;
};

/// The distances of many rows are found before any is used, and each root is taken a few rows late. Otherwise
/// the instructions that wait for others would keep the processor from looking ahead.
template <class Visit>
HWY_INLINE void for_each_pair(std::span<const Row> rows, size_t lane, const Quad* places, const V& own,
                              const Visit& visit) {
  struct Found {
    V way;
    F distance, fourth;
  };
  constexpr size_t lag = 4;
  std::array<Found, lag + 40> found;  // NOLINT(cppcoreguidelines-pro-type-member-init): it is written first.
  while (!rows.empty()) {
    const size_t count = std::min(rows.size(), found.size() - lag);
    for (size_t k = 0; k < lag; ++k) found[k].distance = all(0);
    for (size_t k = 0; k < count; ++k) {
      found[k].distance = hn::Sqrt(found[k].distance);
      const Four other = load(places, &rows[k][lane]);
      const V way = own - other.v;
      found[lag + k] = {way, dot(way, way), other.w};
    }
    for (size_t k = count; k < count + lag; ++k) found[k].distance = hn::Sqrt(found[k].distance);
    for (size_t k = 0; k < count; ++k)
      visit(Pair{found[lag + k].way, found[lag + k].distance, found[lag + k].fourth, &rows[k][lane]});
    rows = rows.subspan(count);
  }
}

/// The sum of `weigh(own fourth number, pair)` times (1 - q)³ times the way.
template <class Weigh>
HWY_INLINE V sum_slopes(std::span<const Row> rows, size_t lane, const Quad* places, size_t first, float reach,
                        const Weigh& weigh) {
  const Four own = load(places + first);
  const F per_reach = all(1 / reach);
  V sum = zero();
  for_each_pair(rows, lane, places, own.v, [&](const Pair& pair) HWY_ATTR {
    const F near = nearness(pair.distance, per_reach);
    sum = sum + pair.way * (near * near * (near * weigh(own.w, pair)));
  });
  return sum;
}

template <class Weigh>
HWY_INLINE void add_slopes(const Table& table, size_t begin, size_t end, const Quad* places, float reach,
                           Quad* velocities, const Weigh& weigh) {
  for (size_t i = begin; i < end; i += lanes) {
    const V sum = sum_slopes(table.of((i - begin) / row_size), i % row_size, places, i, reach, weigh);
    add(velocities + i, in_order.data(), {sum * load(velocities + i).w, all(0)});
  }
}

/// One grain of each lane, with all its pairs.
template <bool is_uneven>
class Presser {
 public:
  HWY_INLINE Presser(const Quad* places, const Quad* velocities, const Springs& springs, size_t first)
      : places_(places),
        velocities_(velocities),
        springs_(springs),
        first_(int32_t(first)),
        place_(load(places + first)),
        velocity_(load(velocities + first)),
        surface_(is_uneven ? load(springs.surfaces + first).v
                           : V{all(springs.surface[0]), all(springs.surface[1]), all(0)}) {}

  HWY_INLINE void press(const Neighbor* others, Holds& holds, size_t lane, Quad* impulses) {
    const Tag d;
    const Four place = load(places_, others), velocity = load(velocities_, others);
    const V surface = is_uneven ? load(springs_.surfaces, others).v : surface_;
    const V way = place_.v - place.v, move = (velocity_.v - velocity.v) * all(springs_.duration);
    const F distance = hn::Sqrt(dot(way, way)), overlap = place_.w + place.w - distance,
            both = velocity_.w + velocity.w;
    const V normal = way * (all(1) / safe(distance));
    const F mass = hn::IfThenElseZero(both > all(0), all(1) / safe(both)), rise = dot(move, normal);
    const auto touches = overlap > all(0);

    const V stored{hn::Load(d, &holds.x[lane]), hn::Load(d, &holds.y[lane]), hn::Load(d, &holds.z[lane])};
    // Between grains that lie deep in each other the normal turns fast, and the excess has to turn with it.
    const F size = hn::Sqrt(dot(stored, stored));
    const auto is_deep = size > (place_.w + place.w) * all(0.1F);
    const F along = hn::IfThenElse(is_deep, size, dot(stored, normal));
    const F excess = hn::Max(hn::Min(along - all(springs_.shedding), overlap), all(0));
    const F push = hn::IfThenElseZero(
        touches,
        hn::Max((overlap - excess) * all(springs_.stiffness) - rise * all(springs_.damping), all(0)));
    const V glide = move - normal * rise,
            slide = (stored - normal * along) * hn::IfThenZeroElse(is_deep, all(1)) + glide;
    const V drag = slide * all(springs_.side_stiffness) + glide * all(springs_.side_damping);
    const F share = hn::Min(push * surface_.x * surface.x / safe(hn::Sqrt(dot(drag, drag))), all(1));
    const V kept = slide * share + normal * excess;
    hn::Store(kept.x, d, &holds.x[lane]);
    hn::Store(kept.y, d, &holds.y[lane]);
    hn::Store(kept.z, d, &holds.z[lane]);

    // It never pulls harder than the spring could bear.
    const F pull = hn::Min(hn::Min(surface_.y, surface.y), mass * all(springs_.bridge * springs_.stiffness)) *
                   hn::Clamp(all(1) + overlap * all(1 / springs_.bridge), all(0), all(1));
    const V impulse = normal * (push * mass - pull) - drag * (share * mass);
    const F count = hn::IfThenElseZero(touches, all(1));
    sum = {sum.v + impulse, sum.w + count};
    // A lane without a neighbor gives its zeros to its own grain, since all threads share the one for none.
    const hn::RebindToSigned<Tag> di;
    const auto listed = hn::LoadU(di, reinterpret_cast<const int32_t*>(others));
    std::array<int32_t, lanes>
        pushed;  // NOLINT(cppcoreguidelines-pro-type-member-init): it is written first.
    hn::StoreU(hn::IfThenElse(listed == hn::Set(di, int32_t(springs_.none)), hn::Iota(di, first_),
                              hn::ShiftRight<1>(listed)),
               di, pushed.data());
    add(impulses, pushed.data(), {zero() - impulse, count});
  }

  Four sum{zero(), all(0)};

 private:
  const Quad *places_, *velocities_;
  const Springs springs_;
  const int32_t first_;
  const Four place_, velocity_;
  const V surface_;
};

// A grain's impulses are added row by row and within a row lane by lane, whatever the width of a vector.
template <bool is_uneven>
void press_all(const Table& table, Holds* holds, size_t begin, size_t end, const Quad* places,
               const Quad* velocities, const Springs& springs, Quad* impulses) {
  for (size_t i = begin; i < end; i += row_size) {
    auto pressers = [&]<size_t... parts>(std::index_sequence<parts...>) HWY_ATTR {
      return std::array{Presser<is_uneven>(places, velocities, springs, i + parts * lanes)...};
    }(std::make_index_sequence<row_size / lanes>());
    for (const Row& row : table.of((i - begin) / row_size)) {
      for (size_t lane = 0; lane < row_size; lane += lanes)
        pressers[lane / lanes].press(&row[lane], holds[&row - table.rows.data()], lane, impulses);
    }
    for (size_t lane = 0; lane < row_size; lane += lanes)
      add(impulses + i + lane, in_order.data(), pressers[lane / lanes].sum);
  }
}

struct KernelSum {
  HWY_INLINE void add(F near) {
    const F cube = near * near * near, fourth = cube * near, slope = cube - fourth;
    kernels = kernels + fourth * (all(5) - all(4) * near);
    squares = squares + slope * slope;
  }
  HWY_INLINE void store(KernelSums sums, size_t first) const {
    hn::StoreU(kernels, Tag(), sums.kernels + first);
    hn::StoreU(squares, Tag(), sums.squares + first);
  }

  F kernels, squares;
};

HWY_FLATTEN void sum_kernels_of(const Table& table, size_t begin, size_t end, const Quad* places, float reach,
                                KernelSums sums) {
  const F per_reach = all(1 / reach);
  for (size_t i = begin; i < end; i += lanes) {
    KernelSum sum{all(0), all(0)};
    for_each_pair(table.of((i - begin) / row_size), i % row_size, places, load(places + i).v,
                  [&](const Pair& pair) HWY_ATTR { sum.add(nearness(pair.distance, per_reach)); });
    sum.store(sums, i - begin);
  }
}

void find_all_pressures(Pressing pressing, size_t count, float* packings, float* excesses,
                        const float* squares, float* sums) {
  const Tag d;
  for (size_t i = 0; i < count; i += lanes) {
    const F now = (hn::LoadU(d, sums + i) + all(1)) * all(1 / pressing.full_sum),
            before = hn::LoadU(d, excesses + i);
    const F gain = now - hn::LoadU(d, packings + i),
            softness = hn::Max(hn::LoadU(d, squares + i) * all(1 / most_squares), hn::Max(now * now, all(1)));
    // In a crowd the pressure is kept low, or it would build up and then burst.
    const auto is_crowded = before > all(crowded_excess);
    const F most = hn::IfThenElse(is_crowded, all(3 * elastic_limit) / hn::Clamp(now, all(3), all(24)),
                                  all(most_squeeze));
    const F crushed =
        hn::Max(hn::Min(gain, now - all(1 + elastic_limit) - before), all(0)) * all(crushed_share);
    const F shed =
        hn::Min(before + hn::IfThenElseZero(before < all(crowded_excess / 2), crushed), now - all(1)) -
        (before + all(0.05F)) * all(pressing.shedding);
    const F excess = hn::Max(hn::Max(shed, now - all(1) - most * softness), all(0));
    // Those at the surface lack neighbors without being stretched.
    const F least = hn::Clamp((now - all(0.6F)) * all(5), all(0), all(1)) * all(-pressing.suction);
    const F squeeze = (now + gain * all(foresight) - all(1) - excess) / softness;
    hn::StoreU(hn::Clamp(squeeze, least, most) * all(pressing.stiffness), d, sums + i);
    hn::StoreU(now, d, packings + i);
    hn::StoreU(excess, d, excesses + i);
  }
}

HWY_FLATTEN void push_all_apart(const Table& table, size_t begin, size_t end, const Quad* places, float reach,
                                Quad* velocities) {
  add_slopes(table, begin, end, places, reach, velocities,
             [](F own, const Pair& pair) HWY_ATTR { return own + pair.fourth; });
}

HWY_FLATTEN void hold_all_together(const Table& table, size_t begin, size_t end, const Quad* places,
                                   float reach, Quad* velocities) {
  add_slopes(table, begin, end, places, reach, velocities, [=](F own, const Pair& pair) HWY_ATTR {
    return (own + pair.fourth) * (all(0.5F) - pair.distance * all(1 / reach));
  });
}

HWY_FLATTEN void sum_all_outwards(const Table& table, size_t begin, size_t end, const Quad* places,
                                  float reach, Quad* sums) {
  const auto one = [](F, const Pair&) HWY_ATTR { return all(1); };
  for (size_t i = begin; i < end; i += lanes)
    store(sums + (i - begin),
          {sum_slopes(table.of((i - begin) / row_size), i % row_size, places, i, reach, one), all(0)});
}

HWY_FLATTEN void rub_all(const Table& table, size_t begin, size_t end, const Quad* places,
                         const Quad* velocities, float reach, Quad* changes, KernelSums sums) {
  const F softening = all(1e-6F * reach * reach);
  for (size_t i = begin; i < end; i += lanes) {
    const Four velocity = load(velocities + i);
    const Four own = load(places + i);
    V sum = zero();
    KernelSum kernel_sum{all(0), all(0)};
    for_each_pair(
        table.of((i - begin) / row_size), i % row_size, places, own.v, [&](const Pair& pair) HWY_ATTR {
          if (sums.kernels != nullptr) kernel_sum.add(nearness(pair.distance, all(1 / reach)));
          // Without a bound, pairs that are too near would make it unstable.
          const F near = hn::Min(nearness(pair.distance, all(1 / reach)), all(0.45F));
          const F parting = hn::Max(all(reach / 3) - pair.distance, all(0)) * all(parting_rate);
          const F closing =
              dot(load(velocities, pair.others).v - velocity.v, pair.way) + parting * pair.distance;
          const F weight =
              hn::Min(own.w, pair.fourth) * near * near / (pair.distance * pair.distance + softening);
          sum = sum + pair.way * weight * closing;
        });
    store(changes + (i - begin), {sum * velocity.w, all(0)});
    if (sums.kernels != nullptr) kernel_sum.store(sums, i - begin);
  }
}

HWY_FLATTEN void find_all_shears(const Table& table, size_t begin, size_t end, const Quad* places,
                                 float reach, Stresses stresses) {
  const F per_reach = all(1 / reach);
  for (size_t i = begin; i < end; i += lanes) {
    const Four own = load(places + i);
    V diagonal = zero(), sides = zero();
    for_each_pair(table.of((i - begin) / row_size), i % row_size, places, own.v,
                  [&](const Pair& pair) HWY_ATTR {
                    const F near = nearness(pair.distance, per_reach);
                    const V &way = pair.way, slope = way * (near * near * near);
                    diagonal = diagonal + V{slope.x * way.x, slope.y * way.y, slope.z * way.z};
                    sides = sides + V{slope.y * way.z, slope.z * way.x, slope.x * way.y};
                  });
    const F mean = (diagonal.x + diagonal.y + diagonal.z) * all(1.0F / 3),
            factor = own.w / hn::Max(mean, all(0.03F * reach * reach));
    store(stresses.diagonals + i, {(diagonal - V{mean, mean, mean}) * factor, all(0)});
    store(stresses.sides + i, {sides * factor, all(0)});
  }
}

HWY_FLATTEN void push_all_by_stresses(const Table& table, size_t begin, size_t end, const Quad* places,
                                      float reach, Stresses stresses, Quad* velocities) {
  const F per_reach = all(1 / reach);
  for (size_t i = begin; i < end; i += lanes) {
    const V diagonal = load(stresses.diagonals + i).v, sides = load(stresses.sides + i).v;
    V sum = zero();
    for_each_pair(table.of((i - begin) / row_size), i % row_size, places, load(places + i).v,
                  [&](const Pair& pair) HWY_ATTR {
                    const F near = nearness(pair.distance, per_reach);
                    const V slope = pair.way * (near * near * near),
                            d = diagonal + load(stresses.diagonals, pair.others).v,
                            s = sides + load(stresses.sides, pair.others).v;
                    sum = sum + V{dot({d.x, s.z, s.y}, slope), dot({s.z, d.y, s.x}, slope),
                                  dot({s.y, s.x, d.z}, slope)};
                  });
    add(velocities + i, in_order.data(), {sum * load(velocities + i).w, all(0)});
  }
}

HWY_FLATTEN void press_all_grains(const Table& table, Holds* holds, size_t begin, size_t end,
                                  const Quad* places, const Quad* velocities, const Springs& springs,
                                  Quad* impulses) {
  (springs.surfaces != nullptr ? press_all<true> : press_all<false>)(table, holds, begin, end, places,
                                                                     velocities, springs, impulses);
}

}  // namespace wide
}  // namespace

using wide::sum_kernels_of, wide::find_all_pressures, wide::push_all_apart, wide::hold_all_together,
    wide::sum_all_outwards, wide::rub_all, wide::find_all_shears, wide::push_all_by_stresses,
    wide::press_all_grains;

}  // namespace scree::matter::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace scree::matter {
namespace {
HWY_EXPORT(sum_kernels_of);
HWY_EXPORT(find_all_pressures);
HWY_EXPORT(push_all_apart);
HWY_EXPORT(hold_all_together);
HWY_EXPORT(sum_all_outwards);
HWY_EXPORT(rub_all);
HWY_EXPORT(find_all_shears);
HWY_EXPORT(push_all_by_stresses);
HWY_EXPORT(press_all_grains);
}  // namespace

void sum_kernels(const Table& table, size_t begin, size_t end, const Quad* places, float reach,
                 KernelSums sums) {
  HWY_DYNAMIC_DISPATCH(sum_kernels_of)(table, begin, end, places, reach, sums);
}

void find_pressures(Pressing pressing, size_t count, float* packings, float* excesses, const float* squares,
                    float* sums) {
  HWY_DYNAMIC_DISPATCH(find_all_pressures)(pressing, count, packings, excesses, squares, sums);
}

void push_apart(const Table& table, size_t begin, size_t end, const Quad* places, float reach,
                Quad* velocities) {
  HWY_DYNAMIC_DISPATCH(push_all_apart)(table, begin, end, places, reach, velocities);
}

void hold_together(const Table& table, size_t begin, size_t end, const Quad* places, float reach,
                   Quad* velocities) {
  HWY_DYNAMIC_DISPATCH(hold_all_together)(table, begin, end, places, reach, velocities);
}

void sum_outwards(const Table& table, size_t begin, size_t end, const Quad* places, float reach, Quad* sums) {
  HWY_DYNAMIC_DISPATCH(sum_all_outwards)(table, begin, end, places, reach, sums);
}

void rub(const Table& table, size_t begin, size_t end, const Quad* places, const Quad* velocities,
         float reach, Quad* changes, KernelSums sums) {
  HWY_DYNAMIC_DISPATCH(rub_all)(table, begin, end, places, velocities, reach, changes, sums);
}

void find_shears(const Table& table, size_t begin, size_t end, const Quad* places, float reach,
                 Stresses stresses) {
  HWY_DYNAMIC_DISPATCH(find_all_shears)(table, begin, end, places, reach, stresses);
}

void push_by_stresses(const Table& table, size_t begin, size_t end, const Quad* places, float reach,
                      Stresses stresses, Quad* velocities) {
  HWY_DYNAMIC_DISPATCH(push_all_by_stresses)(table, begin, end, places, reach, stresses, velocities);
}

void press_grains(const Table& table, Holds* holds, size_t begin, size_t end, const Quad* places,
                  const Quad* velocities, const Springs& springs, Quad* impulses) {
  HWY_DYNAMIC_DISPATCH(press_all_grains)(table, holds, begin, end, places, velocities, springs, impulses);
}

}  // namespace scree::matter
#endif
