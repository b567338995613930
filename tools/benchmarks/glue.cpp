// A building of blocks stands on the ground, and is not allowed to sleep.
#include "core/geometry/builtin.hpp"
#include "tools/benchmarks/workload.hpp"

namespace scree::bench {
namespace {

constexpr int blocks_per_floor = 200;

/// Each floor is a slab of 10 by 10 blocks, on 25 columns of four. A tenth as many have one floor. A gust
/// that changes on every frame makes the glue find its loads again each time.
constexpr const char* building = R"(
scree: 1
frames: {{fps: 60}}
nodes:
  level: index // 200
  place: index % 200
  in_slab: $place >= 100
  gust: vec(sin(9 * time + position.z), 0, 0)
  blocks:
    type: rigid_bodies
    points:
      type: points
      count: {count}
      position: >-
        vec(12 * ($level // 10), 0, 5 * ($level % 10) + 0.5) + if($in_slab, vec($place % 10, $place // 10 - 10, 4),
        vec($place % 5 * 2, $place // 5 % 5 * 2, $place // 25))
    shape: {{type: box_shape}}
    density: 500
    can_sleep: false
  ground: {{type: rigid_bodies, shape: {{type: plane_shape}}, motion: static}}
  all: {{type: join_geometry, geometry: [$blocks, $ground]}}
  glued: {{type: glue, geometry: $all, strength: 1e8}}
  near: {{type: particle_collision, geometry: $blocks, radius: 1.01}}
  tied: {{type: create_constraints, geometry: $near, neighbors: $near.neighbors}}
  fixed: {{type: join_geometry, geometry: [{{type: create_constraints, geometry: $tied, to: -1, selection: position.z < 1}}, $ground]}}
  sim:
    type: simulation
    state: {{world: {{type: physics_world, bodies: ${joined}}}}}
    nodes:
      blown: {{type: apply_force_field, geometry: $world, mode: acceleration, force: $gust}}
    next: {{world: {{type: time_step, geometry: ${stepped}}}}}
outputs: {{out: $sim.world}}
)";

class Standing : public Workload {
 public:
  Standing(const Setup& setup, size_t count, const char* joined, bool is_blown) {
    load(setup,
         fmt::format(fmt::runtime(building), fmt::arg("count", count / blocks_per_floor * blocks_per_floor),
                     fmt::arg("joined", joined), fmt::arg("stepped", is_blown ? "blown" : "world")));
  }
  double run_graph() override { return next_frame(); }
  double run_baseline() override { return 0; }
  void check() override {
    const Component& bodies = *instance_->output("out").geometry().find(ComponentKind::Physics);
    require(bodies.edges().size() > bodies.points().size(), "the number of constraints");
    const Array asleep = read(bodies.points(), builtin::asleep),
                enabled = read(bodies.edges(), builtin::enabled);
    require(std::ranges::count(asleep.ints(), 1) + std::ranges::count(enabled.ints(), 0) == 0,
            "whether it stands, awake");
  }
};

/// Against the same with `fixed` constraints, or against a tenth of it.
template <bool against_fixed, bool is_blown>
struct Against final : Standing {
  explicit Against(const Setup& setup)
      : Standing(setup, setup.size, "glued", is_blown),
        other(setup, against_fixed ? setup.size : std::max<size_t>(setup.size / 10, blocks_per_floor),
              against_fixed ? "fixed" : "glued", is_blown) {}
  double run_baseline() override { return other.run_graph(); }
  void check() override {
    Standing::check();
    other.check();
  }
  Standing other;
};

const Registration registrations[] = {
    Registration::of<Against<true, false>>(
        {.name = "glue", .baseline = "fixed constraints", .target = 0.2, .size = 2000, .passes = 5}),
    Registration::of<Against<true, true>>(
        {.name = "glue_in_gusts", .baseline = "fixed constraints", .target = 1, .size = 2000, .passes = 5}),
    Registration::of<Against<false, true>>({.name = "glue_many",
                                            .baseline = "a tenth of the pieces",
                                            .target = 15,
                                            .size = 20'000,
                                            .passes = 2})};

}  // namespace
}  // namespace scree::bench
