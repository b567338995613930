// The attributes that graphs name without a type prefix. One that is absent reads as its default, so
// a component stores only those that were set.
#pragma once

#include <limits>
#include <span>
#include <string_view>

#include "core/geometry/geometry.hpp"

namespace scree {

struct Builtin {
  enum Trait : uint8_t {
    Physics = 1,   ///< Means something on bodies and constraints only.
    ReadOnly = 2,  ///< set_attributes refuses it.
    DefaultsToIndex = 4,
  };

  std::string_view name;
  Type type;
  Domain domain;
  Words default_words;
  std::string_view description;
  uint8_t traits = 0;
  /// For a string with fixed values: those, separated by spaces. The first is the default.
  std::string_view choices;

  bool is(Trait trait) const { return (traits & trait) != 0; }
};

/// All that graphs can name.
std::span<const Builtin* const> all_builtins();
const Builtin* find_builtin(std::string_view name);
std::vector<std::string> choices_of(const Builtin& attribute);

/// An array of a built-in attribute's default, or of zero for any other name or type.
Array default_array(std::string_view name, Type type, size_t size);
/// The stored array, or else one of the default.
Array read(const Attributes& attributes, const Builtin& attribute);
/// The stored array, after storing the default if there was none. Valid until the next is added.
Array& materialize(Attributes& attributes, const Builtin& attribute);

/// How graphs spell an attribute: `mass`, `f@heat`.
std::string spelling_of(std::string_view name, Type type);
/// The reverse: the name, and the type if the spelling has a prefix.
std::pair<std::string, std::optional<Type>> split_spelling(std::string_view spelling);

namespace builtin {

template <Plain T>
constexpr Builtin on_point(std::string_view name, T value, std::string_view description, uint8_t traits = 0) {
  return {name, type_of<T>, Domain::Point, to_words(value), description, traits};
}
template <Plain T>
constexpr Builtin on_body(std::string_view name, T value, std::string_view description) {
  return on_point(name, value, description, Builtin::Physics);
}
template <Plain T>
constexpr Builtin on_constraint(std::string_view name, T value, std::string_view description,
                                uint8_t traits = 0) {
  return {name, type_of<T>, Domain::Edge, to_words(value), description, uint8_t(traits | Builtin::Physics)};
}

inline constexpr float unlimited = std::numeric_limits<float>::infinity();

inline constexpr Builtin position = on_point("position", Vector{}, "Where it is. For a body, its own pivot.");
inline constexpr Builtin velocity =
    on_point("velocity", Vector{}, "In m/s. That of a rigid body is measured at its center of mass.");
inline constexpr Builtin force =
    on_point("force", Vector{}, "In newtons. The next step applies and clears it.");
inline constexpr Builtin rotation = on_point("rotation", Rotation{}, "How it is turned.");
inline constexpr Builtin scale = on_point("scale", Vector{1, 1, 1}, "Of its instance and its shape.");
inline constexpr Builtin mass = on_point("mass", 1.0F, "In kilograms.");
inline constexpr Builtin radius =
    on_point("radius", 0.05F, "A particle's size, or a piece's bounding radius.");
inline constexpr Builtin age = on_point("age", 0.0F, "Seconds that particle_step has moved it.");
inline constexpr Builtin id =
    on_point("id", 0, "Stays with the point and is never reused.", Builtin::DefaultsToIndex);
inline constexpr Builtin name{"name", Type::String, Domain::Point, {}, "A label or a path such as /World/a."};
inline constexpr Builtin color = on_point("color", Color{1, 1, 1}, "Linear RGB.");
inline constexpr Builtin normal = on_point("normal", Vector{}, "The direction a surface faces.");
inline constexpr Builtin original_index =
    on_point("original_index", 0, "Where the point was before particle_collision sorted it.",
             Builtin::DefaultsToIndex);

inline constexpr Builtin point1{
    "point1", Type::Int, Domain::Edge, {}, "The index of an edge's first end.", Builtin::ReadOnly};
inline constexpr Builtin point2{"point2",
                                Type::Int,
                                Domain::Edge,
                                {},
                                "The index of its second end. On a constraint, -1 is the world.",
                                Builtin::ReadOnly};

inline constexpr Builtin motion{
    "motion",
    Type::String,
    Domain::Point,
    {},
    "A kinematic body moves to the pose it is given over the step, pushing others.",
    Builtin::Physics,
    "dynamic static kinematic"};
inline constexpr Builtin angular_velocity =
    on_body("angular_velocity", Vector{}, "In rad/s, about world axes.");
inline constexpr Builtin torque = on_body("torque", Vector{}, "In N m. The next step applies and clears it.");
inline constexpr Builtin inertia =
    on_body("inertia", Vector{}, "About its own axes, in kg m². From the shape unless it is set.");
inline constexpr Builtin center_of_mass =
    on_body("center_of_mass", Vector{}, "In the body's own axes. From the shape unless it is set.");
inline constexpr Builtin friction = on_body("friction", 0.5F, "A pair uses the geometric mean.");
inline constexpr Builtin restitution = on_body("restitution", 0.0F, "Bounciness. A pair uses the larger.");
inline constexpr Builtin rolling_friction =
    on_body("rolling_friction", 0.0F, "Resists rolling, as a share of the normal force.");
inline constexpr Builtin spinning_friction =
    on_body("spinning_friction", 0.0F, "Resists turning on the spot, in the same way.");
inline constexpr Builtin linear_damping =
    on_body("linear_damping", 0.0F, "Velocity decays at this rate per second.");
inline constexpr Builtin angular_damping =
    on_body("angular_damping", 0.0F, "Angular velocity decays at this rate per second.");
inline constexpr Builtin asleep = on_body("asleep", false, "At rest and not simulated.");
inline constexpr Builtin can_sleep = on_body("can_sleep", true, "Whether it may fall asleep.");
inline constexpr Builtin linear_sleep_threshold =
    on_body("linear_sleep_threshold", 0.03F, "In m/s. It sleeps after half a second below both thresholds.");
inline constexpr Builtin angular_sleep_threshold = on_body("angular_sleep_threshold", 0.1F, "In rad/s.");
inline constexpr Builtin continuous =
    on_body("continuous", true, "A fast body does not pass through others.");
inline constexpr Builtin trigger = on_body("trigger", false, "Reports contacts and pushes nothing.");
inline constexpr Builtin collision_group =
    on_body("collision_group", 1, "The groups it is in, as a bit set.");
inline constexpr Builtin collision_mask =
    on_body("collision_mask", -1, "The groups it collides with; -1 is all. Both sides must agree.");

inline constexpr Builtin kind{"kind",
                              Type::String,
                              Domain::Edge,
                              {},
                              "What a constraint allows.",
                              Builtin::Physics | Builtin::ReadOnly,
                              "fixed ball hinge slider cone_twist distance six_dof"};
inline constexpr Builtin enabled = on_constraint("enabled", true, "False once it has broken.");
inline constexpr Builtin collide = on_constraint("collide", false, "Whether its two bodies collide.");
inline constexpr Builtin min_limit =
    on_constraint("min_limit", -unlimited, "Of a hinge in degrees; of a slider or a distance in meters.");
inline constexpr Builtin max_limit = on_constraint("max_limit", unlimited, "The other end of that range.");
inline constexpr Builtin swing_limit =
    on_constraint("swing_limit", 45.0F, "The half-angle of a cone_twist's cone, in degrees.");
inline constexpr Builtin twist_limit =
    on_constraint("twist_limit", 45.0F, "How far a cone_twist twists each way, in degrees.");
inline constexpr Builtin min_linear_limit = on_constraint(
    "min_linear_limit", Vector{-unlimited, -unlimited, -unlimited}, "Along a six_dof's axes, in meters.");
inline constexpr Builtin max_linear_limit =
    on_constraint("max_linear_limit", Vector{unlimited, unlimited, unlimited}, "Equal limits lock an axis.");
inline constexpr Builtin min_angular_limit = on_constraint(
    "min_angular_limit", Vector{-unlimited, -unlimited, -unlimited}, "About a six_dof's axes, in degrees.");
inline constexpr Builtin max_angular_limit =
    on_constraint("max_angular_limit", Vector{unlimited, unlimited, unlimited}, "Equal limits lock an axis.");
inline constexpr Builtin spring_frequency = on_constraint("spring_frequency", 0.0F, "In Hz; 0 is no spring.");
inline constexpr Builtin spring_damping = on_constraint("spring_damping", 0.0F, "1 is critical damping.");
inline constexpr Builtin motor_speed = on_constraint("motor_speed", 0.0F, "In degrees or meters a second.");
inline constexpr Builtin motor_force =
    on_constraint("motor_force", 0.0F, "The most force or torque that the motor gives; 0 is no motor.");
inline constexpr Builtin break_force = on_constraint("break_force", unlimited, "It breaks above this force.");
inline constexpr Builtin break_torque =
    on_constraint("break_torque", unlimited, "It breaks above this torque.");
inline constexpr Builtin applied_force =
    on_constraint("applied_force", 0.0F, "The force it applied in the last step.", Builtin::ReadOnly);
inline constexpr Builtin applied_torque =
    on_constraint("applied_torque", 0.0F, "The torque it applied in the last step.", Builtin::ReadOnly);

// Private attributes, which all_builtins leaves out.
inline constexpr Builtin instance{".instance", Type::Geometry, Domain::Point, {}, "The Prototype it shows."};
inline constexpr Builtin shape{".shape", Type::Shape, Domain::Point, {}, "A body's collision shape."};
inline constexpr Builtin material{".material", Type::Material, Domain::Face, {}, "A face's Material."};
inline constexpr Builtin corner_count{
    ".corners", Type::Int, Domain::Face, {}, "Each face's corners follow those of the face before."};
inline constexpr Builtin corner_point{".point", Type::Int, Domain::Corner, {}, "The point at a corner."};
inline constexpr Builtin point_count{
    ".points", Type::Int, Domain::Curve, {}, "Each curve's points follow those of the curve before."};

}  // namespace builtin

/// The corner attribute that holds texture coordinates, as a vector with z = 0 and v running upwards.
inline constexpr std::string_view uv_attribute = "uv";
/// The bool on a curve that joins its last point to its first. Without it, a curve is open.
inline constexpr std::string_view closed_attribute = "closed";

}  // namespace scree
