// The functions of math.hpp that are not a few primitive operations. Each has a SIMD formula for the
// range in which that is accurate, and leaves the other lanes to the C library.
#include <cfloat>
#include <cmath>
#include <numbers>

#include "core/field/build/expression.hpp"
#include "core/field/build/math.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/field/build/elementary.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// Highway fuses these where the CPU can. Rounding twice everywhere gives every CPU the same bits.
#define MulAdd(a, b, c) Add(Mul(a, b), c)
#define MulSub(a, b, c) Sub(Mul(a, b), c)
#define NegMulAdd(a, b, c) Sub(c, Mul(a, b))
#include <hwy/contrib/math/math-inl.h>
#undef MulAdd
#undef MulSub
#undef NegMulAdd

HWY_BEFORE_NAMESPACE();
namespace scree::field::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using D = hn::CappedTag<float, Array::padding>;
using V = hn::Vec<D>;
constexpr D d;
constexpr float pi = std::numbers::pi_v<float>;

HWY_INLINE auto within(V x, float low, float high) {
  return hn::And(hn::Ge(x, hn::Set(d, low)), hn::Le(x, hn::Set(d, high)));
}

/// F has `covers` and `fast` on vectors, and `slow` for a lane that is not covered. A function of one
/// argument gets it twice.
template <class F, int second = 0>
HWY_INLINE void map(const Chunk& chunk) {
  const float *a = chunk.in(0), *b = chunk.in(second);
  float* out = chunk.out(0);
  for (size_t i = 0; i < chunk.size; i += hn::Lanes(d)) {
    const V x = hn::Load(d, a + i), y = hn::Load(d, b + i);
    const auto covered = F::covers(x, y);
    const V one = hn::Set(d, 1.0F);
    hn::Store(F::fast(hn::IfThenElse(covered, x, one), hn::IfThenElse(covered, y, one)), d, out + i);
    if (hn::AllTrue(d, covered)) continue;
    HWY_ALIGN float flags[Array::padding];
    hn::Store(hn::IfThenElseZero(covered, one), d, flags);
    for (size_t k = i; k < std::min(chunk.size, i + hn::Lanes(d)); ++k) {
      if (flags[k - i] == 0) out[k] = static_cast<float>(F::slow(a[k], b[k]));
    }
  }
}

/// Floats have too few digits for a power or a remainder, so F::wide works on doubles.
template <class F>
HWY_INLINE V in_doubles(V x, V y) {
  const hn::CappedTag<double, Array::padding / 2> wide;
  const hn::Rebind<float, decltype(wide)> narrow;
  HWY_ALIGN float a[Array::padding], b[Array::padding];
  hn::Store(x, d, a);
  hn::Store(y, d, b);
  for (size_t i = 0; i < hn::Lanes(d); i += hn::Lanes(wide)) {
    const auto result = F::wide(wide, hn::PromoteTo(wide, hn::Load(narrow, a + i)),
                                hn::PromoteTo(wide, hn::Load(narrow, b + i)));
    hn::Store(hn::DemoteTo(narrow, result), narrow, a + i);
  }
  return hn::Load(d, a);
}

