#include <algorithm>

#include "core/physics/rigid/bullet/bullet.hpp"

namespace scree::physics::bullet {
namespace {

/// The share of a violation that one substep takes back.
constexpr btScalar correction = 0.5;
constexpr btScalar endless = SIMD_INFINITY;
constexpr int first_angle = 3;

}  // namespace

JointRows::JointRows(const Joint& joint, RigidBody& base, RigidBody& body)
    : btTypedConstraint(D6_CONSTRAINT_TYPE, base, body), joint(joint), pivot_(0, 0, 0) {}

void JointRows::add_axis(int index, const btVector3& direction, btScalar value, btScalar duration) {
  const Joint::Axis& axis = joint.axes[index];
  const auto add = [&](int key, btScalar target, btScalar least, btScalar most, btScalar softness = 0) {
    rows.push_back(
        {index * keys_per_axis + key, direction, index >= first_angle, target, least, most, softness});
  };
  const auto hold = [&](int key, btScalar at, btScalar least, btScalar most) {
    add(key, 0, least, most);
    rows.back().gap = at - value;
  };
  const bool locked = axis.min == axis.max;
  if (axis.stiffness > 0) {
    // An implicit step of the spring, which is stable at any stiffness.
    const bool soft_limits = joint.form == Joint::Form::Distance;
    const btScalar stretch = soft_limits ? value - std::clamp<btScalar>(value, axis.min, axis.max) : value;
    const bool one_way = soft_limits && !locked;
    const btScalar resistance = axis.damping + duration * axis.stiffness;
    if (one_way && stretch == 0) return;
    return add(0, -stretch * axis.stiffness / resistance, one_way && stretch < 0 ? 0 : -endless,
               one_way && stretch > 0 ? 0 : endless, 1 / (duration * resistance));
  }
  if (locked) return hold(1, axis.min, -endless, endless);
  if (axis.force > 0) {
    const btScalar most = std::min<btScalar>(axis.force * duration, endless);
    add(0, axis.speed, -most, most);
  }
  // A limit that is not yet reached allows the speed that just reaches it.
  if (std::isfinite(axis.min))
    value < axis.min ? hold(1, axis.min, 0, endless) : add(1, (axis.min - value) / duration, 0, endless);
  if (std::isfinite(axis.max))
    value > axis.max ? hold(2, axis.max, -endless, 0) : add(2, (axis.max - value) / duration, -endless, 0);
}

void JointRows::add_angles(const btTransform& base, const btTransform& body, btScalar duration) {
  btQuaternion turn;
  base.getBasis().transposeTimes(body.getBasis()).getRotation(turn);
  if (turn.w() < 0) turn = -turn;
  const btScalar twist = 2 * btAtan2(turn.x(), turn.w());
  const btQuaternion swing = turn * btQuaternion(btVector3(1, 0, 0), -twist);
  const btVector3 x = base.getBasis().getColumn(0), y = base.getBasis().getColumn(1),
                  z = base.getBasis().getColumn(2);
  const btVector3 own_x = body.getBasis().getColumn(0);
  add_axis(first_angle, (x + own_x) / std::max<btScalar>(1 + x.dot(own_x), 0.05), twist, duration);

  const Joint::Axis& second = joint.axes[first_angle + 1];
  if (joint.form == Joint::Form::Cone && second.min < second.max) {
    const btVector3 about = y * swing.y() + z * swing.z();
    if (about.length2() > 1e-12)
      add_axis(first_angle + 1, about.normalized(), 2 * btAtan2(about.length(), swing.w()), duration);
    return;
  }
  const btScalar about_y = 2 * btAtan2(swing.y(), swing.w()), about_z = 2 * btAtan2(swing.z(), swing.w());
  add_axis(first_angle + 1, y.rotate(z, about_z), about_y, duration);
  add_axis(first_angle + 2, z.rotate(y, about_y), about_z, duration);
}

void JointRows::prepare(btScalar duration) {
  rows.clear();
  const btTransform base = m_rbA.getWorldTransform() * to_bullet(joint.base_frame),
                    body = m_rbB.getWorldTransform() * to_bullet(joint.body_frame);
  pivot_ = body.getOrigin();
  const btVector3 apart = pivot_ - base.getOrigin();
  if (joint.form == Joint::Form::Distance)
    return add_axis(0, apart.fuzzyZero() ? btVector3(0, 0, 1) : apart.normalized(), apart.length(), duration);
  for (int axis = 0; axis < first_angle; ++axis) {
    const btVector3 direction = base.getBasis().getColumn(axis);
    add_axis(axis, direction, direction.dot(apart), duration);
  }
  add_angles(base, body, duration);
}

JointImpulse JointRows::impulse() const {
  btVector3 linear(0, 0, 0), angular(0, 0, 0);
  for (const Row& row : rows) (row.angular ? angular : linear) += row.direction * impulses[row.key];
  return {float(linear.length()), float(angular.length()), from_bullet(linear), from_bullet(angular)};
}

btVector3 JointRows::lever(const Row& row, const btRigidBody& body) const {
  return row.angular ? row.direction : (pivot_ - body.getCenterOfMassPosition()).cross(row.direction);
}

void JointRows::close_gaps() {
  RigidBody &a = RigidBody::of(&m_rbA), &b = RigidBody::of(&m_rbB);
  for (const Row& row : rows) {
    if (!row.gap) continue;
    const btVector3 along = row.angular ? btVector3(0, 0, 0) : row.direction, lever_a = lever(row, a),
                    lever_b = lever(row, b), turn_a = a.getInvInertiaTensorWorld() * lever_a,
                    turn_b = b.getInvInertiaTensorWorld() * lever_b;
    const btScalar mobility =
        along.length2() * (a.getInvMass() + b.getInvMass()) + lever_a.dot(turn_a) + lever_b.dot(turn_b);
    if (!(mobility > 0)) continue;
    const btScalar moved = along.dot(b.shift - a.shift) + lever_b.dot(b.turn) - lever_a.dot(a.turn);
    const btScalar push = std::clamp((correction * *row.gap - moved) / mobility, row.least, row.most);
    a.shift -= along * (a.getInvMass() * push);
    a.turn -= turn_a * push;
    b.shift += along * (b.getInvMass() * push);
    b.turn += turn_b * push;
  }
}

void JointRows::getInfo1(btConstraintInfo1* info) { *info = {static_cast<int>(rows.size()), 0}; }

void JointRows::getInfo2(btConstraintInfo2* info) {
  const btVector3 none(0, 0, 0);
  int at = 0;
  for (const Row& row : rows) {
    const auto store = [&](btScalar* to, const btVector3& value) { std::copy_n(&value.x(), 3, to + at); };
    store(info->m_J1linearAxis, row.angular ? none : -row.direction);
    store(info->m_J2linearAxis, row.angular ? none : row.direction);
    store(info->m_J1angularAxis, -lever(row, m_rbA));
    store(info->m_J2angularAxis, lever(row, m_rbB));
    info->m_constraintError[at] = row.target;
    info->m_lowerLimit[at] = row.least;
    info->m_upperLimit[at] = row.most;
    at += info->rowskip;
  }
}

}  // namespace scree::physics::bullet
