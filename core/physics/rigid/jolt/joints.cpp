#include "core/physics/rigid/jolt/jolt.hpp"

#include <Jolt/Physics/Constraints/DistanceConstraint.h>
#include <Jolt/Physics/Constraints/SixDOFConstraint.h>

namespace scree::physics::jolt {
namespace {

using SixAxis = JPH::SixDOFConstraintSettings::EAxis;

float finite(float value) { return std::clamp(value, -FLT_MAX, FLT_MAX); }

JPH::SpringSettings spring_of(const Joint::Axis& axis) {
  return {JPH::ESpringMode::StiffnessAndDamping, axis.stiffness, axis.damping};
}

bool is_winch(const Joint& joint) { return joint.form == Joint::Form::Distance && joint.axes[0].force > 0; }

/// A motor on the distance between two points, which Jolt lacks.
class Winch final : public JPH::TwoBodyConstraint {
 public:
  Winch(JPH::Body& base, JPH::Body& body, const JPH::DistanceConstraintSettings& settings,
        const Joint::Axis& motor)
      : TwoBodyConstraint(base, body, settings),
        on_base_(settings.mPoint1),
        on_body_(settings.mPoint2),
        motor_(motor) {}

  float impulse() const { return part_.GetTotalLambda(); }

  void SetupVelocityConstraint(float) override {
    const JPH::Vec3 end = mBody2->GetCenterOfMassTransform() * on_body_;
    along_ = (end - mBody1->GetCenterOfMassTransform() * on_base_).NormalizedOr(JPH::Vec3::sAxisZ());
    part_.CalculateConstraintProperties(*mBody1, end - mBody1->GetCenterOfMassPosition(), *mBody2,
                                        end - mBody2->GetCenterOfMassPosition(), along_, -motor_.speed);
  }
  void WarmStartVelocityConstraint(float share) override { part_.WarmStart(*mBody1, *mBody2, along_, share); }
  bool SolveVelocityConstraint(float duration) override {
    const float most = finite(motor_.force * duration);
    return part_.SolveVelocityConstraint(*mBody1, *mBody2, along_, -most, most);
  }
  bool SolvePositionConstraint(float, float) override { return false; }
  void ResetWarmStart() override { part_.Deactivate(); }
  void SaveState(JPH::StateRecorder& recorder) const override { part_.SaveState(recorder); }
  void RestoreState(JPH::StateRecorder& recorder) override { part_.RestoreState(recorder); }

  JPH::EConstraintSubType GetSubType() const override { return JPH::EConstraintSubType::User1; }
  void NotifyShapeChanged(const JPH::BodyID&, JPH::Vec3Arg) override {}
  JPH::Ref<JPH::ConstraintSettings> GetConstraintSettings() const override { return nullptr; }
  JPH::Mat44 GetConstraintToBody1Matrix() const override { return JPH::Mat44::sTranslation(on_base_); }
  JPH::Mat44 GetConstraintToBody2Matrix() const override { return JPH::Mat44::sTranslation(on_body_); }
#ifdef JPH_DEBUG_RENDERER
  void DrawConstraint(JPH::DebugRenderer*) const override {}
#endif

