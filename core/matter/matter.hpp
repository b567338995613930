// The component that holds whatever deforms or flows, and its attributes. The solver is in
// core/physics/matter and core/physics/flow.
//
// A cloth is triangles and their edges, and a rope is edges that no face has. A soft body's tetrahedra are
// faces of four corners, without edges. Grains and liquid are lone points.
#pragma once

#include "core/geometry/component_type.hpp"

namespace scree {

inline constexpr ComponentKind matter_kind{4};
extern const ComponentType matter_component;

/// Cloth and soft bodies as a mesh with normals, ropes as curves, and the rest as points.
Geometry matter_to_geometry(const Component& matter);

namespace matter {

enum class Stuff : int32_t { Cloth, Rope, Soft, Grain, Liquid };
inline bool is_particle(Stuff kind) { return kind == Stuff::Grain || kind == Stuff::Liquid; }

// Graphs spell these with their types. An element takes the mean of its points' values.
using builtin::on_constraint, builtin::on_point;
inline constexpr Builtin pinned = on_point("pinned", false, "It moves to where it is put, over the step.");
inline constexpr Builtin rest_position = on_point("rest_position", Vector{}, "Where it was made.");
inline constexpr Builtin damping =
    on_point("damping", 0.0F, "Of its motion against its neighbors, per second.");
inline constexpr Builtin stretch_stiffness = on_point("stretch_stiffness", 0.0F, "Of cloth and rope.");
inline constexpr Builtin bend_stiffness = on_point("bend_stiffness", 0.0F, "Of cloth and rope.");
inline constexpr Builtin tear_strain = on_point("tear_strain", builtin::unlimited, "Of cloth and rope.");
inline constexpr Builtin pressure = on_point("pressure", 0.0F, "Within a cloth.");
inline constexpr Builtin self_collision =
    on_point("self_collision", true, "Whether it meets what it is part of.");
inline constexpr Builtin stiffness = on_point("stiffness", 0.0F, "Young's modulus of a soft body.");
inline constexpr Builtin poisson = on_point("poisson", 0.0F, "Of a soft body.");
inline constexpr Builtin cohesion = on_point("cohesion", 0.0F, "Of grains, in Pa.");
inline constexpr Builtin viscosity = on_point("viscosity", 0.0F, "Of a liquid, in Pa s.");
inline constexpr Builtin surface_tension = on_point("surface_tension", 0.0F, "Of a liquid, in N/m.");
inline constexpr Builtin rest_length = on_constraint("rest_length", 0.0F, "Of an edge.");
inline constexpr Builtin rest_angle =
    on_constraint("rest_angle", 0.0F, "Of a cloth's edge, in degrees; positive where convex.");

inline constexpr Builtin stuff = on_point(".stuff", 0, "A Stuff.");
inline constexpr Builtin body = on_point(".body", -1, "The body that it is attached to.");
inline constexpr Builtin anchor =
    on_point(".anchor", Vector{}, "Its place in that body's axes, before its scale.");
inline constexpr Builtin hold =
    on_point(".hold", builtin::unlimited, "The force that tears it off that body.");
inline constexpr Builtin ignored = on_point(".ignored", -1, "A body that it does not collide with.");
inline constexpr Builtin sewn = on_constraint(".sewn", false, "Whether the edge is a stitch.");
inline constexpr Builtin wind = on_point(".wind", Vector{}, "The air's velocity. The next step clears it.");
inline constexpr Builtin air_density = on_point(".air_density", 0.0F, "The next step clears it.");

// What a step leaves for the next.
inline constexpr Builtin is_placed = on_point(".placed", false, "Whether it has a last position.");
inline constexpr Builtin last_position = on_point(".last", Vector{}, "Where the world has it.");
inline constexpr Builtin still_time =
    on_point(".still", 0.0F, "For how long all that it is part of has been slow.");
inline constexpr Builtin last_stimulus =
    on_point(".stimulus", Vector{}, "The force and the wind that it came to rest under.");
inline constexpr Builtin packing =
    on_point("packing", 0.0F, "A liquid's density over that at rest, or how many grains touch a grain.");
inline constexpr Builtin excess = on_point(
    ".excess", 0.0F, "The share of a liquid's packing that it was put into, and that it sheds slowly.");

// A soft body's mesh rides in its tetrahedra.
inline constexpr Builtin skin{".skin", Type::Geometry, Domain::Face, {}, "The mesh, as a Prototype."};
inline constexpr Builtin tetrahedron{
    ".tetrahedron", Type::Int, Domain::Face, {}, "Its number in its body, from 1."};
inline constexpr Builtin tip{".tip", Type::Int, Domain::Corner, {}, "Which corner it was made as."};
/// On the points of that mesh. Its normals are kept as their dot products with the three edges from the first
/// tip.
inline constexpr Builtin home = on_point(".home", 0, "The number of the tetrahedron that it rides in.");
inline constexpr Builtin shares = on_point(".shares", Vector{}, "Its weights on the last three tips.");

/// The stored array, or else one of the default. One of another type is an Error.
Array column(const Attributes& attributes, const Builtin& attribute);
/// The stored array, after storing the default if there was none.
Array& stored(Attributes& attributes, const Builtin& attribute);

/// The points that are liquid, without what only the solver needs.
Attributes liquid_of(const Component& matter);

/// "point 3 of the matter", with its name.
std::string point_label(const Attributes& points, size_t row);

/// Says that the points are where a world has them, so that a pinned one that is moved goes there gradually.
void place(Attributes& points);

}  // namespace matter
}  // namespace scree
