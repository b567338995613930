// The solvers that a world has, in the order in which they are called.
#include "core/physics/matter_solver.hpp"
#include "core/physics/rigid/rigid_solver.hpp"

namespace scree::physics {

std::span<const SolverKind> solver_kinds() {
  static const SolverKind kinds[] = {RigidSolver::kind(), matter::solver_kind()};
  return kinds;
}

}  // namespace scree::physics
