// The private attributes of bodies and constraints, beside builtin::shape.
#pragma once

#include "core/geometry/builtin.hpp"

namespace scree {
namespace builtin {

inline constexpr Builtin body_handle =
    on_body(".handle", 0, "Which of the world's bodies it was at the last step; 0 for a new one.");
inline constexpr Builtin shape_inertia =
    on_body(".shape_inertia", Vector{}, "What its shape gave. An inertia that differs was overridden.");
inline constexpr Builtin shape_center =
    on_body(".shape_center", Vector{}, "The same, for the center of mass.");

inline constexpr Builtin constraint_handle = on_constraint(".handle", 0, "As for a body.");
inline constexpr Builtin anchor1 =
    on_constraint(".anchor1", Vector{}, "The pivot in the first body's axes, before its scale.");
inline constexpr Builtin anchor2 =
    on_constraint(".anchor2", Vector{}, "The same in the second body's axes, or in the world's.");
inline constexpr Builtin frame1 =
    on_constraint(".frame1", Rotation{}, "Turns Z onto the axis, in the first body's axes.");
inline constexpr Builtin frame2 =
    on_constraint(".frame2", Rotation{}, "The same in the second body's axes, or in the world's.");

}  // namespace builtin

/// For a physics component whose bodies are all being transformed: moves the anchors in the world with
/// them, and scales the limits that are lengths. Anchors on bodies follow their bodies by themselves.
void transform_anchors(Component& physics, const Transform& transform);

/// For each constraint, what its limits and its motor measure.
struct ConstraintReadings {
  /// In degrees about the axis, from -180 to 180.
  std::vector<float> angles;
  /// Along the axis, or for a distance its length.
  std::vector<float> travels;
};
ConstraintReadings read_constraints(const Component& physics);

}  // namespace scree
