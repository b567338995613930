#include "core/geometry/type.hpp"

#include <algorithm>

namespace scree {

static_assert(std::ranges::all_of(type_table,
                                  [](const TypeTraits& row) { return &row == &traits_of(row.type); }),
              "the rows of type_table follow the enum");

std::string_view name_of(Type type) { return traits_of(type).name; }

std::optional<Type> type_named(std::string_view name) {
  for (const TypeTraits& row : type_table) {
    if (row.name == name && can_be_socket(row.type)) return row.type;
  }
  return std::nullopt;
}

char prefix_of(Type type) { return can_be_field(type) ? traits_of(type).prefix : '?'; }

std::optional<Type> type_with_prefix(char prefix) {
  for (const TypeTraits& row : type_table) {
    if (row.prefix == prefix && can_be_field(row.type)) return row.type;
  }
  return std::nullopt;
}

Words widen(Words value, Type from, Type to) {
  if (from == to || to == Type::Int) return value;
  const float number = from == Type::Float ? from_words<float>(value) : float(from_words<int32_t>(value));
  return to == Type::Float ? to_words(number) : to_words(Vector{number, number, number});
}

}  // namespace scree
