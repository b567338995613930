// What travels along a link: a single value of any type, or a field.
#pragma once

#include <memory>
#include <string>
#include <type_traits>

#include "core/field/field.hpp"
#include "core/geometry/geometry.hpp"

namespace scree {

/// The text on a path socket: a file's path, as it can be opened.
struct Path {
  std::string text;
};
template <>
struct TypeOf<Path> : TypeConstant<Type::Path> {};

/// Shapes, soft volumes and neighbor lists travel as shared objects; null is the empty one.
template <class T>
using Shared = std::shared_ptr<const T>;
template <class T>
struct TypeOf<Shared<T>> : TypeOf<T> {};

class Value {
 public:
  Value() = default;
  Value(Type plain_type, Words words) : words(words), type_(plain_type) {}
  template <Plain T>
  Value(T value) : Value(type_of<T>, to_words(value)) {}
  Value(std::string text);
  Value(Path path);
  Value(const Transform& transform);
  Value(Geometry geometry);
  /// A field that is constant becomes a single value.
  Value(const AnyField& field);
  Value(Type type, ObjectPtr object);
  template <std::derived_from<Object> T>
  Value(std::shared_ptr<T> object) : Value(type_of<std::remove_const_t<T>>, ObjectPtr(std::move(object))) {}
  Value(const char*) = delete;

  /// Zero, the identity, or empty.
  static Value zero(Type type);

  Type type() const { return type_; }
  bool is_field() const { return is_field_; }

  /// A single value or a field, as a field.
  AnyField field() const;
  /// Of a string or a path.
  const std::string& text() const;
  const Transform& transform() const;
  const Geometry& geometry() const;
  /// Unshares the geometry, which is cheap.
  Geometry& edit_geometry();
  /// Of a shape, a soft volume or a neighbor list.
  ObjectPtr object() const;

  /// The value as T, which must be its type or the field of its type.
  template <class T>
  T as() const {
    if constexpr (std::is_same_v<T, Value>) {
      return *this;
    } else if constexpr (std::is_base_of_v<AnyField, T>) {
      return T(field());
    } else if constexpr (Plain<T>) {
      return from_words<T>(words);
    } else if constexpr (type_of<T> == Type::String || type_of<T> == Type::Path) {
      return T{text()};
    } else if constexpr (type_of<T> == Type::Transform) {
      return transform();
    } else if constexpr (type_of<T> == Type::Geometry) {
      return geometry();
    } else {
      return std::static_pointer_cast<typename T::element_type>(object());
    }
  }

  /// Lets go of what the value holds, leaving it empty.
  void release() { held_.reset(); }

  /// A single value of a plain type. The interpreter does its arithmetic here directly.
  Words words{};

 private:
  std::shared_ptr<void> held_;
  Type type_ = Type::Float;
  bool is_field_ = false;
};

/// Requires widens_to(value.type(), type).
Value widen(const Value& value, Type type);

inline bool has_world(const Value& value) { return value.type() == Type::Geometry && value.geometry().world; }

/// Returns whether the value had one.
inline bool drop_world(Value& value) {
  const bool had_one = has_world(value);
  if (had_one) value.edit_geometry().world.reset();
  return had_one;
}

}  // namespace scree