struct Periodic {
  static HWY_INLINE auto covers(V x, V) { return within(x, -1000, 1000); }
};
struct Sine : Periodic {
  static HWY_INLINE V fast(V x, V) { return hn::Sin(d, x); }
  static double slow(double x, double) { return std::sin(x); }
};
struct Cosine {
  // Highway's polynomial misses 1 at zero, and people count on cos(0).
  static HWY_INLINE auto covers(V x, V y) { return Periodic::covers(x, y); }
  static HWY_INLINE V fast(V x, V) {
    const V one = hn::Set(d, 1.0F);
    return hn::IfThenElse(within(x, -2e-4F, 2e-4F), one, hn::Clamp(hn::Cos(d, x), hn::Neg(one), one));
  }
  static double slow(double x, double) { return std::cos(x); }
};
struct BoundedSine : Sine {
  static HWY_INLINE V fast(V x, V y) {
    return hn::Clamp(Sine::fast(x, y), hn::Set(d, -1.0F), hn::Set(d, 1.0F));
  }
};
struct Tangent : Periodic {
  static HWY_INLINE V fast(V x, V y) { return hn::Div(Sine::fast(x, y), Cosine::fast(x, y)); }
  static double slow(double x, double) { return std::tan(x); }
};
struct ArcSine {
  static HWY_INLINE auto covers(V x, V) { return within(x, -1, 1); }
  static HWY_INLINE V fast(V x, V) { return hn::Asin(d, x); }
  static double slow(double x, double) { return std::asin(std::clamp(x, -1.0, 1.0)); }
};
struct ArcCosine : ArcSine {
  static HWY_INLINE V fast(V x, V) { return hn::Acos(d, x); }
  static double slow(double x, double) { return std::acos(std::clamp(x, -1.0, 1.0)); }
};
struct ArcTangent {
  static HWY_INLINE auto covers(V y, V x) {
    return hn::And(within(hn::Abs(y), 0, 1e18F), within(hn::Abs(x), 1e-18F, 1e18F));
  }
  static HWY_INLINE V fast(V y, V x) {
    const V angle = hn::Atan(d, hn::Div(y, x));
    return hn::IfThenElse(hn::Lt(x, hn::Zero(d)), hn::Add(angle, hn::CopySign(hn::Set(d, pi), y)), angle);
  }
  static double slow(double y, double x) { return x == 0 && y == 0 ? 0 : std::atan2(y, x); }
};
struct Exponential {
  static HWY_INLINE auto covers(V x, V) { return hn::Or(within(x, -87, 88), hn::Lt(x, hn::Set(d, -105.0F))); }
  static HWY_INLINE V fast(V x, V) {
    const auto vanishes = hn::Lt(x, hn::Set(d, -105.0F));
    return hn::IfThenZeroElse(vanishes, hn::Exp(d, hn::IfThenZeroElse(vanishes, x)));
  }
  static double slow(double x, double) { return std::exp(x); }
};
struct Logarithm {
  static HWY_INLINE auto covers(V x, V) { return within(x, FLT_MIN, FLT_MAX); }
  static HWY_INLINE V fast(V x, V) { return hn::Log(d, x); }
  static double slow(double x, double) { return x > 0 ? std::log(x) : 0; }
};

struct Power {
  static HWY_INLINE auto covers(V x, V y) {
    const auto small_whole = hn::And(within(y, -2, 4), hn::Eq(y, hn::Floor(y)));
    const auto simple = hn::Or(small_whole, hn::Eq(y, hn::Set(d, 0.5F)));
    return hn::AndNot(simple, hn::And(within(x, FLT_MIN, FLT_MAX), within(y, -FLT_MAX, FLT_MAX)));
  }
  template <class W>
  static HWY_INLINE hn::Vec<W> wide(W w, hn::Vec<W> x, hn::Vec<W> y) {
    return hn::Exp(w, hn::Clamp(hn::Mul(y, hn::Log(w, x)), hn::Set(w, -200.0), hn::Set(w, 200.0)));
  }
  static HWY_INLINE V fast(V x, V y) {
    const V power = in_doubles<Power>(x, y);
    // Some targets narrow an overflowing double to the largest float.
    return hn::IfThenElse(hn::Lt(power, hn::Set(d, FLT_MAX)), power, hn::Inf(d));
  }
  /// The first cases have the bits of the operations that `pow` builds for those constant exponents.
  static double slow(float x, float y) {
    if (y == 1) return x;
    if (y == 2) return x * x;
    if (y == 3) return x * x * x;
    if (y == 4) return (x * x) * (x * x);
    if (y == 0.5F) return x > 0 ? std::sqrt(x) : 0;
    if (y == -1) return x != 0 ? 1 / x : 0;
    if (y == -2) return x * x != 0 ? 1 / (x * x) : 0;
    if (x == 0) return y == 0 ? 1 : 0;
    return x < 0 && y != std::floor(y) ? 0 : std::pow(double{x}, double{y});
  }
};

struct FloorQuotient {
  static HWY_INLINE auto covers(V a, V b) {
    return hn::And(within(hn::Abs(b), FLT_MIN, 1e30F),
                   hn::Lt(hn::Abs(a), hn::Mul(hn::Abs(b), hn::Set(d, 1e7F))));
  }
  template <class W>
  static HWY_INLINE hn::Vec<W> wide(W w, hn::Vec<W> a, hn::Vec<W> b) {
    return hn::Add(hn::Floor(hn::Div(a, b)), hn::Zero(w));  // Targets differ in the sign of a zero.
  }
  static HWY_INLINE V fast(V a, V b) { return in_doubles<FloorQuotient>(a, b); }
  static double slow(double a, double b) { return b != 0 ? std::floor(a / b) : 0; }
};
struct Remainder : FloorQuotient {
  template <class W>
  static HWY_INLINE hn::Vec<W> wide(W w, hn::Vec<W> a, hn::Vec<W> b) {
    return hn::Sub(a, hn::Mul(b, FloorQuotient::wide(w, a, b)));
  }
  static HWY_INLINE V fast(V a, V b) { return in_doubles<Remainder>(a, b); }
  static double slow(double a, double b) {
    const double rest = b != 0 ? std::fmod(a, b) : 0;
    return rest == 0 ? 0 : (rest < 0) != (b < 0) ? rest + b : rest;
  }
};

}  // namespace

