// What each kind of constraint means, in terms of the one joint that engines have to provide.
#include <algorithm>
#include <numbers>

#include "core/physics/rigid/constraints.hpp"

namespace scree::physics {
namespace {

constexpr float pi = std::numbers::pi_v<float>, radians_per_degree = pi / 180;
constexpr int slide = 0, twist = 3;
/// A constraint's axis is its Z and a joint's is its X. This turns X, Y and Z onto Z, X and Y.
constexpr Rotation joint_axes{-0.5F, -0.5F, -0.5F, 0.5F};
/// Springs are as good as rigid long before their arithmetic overflows.
constexpr float most_frequency = 1e4F, most_damping = 1e4F, most_travel = 1e9F;

using Axes = std::array<Joint::Axis, 6>;

Vector unit(int axis) { return {axis == 0 ? 1.0F : 0, axis == 1 ? 1.0F : 0, axis == 2 ? 1.0F : 0}; }

Pose frame_on(BodySlot slot, const Pose& anchor, const Bodies& bodies) {
  const Rotation rotation = normalize(anchor.rotation * joint_axes);
  if (slot == the_world) return {anchor.position, rotation};
  return bodies.anchor_on(slot, {anchor.position, rotation});
}

/// An angle that is limited on one side only stops at half a turn on the other.
Joint::Axis angle_range(float min_degrees, float max_degrees) {
  if (std::isinf(min_degrees) && std::isinf(max_degrees)) return {};
  const float min = std::isfinite(min_degrees) ? min_degrees : std::min(-180.0F, max_degrees),
              max = std::isfinite(max_degrees) ? max_degrees : std::max(180.0F, min_degrees);
  return {min * radians_per_degree, max * radians_per_degree};
}

Joint::Axis length_range(float min, float max) {
  return {min < -most_travel ? -infinity : std::min(min, most_travel),
          max > most_travel ? infinity : std::max(max, -most_travel)};
}

Axes limits_of(const ConstraintValues& values) {
  Axes axes;
  axes.fill({0, 0});
  switch (values.kind) {
    case ConstraintKind::Fixed:
    case ConstraintKind::Glue:
    case ConstraintKind::Distance: break;
    case ConstraintKind::Ball: std::fill(axes.begin() + twist, axes.end(), Joint::Axis{}); break;
    case ConstraintKind::Hinge: axes[twist] = angle_range(values.min_limit, values.max_limit); break;
    case ConstraintKind::Slider: axes[slide] = length_range(values.min_limit, values.max_limit); break;
    case ConstraintKind::ConeTwist:
      axes[twist] = angle_range(-values.twist_limit, values.twist_limit);
      axes[twist + 1] = axes[twist + 2] =
          values.swing_limit < 180 ? angle_range(-values.swing_limit, values.swing_limit) : Joint::Axis{};
      break;
    case ConstraintKind::SixDof:
      for (int axis = 0; axis < 3; ++axis) {
        const int own = (axis + 2) % 3;
        axes[axis] = length_range(values.min_linear_limit[own], values.max_linear_limit[own]);
        axes[twist + axis] = angle_range(values.min_angular_limit[own], values.max_angular_limit[own]);
      }
  }
  return axes;
}

/// A fast body would jump over what is left of the turn beside a range wider than this.
bool is_wide(const Joint::Axis& range) {
  return std::isfinite(range.min) && range.max - range.min > 1.5F * pi;
}

/// The angle whose turns are counted: the twist, or a swing that is a hinge because the other two are locked.
std::optional<int> wound_axis(const Axes& axes) {
  if (is_wide(axes[twist])) return twist;
  const auto is_locked = [](const Joint::Axis& axis) { return axis.min == axis.max; };
  if (std::count_if(axes.begin() + twist, axes.end(), is_locked) != 2) return std::nullopt;
  for (const int axis : {twist + 1, twist + 2}) {
    if (is_wide(axes[axis])) return axis;
  }
  return std::nullopt;
}

/// Renames the joint's axes, so that this angle becomes its twist.
void make_twist(Joint& joint, int axis) {
  for (; axis > twist; --axis) {
    for (Pose* frame : {&joint.base_frame, &joint.body_frame})
      *frame = *frame * Pose{{}, inverse(joint_axes)};
    for (const int first : {slide, twist})
      std::rotate(joint.axes.begin() + first, joint.axes.begin() + first + 1, joint.axes.begin() + first + 3);
  }
}

/// Moves the frames so that an axis reads 0 where it read `amount`.
void shift(Joint& joint, int axis, float amount) {
  if (amount == 0) return;
  if (axis < twist) {
    joint.base_frame = joint.base_frame * Pose{unit(axis) * amount};
  } else {
    const Vector turn = unit(axis - twist) * -std::sin(amount / 2);
    joint.body_frame = joint.body_frame * Pose{{}, {turn.x, turn.y, turn.z, std::cos(amount / 2)}};
  }
}

/// The mass, or the inertia about the pivot, that resists motion along an axis.
float moved_mass(const Joint& joint, int axis, const Bodies& bodies) {
  float mobility = 0;
  for (const auto& [slot, frame] :
       {std::pair(joint.base, joint.base_frame), std::pair(joint.body, joint.body_frame)}) {
    if (!bodies.is_dynamic(slot)) continue;
    const float mass = bodies.values(slot).mass;
    const Vector about = frame.rotation * unit(axis % 3), arm = cross(about, frame.position);
    mobility +=
        1 / (axis < twist ? mass : dot(about, about * bodies[slot].frame.moments) + mass * dot(arm, arm));
  }
  return 1 / mobility;
}

void make_springy(Joint& joint, int axis, const ConstraintValues& values, const Bodies& bodies) {
  const float rate = 2 * pi * std::min(values.spring_frequency, most_frequency),
              mass = moved_mass(joint, axis, bodies);
  joint.axes[axis].stiffness = mass * rate * rate;
  joint.axes[axis].damping = 2 * mass * rate * std::min(values.spring_damping, most_damping);
}

void add_motor(Joint& joint, int axis, const ConstraintValues& values) {
  joint.axes[axis].force = values.motor_force;
  joint.axes[axis].speed = axis < twist ? std::clamp(values.motor_speed, -max_speed, max_speed)
                                        : std::clamp(values.motor_speed * radians_per_degree,
                                                     -max_angular_speed, max_angular_speed);
}

/// A spring acts wherever the constraint gives, and on the axes that its kind is about even if locked.
bool takes_spring(ConstraintKind kind, int axis, const Joint::Axis& limits) {
  return limits.min < limits.max || kind == ConstraintKind::Fixed ||
         (kind == ConstraintKind::Hinge && axis == twist) ||
         (kind == ConstraintKind::Slider && axis == slide);
}

}  // namespace

bool Winding::follow(const ConstraintValues& values, const Bodies& bodies, float duration) {
  constexpr double turn = 2 * std::numbers::pi;
  const Axes axes = limits_of(values);
  const std::optional<int> axis = wound_axis(axes);
  if (!axis) return !std::isnan(std::exchange(*this, {}).angle);
  const double min = axes[*axis].min, max = axes[*axis].max;

  const auto rotation_of = [&](BodySlot slot, const Pose& anchor) {
    const Rotation own = frame_on(slot, anchor, bodies).rotation;
    return slot == the_world ? own : bodies[slot].pose.rotation * own;
  };
  const Rotation body = rotation_of(values.body1, values.anchor1),
                 between = inverse(rotation_of(values.body2, values.anchor2)) * body;
  const Vector about = unit(*axis - twist);
  const double seen =
      2 * std::atan2(double(dot({between.x, between.y, between.z}, about)), double(between.w));
  const Vector spin = bodies[values.body1].angular_velocity -
                      (values.body2 == the_world ? Vector{} : bodies[values.body2].angular_velocity);
  // At first, the fewest turns that bring it within its range, or else nearest to that.
  const double within =
      max - min < turn ? (min + max) / 2 : std::clamp(0.0, min + turn / 2 - 1e-3, max - turn / 2 + 1e-3);
  const double expected = std::isnan(angle) ? within : angle + dot(spin, body * about) * duration;
  angle = expected + std::remainder(seen - expected, turn);

  // The stop is given from a quarter turn away. One that has been overrun by far draws the body back in
  // stages.
  const double last = window;
  window = angle > max - turn / 4   ? std::max(max, angle - turn / 6) - turn / 4
           : angle < min + turn / 4 ? std::min(min, angle + turn / 6) + turn / 4
                                    : infinity;
  return window != last;
}

void add_joints(BodySlot slot, const ConstraintValues& values, const Winding& winding, const Bodies& bodies,
                std::vector<Joint>& joints) {
  Joint main{.index = 2 * slot,
             .base = values.body2,
             .body = values.body1,
             .base_frame = frame_on(values.body2, values.anchor2, bodies),
             .body_frame = frame_on(values.body1, values.anchor1, bodies)};
  Joint extra = main;
  extra.index += 1;
  const bool springy = values.spring_frequency > 1e-6F, driven = values.motor_force > 0;

  if (values.kind == ConstraintKind::Distance) {
    main.form = extra.form = Joint::Form::Distance;
    main.axes[slide] = length_range(std::max(values.min_limit, 0.0F), values.max_limit);
    if (springy) make_springy(main, slide, values, bodies);
    if (!springy && values.max_limit == 0) {
      // A distance of zero has no direction to act along.
      main.form = Joint::Form::Axes;
      std::fill_n(main.axes.begin(), twist, Joint::Axis{0, 0});
    }
    joints.push_back(main);
    add_motor(extra, slide, values);
    if (driven && main.axes[slide].min < main.axes[slide].max) joints.push_back(extra);
    return;
  }

  if (values.kind == ConstraintKind::ConeTwist) main.form = Joint::Form::Cone;
  main.axes = limits_of(values);
  const std::optional<int> wound = wound_axis(main.axes);
  bool has_springs = false;
  for (int axis = 0; axis < 6; ++axis) {
    Joint::Axis& limits = main.axes[axis];
    if (springy && takes_spring(values.kind, axis, limits)) {
      has_springs = true;
      shift(extra, axis, std::clamp(0.0F, limits.min, limits.max));
      make_springy(extra, axis, values, bodies);
      if (limits.min == limits.max) limits = {};
    }
    if (axis == wound) {
      const auto middle = static_cast<float>(std::remainder(winding.window, 2 * std::numbers::pi));
      limits = std::isfinite(winding.window) ? Joint::Axis{middle - pi / 2, middle + pi / 2} : Joint::Axis{};
    } else if (axis > twist && limits.max - limits.min >= 2 * pi) {
      limits = {};
    }
    if (limits.min == limits.max || (axis >= twist && std::isfinite(limits.min))) {
      const float half = (limits.max - limits.min) / 2;
      shift(main, axis, limits.min + half);
      limits = {-half, half};
    }
  }
  const int driven_axis = values.kind == ConstraintKind::Slider ? slide : twist;
  if (driven && values.kind != ConstraintKind::Fixed &&
      main.axes[driven_axis].min < main.axes[driven_axis].max)
    add_motor(main, driven_axis, values);
  if (wound) make_twist(main, *wound);
  joints.push_back(main);
  if (has_springs) joints.push_back(extra);
}

}  // namespace scree::physics
