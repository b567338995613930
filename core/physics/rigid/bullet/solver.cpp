#include <algorithm>

#include "core/physics/rigid/bullet/bullet.hpp"

namespace scree::physics::bullet {
namespace {

/// Fewer manifolds than this take no time that a user would notice.
constexpr int many = 8192;

}  // namespace

void Solver::convertJoints(btTypedConstraint** joints, int count, const btContactSolverInfo& info) {
  btSequentialImpulseConstraintSolver::convertJoints(joints, count, info);
  joints_ = {joints, size_t(count)};
  int at = 0;
  for (btTypedConstraint* constraint : joints_) {
    const auto& joint = static_cast<const JointRows&>(*constraint);
    for (const JointRows::Row& row : joint.rows) {
      btSolverConstraint& solved = m_tmpSolverNonContactConstraintPool[at++];
      const btScalar give = 1 / (1 + row.softness * solved.m_jacDiagABInv);
      solved.m_jacDiagABInv *= give;
      solved.m_rhs *= give;
      solved.m_cfm = row.softness * solved.m_jacDiagABInv;

      const btScalar impulse = std::clamp(warm_share * joint.impulses[row.key], row.least, row.most);
      solved.m_appliedImpulse = impulse;
      btSolverBody &base = m_tmpSolverBodyPool[solved.m_solverBodyIdA],
                   &body = m_tmpSolverBodyPool[solved.m_solverBodyIdB];
      base.internalApplyImpulse(solved.m_contactNormal1 * base.internalGetInvMass(),
                                solved.m_angularComponentA, impulse);
      body.internalApplyImpulse(solved.m_contactNormal2 * body.internalGetInvMass(),
                                solved.m_angularComponentB, impulse);
    }
  }
}

btScalar Solver::solveGroupCacheFriendlyFinish(btCollisionObject** bodies, int count,
                                               const btContactSolverInfo& info) {
  int at = 0;
  for (btTypedConstraint* constraint : std::exchange(joints_, {})) {
    auto& joint = static_cast<JointRows&>(*constraint);
    joint.impulses = {};
    for (const JointRows::Row& row : joint.rows)
      joint.impulses[row.key] = m_tmpSolverNonContactConstraintPool[at++].m_appliedImpulse;
  }
  return btSequentialImpulseConstraintSolver::solveGroupCacheFriendlyFinish(bodies, count, info);
}

void Solver::convertContacts(btPersistentManifold** manifolds, int count, const btContactSolverInfo& info) {
  // Growing by doubling would take three times the memory, and could not be broken off.
  int points = 0;
  for (const btPersistentManifold* manifold : std::span(manifolds, count))
    points += manifold->getNumContacts();
  if (count > many && points > m_tmpSolverContactConstraintPool.capacity()) {
    m_tmpSolverContactConstraintPool.reserve(points + points / 4);
    m_tmpSolverContactFrictionConstraintPool.reserve(2 * (points + points / 4));
  }
  for (int first = 0; first < count; first += many) {
    limits_.check();
    btSequentialImpulseConstraintSolver::convertContacts(manifolds + first, std::min(many, count - first),
                                                         info);
  }
}

void Solver::solveGroupCacheFriendlySplitImpulseIterations(btCollisionObject** bodies, int body_count,
                                                           btPersistentManifold** manifolds,
                                                           int manifold_count, btTypedConstraint** joints,
                                                           int joint_count, const btContactSolverInfo& info,
                                                           btIDebugDraw* drawer) {
  btContactSolverInfo part = info;
  if (manifold_count > 16 * many) part.m_numIterations = 1;
  for (int done = 0; done < info.m_numIterations; done += part.m_numIterations) {
    limits_.check();
    btSequentialImpulseConstraintSolver::solveGroupCacheFriendlySplitImpulseIterations(
        bodies, body_count, manifolds, manifold_count, joints, joint_count, part, drawer);
  }
}

btScalar Solver::solveSingleIteration(int iteration, btCollisionObject** bodies, int body_count,
                                      btPersistentManifold** manifolds, int manifold_count,
                                      btTypedConstraint** joints, int joint_count,
                                      const btContactSolverInfo& info, btIDebugDraw* drawer) {
  if (manifold_count + joint_count > many) limits_.check();
  return btSequentialImpulseConstraintSolver::solveSingleIteration(
      iteration, bodies, body_count, manifolds, manifold_count, joints, joint_count, info, drawer);
}

}  // namespace scree::physics::bullet
