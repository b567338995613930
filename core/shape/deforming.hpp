// Which mesh shapes are two forms of one mesh.
#pragma once

#include <optional>
#include <string>

#include "core/geometry/builtin.hpp"
#include "core/shape/shape.hpp"

namespace scree {
namespace builtin {
inline constexpr Builtin deforms =
    on_body(".deforms", false, "Whether the next step takes it to its shape gradually. The step clears it.");
}  // namespace builtin

/// Why a body cannot deform from the one to the other, or nothing if it can.
std::optional<std::string> obstacle_to_deforming(const Shape& from, const Shape& to);

/// For each point of the new part, the one of the old that it was. Both come from meshes of as many points.
std::vector<int32_t> former_points(const Shape::Part& from, const Shape::Part& to);

}  // namespace scree
