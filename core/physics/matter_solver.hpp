// Cloth, rope, soft bodies, grains and liquid, as one of a world's solvers. It must come after that of the
// bodies.
#pragma once

#include "core/physics/world/solver.hpp"

namespace scree::matter {

physics::SolverKind solver_kind();

}  // namespace scree::matter
