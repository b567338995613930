#include <algorithm>

#include "core/base/execution.hpp"
#include "core/base/ownership.hpp"
#include "core/physics/world/cell.hpp"

namespace scree {
namespace physics {
namespace {

constexpr int most_substeps = 10'000'000, most_iterations = 10'000;
constexpr float shortest_substep = 1e-7F, longest_substep = 10, most_gravity = 1e9F;

void check_gravity(Vector gravity) {
  if (!(length(gravity) <= most_gravity)) fail("gravity must be finite, and at most {:g} m/s²", most_gravity);
}

int count_substeps(const StepOptions& options) {
  if (!(options.duration >= 0) || !std::isfinite(options.duration))
    fail("delta_time is {}, and must be finite and not negative", options.duration);
  if (options.substeps && (*options.substeps < 1 || *options.substeps > most_substeps))
    fail("substeps is {}, and must be from 1 to {}", *options.substeps, most_substeps);
  if (options.solver_iterations &&
      (*options.solver_iterations < 1 || *options.solver_iterations > most_iterations))
    fail("solver_iterations is {}, and must be from 1 to {}", *options.solver_iterations, most_iterations);
  if (options.duration < shortest_substep) return 0;

  // A float's 1/60 is a little more than two substeps.
  const double count =
      options.substeps ? *options.substeps : std::ceil(double(options.duration) * 120 * (1 - 1e-6));
  if (count > most_substeps)
    fail("a delta_time of {} s takes more than {} substeps", options.duration, most_substeps);
  const double each = options.duration / count;
  if (each < shortest_substep || each > longest_substep) {
    throw Error(fmt::format("each substep would last {:g} s, and must be from {:g} to {:g} s", each,
                            shortest_substep, longest_substep),
                "leave `substeps` out, and the step chooses it");
  }
  return static_cast<int>(count);
}

void take_substep(const Geometry& geometry, Step& step) {
  for (const auto& solver : step.solvers) solver->prepare(step);
  for (step.refusals = 0;; ++step.refusals) {
    check_canceled();
    bool stands = true;
    for (const auto& solver : step.solvers) stands = solver->attempt(step) && stands;
    if (stands) break;
    for (const auto& solver : step.solvers) solver->rewind();
  }
  for (const auto& solver : step.solvers) solver->accept(geometry, step);
}

StepResult take_step(World& world, Geometry& geometry, const StepOptions& options) {
  const int substeps = count_substeps(options);
  const Vector gravity = options.gravity.value_or(world.gravity);
  check_gravity(gravity);
  Step step{.options = options,
            .substeps = substeps,
            .duration = substeps > 0 ? options.duration / float(substeps) : 0,
            .gravity = gravity,
            .gravity_changed = substeps > 0 && std::exchange(world.last_gravity, gravity) != gravity,
            .solvers = world.solvers};
  for (const auto& solver : world.solvers) solver->follow(geometry, step);
  for (step.remaining = substeps; step.remaining > 0; --step.remaining) {
    const bool is_at_rest = std::ranges::all_of(world.solvers, &Solver::is_at_rest);
    take_substep(geometry, step);
    if (is_at_rest) break;
  }
  StepResult result;
  for (const auto& solver : world.solvers) solver->write(geometry, step, result);
  return result;
}

}  // namespace

World World::copy() const {
  World world{kinds, {}, gravity, last_gravity};
  for (const auto& solver : solvers) world.solvers.push_back(solver->copy());
  return world;
}

void create_world(Geometry& geometry, Vector gravity, std::span<const SolverKind> kinds) {
  check_gravity(gravity);
  World world{kinds, {}, gravity, gravity};
  for (const SolverKind& kind : kinds) world.solvers.push_back(kind.make());
  geometry.world = std::make_shared<WorldCell>(std::move(world));
}

}  // namespace physics

void create_world(Geometry& geometry, Vector gravity) {
  physics::create_world(geometry, gravity, physics::solver_kinds());
}

StepResult step_world(Geometry& geometry, const StepOptions& options) {
  std::shared_ptr<WorldCell> cell = std::move(geometry.world);
  if (!cell) {
    throw Error("the geometry has no physics world to step",
                "put the bodies into one with physics_world, or use particle_step for particles");
  }
  if (!is_sole_owner(cell)) {
    const std::shared_ptr<WorldCell> shared = cell;
    const std::lock_guard lock(shared->mutex);
    cell = std::make_shared<WorldCell>(std::exchange(shared->world, shared->world.copy()));
  }
  StepResult result = physics::take_step(cell->world, geometry, options);
  geometry.world = std::move(cell);
  return result;
}

void fork_world(Geometry& geometry) {
  const std::shared_ptr<WorldCell> shared = geometry.world;
  if (!shared) throw Error("the geometry has no physics world to fork", "make one with physics_world");
  const std::lock_guard lock(shared->mutex);
  geometry.world = std::make_shared<WorldCell>(shared->world.copy());
}

}  // namespace scree
