#include "core/spatial/candidates.hpp"

#include <algorithm>
#include <cstring>

#include "core/base/parallel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/spatial/candidates.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace scree::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, Array::padding>;
using Ints = hn::RebindToSigned<Floats>;

/// Most runs fit one stride, so the loop's branch is predictable. The next run overwrites the excess.
template <size_t stride>
void load_in(const Axes& points, size_t point_count, std::span<const PointRun> runs,
             const Candidates::Planes to) {
  const Floats d;
  const size_t lanes = hn::Lanes(d);
  for (size_t a = 0; a < to.dimensions; ++a) {
    const float* from = points.planes[a];
    float* out = to.coordinates + a * to.stride;
    for (const PointRun run : runs) {
      const size_t size = run.end - run.begin;
      if (run.end + stride > point_count) {
        std::copy_n(from + run.begin, size, out);
      } else {
        for (size_t i = 0; i < size; i += stride) {
#pragma GCC unroll 8
          for (size_t k = 0; k < stride; k += lanes) {
            hn::StoreU(hn::LoadU(d, from + run.begin + i + k), d, out + i + k);
          }
        }
      }
      out += size;
    }
    hn::StoreU(hn::Set(d, INFINITY), d, out);
  }
}

template <size_t stride>
void number_in(std::span<const PointRun> runs, int32_t* out) {
  const Ints di;
  const auto steps = hn::Iota(di, 0);
  for (const PointRun run : runs) {
    const size_t size = run.end - run.begin;
    for (size_t i = 0; i < size; i += stride) {
#pragma GCC unroll 8
      for (size_t k = 0; k < stride; k += hn::Lanes(di)) {
        hn::StoreU(steps + hn::Set(di, int32_t(run.begin + i + k)), di, out + i + k);
      }
    }
    out += size;
  }
}

constexpr size_t brief = std::max<size_t>(8, hn::MaxLanes(Floats()));

void load_candidates(const Axes& points, size_t point_count, std::span<const PointRun> runs,
                     const Candidates::Planes& to) {
  (to.size <= 6 * runs.size() ? load_in<brief> : load_in<2 * Array::padding>)(points, point_count, runs, to);
}

void number_candidates(std::span<const PointRun> runs, const Candidates::Planes& to) {
  (to.size <= 6 * runs.size() ? number_in<brief> : number_in<2 * Array::padding>)(runs, to.indices);
}

size_t candidate_lanes() { return hn::Lanes(Floats()); }

/// Which of a vector of candidates are within the radius. With `fixed` 0, any number of dimensions.
template <size_t fixed>
HWY_INLINE auto near_mask(const Candidates::Planes& from, const Place& place, size_t i) {
  const Floats d;
  const auto first = hn::Load(d, from.coordinates + i) - hn::Set(d, place[0]);
  auto sum = first * first;
#pragma GCC unroll 2
  for (size_t a = 1; a < (fixed > 0 ? fixed : from.dimensions); ++a) {
    const auto gap = hn::Load(d, from.coordinates + a * from.stride + i) - hn::Set(d, place[a]);
    sum = sum + gap * gap;
  }
  return hn::RebindMask(Ints(), sum <= hn::Set(d, from.squared_radius));
}

template <size_t fixed>
HWY_INLINE Place place_of(const Axes& queries, int32_t query) {
  if constexpr (fixed == 3) {
    return {queries.planes[0][query], queries.planes[1][query], queries.planes[2][query]};
  } else {
    return queries.place_of(query);
  }
}

/// A bit for each lane of a vector.
using Marks = std::conditional_t<(hn::MaxLanes(Floats()) > 8), uint16_t, uint8_t>;

HWY_INLINE Marks marks_of(hn::Mask<Ints> mask) {
  std::array<uint8_t, 8> bits{};
  hn::StoreMaskBits(Ints(), mask, bits.data());
  Marks marks = 0;
  std::memcpy(&marks, bits.data(), sizeof marks);
  return marks;
}

template <size_t fixed>
void test_in(const Candidates::Planes from, const Axes& queries, PointRun run, uint8_t* marks,
             int32_t* counts) {
  const Ints di;
  for (int32_t query = run.begin; query < run.end; ++query) {
    const Place place = place_of<fixed>(queries, query);
    size_t count = 0;
    for (size_t i = 0; i < from.size; i += hn::Lanes(di), marks += sizeof(Marks)) {
      const Marks near = marks_of(near_mask<fixed>(from, place, i));
      std::memcpy(marks, &near, sizeof near);
      count += hwy::PopCount(near);
    }
    counts[query - run.begin] = int32_t(count);
  }
}

#if HWY_TARGET > HWY_AVX3 && HWY_ARCH_X86 && HWY_TARGET != HWY_SCALAR
/// For each mask of up to eight lanes: the lanes that are set.
alignas(32) constexpr auto set_lanes = [] {
  std::array<std::array<int32_t, 8>, 256> table{};
  for (unsigned mask = 0; mask < table.size(); ++mask) {
    for (unsigned lane = 0, count = 0; lane < 8; ++lane) {
      if ((mask >> lane & 1U) != 0) table[mask][count++] = int32_t(lane);
    }
  }
  return table;
}();

