#include "core/field/build/noise.hpp"

#include "core/base/hash.hpp"
#include "core/field/build/expression.hpp"
#include "core/field/build/math.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/field/build/noise.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace scree::field::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::CappedTag<float, Array::padding> d;
constexpr hn::CappedTag<uint32_t, Array::padding> du;
constexpr hn::CappedTag<int32_t, Array::padding> di;
using V = hn::Vec<decltype(d)>;
using U = hn::Vec<decltype(du)>;

/// Chris Wellons's "lowbias32" integer hash.
HWY_INLINE U scramble(U x) {
  x = hn::Mul(hn::Xor(x, hn::ShiftRight<16>(x)), hn::Set(du, 0x7FEB352DU));
  x = hn::Mul(hn::Xor(x, hn::ShiftRight<15>(x)), hn::Set(du, 0x846CA68BU));
  return hn::Xor(x, hn::ShiftRight<16>(x));
}

HWY_INLINE U next_salt(U salt) { return scramble(hn::Add(salt, hn::Set(du, 0x9E3779B9U))); }

/// From two planes: the seed, and after it the stream.
HWY_INLINE U salt_of(const Chunk& chunk, int seed_plane, size_t i) {
  const U seed = hn::Load(du, chunk.in<Word>(seed_plane) + i);
  return next_salt(hn::Add(next_salt(seed), hn::Load(du, chunk.in<Word>(seed_plane + 1) + i)));
}

HWY_INLINE V signed_float(U x) { return hn::ConvertTo(d, hn::BitCast(di, x)); }
HWY_INLINE V unit_float(U x) { return hn::Mul(signed_float(hn::ShiftRight<8>(x)), hn::Set(d, 0x1p-24F)); }
HWY_INLINE V lerp(V a, V b, V t) { return hn::Add(a, hn::Mul(hn::Sub(b, a), t)); }

/// Where a place lies between two lattice planes along one axis. The arrays hold whole vectors, since
/// on some CPUs a vector's size is unknown until run time and it cannot be a member.
struct Axis {
  HWY_ALIGN uint32_t hashes[2][Array::padding];
  HWY_ALIGN float offsets[2][Array::padding];
  HWY_ALIGN float weight[Array::padding];
  HWY_ALIGN float weight_slope[Array::padding];
};

HWY_INLINE void locate(V x, V shift, U salt, Axis& axis) {
  // With two cells to a unit, the noise changes sign about once in each.
  x = hn::Add(x, x);
  // A float this large has no fraction left. This also takes care of infinities and NaN.
  x = hn::IfThenElseZero(hn::Lt(hn::Abs(x), hn::Set(d, 1e9F)), x);
  const V whole = hn::Floor(x), shifted = hn::Add(hn::Sub(x, whole), shift), carry = hn::Floor(shifted);
  const V t = hn::Sub(shifted, carry), rest = hn::Sub(t, hn::Set(d, 1.0F));
  const U cell = hn::Add(hn::BitCast(du, hn::Add(hn::ConvertTo(di, whole), hn::ConvertTo(di, carry))), salt);
  hn::Store(scramble(cell), du, axis.hashes[0]);
  hn::Store(scramble(hn::Add(cell, hn::Set(du, 1))), du, axis.hashes[1]);
  hn::Store(t, d, axis.offsets[0]);
  hn::Store(rest, d, axis.offsets[1]);
  const V inner =
      hn::Add(hn::Mul(hn::Sub(hn::Mul(t, hn::Set(d, 6.0F)), hn::Set(d, 15.0F)), t), hn::Set(d, 10.0F));
  hn::Store(hn::Mul(hn::Mul(hn::Mul(t, t), t), inner), d, axis.weight);
  const V both = hn::Mul(t, rest);
  hn::Store(hn::Mul(hn::Mul(both, both), hn::Set(d, 30.0F)), d, axis.weight_slope);
}

