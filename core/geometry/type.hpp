// The types of sockets and attributes, and how their values lie in memory.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/geometry/math.hpp"

namespace scree {

/// Each has a row in type_table. Their order means nothing.
enum class Type : uint8_t {
  Bool,
  Int,
  Float,
  Vector,
  Rotation,
  Color,
  String,
  Transform,
  Path,
  Geometry,
  Shape,
  SoftVolume,
  Neighbors,
  Graph,
  Material,
  Sdf,
};

struct TypeTraits {
  /// What a single value is made of.
  enum class Storage : uint8_t { Whole, Floats, Text, Transform, Geometry, Object };

  Type type;
  /// In graphs, messages and bakes.
  std::string_view name;
  /// Its scree_type in the C interface, which never changes. 0 for a type that no socket has.
  int32_t number = 0;
  Storage storage = Storage::Object;
  /// Whether an attribute may have this type.
  bool in_arrays = false;
  /// The letter before `@` in a custom attribute's spelling. Only the types of fields have one.
  char prefix = 0;
  uint8_t planes = 1;
  /// A type widens to those of a higher rank. One of rank 0 takes no part in that.
  uint8_t rank = 0;
};

inline constexpr TypeTraits type_table[] = {
    {Type::Bool, "bool", 1, TypeTraits::Storage::Whole, true, 'b', 1, 1},
    {Type::Int, "int", 2, TypeTraits::Storage::Whole, true, 'i', 1, 2},
    {Type::Float, "float", 3, TypeTraits::Storage::Floats, true, 'f', 1, 3},
    {Type::Vector, "vector", 4, TypeTraits::Storage::Floats, true, 'v', 3, 4},
    {Type::Rotation, "rotation", 5, TypeTraits::Storage::Floats, true, 'r', 4},
    {Type::Color, "color", 6, TypeTraits::Storage::Floats, true, 'c', 3},
    {Type::String, "string", 7, TypeTraits::Storage::Text, true, 's'},
    {Type::Transform, "transform", 8, TypeTraits::Storage::Transform},
    {Type::Path, "path", 9, TypeTraits::Storage::Text},
    {Type::Geometry, "geometry", 10, TypeTraits::Storage::Geometry, true},
    {Type::Shape, "shape", 11, TypeTraits::Storage::Object, true},
    {Type::SoftVolume, "soft_volume", 12},
    {Type::Neighbors, "neighbors", 13},
    {Type::Graph, "graph", 14, TypeTraits::Storage::Text},
    {Type::Material, "material", 0, TypeTraits::Storage::Object, true},
    {Type::Sdf, "sdf", 15},
};

constexpr const TypeTraits& traits_of(Type type) { return type_table[static_cast<size_t>(type)]; }

std::string_view name_of(Type type);
/// Among the types that sockets have.
std::optional<Type> type_named(std::string_view name);

/// '?' for a type that has none.
char prefix_of(Type type);
std::optional<Type> type_with_prefix(char prefix);

constexpr bool can_be_socket(Type type) { return traits_of(type).number != 0; }
constexpr bool can_be_field(Type type) { return traits_of(type).prefix != 0; }
constexpr bool has_float_planes(Type type) { return traits_of(type).storage == TypeTraits::Storage::Floats; }
/// Whether a value is only its words, with no object behind it.
constexpr bool is_plain(Type type) {
  return traits_of(type).storage == TypeTraits::Storage::Whole || has_float_planes(type);
}
/// A bool, an int or a float.
constexpr bool is_scalar(Type type) { return is_plain(type) && traits_of(type).planes == 1; }
constexpr bool widens_to(Type from, Type to) {
  return from == to || (traits_of(from).rank != 0 && traits_of(from).rank < traits_of(to).rank);
}
/// `b` if `a` widens to it, and else `a`.
constexpr Type wider(Type a, Type b) { return widens_to(a, b) ? b : a; }

/// One component of one value: a float, an int, a bool as 0 or 1, or a row of an array's table.
using Word = uint32_t;
using Words = std::array<Word, 4>;

constexpr int plane_count(Type type) { return traits_of(type).planes; }

template <class T>
struct TypeOf;
template <Type type>
struct TypeConstant {
  static constexpr Type value = type;
};
template <>
struct TypeOf<bool> : TypeConstant<Type::Bool> {};
template <>
struct TypeOf<int32_t> : TypeConstant<Type::Int> {};
template <>
struct TypeOf<float> : TypeConstant<Type::Float> {};
template <>
struct TypeOf<Vector> : TypeConstant<Type::Vector> {};
template <>
struct TypeOf<Rotation> : TypeConstant<Type::Rotation> {};
template <>
struct TypeOf<Color> : TypeConstant<Type::Color> {};
template <>
struct TypeOf<std::string> : TypeConstant<Type::String> {};
template <>
struct TypeOf<Transform> : TypeConstant<Type::Transform> {};
template <class T>
inline constexpr Type type_of = TypeOf<T>::value;

template <class T>
concept Plain = is_plain(TypeOf<T>::value);

template <Plain T>
constexpr Words to_words(T value) {
  Words words{};
  if constexpr (type_of<T> == Type::Bool) {
    words[0] = value ? 1 : 0;
  } else {
    const auto parts = std::bit_cast<std::array<Word, plane_count(type_of<T>)>>(value);
#pragma GCC unroll 4
    for (size_t i = 0; i < parts.size(); ++i) words[i] = parts[i];
  }
  return words;
}

template <Plain T>
constexpr T from_words(const Words& words) {
  if constexpr (type_of<T> == Type::Bool) {
    return words[0] != 0;
  } else {
    std::array<Word, plane_count(type_of<T>)> parts{};
    for (size_t i = 0; i < parts.size(); ++i) parts[i] = words[i];
    return std::bit_cast<T>(parts);
  }
}

/// Zero, or for a rotation the identity.
constexpr Words zero_of(Type type) { return type == Type::Rotation ? to_words(Rotation{}) : Words{}; }

/// Requires widens_to(from, to).
Words widen(Words value, Type from, Type to);

class Footprint;

/// An immutable thing that many elements or values share: a text, a shape, an instanced mesh.
struct Object {
  virtual ~Object() = default;
  /// Tells the footprint of the memory that it holds, and returns its own size.
  virtual size_t add_to(Footprint& footprint) const;
};

struct Text final : Object {
  explicit Text(std::string value) : value(std::move(value)) {}
  size_t add_to(Footprint& footprint) const override;
  std::string value;
};

}  // namespace scree