// Highway 1.0.3's own copies its whole table to the stack on each call, where the processor cannot compress.
HWY_INLINE hn::Vec<Ints> compress(hn::Vec<Ints> values, Marks keep) {
  const Ints di;
  return hn::TableLookupLanes(values, hn::SetTableIndices(di, set_lanes[keep].data()));
}
#else
// In a register, because compressing straight to memory is microcoded on AMD's processors.
HWY_INLINE hn::Vec<Ints> compress(hn::Vec<Ints> values, Marks keep) {
  std::array<uint8_t, 8> bits{};
  std::memcpy(bits.data(), &keep, sizeof keep);
  return hn::Compress(values, hn::LoadMaskBits(Ints(), bits.data()));
}
#endif

size_t list_candidates(const int32_t* indices, size_t size, const uint8_t* marks, int32_t* out) {
  const Ints di;
  size_t count = 0;
  for (size_t i = 0; i < size; i += hn::Lanes(di), marks += sizeof(Marks)) {
    Marks keep = 0;
    std::memcpy(&keep, marks, sizeof keep);
    hn::StoreU(compress(hn::Load(di, indices + i), keep), di, out + count);
    count += hwy::PopCount(keep);
  }
  return count;
}

template <size_t fixed, bool skips>
size_t find_in(const Candidates::Planes from, const Axes& queries, int32_t query, int32_t skipped) {
  const Ints di;
  const Place place = place_of<fixed>(queries, query);
  // Many are tested before any is listed, so that the processor does not wait for each one's marks.
  std::array<Marks, 64> marks;  // NOLINT(cppcoreguidelines-pro-type-member-init): it is written first.
  const size_t lanes = hn::Lanes(di);
  size_t count = 0;
  for (size_t first = 0; first < from.size; first += marks.size() * lanes) {
    const size_t vectors = std::min(range_count(from.size - first, lanes), marks.size());
    for (size_t k = 0, i = first; k < vectors; ++k, i += lanes) {
      auto near = near_mask<fixed>(from, place, i);
      if constexpr (skips) near = hn::AndNot(hn::Load(di, from.indices + i) == hn::Set(di, skipped), near);
      marks[k] = marks_of(near);
    }
    count += list_candidates(from.indices + first, vectors * lanes,
                             reinterpret_cast<const uint8_t*>(marks.data()), from.found + count);
  }
  return count;
}

HWY_FLATTEN size_t find_candidates(const Candidates::Planes& from, const Axes& queries, int32_t query,
                                   int32_t skipped) {
  if (from.dimensions != 3) return find_in<0, true>(from, queries, query, skipped);
  return skipped < 0 ? find_in<3, false>(from, queries, query, skipped)
                     : find_in<3, true>(from, queries, query, skipped);
}

void test_candidates(const Candidates::Planes& from, const Axes& queries, PointRun run, uint8_t* marks,
                     int32_t* counts) {
  (from.dimensions == 3 ? test_in<3> : test_in<0>)(from, queries, run, marks, counts);
}

}  // namespace
}  // namespace scree::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace scree {
namespace {
HWY_EXPORT(load_candidates);
HWY_EXPORT(number_candidates);
HWY_EXPORT(candidate_lanes);
HWY_EXPORT(find_candidates);
HWY_EXPORT(test_candidates);
HWY_EXPORT(list_candidates);
}  // namespace

Candidates::Candidates(const Cloud& points, float squared_radius)
    : points_(points),
      point_count_(points.size()),
      lanes_(HWY_DYNAMIC_DISPATCH(candidate_lanes)()),
      planes_{.dimensions = points_.planes.size(), .squared_radius = squared_radius} {}

void Candidates::make_room(size_t total) {
  if (total + 2 * Array::padding > planes_.stride) {
    // An odd number of cache lines, so that the planes fall in different sets of the cache.
    planes_.stride = (range_count(2 * total + 256, Array::padding) | 1U) * Array::padding;
    buffer_ = Buffer((planes_.dimensions + 2) * planes_.stride * sizeof(Word));
    planes_.indices = buffer_.data<int32_t>();
    planes_.found = planes_.indices + planes_.stride;
    planes_.coordinates = buffer_.data<float>() + 2 * planes_.stride;
  }
  planes_.size = total;
}

void Candidates::load_places(std::span<const PointRun> runs, size_t total) {
  make_room(total);
  HWY_DYNAMIC_DISPATCH(load_candidates)(points_, point_count_, runs, planes_);
}

void Candidates::load_indices(std::span<const PointRun> runs, size_t total) {
  make_room(total);
  HWY_DYNAMIC_DISPATCH(number_candidates)(runs, planes_);
}

std::span<int32_t> Candidates::within(const Axes& queries, int32_t query, int32_t skipped) {
  return {planes_.found, HWY_DYNAMIC_DISPATCH(find_candidates)(planes_, queries, query, skipped)};
}

void Candidates::test(const Axes& queries, PointRun run, uint8_t* marks, int32_t* counts) const {
  HWY_DYNAMIC_DISPATCH(test_candidates)(planes_, queries, run, marks, counts);
}

void Candidates::unmark(std::span<const PointRun> runs, int32_t point, uint8_t* marks) const {
  size_t before = 0;
  for (const PointRun run : runs) before += std::clamp(point, run.begin, run.end) - run.begin;
  const size_t lane = before & (lanes_ - 1);
  marks[mark_bytes(before - lane) + lane / 8] &= ~(1U << lane % 8);
}

std::span<int32_t> Candidates::list(const uint8_t* marks, int32_t* out) const {
  if (out == nullptr) out = planes_.found;
  return {out, HWY_DYNAMIC_DISPATCH(list_candidates)(planes_.indices, planes_.size, marks, out)};
}

}  // namespace scree
#endif