 private:
  JPH::Vec3 on_base_, on_body_, along_ = JPH::Vec3::sAxisZ();
  Joint::Axis motor_;
  JPH::AxisConstraintPart part_;
};

JPH::TwoBodyConstraint* make_distance(const Joint& joint, JPH::Body& base, JPH::Body& body) {
  JPH::DistanceConstraintSettings settings;
  settings.mSpace = JPH::EConstraintSpace::LocalToBodyCOM;
  settings.mPoint1 = to_jolt(joint.base_frame.position);
  settings.mPoint2 = to_jolt(joint.body_frame.position);
  if (is_winch(joint)) return new Winch(base, body, settings, joint.axes[0]);
  settings.mMinDistance = joint.axes[0].min;
  settings.mMaxDistance = finite(joint.axes[0].max);
  settings.mLimitsSpringSettings = spring_of(joint.axes[0]);
  return settings.Create(base, body);
}

JPH::EMotorState drive_of(const Joint::Axis& axis) {
  return axis.stiffness > 0 ? JPH::EMotorState::Position
         : axis.force > 0   ? JPH::EMotorState::Velocity
                            : JPH::EMotorState::Off;
}

/// Jolt locks an angle whose limits are both within half a degree of 0. Turning a frame moves them out of
/// that.
Joint with_narrow_ranges_open(Joint joint) {
  constexpr float locked_angle = JPH::DegreesToRadians(0.51F);
  for (int axis = 0; axis < 3; ++axis) {
    Joint::Axis& range = joint.axes[SixAxis::RotationX + axis];
    if (range.min == range.max || range.max >= locked_angle) continue;
    // A cone has to be about its axis, so a square within it stands in.
    if (axis > 0 && joint.form == Joint::Form::Cone) range.min = -(range.max *= std::sqrt(0.5F));
    const float shift = locked_angle - range.max;
    JPH::Vec3 about = JPH::Vec3::sZero();
    about.SetComponent(axis, 1);
    // A swing is measured in the base's frame, but turning that also turns the directions of sliding.
    const bool slides = std::any_of(joint.axes.begin(), joint.axes.begin() + SixAxis::RotationX,
                                    [](const Joint::Axis& along) { return along.min < along.max; });
    const bool on_body = axis == 0 || (slides && joint.axes[SixAxis::RotationX].max < 2 * locked_angle);
    Rotation& frame = (on_body ? joint.body_frame : joint.base_frame).rotation;
    frame = from_jolt(to_jolt(frame) * JPH::Quat::sRotation(about, on_body ? shift : -shift));
    range.min += shift;
    range.max += shift;
    if (axis == 2) joint.form = Joint::Form::Axes;
  }
  return joint;
}

JPH::TwoBodyConstraint* make_six_axes(const Joint& joint, JPH::Body& base, JPH::Body& body) {
  JPH::SixDOFConstraintSettings settings;
  settings.mSpace = JPH::EConstraintSpace::LocalToBodyCOM;
  settings.mPosition1 = to_jolt(joint.base_frame.position);
  settings.mAxisX1 = to_jolt(joint.base_frame.rotation).RotateAxisX();
  settings.mAxisY1 = to_jolt(joint.base_frame.rotation).RotateAxisY();
  settings.mPosition2 = to_jolt(joint.body_frame.position);
  settings.mAxisX2 = to_jolt(joint.body_frame.rotation).RotateAxisX();
  settings.mAxisY2 = to_jolt(joint.body_frame.rotation).RotateAxisY();
  settings.mSwingType = joint.form == Joint::Form::Cone ? JPH::ESwingType::Cone : JPH::ESwingType::Pyramid;
  for (int i = 0; i < SixAxis::Num; ++i) {
    const Joint::Axis& axis = joint.axes[i];
    settings.SetLimitedAxis(SixAxis(i), finite(axis.min), finite(axis.max));
    if (axis.stiffness > 0) {
      settings.mMotorSettings[i].mSpringSettings = spring_of(axis);
    } else {
      settings.mMotorSettings[i].SetForceLimit(finite(axis.force));
      settings.mMotorSettings[i].SetTorqueLimit(finite(axis.force));
    }
  }
  auto* constraint = new JPH::SixDOFConstraint(base, body, settings);
  for (int i = 0; i < SixAxis::Num; ++i) constraint->SetMotorState(SixAxis(i), drive_of(joint.axes[i]));
  return constraint;
}

/// The angular impulse of a joint that is not locked about all its axes, in the world's axes.
JPH::Vec3 turn_of(const JPH::SixDOFConstraint& six, JPH::Mat44Arg base, JPH::Mat44Arg body) {
  JPH::Quat swing, twist;
  six.GetRotationInConstraintSpace().EnsureWPositive().GetSwingTwist(swing, twist);
  const JPH::Vec3 angles(twist.GetX(), swing.GetY(), swing.GetZ());
  JPH::Vec3 limits = six.GetTotalLambdaRotation();
  // A stop's impulse is never positive, whichever way the joint has turned.
  for (int axis = 0; axis < 3; ++axis) {
    if (!six.IsFixedAxis(SixAxis(SixAxis::RotationX + axis)) && angles[axis] < 0)
      limits.SetComponent(axis, -limits[axis]);
  }
  // Two free swings share one stop, which acts against the swing.
  if (!six.IsFixedAxis(SixAxis::RotationY) && !six.IsFixedAxis(SixAxis::RotationZ)) {
    const JPH::Vec3 about = JPH::Vec3(0, angles.GetY(), angles.GetZ()).NormalizedOr(JPH::Vec3::sZero());
    limits = JPH::Vec3(limits.GetX(), 0, 0) - about * std::abs(limits.GetY());
  }
  return base.Multiply3x3(swing * limits) + body.Multiply3x3(six.GetTotalLambdaMotorRotation());
}

/// Whether they have the same rows in the solver.
bool are_alike(const Joint& a, const Joint& b) {
  const auto rows_of = [](const Joint::Axis& axis) {
    return std::tuple(drive_of(axis), axis.min == axis.max, std::isinf(axis.min), std::isinf(axis.max));
  };
  return a.form == b.form && a.base == b.base && a.body == b.body &&
         std::equal(a.axes.begin(), a.axes.end(), b.axes.begin(),
                    [&](const Joint::Axis& x, const Joint::Axis& y) { return rows_of(x) == rows_of(y); });
}

}  // namespace

JPH::Ref<JPH::TwoBodyConstraint> make_constraint(const Joint& joint, JPH::Body& base, JPH::Body& body,
                                                 const Joint& replaced, const JPH::Constraint* predecessor) {
  const bool is_distance = joint.form == Joint::Form::Distance;
  JPH::Ref<JPH::TwoBodyConstraint> constraint =
      is_distance ? make_distance(joint, base, body)
                  : make_six_axes(with_narrow_ranges_open(joint), base, body);
  // Jolt solves by priority, so the order of adding and removing leaves no trace. Limits have the last word.
  constraint->SetConstraintPriority(uint32_t(joint.index) ^ 1U);
  if (predecessor != nullptr && are_alike(joint, replaced)) {
    std::string bytes;
    {
      Recorder writer(bytes);
      predecessor->SaveState(writer);
    }
    Recorder reader{std::string_view(bytes)};
    constraint->RestoreState(reader);
  }
  if (!is_distance) {
    auto& six = static_cast<JPH::SixDOFConstraint&>(*constraint);
    six.SetTargetVelocityCS({joint.axes[0].speed, joint.axes[1].speed, joint.axes[2].speed});
    six.SetTargetAngularVelocityCS({joint.axes[3].speed, joint.axes[4].speed, joint.axes[5].speed});
  }
  return constraint;
}

JointImpulse impulse_of(const Joint& joint, const JPH::Constraint& constraint) {
  const auto& between = static_cast<const JPH::TwoBodyConstraint&>(constraint);
  const JPH::Mat44 base =
                       between.GetBody1()->GetCenterOfMassTransform() * between.GetConstraintToBody1Matrix(),
                   body =
                       between.GetBody2()->GetCenterOfMassTransform() * between.GetConstraintToBody2Matrix();
  if (joint.form == Joint::Form::Distance) {
    const float apart =
        is_winch(joint) ? static_cast<const Winch&>(constraint).impulse()
                        : static_cast<const JPH::DistanceConstraint&>(constraint).GetTotalLambdaPosition();
    return {
        std::abs(apart), 0,
        from_jolt((body.GetTranslation() - base.GetTranslation()).NormalizedOr(JPH::Vec3::sZero()) * apart)};
  }
  const auto& six = static_cast<const JPH::SixDOFConstraint&>(constraint);
  // A motor that is on has an axis that is not locked, so both impulses are in the joint's own axes.
  const JPH::Vec3 push = six.GetTotalLambdaPosition() + six.GetTotalLambdaMotorTranslation();
  const auto are_locked = [&](int first) {
    return six.IsFixedAxis(SixAxis(first)) && six.IsFixedAxis(SixAxis(first + 1)) &&
           six.IsFixedAxis(SixAxis(first + 2));
  };
  return {
      push.Length(), (six.GetTotalLambdaRotation() + six.GetTotalLambdaMotorRotation()).Length(),
      from_jolt(are_locked(SixAxis::TranslationX) ? push : base.Multiply3x3(push)),
      from_jolt(are_locked(SixAxis::RotationX) ? six.GetTotalLambdaRotation() : turn_of(six, base, body))};
}

}  // namespace scree::physics::jolt
