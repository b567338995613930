// How the files here declare functions. Each is written once, on fields: a single value is a constant
// field, which folds.
#pragma once

#include <initializer_list>

#include "core/field/build/expression.hpp"
#include "core/field/build/math.hpp"
#include "core/node/registry.hpp"

namespace scree::functions {

using Arguments = std::span<const Value>;
using Body = Value (*)(Arguments);

inline constexpr std::array field_types{Type::Bool,     Type::Int,   Type::Float, Type::Vector,
                                        Type::Rotation, Type::Color, Type::String};

/// Adds the overloads of one name, narrowest first.
class Overloads {
 public:
  /// An overload with fewer parameters takes the first names. Without a description, only the compiler
  /// can use the function.
  Overloads(Registry& registry, const char* name, std::initializer_list<const char*> parameter_names,
            const char* description = "", Function::Reads reads = Function::Reads::Arguments);

  Overloads& add(std::span<const Type> parameters, Type result, Body body, std::optional<field::Op> op = {});
  Overloads& add(std::initializer_list<Type> parameters, Type result, Body body) {
    return add(std::span(parameters), result, body);
  }
  /// Every parameter and the result have this type.
  Overloads& on(Type type, Body body, std::optional<field::Op> op = {});
  /// On floats, and per component on vectors and colors.
  Overloads& on_components(Body body, std::optional<field::Op> op = {});

 private:
  Registry& registry_;
  const char* name_;
  std::vector<const char*> parameter_names_;
  const char* description_;
  Function::Reads reads_;
};

FloatField float_of(const Value& value);
IntField int_of(const Value& value);
VectorField vector_of(const Value& value);
RotationField rotation_of(const Value& value);

/// Applies a function of floats to each component. An argument with one component serves for all.
Value per_component(Arguments arguments, FloatField (*function)(const FloatField* components));
/// The same for an operation. The result has the widest argument's type unless another is given.
Value per_component(Arguments arguments, field::Op op, std::optional<Type> result = {});

template <field::Op op>
Value primitive(Arguments arguments) {
  return per_component(arguments, op);
}
template <FloatField (*function)(const FloatField&)>
Value unary(Arguments arguments) {
  return per_component(arguments, [](const FloatField* x) { return function(x[0]); });
}
template <FloatField (*function)(const FloatField&, const FloatField&)>
Value binary(Arguments arguments) {
  return per_component(arguments, [](const FloatField* x) { return function(x[0], x[1]); });
}

void add_operators(Registry& registry);
void add_numbers(Registry& registry);
void add_vectors(Registry& registry);
void add_aiming(Registry& registry);
void add_randomness(Registry& registry);
void add_neighbors(Registry& registry);
void add_texts(Registry& registry);

}  // namespace scree::functions
