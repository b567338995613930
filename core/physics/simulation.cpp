#include "core/physics/simulation.hpp"

#include <algorithm>

#include "core/base/execution.hpp"
#include "core/base/ownership.hpp"
#include "core/physics/rest.hpp"

namespace scree {
namespace physics {
namespace {

constexpr int most_substeps = 10'000'000, most_iterations = 10'000;
constexpr float shortest_substep = 1e-7F, longest_substep = 10, most_gravity = 1e9F;
/// A breaking constraint would stop what hits it dead, so the substep is run again without it. That may
/// break the next one.
constexpr int most_breaking_rounds = 4;
/// Finding islands takes every touch, which is too costly for each substep.
constexpr float sleep_check_interval = 0.04F;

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

}  // namespace

void Simulation::State::transfer(Archive& archive) {
  bodies.transfer(archive);
  constraints.transfer(archive);
  contacts.transfer(archive, bodies.rows().slot_count());
  archive(gravity, last_gravity, since_sleep_check);
}

Simulation::Simulation(const EngineInfo& info, State state, std::string_view engine_bytes)
    : info_(info),
      state_(std::move(state)),
      allowance_(state_.bodies),
      engine_(make_engine(info, state_.bodies, allowance_)) {
  state_.bodies.populate(*engine_);
  state_.constraints.populate(state_.bodies, *engine_);
  Archive::require(engine_bytes.empty() || engine_->restore(engine_bytes));
  ++Execution::current().counters.worlds_built;
}

std::unique_ptr<Simulation> Simulation::copy() const {
  std::string bytes;
  engine_->save(bytes);
  return std::make_unique<Simulation>(info_, state_, bytes);
}

StepResult Simulation::step(Component& physics, const StepOptions& options) {
  auto& [bodies, constraints, contacts, own_gravity, last_gravity, since_sleep_check] = state_;
  const int substeps = count_substeps(options);
  const bool timed = substeps > 0;
  const Vector gravity = options.gravity.value_or(own_gravity);
  check_gravity(gravity);

  allowance_.follow_current_run();
  contacts.begin_step(options.wants_contacts, bodies, *engine_);
  const Changes changes = bodies.follow(physics.points(), *engine_, timed);
  constraints.follow(physics.edges(), changes, bodies, *engine_);
  bodies.remove(changes.removed, *engine_);
  if (timed && std::exchange(last_gravity, gravity) != gravity) {
    for (const Slot slot : bodies.rows().slots()) bodies.disturb(slot);
  }
  if (timed) bodies.take_loads(physics.points());
  physics.points().remove(builtin::force.name);
  physics.points().remove(builtin::torque.name);
  bodies.flush(*engine_);
  contacts.follow(changes, timed, bodies, *engine_);

  for (int remaining = substeps; remaining > 0; --remaining) {
    check_canceled();
    const Substep substep{options.duration / float(substeps), gravity, options.solver_iterations.value_or(0),
                          true};
    const bool idle = bodies.awake().empty();
    advance(physics.points(), substep, remaining, options.wants_contacts);
    if (idle) break;
  }

  bodies.write(physics.points());
  constraints.write(physics.edges());
  StepResult result;
  if (options.wants_contacts) result.contacts = Geometry(contacts.report(bodies));
  if (options.wants_broken) result.broken = Geometry(constraints.broken(physics.edges(), bodies));
  result.asleep = std::none_of(bodies.awake().begin(), bodies.awake().end(),
                               [&](Slot slot) { return state_.bodies.is_dynamic(slot); });
  return result;
}

void Simulation::advance(const Attributes& attributes, Substep substep, int remaining, bool wants_contacts) {
  Bodies& bodies = state_.bodies;
  if (bodies.awake().empty()) return state_.contacts.note({}, {}, substep.duration, bodies, *engine_);
  state_.since_sleep_check += substep.duration;
  const bool checks_sleep =
      state_.since_sleep_check >= sleep_check_interval && any_drowsy(bodies, substep.duration);
  const bool needs_touches = wants_contacts || checks_sleep || bodies.has_resistance();

  bodies.make_drives(substep.duration, remaining, drives_);
  for (int rounds = 0;; substep.warm = false) {
    touches_.clear();
    const bool had_room = engine_->step(substep, drives_, needs_touches ? &touches_ : nullptr);
    engine_->read_awake(awake_);
    if (had_room && (!state_.constraints.measure(awake_, substep.duration, bodies, *engine_) ||
                     ++rounds > most_breaking_rounds)) {
      break;
    }
    bodies.rewind(awake_, *engine_);
    check_canceled();
  }
  state_.constraints.accept_measurement();

  if (wants_contacts) state_.contacts.note(touches_, awake_, substep.duration, bodies, *engine_);
  if (bodies.has_resistance()) resist_rolling(touches_, awake_, substep, bodies);
  if (const Slot lost = bodies.advance(awake_, substep.duration); lost >= 0) {
    throw Error(
        fmt::format("the motion of {} is no longer finite", body_label(attributes, bodies.rows().row(lost))),
        "look for extreme masses, sizes or forces around it, or use more substeps");
  }
  state_.constraints.follow_turns(substep.duration, bodies, *engine_);
  if (checks_sleep) {
    state_.since_sleep_check = 0;
    put_islands_to_sleep(touches_, substep.gravity, state_.constraints, bodies);
  }
  bodies.flush(*engine_);
}

}  // namespace physics

void create_world(Geometry& geometry, Vector gravity) {
  physics::check_gravity(gravity);
  const EngineInfo& engine = resolve_engine(Execution::current().options().engine);
  geometry.world = std::make_shared<WorldCell>(WorldCell{std::make_unique<physics::Simulation>(
      engine, physics::Simulation::State{.gravity = gravity, .last_gravity = gravity})});
}

StepResult step_world(Geometry& geometry, const StepOptions& options) {
  std::shared_ptr<WorldCell> cell = std::move(geometry.world);
  if (!cell) {
    throw Error("the geometry has no physics world to step",
                "put the bodies into one with physics_world, or use particle_step for particles");
  }
  if (!is_sole_owner(cell)) {
    auto own = std::make_shared<WorldCell>();
    const std::lock_guard lock(cell->mutex);
    own->simulation = std::exchange(cell->simulation, cell->simulation->copy());
    cell.swap(own);
  }
  StepResult result = cell->simulation->step(geometry.edit(ComponentKind::Physics), options);
  geometry.world = std::move(cell);
  return result;
}

void fork_world(Geometry& geometry) {
  if (!geometry.world)
    throw Error("the geometry has no physics world to fork", "make one with physics_world");
  geometry.world = std::make_shared<WorldCell>(WorldCell{geometry.world->simulation->copy()});
}

}  // namespace scree
