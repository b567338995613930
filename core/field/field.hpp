// A field is a recipe for a value per element. Building one computes nothing: it records an expression
// that evaluate.hpp later runs whole, chunk by chunk, on some geometry.
//
// A field of any type is one expression per plane, so a vector's unused components cost nothing and
// constants fold component by component. A single value is a field whose planes are all constant.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/geometry/array.hpp"

namespace scree {
namespace field {

struct Expression;

/// One plane: an expression, or where that is null a constant.
struct Plane {
  std::shared_ptr<const Expression> expression;
  Word constant = 0;
};

}  // namespace field

/// A field whose type is known only at run time.
struct AnyField {
  AnyField() = default;
  /// A constant of a plain type.
  AnyField(Type type, Words value) : type(type) {
    for (int p = 0; p < plane_count(type); ++p) planes[p].constant = value[p];
  }
  /// A constant string.
  explicit AnyField(const std::string& text);

  /// The value, if the type is plain and the value is the same for every element.
  std::optional<Words> constant_words() const;
  /// The same, for a string.
  std::optional<std::string> constant_text() const;

  Type type = Type::Float;
  std::array<field::Plane, 4> planes;
};

template <class T>
struct Field : AnyField {
  Field() : AnyField(type_of<T>, zero_of(type_of<T>)) {}
  Field(T value)
    requires Plain<T>
      : AnyField(type_of<T>, to_words(value)) {}
  Field(const std::string& text)
    requires(!Plain<T>)
      : AnyField(text) {}
  /// The field must have this type.
  explicit Field(AnyField same_type) : AnyField(std::move(same_type)) {}

  std::optional<T> constant() const {
    if constexpr (Plain<T>) {
      const std::optional<Words> words = constant_words();
      return words ? std::optional<T>(from_words<T>(*words)) : std::nullopt;
    } else {
      return constant_text();
    }
  }
};

/// Requires widens_to(field.type, type).
AnyField widen(const AnyField& field, Type type);

}  // namespace scree
