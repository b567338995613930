// Making vectors, colors and rotations, taking them apart, and reading the ends of edges.
#include "core/field/build/inputs.hpp"
#include "nodes/functions/overloads.hpp"

namespace scree::functions {
namespace {

using enum Type;

template <int axis>
Value component(Arguments a) {
  return a[0].is_field() ? Value(field::component(a[0].field(), axis)) : Value(Float, {a[0].words[axis]});
}

/// From three floats, or from the planes of one vector or color.
AnyField triple(Arguments a, Type type) {
  AnyField result = a.size() == 3 ? field::vec(float_of(a[0]), float_of(a[1]), float_of(a[2])) : a[0].field();
  result.type = type;
  return result;
}

Value make_vector(Arguments a) { return triple(a, Vector); }
Value make_color(Arguments a) { return triple(a, Color); }
Value from_hue(Arguments a) {
  const auto channel = [&](float offset) {
    const FloatField turn = float_of(a[0]) + offset;
    const FloatField pure =
        field::clamp(field::abs((turn - field::floor(turn)) * 6.0F - 3.0F) - 1.0F, 0.0F, 1.0F);
    return Value(field::mix(1.0F, pure, float_of(a[1])) * float_of(a[2]));
  };
  return make_color(std::array{channel(0), channel(2.0F / 3), channel(1.0F / 3)});
}
Value euler(Arguments a) { return field::euler(VectorField(triple(a, Vector))); }

void add_parts(Registry& registry) {
  for (const auto& [name, body] :
       {std::pair{".x", &component<0>}, {".y", &component<1>}, {".z", &component<2>}}) {
    Overloads(registry, name, {"a"})
        .add({Vector}, Float, body)
        .add({Rotation}, Float, body)
        .add({Color}, Float, body);
  }
  Overloads(registry, ".r", {"a"}).add({Color}, Float, component<0>);
  Overloads(registry, ".g", {"a"}).add({Color}, Float, component<1>);
  Overloads(registry, ".b", {"a"}).add({Color}, Float, component<2>);
  Overloads(registry, ".w", {"a"}).add({Rotation}, Float, component<3>);
  Overloads(registry, "vec", {"x", "y", "z"},
            "A vector from three numbers, from one for all three, or from a color.")
      .add({Float, Float, Float}, Vector, make_vector)
      .add({Vector}, Vector, make_vector)
      .add({Color}, Vector, make_vector);
  Overloads(registry, "rgb", {"r", "g", "b"},
            "A linear color from three numbers, from one for a gray, or from a vector.")
      .add({Float, Float, Float}, Color, make_color)
      .add({Vector}, Color, make_color);
  Overloads(registry, "hsv", {"hue", "saturation", "value"},
            "A color by its hue, which goes once round from red to red between 0 and 1.")
      .add({Float, Float, Float}, Color, from_hue);
}

void add_measures(Registry& registry) {
  Overloads(registry, "length", {"v"}, "How long a vector is.")
      .add({Vector}, Float, [](Arguments a) -> Value { return field::length(vector_of(a[0])); });
  Overloads(registry, "normalize", {"v"}, "The direction of v, with length 1. Zero stays zero.")
      .on(Vector, [](Arguments a) -> Value { return field::normalize(vector_of(a[0])); });
  Overloads(registry, "dot", {"a", "b"}, "The dot product.")
      .add({Vector, Vector}, Float,
           [](Arguments a) -> Value { return field::dot(vector_of(a[0]), vector_of(a[1])); });
  Overloads(registry, "cross", {"a", "b"}, "The cross product, by the right-hand rule.")
      .on(Vector, [](Arguments a) -> Value { return field::cross(vector_of(a[0]), vector_of(a[1])); });
  Overloads(registry, "distance", {"a", "b"}, "How far apart two places, or two numbers, are.")
      .on(Float, [](Arguments a) -> Value { return field::abs(float_of(a[0]) - float_of(a[1])); })
      .add({Vector, Vector}, Float,
           [](Arguments a) -> Value { return field::length(vector_of(a[0]) - vector_of(a[1])); });
}

void add_rotations(Registry& registry) {
  Overloads(registry, "euler", {"x", "y", "z"},
            "Turns by these degrees about X, then Y, then Z, on fixed axes.")
      .add({Float, Float, Float}, Rotation, euler)
      .add({Vector}, Rotation, euler);
  Overloads(registry, "quaternion", {"x", "y", "z", "w"},
            "The rotation of a quaternion, which is normalized.")
      .add({Float, Float, Float, Float}, Rotation, [](Arguments a) -> Value {
        return field::quaternion(float_of(a[0]), float_of(a[1]), float_of(a[2]), float_of(a[3]));
      });
  Overloads(registry, "axis_angle", {"axis", "degrees"}, "Turns about an axis, by the right-hand rule.")
      .add({Vector, Float}, Rotation,
           [](Arguments a) -> Value { return field::axis_angle(vector_of(a[0]), float_of(a[1])); });
  Overloads(registry, "inverse", {"rotation"}, "The rotation that undoes this one.")
      .on(Rotation, [](Arguments a) -> Value { return field::inverse(rotation_of(a[0])); });
}

template <const Builtin& end>
void add_end(Registry& registry, const char* name, const char* description) {
  Overloads overloads(registry, name, {"value"}, description, Function::Reads::Element);
  for (const Type type : field_types) {
    overloads.on(type, [](Arguments a) -> Value { return field::at_end(end, a[0].field()); });
  }
}

}  // namespace

void add_vectors(Registry& registry) {
  add_parts(registry);
  add_measures(registry);
  add_rotations(registry);
  add_end<builtin::point1>(registry, "at_point1",
                           "On an edge: the value at its first end, or zero at the world.");
  add_end<builtin::point2>(registry, "at_point2",
                           "On an edge: the value at its second end, or zero at the world.");
}

}  // namespace scree::functions
