#include "core/geometry/type.hpp"

namespace scree {
namespace {

constexpr std::string_view names[] = {"bool",  "int",         "float",     "vector", "rotation",
                                      "color", "string",      "transform", "path",   "geometry",
                                      "shape", "soft_volume", "neighbors", "graph",  "material"};
constexpr std::string_view prefixes = "bifvrcs";

}  // namespace

std::string_view name_of(Type type) { return names[static_cast<size_t>(type)]; }

std::optional<Type> type_named(std::string_view name) {
  for (size_t i = 0; i < static_cast<size_t>(Type::Material); ++i) {
    if (names[i] == name) return static_cast<Type>(i);
  }
  return std::nullopt;
}

char prefix_of(Type type) { return can_be_field(type) ? prefixes[static_cast<size_t>(type)] : '?'; }

std::optional<Type> type_with_prefix(char prefix) {
  const size_t at = prefixes.find(prefix);
  return at == std::string_view::npos ? std::nullopt : std::optional(static_cast<Type>(at));
}

Words widen(Words value, Type from, Type to) {
  if (from == to || to == Type::Int) return value;
  const float number = from == Type::Float ? from_words<float>(value) : float(from_words<int32_t>(value));
  return to == Type::Float ? to_words(number) : to_words(Vector{number, number, number});
}

}  // namespace scree
