// op.hpp's `apply` on vectors. Highway compiles this header once for each instruction set.
#if defined(SCREE_FIELD_OPERATION_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SCREE_FIELD_OPERATION_INL
#undef SCREE_FIELD_OPERATION_INL
#else
#define SCREE_FIELD_OPERATION_INL
#endif

#include <hwy/highway.h>

#include "core/field/op.hpp"

HWY_BEFORE_NAMESPACE();
namespace scree::field::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// D's lanes are words.
template <Op op, class D, class V = hn::Vec<D>>
HWY_INLINE V apply_lanes(D d, V a, V b, [[maybe_unused]] V c) {
  const hn::Rebind<float, D> df;
  const hn::Rebind<int32_t, D> di;
  [[maybe_unused]] const auto x = hn::BitCast(df, a), y = hn::BitCast(df, b), zero = hn::Zero(df);
  [[maybe_unused]] const auto i = hn::BitCast(di, a), j = hn::BitCast(di, b);
  [[maybe_unused]] const V one = hn::Set(d, 1);
  if constexpr (op == Op::Add) return hn::BitCast(d, hn::Add(x, y));
  if constexpr (op == Op::Subtract) return hn::BitCast(d, hn::Sub(x, y));
  if constexpr (op == Op::Multiply) return hn::BitCast(d, hn::Mul(x, y));
  if constexpr (op == Op::Divide) return hn::BitCast(d, hn::IfThenZeroElse(hn::Eq(y, zero), hn::Div(x, y)));
  if constexpr (op == Op::Min) return hn::BitCast(d, hn::IfThenElse(hn::Lt(x, y), x, y));
  if constexpr (op == Op::Max) return hn::BitCast(d, hn::IfThenElse(hn::Gt(x, y), x, y));
  if constexpr (op == Op::Negate) return hn::Xor(a, hn::Set(d, 0x80000000U));
  if constexpr (op == Op::Abs) return hn::And(a, hn::Set(d, 0x7FFFFFFFU));
  if constexpr (op == Op::Sqrt) return hn::BitCast(d, hn::Sqrt(hn::IfThenElseZero(hn::Gt(x, zero), x)));
  // Without an instruction for these, Highway loses the sign of a zero.
  if constexpr (op == Op::Floor) return hn::BitCast(d, hn::CopySign(hn::Floor(x), x));
  if constexpr (op == Op::Ceil) return hn::BitCast(d, hn::CopySign(hn::Ceil(x), x));
  if constexpr (op == Op::Less) return hn::IfThenElseZero(hn::RebindMask(d, hn::Lt(x, y)), one);
  if constexpr (op == Op::LessEqual) return hn::IfThenElseZero(hn::RebindMask(d, hn::Le(x, y)), one);
  if constexpr (op == Op::Equal) return hn::IfThenElseZero(hn::RebindMask(d, hn::Eq(x, y)), one);
  if constexpr (op == Op::NotEqual) return hn::IfThenZeroElse(hn::RebindMask(d, hn::Eq(x, y)), one);
  if constexpr (op == Op::AddInt) return hn::Add(a, b);
  if constexpr (op == Op::SubtractInt) return hn::Sub(a, b);
  if constexpr (op == Op::MultiplyInt) return hn::Mul(a, b);
  if constexpr (op == Op::MinInt) return hn::BitCast(d, hn::Min(i, j));
  if constexpr (op == Op::MaxInt) return hn::BitCast(d, hn::Max(i, j));
  if constexpr (op == Op::LessInt) return hn::IfThenElseZero(hn::RebindMask(d, hn::Lt(i, j)), one);
  if constexpr (op == Op::LessEqualInt) return hn::IfThenZeroElse(hn::RebindMask(d, hn::Gt(i, j)), one);
  if constexpr (op == Op::EqualInt) return hn::IfThenElseZero(hn::Eq(a, b), one);
  if constexpr (op == Op::NotEqualInt) return hn::IfThenZeroElse(hn::Eq(a, b), one);
  if constexpr (op == Op::And) return hn::And(a, b);
  if constexpr (op == Op::Or) return hn::Or(a, b);
  if constexpr (op == Op::Not) return hn::Xor(a, one);
  if constexpr (op == Op::Select) return hn::IfThenElse(hn::Eq(a, hn::Zero(d)), c, b);
  if constexpr (op == Op::IntToFloat) return hn::BitCast(d, hn::ConvertTo(df, i));
  if constexpr (op == Op::FloatToInt) {
    const auto fits = hn::Lt(hn::Abs(x), hn::Set(df, 0x1p31F));
    const V bound = hn::Add(hn::Set(d, INT32_MAX), hn::ShiftRight<31>(a));
    const V outside = hn::IfThenElseZero(hn::RebindMask(d, hn::Eq(x, x)), bound);
    return hn::IfThenElse(hn::RebindMask(d, fits),
                          hn::BitCast(d, hn::ConvertTo(di, hn::IfThenElseZero(fits, x))), outside);
  }
  return a;
}

}  // namespace scree::field::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
