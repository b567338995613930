// Bodies for the tests that step a world without a graph.
#pragma once

#include "core/base/execution.hpp"
#include "core/shape/anchors.hpp"
#include "core/shape/shape.hpp"

namespace scree {

inline constexpr ComponentKind physics_kind = ComponentKind::Physics;

inline Geometry bodies_at(const std::vector<Vector>& positions, const std::vector<Shape::Part>& parts,
                          const char* motion) {
  Component bodies(physics_kind, positions.size());
  bodies.points().set("position", Array::of(positions));
  bodies.points().set("motion", Array::of(std::vector<std::string>(positions.size(), motion)));
  bodies.points().set(builtin::shape.name,
                      Array::filled(Type::Shape, positions.size(), std::make_shared<const Shape>(parts)));
  return Geometry(std::move(bodies));
}

inline Geometry bodies_at(const std::vector<Vector>& positions, const Shape::Part& part,
                          const char* motion = "dynamic") {
  return bodies_at(positions, std::vector{part}, motion);
}

template <class T>
T value_of(const Attributes& attributes, const Builtin& attribute, size_t i) {
  return read(attributes, attribute).view<T>()[i];
}

/// Of the first body.
template <class T>
T first_value(const Geometry& world, const Builtin& attribute) {
  return value_of<T>(world.find(physics_kind)->points(), attribute, 0);
}

template <class T>
void set_all(Geometry& bodies, const Builtin& attribute, T value) {
  Attributes& points = bodies.edit(physics_kind).points();
  points.set(attribute.name, Array::of(std::vector<T>(points.size(), value)));
}

}  // namespace scree
