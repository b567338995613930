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

/// Bool to Vector are in widening order. Material is for faces only, and no socket has it.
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
};

std::string_view name_of(Type type);
std::optional<Type> type_named(std::string_view name);

/// The letter before `@` in a custom attribute's spelling.
char prefix_of(Type type);
std::optional<Type> type_with_prefix(char prefix);

constexpr bool can_be_field(Type type) { return type <= Type::String; }
/// Whether a value is only its words, with no object behind it.
constexpr bool is_plain(Type type) { return type < Type::String; }
constexpr bool has_float_planes(Type type) { return type >= Type::Float && type <= Type::Color; }
constexpr bool widens_to(Type from, Type to) { return from == to || (from < to && to <= Type::Vector); }

/// One component of one value: a float, an int, a bool as 0 or 1, or a row of an array's table.
using Word = uint32_t;
using Words = std::array<Word, 4>;

constexpr int plane_count(Type type) {
  return type == Type::Rotation ? 4 : type == Type::Vector || type == Type::Color ? 3 : 1;
}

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

/// An immutable thing that many elements or values share: a text, a shape, an instanced mesh.
struct Object {
  virtual ~Object() = default;
};

struct Text final : Object {
  explicit Text(std::string value) : value(std::move(value)) {}
  std::string value;
};

}  // namespace scree