void sine(const Chunk& chunk) { map<BoundedSine>(chunk); }
void cosine(const Chunk& chunk) { map<Cosine>(chunk); }
void tangent(const Chunk& chunk) { map<Tangent>(chunk); }
void arc_sine(const Chunk& chunk) { map<ArcSine>(chunk); }
void arc_cosine(const Chunk& chunk) { map<ArcCosine>(chunk); }
void arc_tangent(const Chunk& chunk) { map<ArcTangent, 1>(chunk); }
void exponential(const Chunk& chunk) { map<Exponential>(chunk); }
void logarithm(const Chunk& chunk) { map<Logarithm>(chunk); }
void power(const Chunk& chunk) { map<Power, 1>(chunk); }
void floor_quotient(const Chunk& chunk) { map<FloorQuotient, 1>(chunk); }
void floor_remainder(const Chunk& chunk) { map<Remainder, 1>(chunk); }

}  // namespace scree::field::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace scree::field {
namespace {

#define SCREE_ROUTINE(name) \
  HWY_EXPORT(name);         \
  constinit const Routine name##_routine([](const Chunk& chunk) { HWY_DYNAMIC_DISPATCH(name)(chunk); })

SCREE_ROUTINE(sine);
SCREE_ROUTINE(cosine);
SCREE_ROUTINE(tangent);
SCREE_ROUTINE(arc_sine);
SCREE_ROUTINE(arc_cosine);
SCREE_ROUTINE(arc_tangent);
SCREE_ROUTINE(exponential);
SCREE_ROUTINE(logarithm);
SCREE_ROUTINE(power);
SCREE_ROUTINE(floor_quotient);
SCREE_ROUTINE(floor_remainder);

template <bool want_remainder>
void divide_ints(const Chunk& chunk) {
  for (size_t i = 0; i < chunk.size; ++i) {
    const int32_t a = chunk.in<int32_t>(0)[i], b = chunk.in<int32_t>(1)[i];
    Word quotient = 0, rest = 0;
    if (b == -1) {  // The smallest int over -1 would trap.
      quotient = 0U - static_cast<Word>(a);
    } else if (b != 0) {
      const bool rounded_up = a % b != 0 && (a < 0) != (b < 0);
      quotient = a / b - (rounded_up ? 1 : 0);
      rest = a % b + (rounded_up ? b : 0);
    }
    chunk.out<Word>(0)[i] = want_remainder ? rest : quotient;
  }
}
constinit const Routine int_quotient_routine(divide_ints<false>), int_remainder_routine(divide_ints<true>);

template <class T, class... More>
Field<T> through(const Routine& routine, const Field<T>& first, const More&... more) {
  return Field<T>(routine(type_of<T>, {first.planes[0], more.planes[0]...}));
}

}  // namespace

FloatField sin(const FloatField& x) { return through(sine_routine, x); }
FloatField cos(const FloatField& x) { return through(cosine_routine, x); }
FloatField tan(const FloatField& x) { return through(tangent_routine, x); }
FloatField asin(const FloatField& x) { return through(arc_sine_routine, x); }
FloatField acos(const FloatField& x) { return through(arc_cosine_routine, x); }
FloatField atan(const FloatField& x) { return atan2(x, 1.0F); }
FloatField atan2(const FloatField& y, const FloatField& x) { return through(arc_tangent_routine, y, x); }
FloatField exp(const FloatField& x) { return through(exponential_routine, x); }
FloatField log(const FloatField& x) { return through(logarithm_routine, x); }
FloatField floor_divide(const FloatField& a, const FloatField& b) {
  return through(floor_quotient_routine, a, b);
}
FloatField modulo(const FloatField& a, const FloatField& b) { return through(floor_remainder_routine, a, b); }
IntField floor_divide_ints(const IntField& a, const IntField& b) {
  return through(int_quotient_routine, a, b);
}
IntField modulo_ints(const IntField& a, const IntField& b) { return through(int_remainder_routine, a, b); }

FloatField pow(const FloatField& base, const FloatField& exponent) {
  const std::optional<float> y = exponent.constant();
  if (y == 0) return 1.0F;
  if (y == 1) return base;
  if (y == 2) return base * base;
  if (y == 3) return base * base * base;
  if (y == 4) return pow(base * base, 2.0F);
  if (y == 0.5F) return sqrt(base);
  if (y == -1) return 1.0F / base;
  if (y == -2) return 1.0F / (base * base);
  return through(power_routine, base, exponent);
}

}  // namespace scree::field
#endif
