// The attributes of constraints of the kind `glue`. Graphs spell them with their types, and on other
// constraints they mean nothing.
#pragma once

#include <algorithm>

#include "core/geometry/builtin.hpp"

namespace scree::bond {

inline constexpr std::string_view kind = "glue";

inline constexpr Builtin strength = builtin::on_constraint("strength", builtin::unlimited, "In pascals.");
inline constexpr Builtin area = builtin::on_constraint("area", 0.0F, "Of the face that it holds.");
inline constexpr Builtin stress = builtin::on_constraint("stress", 0.0F, "The highest of the last step.");
inline constexpr Builtin outline = builtin::on_constraint(
    ".outline", Vector{1, 1, 0},
    "The sides of a rectangle that resists bending as the face does, along X and Y of its frame, over the "
    "root of its area. Z leads from the first body to the second.");

/// Whether any of these constraints is glue.
inline bool is_among(const Attributes& constraints) {
  const Array* kinds = constraints.find(builtin::kind.name);
  if (kinds == nullptr || kinds->type() != Type::String) return false;
  for (size_t row = 1; row < kinds->table().size(); ++row) {
    const auto* text = static_cast<const Text*>(kinds->table()[row].get());
    if (text != nullptr && text->value == kind && std::ranges::count(kinds->ints(), int32_t(row)) > 0)
      return true;
  }
  return false;
}

}  // namespace scree::bond
