// The primitive operations. Each takes and gives one 32-bit word per element; all that works on
// vectors, rotations and colors is written in terms of them.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

#include "core/geometry/type.hpp"

namespace scree::field {

/// Bools are the ints 0 and 1, and And, Or and Not take nothing else. Strings are ints that are equal
/// when the texts are.
enum class Op : uint8_t {
  Add,
  Subtract,
  Multiply,
  Divide,
  Min,
  Max,
  Negate,
  Abs,
  Sqrt,
  Floor,
  Ceil,
  Less,
  LessEqual,
  Equal,
  NotEqual,
  AddInt,
  SubtractInt,
  MultiplyInt,
  MinInt,
  MaxInt,
  LessInt,
  LessEqualInt,
  EqualInt,
  NotEqualInt,
  And,
  Or,
  Not,
  Select,
  IntToFloat,
  FloatToInt,
  Copy,
};
inline constexpr size_t op_count = static_cast<size_t>(Op::Copy) + 1;

constexpr int operand_count(Op op) {
  if (op == Op::Select) return 3;
  return (op >= Op::Negate && op <= Op::Ceil) || op >= Op::Not ? 1 : 2;
}

/// What an operation means. Every SIMD kernel gives these same bits, NaN payloads aside.
inline Word apply(Op op, Word a, Word b = 0, Word c = 0) {
  const auto x = std::bit_cast<float>(a), y = std::bit_cast<float>(b);
  const auto i = static_cast<int32_t>(a), j = static_cast<int32_t>(b);
  const auto word = [](float value) { return std::bit_cast<Word>(value); };
  switch (op) {
    case Op::Add: return word(x + y);
    case Op::Subtract: return word(x - y);
    case Op::Multiply: return word(x * y);
    case Op::Divide: return word(y != 0 ? x / y : 0);
    case Op::Min: return x < y ? a : b;
    case Op::Max: return x > y ? a : b;
    case Op::Negate: return word(-x);
    case Op::Abs: return word(std::abs(x));
    case Op::Sqrt: return word(x > 0 ? std::sqrt(x) : 0);
    case Op::Floor: return word(std::floor(x));
    case Op::Ceil: return word(std::ceil(x));
    case Op::Less: return x < y ? 1 : 0;
    case Op::LessEqual: return x <= y ? 1 : 0;
    case Op::Equal: return x == y ? 1 : 0;
    case Op::NotEqual: return x != y ? 1 : 0;
    case Op::AddInt: return a + b;
    case Op::SubtractInt: return a - b;
    case Op::MultiplyInt: return a * b;
    case Op::MinInt: return i < j ? a : b;
    case Op::MaxInt: return i > j ? a : b;
    case Op::LessInt: return i < j ? 1 : 0;
    case Op::LessEqualInt: return i <= j ? 1 : 0;
    case Op::EqualInt: return a == b ? 1 : 0;
    case Op::NotEqualInt: return a != b ? 1 : 0;
    case Op::And: return a & b;
    case Op::Or: return a | b;
    case Op::Not: return a ^ 1U;
    case Op::Select: return a != 0 ? b : c;
    case Op::IntToFloat: return word(static_cast<float>(i));
    case Op::FloatToInt:
      return static_cast<Word>(
          std::isnan(x) ? 0 : static_cast<int32_t>(std::clamp<double>(x, INT32_MIN, INT32_MAX)));
    case Op::Copy: return a;
  }
  return 0;
}

}  // namespace scree::field
