// Serial branches and passes on two threads against one.
#include "tools/benchmarks/workload.hpp"

namespace scree::bench {
namespace {

constexpr const char* branches = R"(
scree: 1
inputs: {count: {type: int}}
nodes:
  a: &loop {type: repeat, iterations: $count, state: {x: frame * 0.5}, next: {x: ($x * 1.01 + 1) % 1000}}
  b: *loop
outputs: {result: {type: points, position: [$a.x, $b.x, 0]}}
)";

constexpr const char* worlds = R"(
scree: 1
inputs: {count: {type: int}}
nodes:
  each:
    type: for_each
    geometry: {type: points, count: $count}
    nodes:
      floor: {type: rigid_bodies, shape: {type: plane_shape}, motion: static}
      boxes:
        type: rigid_bodies
        points: {type: grid_points, counts: [1, 1, 6], spacing: 1.8, origin: [0, 0, 1]}
        shape: {type: box_shape}
        rotation: random_rotation(iteration + frame * 1000)
    outputs:
      geometry: {type: time_step, geometry: {type: physics_world, bodies: [$floor, $boxes]}, delta_time: 3}
outputs: {result: $each}
)";

void require_same(const Geometry& a, const Geometry& b) {
  for (const ComponentKind kind : all_components) {
    require(a.size(kind) == b.size(kind), "the numbers of points");
    if (a.size(kind) == 0) continue;
    require(same_values(*a.find(kind)->points().find("position"), *b.find(kind)->points().find("position")),
            "the positions");
  }
}

template <const char* const& graph>
class AgainstOneThread final : public Workload {
 public:
  explicit AgainstOneThread(const Setup& setup)
      : serial_(compile_text(graph, "benchmark.yaml", registry()), {.run = {.threads = 1}}) {
    for (Instance* each : {&load(setup, graph), &serial_})
      each->set_input("count", static_cast<int32_t>(setup.size));
  }

  double run_graph() override { return next_frame(); }
  double run_baseline() override {
    return timed([&] { serial_.evaluate(*instance_->frame()); });
  }
  void check() override {
    require_same(instance_->output("result").geometry(), serial_.output("result").geometry());
  }

 private:
  Instance serial_;
};

const Registration registrations[] = {
    Registration::of<AgainstOneThread<branches>>(
        {.name = "two_branches", .baseline = "one thread", .target = 1 / 1.7, .size = 1'000'000}),
    Registration::of<AgainstOneThread<worlds>>(
        {.name = "for_each_worlds", .baseline = "one thread", .target = 1 / 1.7, .size = 64}),
};

}  // namespace
}  // namespace scree::bench
