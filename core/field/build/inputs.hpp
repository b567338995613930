// The fields that read the geometry they are evaluated on.
#pragma once

#include <string_view>

#include "core/field/field.hpp"
#include "core/geometry/builtin.hpp"

namespace scree::field {

Field<int32_t> index();

/// An attribute, interpolated if it is on another domain. An absent built-in reads as its default; any
/// other absent attribute is an error that lists those there are.
AnyField attribute(std::string_view name, Type type);

template <class T>
Field<T> attribute(const Builtin& builtin) {
  return Field<T>(attribute(builtin.name, type_of<T>));
}

/// On edges: the field at the point that `end` (builtin::point1 or point2) names. Zero where that is -1.
AnyField at_end(const Builtin& end, const AnyField& field);

/// The field with every read of an attribute replaced by another field of the same type.
AnyField substitute(const AnyField& field, std::string_view attribute_name, const AnyField& replacement);

}  // namespace scree::field
