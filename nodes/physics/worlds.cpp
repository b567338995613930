#include "core/geometry/topology.hpp"
#include "core/matter/matter.hpp"
#include "core/physics/flow/buried.hpp"
#include "core/physics/world/world.hpp"
#include "nodes/physics/families.hpp"

namespace scree::body_nodes {
namespace {

/// Shows the world where everything is, with a step of no length. Otherwise what the graph moves before the
/// first step would jump there, and right through the matter.
void take_in(Geometry& world) {
  Geometry before = world;
  before.world.reset();
  matter::place(world.edit(matter_kind).points());
  const Array motions = read(world.find(ComponentKind::Physics)->points(), builtin::motion);
  bool has_kinematics = false;
  for (size_t i = 0; i < motions.size(); ++i)
    has_kinematics = has_kinematics || motions.text(i) == "kinematic";
  if (!has_kinematics) return;
  step_world(world, {});
  for (const ComponentKind kind : {ComponentKind::Physics, matter_kind}) {
    for (const Builtin* load : {&builtin::force, &builtin::torque, &matter::wind, &matter::air_density}) {
      if (const Array* kept = before.find(kind)->points().find(load->name))
        world.edit(kind).points().set(load->name, *kept);
    }
  }
}

struct PhysicsWorld final : Node {
  PhysicsWorld()
      : Node("physics_world",
             "Puts bodies and matter into a new physics world, which `time_step` can advance.") {
    details = "They can be edited, deleted and joined with the ordinary nodes while the world runs.";
    world_role = WorldRole::Creates;
  }
  Input<std::vector<Geometry>> bodies{this, "bodies", omissible(),
                                      "Bodies, their constraints and matter, taken as snapshots."};
  Input<Vector> gravity{this, "gravity", "[0, 0, -9.81]", "In m/s²."};
  Output<Geometry> result{this, "geometry", "The bodies, joined in order, with the world."};

  void run(Call& call) const override {
    const std::vector<Geometry> parts = call.get(bodies);
    for (const Geometry& part : parts) {
      if (part.find(matter_kind) == nullptr) has_bodies(part);
    }
    Geometry world = join(parts);
    world.edit(ComponentKind::Physics);
    create_world(world, call.get(gravity));
    if (world.size(matter_kind) > 0) {
      matter::warn_of_filled_vessels(world.find(ComponentKind::Physics)->points(),
                                     world.find(matter_kind)->points());
      take_in(world);
    }
    call.set(result, std::move(world));
  }
};

struct TimeStep final : Node {
  TimeStep() : Node("time_step", "Advances a physics world.") {
    details =
        "`contacts` has a point for each touching pair of bodies, sorted, with `position`, `normal` (from "
        "the first to the second), `i@body1` < `i@body2` (indices; -1 once deleted), `i@id1`, `i@id2`, "
        "`f@depth`, `f@speed` (closing), `f@impulse` (an estimate, of the impact alone), `b@trigger`, and "
        "`s@phase`: `begin`, `stay` or `end`. `broken` has a point at the pivot of each constraint that "
        "broke, with `i@constraint` (its index), `i@body1`, `i@body2`, `i@id1`, `i@id2`, `f@peak_force`, "
        "`f@peak_torque` and its custom attributes. Outputs that nothing reads cost nothing.";
    world_role = WorldRole::Steps;
  }
  Input<Geometry> geometry{this, "geometry", required(), "Bodies with a world."};
  Input<float> delta_time{this, "delta_time", "delta_time",
                          "In seconds. With 0, nothing moves and the step only finds contacts."};
  Input<int32_t> substeps{this, "substeps", omissible(),
                          "By default, enough to keep each at 1/120 s or less. Matter divides them further."};
  Input<int32_t> solver_iterations{
      this, "solver_iterations", omissible(),
      "More make tall stacks and long chains stiffer. By default 12 on Jolt and 20 on Bullet."};
  Input<Vector> gravity{this, "gravity", omissible(), "For this step. By default the world's."};
  Output<Geometry> result{this, "geometry", "The bodies after the step, with the world."};
  Output<Geometry> contacts{this, "contacts",
                            "A point for each pair of bodies that touch, or have just parted."};
  Output<Geometry> broken{this, "broken", "A point for each constraint that broke in this step."};
  Output<bool> asleep{
      this, "asleep",
      "Whether no dynamic body is awake, and all matter has been below 0.03 m/s for half a second."};

  void run(Call& call) const override {
    Geometry world = call.take(geometry);
    StepResult step =
        step_world(world, {call.get(delta_time), call.find(substeps), call.find(solver_iterations),
                           call.find(gravity), call.wants(contacts), call.wants(broken)});
    call.set(result, std::move(world));
    if (call.wants(contacts)) call.set(contacts, std::move(step.contacts));
    if (call.wants(broken)) call.set(broken, std::move(step.broken));
    call.set(asleep, step.asleep);
  }
};

struct ForkWorld final : Node {
  ForkWorld() : Node("fork_world", "Gives a second world, so that two branches can each step their own.") {
    details =
        "On Jolt it continues bit for bit like the first. On Bullet it starts from the same attributes, and "
        "may drift.";
    world_role = WorldRole::Forks;
  }
  Input<Geometry> geometry{this, "geometry", required(), "Bodies with a world."};
  Output<Geometry> result{this, "geometry", "The same bodies, with a world of their own."};

  void run(Call& call) const override {
    Geometry forked = call.take(geometry);
    fork_world(forked);
    call.set(result, std::move(forked));
  }
};

struct Snapshot final : Node {
  Snapshot()
      : Node("snapshot", "Drops the physics world, and keeps the bodies and constraints as attributes.") {
    world_role = WorldRole::Drops;
  }
  Input<Geometry> geometry{this, "geometry", required(), "Bodies, with or without a world."};
  Output<Geometry> result{this, "geometry", "The same, without one."};

  void run(Call& call) const override {
    Geometry kept = call.take(geometry);
    kept.world.reset();
    call.set(result, std::move(kept));
  }
};

}  // namespace

void add_worlds(Registry& registry) {
  registry.add<PhysicsWorld>();
  registry.add<TimeStep>();
  registry.add<ForkWorld>();
  registry.add<Snapshot>();
}

}  // namespace scree::body_nodes
