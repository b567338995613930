// Functions of numbers, which work per component on vectors and colors.
#include <numbers>

#include "nodes/functions/overloads.hpp"

namespace scree::functions {
namespace {

using field::Op;
using enum Type;

Value on_ints(Op op, const Value& a, const Value& b) { return per_component(std::array{a, b}, op); }

FloatField rounded(const FloatField& x) {
  const FloatField size = field::abs(x), down = field::floor(size);
  const FloatField nearest = field::select(size - down >= 0.5F, down + 1.0F, down);
  return field::select(x < 0.0F, 0.0F - nearest, nearest);
}

/// A tiny negative number would round up to 1.
FloatField fraction(const FloatField& x) { return field::min(0x1.fffffep-1F, x - field::floor(x)); }
FloatField to_radians(const FloatField& x) { return x * static_cast<float>(std::numbers::pi / 180); }
FloatField to_degrees(const FloatField& x) { return x / static_cast<float>(std::numbers::pi / 180); }

Value clamp(Arguments a) {
  return per_component(a, [](const FloatField* x) { return field::clamp(x[0], x[1], x[2]); });
}

Value mix(Arguments a) {
  return per_component(a, [](const FloatField* x) { return field::mix(x[0], x[1], x[2]); });
}

Value smoothstep(Arguments a) {
  return per_component(a, [](const FloatField* x) {
    const FloatField width = x[1] - x[0];
    const FloatField step = field::select(x[2] < x[0], FloatField(0), 1.0F);
    const FloatField t = field::select(field::equal(width, FloatField(0)), step,
                                       field::clamp((x[2] - x[0]) / width, 0.0F, 1.0F));
    return t * t * (3.0F - 2.0F * t);
  });
}

Value remap(Arguments a) {
  return per_component(
      a, [](const FloatField* x) { return field::mix(x[3], x[4], (x[0] - x[1]) / (x[2] - x[1])); });
}

void add_ranges(Registry& registry) {
  Overloads(registry, "abs", {"x"}, "The size of x, without its sign.")
      .on(Int, [](Arguments a) { return on_ints(Op::MaxInt, a[0], on_ints(Op::SubtractInt, 0, a[0])); })
      .on_components(primitive<Op::Abs>, Op::Abs);
  Overloads(registry, "sign", {"x"}, "-1, 0 or 1, as x is negative, zero or positive.")
      .on(Int, [](Arguments a) { return on_ints(Op::MinInt, on_ints(Op::MaxInt, a[0], -1), 1); })
      .on_components(unary<field::sign>);
  Overloads(registry, "min", {"a", "b"}, "The smaller of the two.")
      .on(Int, primitive<Op::MinInt>, Op::MinInt)
      .on_components(primitive<Op::Min>, Op::Min)
      .add({Color, Float}, Color, primitive<Op::Min>);
  Overloads(registry, "max", {"a", "b"}, "The larger of the two.")
      .on(Int, primitive<Op::MaxInt>, Op::MaxInt)
      .on_components(primitive<Op::Max>, Op::Max)
      .add({Color, Float}, Color, primitive<Op::Max>);
  Overloads(registry, "clamp", {"x", "min", "max"}, "x, kept between min and max.")
      .on(Int, [](Arguments a) { return on_ints(Op::MinInt, on_ints(Op::MaxInt, a[0], a[1]), a[2]); })
      .on_components(clamp)
      .add({Color, Float, Float}, Color, clamp);
  Overloads(
      registry, "mix", {"a", "b", "t"},
      "a at t = 0 and b at t = 1, in a straight line that goes on past both. Rotations turn the short way.")
      .on_components(mix)
      .add({Color, Color, Float}, Color, mix)
      .add({Rotation, Rotation, Float}, Rotation, [](Arguments a) -> Value {
        return field::slerp(rotation_of(a[0]), rotation_of(a[1]), float_of(a[2]));
      });
  Overloads(registry, "smoothstep", {"from", "to", "x"}, "Eases from 0 to 1 as x goes from `from` to `to`.")
      .on_components(smoothstep);
  Overloads(registry, "remap", {"x", "from_min", "from_max", "to_min", "to_max"},
            "Carries x from one range to another, without clamping it.")
      .on_components(remap)
      .add({Float, Float, Float, Color, Color}, Color, remap);
}

void add_rounding(Registry& registry) {
  Overloads(registry, "floor", {"x"}, "Rounds down, to a float.")
      .on_components(primitive<Op::Floor>, Op::Floor);
  Overloads(registry, "ceil", {"x"}, "Rounds up, to a float.").on_components(primitive<Op::Ceil>, Op::Ceil);
  Overloads(registry, "round", {"x"}, "The nearest whole number, as a float. Halves round away from zero.")
      .on_components(unary<rounded>);
  Overloads(registry, "fract", {"x"}, "x - floor(x), from 0 up to but not including 1.")
      .on_components(unary<fraction>);
  Overloads(registry, "int", {"x"},
            "Drops the fraction. A float past the range of ints gives the nearest one.")
      .on(Int, primitive<Op::Copy>, Op::Copy)
      .add(
          std::array{Float}, Int, [](Arguments a) { return per_component(a, Op::FloatToInt, Int); },
          Op::FloatToInt);
  Overloads(registry, "float", {"x"}, "A bool or an int as a float.")
      .on(Float, primitive<Op::Copy>, Op::Copy);
}

void add_elementary(Registry& registry) {
  Overloads(registry, "sqrt", {"x"}, "The square root; 0 for a negative x.")
      .on_components(primitive<Op::Sqrt>, Op::Sqrt);
  struct Elementary {
    const char *name, *description;
    Body body;
  };
  for (const auto& [name, description, body] : std::initializer_list<Elementary>{
           {"exp", "e to the power x.", unary<field::exp>},
           {"log", "The natural logarithm; 0 unless x is positive.", unary<field::log>},
           {"sin", "The sine of x radians.", unary<field::sin>},
           {"cos", "The cosine of x radians.", unary<field::cos>},
           {"tan", "The tangent of x radians.", unary<field::tan>},
           {"asin", "The angle in radians whose sine is x, after clamping x to [-1, 1].", unary<field::asin>},
           {"acos", "The angle in radians whose cosine is x, after clamping x to [-1, 1].",
            unary<field::acos>},
           {"atan", "The angle in radians whose tangent is x.", unary<field::atan>},
           {"radians", "x degrees in radians.", unary<to_radians>},
           {"degrees", "x radians in degrees.", unary<to_degrees>}}) {
    Overloads(registry, name, {"x"}, description).on(Float, body).on(Vector, body);
  }
  Overloads(registry, "atan2", {"y", "x"},
            "The angle in radians from the X axis to (x, y), between -pi and pi.")
      .on(Float, binary<field::atan2>)
      .on(Vector, binary<field::atan2>);
}

}  // namespace

void add_numbers(Registry& registry) {
  add_ranges(registry);
  add_rounding(registry);
  add_elementary(registry);
}

}  // namespace scree::functions
