// Vectors with a lane for each element of a batch, and the way between those and the points.
#if defined(SCREE_MATTER_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SCREE_MATTER_LANES_INL
#undef SCREE_MATTER_LANES_INL
#else
#define SCREE_MATTER_LANES_INL
#endif

#include <hwy/highway.h>

#include "core/physics/matter/kernels.hpp"

HWY_BEFORE_NAMESPACE();
namespace scree::matter::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, batch_size>;
using F = hn::Vec<Tag>;
inline constexpr size_t lanes = hn::MaxLanes(Tag());

HWY_INLINE F all(float value) { return hn::Set(Tag(), value); }
HWY_INLINE F clamped(F value) { return hn::Min(hn::Max(value, all(0)), all(1)); }
/// Keeps a divisor above zero.
HWY_INLINE F safe(F value) { return hn::Max(value, all(1e-30F)); }

template <class T>
struct Triple {
  T x, y, z;
};
template <class T>
HWY_INLINE Triple<T> operator+(const Triple<T>& a, const Triple<T>& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
template <class T>
HWY_INLINE Triple<T> operator-(const Triple<T>& a, const Triple<T>& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
template <class T>
HWY_INLINE Triple<T> operator*(const Triple<T>& a, T s) {
  return {a.x * s, a.y * s, a.z * s};
}
template <class T>
HWY_INLINE T dot(const Triple<T>& a, const Triple<T>& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

using V = Triple<F>;
HWY_INLINE V cross(const V& a, const V& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
HWY_INLINE V choose(hn::Mask<Tag> mask, const V& yes, const V& no) {
  return {hn::IfThenElse(mask, yes.x, no.x), hn::IfThenElse(mask, yes.y, no.y),
          hn::IfThenElse(mask, yes.z, no.z)};
}

HWY_INLINE const Quad* at(const Quad* points, int32_t index) { return points + index; }

/// One point of each element: its place, from the base of the element's first, and its mobility.
struct Point {
  V place;
  F mobility;
};

#if HWY_TARGET == HWY_SCALAR

HWY_INLINE Point load_point(const Quad* base, const Quad* shift, const int32_t* own, const int32_t* first) {
  const Quad sum = base[*own] - without_fourth(base[*first]) + shift[*own];
  return {{all(sum[0]), all(sum[1]), all(sum[2])}, all(sum[3])};
}

HWY_INLINE Point load_point(const Quad* places, const int32_t* own) {
  const Quad place = places[*own];
  return {{all(place[0]), all(place[1]), all(place[2])}, all(place[3])};
}

HWY_INLINE void move_point(Quad* shift, const int32_t* own, const V& by) {
  shift[*own] += Quad{hn::GetLane(by.x), hn::GetLane(by.y), hn::GetLane(by.z), 0};
}

#else

// Whole points are loaded and then transposed, which is several times as fast as a gather.

/// The row's point for each group of four lanes.
template <class D = Tag, class Index>
HWY_INLINE hn::Vec<D> load_row(const Quad* points, const Index* indices) {
  constexpr size_t count = hn::MaxLanes(D());
  if constexpr (count == 4) {
    return hn::Load(D(), reinterpret_cast<const float*>(at(points, *indices)));
  } else {
    return hn::Combine(D(), load_row<hn::Half<D> >(points, indices + count / 2),
                       load_row<hn::Half<D> >(points, indices));
  }
}

template <class D = Tag>
HWY_INLINE void store_row(hn::Vec<D> row, Quad* points, const int32_t* indices) {
  constexpr size_t count = hn::MaxLanes(D());
  if constexpr (count == 4) {
    hn::Store(row, D(), reinterpret_cast<float*>(points + *indices));
  } else {
    store_row<hn::Half<D> >(hn::LowerHalf(row), points, indices);
    store_row<hn::Half<D> >(hn::UpperHalf(hn::Half<D>(), row), points, indices + count / 2);
  }
}

template <class D = Tag, class T = hn::Vec<D> >
HWY_INLINE void transpose(T& a, T& b, T& c, T& d) {
  const T low_ac = hn::InterleaveLower(D(), a, c), low_bd = hn::InterleaveLower(D(), b, d),
          high_ac = hn::InterleaveUpper(D(), a, c), high_bd = hn::InterleaveUpper(D(), b, d);
  a = hn::InterleaveLower(D(), low_ac, low_bd);
  b = hn::InterleaveUpper(D(), low_ac, low_bd);
  c = hn::InterleaveLower(D(), high_ac, high_bd);
  d = hn::InterleaveUpper(D(), high_ac, high_bd);
}

HWY_INLINE F relative_row(const Quad* base, const Quad* shift, const int32_t* own, const int32_t* first) {
  alignas(16) static constexpr uint32_t first_three[] = {~0U, ~0U, ~0U, 0};
  const F mask = hn::BitCast(Tag(), hn::LoadDup128(hn::RebindToUnsigned<Tag>(), first_three));
  return load_row(base, own) - hn::And(mask, load_row(base, first)) + load_row(shift, own);
}

HWY_INLINE Point load_point(const Quad* base, const Quad* shift, const int32_t* own, const int32_t* first) {
  F a = relative_row(base, shift, own, first), b = relative_row(base, shift, own + 1, first + 1),
    c = relative_row(base, shift, own + 2, first + 2), d = relative_row(base, shift, own + 3, first + 3);
  transpose(a, b, c, d);
  return {{a, b, c}, d};
}

HWY_INLINE Point load_point(const Quad* places, const int32_t* own) {
  F a = load_row(places, own), b = load_row(places, own + 1), c = load_row(places, own + 2),
    d = load_row(places, own + 3);
  transpose(a, b, c, d);
  return {{a, b, c}, d};
}

/// Lanes may repeat a point, with the same move, so all are loaded before any is stored.
HWY_INLINE void move_point(Quad* shift, const int32_t* own, const V& by) {
  F a = by.x, b = by.y, c = by.z, d = all(0);
  transpose(a, b, c, d);
  a = a + load_row(shift, own);
  b = b + load_row(shift, own + 1);
  c = c + load_row(shift, own + 2);
  d = d + load_row(shift, own + 3);
  store_row(a, shift, own);
  store_row(b, shift, own + 1);
  store_row(c, shift, own + 2);
  store_row(d, shift, own + 3);
}

#endif

/// As many of a batch's elements as a vector has lanes.
template <class B>
struct Lanes {
  HWY_INLINE F value(size_t number) const { return hn::Load(Tag(), &batch.values[number][first]); }
  HWY_INLINE Point point(size_t number, const Quad* base, const Quad* shift) const {
    return load_point(base, shift, &batch.points[number][first], &batch.points[0][first]);
  }

  const B& batch;
  size_t first;
};

}  // namespace scree::matter::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
