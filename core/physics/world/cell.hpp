// What a geometry's world holds.
#pragma once

#include <mutex>

#include "core/physics/world/solver.hpp"

namespace scree {
namespace physics {

struct World {
  World copy() const;

  std::span<const SolverKind> kinds;
  /// By kind.
  std::vector<std::unique_ptr<Solver>> solvers;
  /// The world's own, and that of the last step.
  Vector gravity, last_gravity;
};

}  // namespace physics

struct WorldCell {
  explicit WorldCell(physics::World world) : world(std::move(world)) {}

  /// For a cell with several holders, which may fork it on one thread while another takes it to step.
  std::mutex mutex;
  physics::World world;
};

}  // namespace scree
