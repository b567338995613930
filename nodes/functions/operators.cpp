// Arithmetic, comparison and logic, and `if`.
#include "nodes/functions/overloads.hpp"

namespace scree::functions {
namespace {

using field::Op;
using enum Type;

/// A color also goes with a float, on either side.
void add_scaling(Overloads& overloads, Body body) {
  overloads.add({Color, Float}, Color, body).add({Float, Color}, Color, body);
}

template <Op op, bool swapped = false>
Value compare(Arguments a) {
  return swapped ? per_component(std::array{a[1], a[0]}, op, Bool) : per_component(a, op, Bool);
}

template <Op for_ints, Op for_floats>
void add_order(Registry& registry, const char* name, const char* mirrored_name) {
  Overloads(registry, name, {"a", "b"})
      .add(std::array{Int, Int}, Bool, compare<for_ints>, for_ints)
      .add(std::array{Float, Float}, Bool, compare<for_floats>, for_floats);
  Overloads(registry, mirrored_name, {"a", "b"})
      .add({Int, Int}, Bool, compare<for_ints, true>)
      .add({Float, Float}, Bool, compare<for_floats, true>);
}

template <Op for_ints, Op for_floats>
void add_equality(Registry& registry, const char* name, Body for_the_rest) {
  Overloads overloads(registry, name, {"a", "b"});
  overloads.add(std::array{Int, Int}, Bool, compare<for_ints>, for_ints)
      .add(std::array{Float, Float}, Bool, compare<for_floats>, for_floats);
  for (const Type type : {Vector, Rotation, Color, String}) overloads.add({type, type}, Bool, for_the_rest);
}

template <Op for_ints, Op for_floats>
Overloads add_arithmetic(Registry& registry, const char* name) {
  Overloads overloads(registry, name, {"a", "b"});
  overloads.on(Int, primitive<for_ints>, for_ints).on_components(primitive<for_floats>, for_floats);
  add_scaling(overloads, primitive<for_floats>);
  return overloads;
}

void add_arithmetic(Registry& registry) {
  add_arithmetic<Op::AddInt, Op::Add>(registry, "+");
  add_arithmetic<Op::SubtractInt, Op::Subtract>(registry, "-");
  add_arithmetic<Op::MultiplyInt, Op::Multiply>(registry, "*")
      .add({Rotation, Vector}, Vector,
           [](Arguments a) -> Value { return rotation_of(a[0]) * vector_of(a[1]); })
      .on(Rotation, [](Arguments a) -> Value { return rotation_of(a[0]) * rotation_of(a[1]); });
  add_scaling(Overloads(registry, "/", {"a", "b"}).on_components(primitive<Op::Divide>, Op::Divide),
              primitive<Op::Divide>);
  add_scaling(Overloads(registry, "^", {"a", "b"}).on_components(binary<field::pow>), binary<field::pow>);
  Overloads(registry, "//", {"a", "b"})
      .on(Int, [](Arguments a) -> Value { return field::floor_divide_ints(int_of(a[0]), int_of(a[1])); })
      .on_components(binary<field::floor_divide>);
  Overloads(registry, "%", {"a", "b"})
      .on(Int, [](Arguments a) -> Value { return field::modulo_ints(int_of(a[0]), int_of(a[1])); })
      .on_components(binary<field::modulo>);
  Overloads(registry, "neg", {"a"})
      .on(Int, [](Arguments a) { return per_component(std::array{Value(0), a[0]}, Op::SubtractInt); })
      .on_components(primitive<Op::Negate>, Op::Negate);
}

}  // namespace

void add_operators(Registry& registry) {
  add_arithmetic(registry);
  add_order<Op::LessInt, Op::Less>(registry, "<", ">");
  add_order<Op::LessEqualInt, Op::LessEqual>(registry, "<=", ">=");
  add_equality<Op::EqualInt, Op::Equal>(
      registry, "==", [](Arguments a) -> Value { return field::equal(a[0].field(), a[1].field()); });
  add_equality<Op::NotEqualInt, Op::NotEqual>(
      registry, "!=", [](Arguments a) -> Value { return !field::equal(a[0].field(), a[1].field()); });
  Overloads(registry, "and", {"a", "b"}).on(Bool, primitive<Op::And>, Op::And);
  Overloads(registry, "or", {"a", "b"}).on(Bool, primitive<Op::Or>, Op::Or);
  Overloads(registry, "not", {"a"}).on(Bool, primitive<Op::Not>, Op::Not);

  Overloads choice(registry, "if", {"condition", "then", "else"},
                   "`then` where the condition holds, and `else` where it does not.");
  for (const Type type : field_types) {
    choice.add(
        std::array{Bool, type, type}, type,
        [](Arguments a) -> Value { return field::select(a[0].as<BoolField>(), a[1].field(), a[2].field()); },
        is_scalar(type) ? std::optional(Op::Select) : std::nullopt);
  }
}

}  // namespace scree::functions