/// Gradient noise times 2^31, blended over the axes below `free_axes`, with its slopes in space if they
/// are wanted. `corner` has a bit for each of the other axes.
template <int free_axes, unsigned corner, bool slopes>
HWY_INLINE V blend(const Axis* axes, U hash, V& dx, V& dy, V& dz) {
  if constexpr (free_axes == 0) {
    hash = hn::Mul(hash, hn::Set(du, 0x2C1B3C6DU));
    hash = hn::Xor(hash, hn::ShiftRight<15>(hash));
    dx = signed_float(hash);
    dy = signed_float(hn::ShiftLeft<8>(hash));
    dz = signed_float(hn::ShiftLeft<16>(hash));
    const V x = hn::Mul(dx, hn::Load(d, axes[0].offsets[corner & 1U]));
    const V y = hn::Mul(dy, hn::Load(d, axes[1].offsets[(corner >> 1U) & 1U]));
    const V z = hn::Mul(dz, hn::Load(d, axes[2].offsets[(corner >> 2U) & 1U]));
    const V t = hn::Mul(signed_float(hn::ShiftLeft<24>(hash)), hn::Load(d, axes[3].offsets[corner >> 3U]));
    return hn::Add(hn::Add(x, y), hn::Add(z, t));
  } else {
    constexpr int a = free_axes - 1;
    const V weight = hn::Load(d, axes[a].weight);
    const V low = blend<a, corner, slopes>(axes, hn::Xor(hash, hn::Load(du, axes[a].hashes[0])), dx, dy, dz);
    // Noise that does not change with time needs half of the corners.
    if (a == 3 && hn::AllTrue(d, hn::Eq(weight, hn::Zero(d)))) return low;
    V hx, hy, hz;
    const V high = blend < a, corner | (1U << a),
            slopes > (axes, hn::Xor(hash, hn::Load(du, axes[a].hashes[1])), hx, hy, hz);
    if constexpr (slopes) {
      dx = lerp(dx, hx, weight);
      dy = lerp(dy, hy, weight);
      dz = lerp(dz, hz, weight);
      if constexpr (a < 3) {
        V& along = a == 0 ? dx : a == 1 ? dy : dz;
        along = hn::Add(along, hn::Mul(hn::Sub(high, low), hn::Load(d, axes[a].weight_slope)));
      }
    }
    return lerp(low, high, weight);
  }
}

/// The inputs are x, y, z, time, seed and stream.
template <bool slopes>
HWY_INLINE void gradient_noise(const Chunk& chunk) {
  for (size_t i = 0; i < chunk.size; i += hn::Lanes(d)) {
    Axis axes[4];
    const U seed = salt_of(chunk, 4, i);
    for (int a = 0; a < 4; ++a) {
      const U salt = hn::Mul(seed, hn::Set(du, 0x9E3779B1U + 0x3C6EF372U * a));
      // Gradient noise is zero on its lattice, which is therefore moved off the whole numbers.
      const V shift = hn::Add(hn::Mul(unit_float(salt), hn::Set(d, 0.5F)), hn::Set(d, 0.25F));
      locate(hn::Load(d, chunk.in(a) + i), a < 3 ? shift : hn::Zero(d), salt, axes[a]);
    }
    V dx, dy, dz;
    const V raw = blend<4, 0, slopes>(axes, seed, dx, dy, dz);
    if constexpr (slopes) {
      const V gain = hn::Set(d, 0.8F * 0x1p-31F);
      hn::Store(hn::Mul(dx, gain), d, chunk.out(0) + i);
      hn::Store(hn::Mul(dy, gain), d, chunk.out(1) + i);
      hn::Store(hn::Mul(dz, gain), d, chunk.out(2) + i);
    } else {
      // The raw values seldom near their bounds, so they are stretched and then eased into [-1, 1].
      const V x = hn::Clamp(hn::Mul(raw, hn::Set(d, 2.0F * 0x1p-31F)), hn::Set(d, -1.0F), hn::Set(d, 1.0F));
      const V eased = hn::Mul(x, hn::Sub(hn::Set(d, 1.5F), hn::Mul(hn::Mul(x, x), hn::Set(d, 0.5F))));
      hn::Store(hn::Clamp(eased, hn::Set(d, -1.0F), hn::Set(d, 1.0F)), d, chunk.out(0) + i);
    }
  }
}

}  // namespace

