#include "nodes/functions/overloads.hpp"

namespace scree::functions {
namespace {

Type widest_type(Arguments arguments) {
  Type widest = Type::Bool;
  for (const Value& argument : arguments) {
    if (widens_to(widest, Type::Vector) && !widens_to(argument.type(), widest)) widest = argument.type();
  }
  return widest;
}

field::Plane plane_of(const Value& value, int p) {
  if (plane_count(value.type()) == 1) p = 0;
  return value.is_field() ? value.field().planes[p] : field::Plane{nullptr, value.words[p]};
}

}  // namespace

Overloads::Overloads(Registry& registry, const char* name, std::initializer_list<const char*> parameter_names,
                     const char* description, Function::Reads reads)
    : registry_(registry),
      name_(name),
      parameter_names_(parameter_names),
      description_(description),
      reads_(reads) {}

Overloads& Overloads::add(std::span<const Type> parameters, Type result, Body body,
                          std::optional<field::Op> op) {
  Function function{name_, {}, result, body, std::exchange(description_, ""), reads_, op};
  for (size_t i = 0; i < parameters.size(); ++i)
    function.parameters.push_back({parameter_names_[i], parameters[i]});
  registry_.add(std::move(function));
  return *this;
}

Overloads& Overloads::on(Type type, Body body, std::optional<field::Op> op) {
  return add(std::vector(parameter_names_.size(), type), type, body, op);
}

Overloads& Overloads::on_components(Body body, std::optional<field::Op> op) {
  return on(Type::Float, body, op).on(Type::Vector, body).on(Type::Color, body);
}

FloatField float_of(const Value& value) { return value.as<FloatField>(); }
IntField int_of(const Value& value) { return value.as<IntField>(); }
VectorField vector_of(const Value& value) { return value.as<VectorField>(); }
RotationField rotation_of(const Value& value) { return value.as<RotationField>(); }

Value per_component(Arguments arguments, FloatField (*function)(const FloatField*)) {
  AnyField result(widest_type(arguments), {});
  std::array<FloatField, 5> components;
  for (int p = 0; p < plane_count(result.type); ++p) {
    for (size_t i = 0; i < arguments.size(); ++i) components.at(i).planes[0] = plane_of(arguments[i], p);
    result.planes[p] = function(components.data()).planes[0];
  }
  return result;
}

Value per_component(Arguments arguments, field::Op op, std::optional<Type> result_type) {
  AnyField result(result_type.value_or(widest_type(arguments)), {});
  for (int p = 0; p < plane_count(result.type); ++p) {
    result.planes[p] = field::operation(op, plane_of(arguments.front(), p), plane_of(arguments.back(), p));
  }
  return result;
}

}  // namespace scree::functions
