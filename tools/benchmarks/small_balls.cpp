// The first second of a pile of 4 mm balls in a bin, against the same pile of 12 cm ones.
#include "core/geometry/builtin.hpp"
#include "tools/benchmarks/workload.hpp"

namespace scree::bench {
namespace {

constexpr const char* graph = R"(
scree: 1
inputs:
  count: {type: int}
  r: {type: float}
nodes:
  lattice: vec(index % 10 - 4.5, index // 10 % 10 - 4.5, index // 100) * 2.1 + vec(0, 0, 1.1)
  balls:
    type: rigid_bodies
    points: {type: points, count: $count}
    position: ($lattice + random_vector(-0.04, 0.04, 1)) * $r
    shape: {type: sphere_shape, radius: $r}
    can_sleep: false
  bin:
    type: rigid_bodies
    shape: {type: mesh_shape, geometry: {type: box_mesh, size: 24 * $r}}
    position: vec(0, 0, 12 * $r)
    motion: static
  sim:
    type: simulation
    state: {world: {type: physics_world, bodies: [$bin, $balls]}}
    next: {world: {type: time_step, geometry: $world}}
outputs: {scene: $sim.world}
)";

class SmallBalls final : public Workload {
 public:
  explicit SmallBalls(const Setup& setup) : setup_(setup) {}

  double run_graph() override { return pile(0.004F, small_); }
  double run_baseline() override { return pile(0.12F, large_); }
  void check() override {
    // The large balls are still settling.
    require(std::abs(small_ / large_ - 1) < 0.2,
            fmt::format("the piles are {} and {} radii high", small_, large_));
  }

 private:
  double pile(float radius, double& mean_height) {
    load(setup_, graph).set_input("count", static_cast<int32_t>(setup_.size));
    instance_->set_input("r", radius);
    const double seconds = timed([&] { instance_->evaluate(24); });
    const Array places =
        read(instance_->output("scene").geometry().find(ComponentKind::Physics)->points(), builtin::position);
    mean_height = 0;
    for (size_t i = 1; i < places.size(); ++i)
      mean_height += places.view<Vector>()[i].z / radius / double(setup_.size);
    return seconds;
  }

  Setup setup_;
  double small_ = 0, large_ = 0;
};

const Registration registration = Registration::of<SmallBalls>(
    {.name = "small_balls", .baseline = "balls of 12 cm", .target = 3, .size = 1000, .rounds = 5});

}  // namespace
}  // namespace scree::bench