void noise_values(const Chunk& chunk) { gradient_noise<false>(chunk); }
void noise_slopes(const Chunk& chunk) { gradient_noise<true>(chunk); }

void random_values(const Chunk& chunk) {
  for (size_t i = 0; i < chunk.size; i += hn::Lanes(d)) {
    const U key = scramble(hn::Load(du, chunk.in<Word>(0) + i));
    hn::Store(unit_float(scramble(hn::Xor(key, salt_of(chunk, 1, i)))), d, chunk.out(0) + i);
  }
}

}  // namespace scree::field::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace scree::field {
namespace {

HWY_EXPORT(noise_values);
HWY_EXPORT(noise_slopes);
HWY_EXPORT(random_values);
constinit const Routine noise_routine([](const Chunk& chunk) { HWY_DYNAMIC_DISPATCH(noise_values)(chunk); });
constinit const Routine slope_routine([](const Chunk& chunk) { HWY_DYNAMIC_DISPATCH(noise_slopes)(chunk); });
constinit const Routine random_routine([](const Chunk& chunk) {
  HWY_DYNAMIC_DISPATCH(random_values)(chunk);
});

/// The inputs are x, y, z, octaves and seed.
void fractal_values(const Chunk& chunk) {
  constexpr size_t block = 256;
  constexpr int most_octaves = 24;
  alignas(64) Word planes[7][block];
  const Word* const inputs[] = {planes[0], planes[1], planes[2], planes[3], planes[4], planes[5]};
  Word* const outputs[] = {planes[6]};
  for (size_t first = 0; first < chunk.size; first += block) {
    const size_t size = std::min(block, chunk.size - first), padded = Array::padded(size);
    const auto octaves_at = [&](size_t i) {
      return std::clamp(chunk.in<int32_t>(3)[first + i], 1, most_octaves);
    };
    int octaves = 1;
    for (size_t i = 0; i < size; ++i) octaves = std::max(octaves, octaves_at(i));
    float* sums = chunk.out(0) + first;
    std::fill_n(sums, size, 0.0F);
    std::fill_n(planes[3], padded, 0);
    std::copy_n(chunk.in<Word>(4) + first, padded, planes[4]);
    for (int octave = 0; octave < octaves; ++octave) {
      const auto frequency = float(1 << octave);
      for (int axis = 0; axis < 3; ++axis) {
        for (size_t i = 0; i < padded; ++i)
          planes[axis][i] = std::bit_cast<Word>(chunk.in(axis)[first + i] * frequency);
      }
      std::fill_n(planes[5], padded, octave == 0 ? 0 : 6 + octave);
      noise_routine.run({size, inputs, outputs, chunk.strings});
      for (size_t i = 0; i < size; ++i)
        sums[i] += octave < octaves_at(i) ? std::bit_cast<float>(planes[6][i]) / frequency : 0;
    }
    for (size_t i = 0; i < size; ++i)
      sums[i] = std::clamp(sums[i] / (2 - 2 / float(1 << octaves_at(i))), -1.0F, 1.0F);
  }
}

/// The square of the distance to the nearest site, and that site's hash. It is within two cubes on each axis.
std::pair<float, uint64_t> nearest_site(Vector position, Word seed) {
  struct Step {
    uint32_t cube;
    /// From the position to the cube's low wall, and the square of the distance to the cube.
    float offset, gap;
  };
  // From the nearest cube to the farthest, so that the search can stop early.
  std::array<std::array<Step, 5>, 3> steps{};
  for (int axis = 0; axis < 3; ++axis) {
    const float x = std::abs(position[axis]) < 1e9F ? position[axis] : 0, whole = std::floor(x),
                within = x - whole;
    const int near = within < 0.5F ? -1 : 1;
    for (size_t i = 0; const int step : {0, near, -near, 2 * near, -2 * near}) {
      const float offset = float(step) - within, gap = std::max({offset, -1 - offset, 0.0F});
      steps[axis][i++] = {static_cast<uint32_t>(int32_t(whole) + step), offset, gap * gap};
    }
  }
  std::pair<float, uint64_t> best{4, 0};
  for (const Step& z : steps[2]) {
    if (z.gap >= best.first) break;
    const uint64_t layer = hash_combine(seed, z.cube);
    for (const Step& y : steps[1]) {
      if (z.gap + y.gap >= best.first) break;
      for (const Step& x : steps[0]) {
        if (z.gap + y.gap + x.gap >= best.first) break;
        const uint64_t hash = mix_bits(layer + (uint64_t{y.cube} << 32U | x.cube));
        const auto share = [&](unsigned axis) { return float(hash >> (21 * axis) & 0x1FFFFFU) * 0x1p-21F; };
        const Vector to_site{x.offset + share(0), y.offset + share(1), z.offset + share(2)};
        best = std::min(best, {dot(to_site, to_site), hash});
      }
    }
  }
  return best;
}

/// The inputs are x, y, z and seed.
template <bool as_distance>
void cell_values(const Chunk& chunk) {
  for (size_t i = 0; i < chunk.size; ++i) {
    const auto [square, hash] =
        nearest_site({chunk.in(0)[i], chunk.in(1)[i], chunk.in(2)[i]}, chunk.in<Word>(3)[i]);
    chunk.out(0)[i] = as_distance ? std::sqrt(square) : float(mix_bits(hash) >> 40U) * 0x1p-24F;
  }
}

constinit const Routine fractal_routine(fractal_values), cell_routine(cell_values<false>),
    cell_distance_routine(cell_values<true>);

template <class T>
Field<T> sample(const VectorField& position, const FloatField& time, const IntField& seed, Word stream) {
  const auto& p = position.planes;
  const Routine& routine = type_of<T> == Type::Float ? noise_routine : slope_routine;
  return Field<T>(routine(type_of<T>, {p[0], p[1], p[2], time.planes[0], seed.planes[0], {nullptr, stream}}));
}

}  // namespace

