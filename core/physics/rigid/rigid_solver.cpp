#include "core/physics/rigid/rigid_solver.hpp"

#include <algorithm>

#include "core/base/execution.hpp"
#include "core/physics/rigid/rest.hpp"
#include "core/shape/bonds.hpp"

namespace scree::physics {
namespace {

/// A breaking constraint would stop what hits it dead, so the substep is run again without it. That may
/// break the next one.
constexpr int most_breaking_rounds = 4;
/// The same for glue, where a blow passes from each loose piece to the next.
constexpr int most_crumbling_rounds = 12;
/// Finding islands takes every touch, which is too costly for each substep.
constexpr float sleep_check_interval = 0.04F;

}  // namespace

SolverKind RigidSolver::kind() {
  return {.tag = [] { return fmt::format("{} {}", current_engine().name, current_engine().version); },
          .inexactness = []() -> std::optional<std::string> {
            if (current_engine().exact) return std::nullopt;
            return fmt::format("{} cannot continue a saved world exactly", current_engine().name);
          },
          .make = []() -> std::unique_ptr<Solver> {
            return std::make_unique<RigidSolver>(current_engine(), State());
          },
          .restore = restore};
}

RigidSolver::RigidSolver(const EngineInfo& info, State state, std::string_view engine_bytes)
    : info_(info),
      state_(std::move(state)),
      allowance_(state_.bodies),
      engine_(make_engine(info, state_.bodies, allowance_), state_.bodies),
      glue_(engine_, state_.bodies, state_.constraints) {
  if (!state_.bodies.seating.seats.empty()) engine_.expect_glue();
  state_.bodies.populate(engine_);
  state_.constraints.populate(state_.bodies, engine_);
  glue_.populate();
  Archive::require(engine_bytes.empty() || engine_.restore(engine_bytes));
  ++Execution::current().counters.worlds_built;
}

std::unique_ptr<Solver> RigidSolver::copy() const {
  std::string bytes;
  engine_.save(bytes);
  return std::make_unique<RigidSolver>(info_, state_, bytes);
}

void RigidSolver::follow(Geometry& geometry, const Step& step) {
  auto& [bodies, constraints, contacts, since_sleep_check, since_parting_check, steps] = state_;
  Component& physics = geometry.edit(ComponentKind::Physics);
  const bool timed = step.substeps > 0;
  allowance_.follow_current_run();
  if (!engine_.expects_glue() && bond::is_among(physics.edges())) engine_.expect_glue();
  contacts.begin_step(step.options.wants_contacts, bodies, engine_);
  const Changes changes = bodies.follow(physics.points(), engine_, timed);
  constraints.follow(physics.edges(), changes, bodies, engine_);
  bodies.remove(changes.removed, engine_);
  glue_.follow(changes);
  coupling_.follow(changes, timed);
  if (step.gravity_changed) {
    for (const BodySlot slot : bodies.rows().slots()) bodies.disturb(slot);
  }
  if (timed) bodies.take_loads(physics.points());
  physics.points().remove(builtin::force.name);
  physics.points().remove(builtin::torque.name);
  bodies.flush(engine_);
  contacts.follow(changes, timed, bodies, engine_);
  deformation_.begin(bodies, ++steps, engine_);
}

bool RigidSolver::attempt(const Step& step) {
  Bodies& bodies = state_.bodies;
  substep_ = {step.duration, step.gravity, step.options.solver_iterations.value_or(0), step.refusals == 0};
  if (step.refusals == 0) is_idle_ = is_at_rest();
  if (is_idle_) return true;
  if (step.refusals == 0) {
    state_.since_sleep_check += step.duration;
    checks_sleep_ = state_.since_sleep_check >= sleep_check_interval && any_drowsy(bodies, step.duration);
    breaking_rounds_ = crumbling_rounds_ = 0;
    bodies.make_drives(step.duration, step.remaining, drives_);
  }
  const bool needs_touches = step.options.wants_contacts || checks_sleep_ || bodies.has_resistance();
  touches_.clear();
  deformation_.drive(step.substeps - step.remaining, step.substeps, step.duration, drives_, engine_);
  const bool had_room = engine_.step(substep_, drives_, needs_touches ? &touches_ : nullptr);
  engine_.read_awake(awake_);
  deformation_.leave_out(awake_);
  if (!had_room) return false;
  // First, while the joints that it reads are still there.
  const bool crumbles = glue_.measure(substep_) && ++crumbling_rounds_ <= most_crumbling_rounds;
  const bool breaks = state_.constraints.measure(awake_, step.duration, bodies, engine_) &&
                      ++breaking_rounds_ <= most_breaking_rounds;
  return !crumbles && !breaks;
}

void RigidSolver::rewind() {
  if (is_idle_) return;
  state_.bodies.rewind(awake_, engine_);
  glue_.regroup();
}

void RigidSolver::accept(const Geometry& geometry, const Step& step) {
  Bodies& bodies = state_.bodies;
  if (is_idle_) return state_.contacts.note({}, {}, step.duration, bodies, engine_);
  state_.constraints.accept_measurement();
  glue_.accept_measurement();
  if (step.options.wants_contacts) state_.contacts.note(touches_, awake_, step.duration, bodies, engine_);
  if (bodies.has_resistance()) resist_rolling(touches_, awake_, substep_, bodies);
  if (const BodySlot lost = bodies.advance(awake_, step.duration); lost >= 0) {
    const Attributes& attributes = geometry.find(ComponentKind::Physics)->points();
    throw Error(
        fmt::format("the motion of {} is no longer finite", body_label(attributes, bodies.rows().row(lost))),
        "look for extreme masses, sizes or forces around it, or use more substeps");
  }
  engine_.accept();
  glue_.regroup();
  state_.since_parting_check += step.duration;
  if (state_.since_parting_check >= sleep_check_interval) {
    state_.since_parting_check = 0;
    glue_.follow_parting();
  }
  state_.constraints.follow_turns(step.duration, bodies, engine_);
  if (checks_sleep_) {
    state_.since_sleep_check = 0;
    put_islands_to_sleep(touches_, step.gravity, state_.constraints, bodies);
  }
  bodies.flush(engine_);
}

void RigidSolver::write(Geometry& geometry, const Step& step, StepResult& result) {
  Bodies& bodies = state_.bodies;
  Component& physics = geometry.edit(ComponentKind::Physics);
  deformation_.end(engine_);
  bodies.write(physics.points());
  state_.constraints.write(physics.edges());
  if (step.options.wants_contacts) result.contacts = Geometry(state_.contacts.report(bodies));
  if (step.options.wants_broken) result.broken = Geometry(state_.constraints.broken(physics.edges(), bodies));
  if (std::ranges::any_of(bodies.awake(), [&](BodySlot slot) { return bodies.is_dynamic(slot); }))
    result.asleep = false;
}

}  // namespace scree::physics