FloatField noise(const VectorField& position, const FloatField& time, const IntField& seed) {
  return sample<float>(position, time, seed, 0);
}

VectorField noise_vector(const VectorField& position, const FloatField& time, const IntField& seed) {
  return vec(sample<float>(position, time, seed, 1), sample<float>(position, time, seed, 2),
             sample<float>(position, time, seed, 3));
}

VectorField curl_noise(const VectorField& position, const FloatField& time, const IntField& seed) {
  const std::array slopes{sample<Vector>(position, time, seed, 4), sample<Vector>(position, time, seed, 5),
                          sample<Vector>(position, time, seed, 6)};
  const auto twist = [&](int i, int j) { return component(slopes[j], i) - component(slopes[i], j); };
  return vec(twist(1, 2), twist(2, 0), twist(0, 1));
}

FloatField fractal_noise(const VectorField& position, const IntField& octaves, const IntField& seed) {
  const auto& p = position.planes;
  return FloatField(fractal_routine(Type::Float, {p[0], p[1], p[2], octaves.planes[0], seed.planes[0]}));
}

FloatField cell_noise(const VectorField& position, const IntField& seed) {
  const auto& p = position.planes;
  return FloatField(cell_routine(Type::Float, {p[0], p[1], p[2], seed.planes[0]}));
}

FloatField cell_distance(const VectorField& position, const IntField& seed) {
  const auto& p = position.planes;
  return FloatField(cell_distance_routine(Type::Float, {p[0], p[1], p[2], seed.planes[0]}));
}

FloatField random(const IntField& key, const IntField& seed, int32_t stream) {
  return FloatField(
      random_routine(Type::Float, {key.planes[0], seed.planes[0], {nullptr, static_cast<Word>(stream)}}));
}

}  // namespace scree::field
#endif
