// Moves points by a push with squared falloff plus a swirl, against one loop fused by hand.
#include <tbb/parallel_for.h>

#include "core/geometry/builtin.hpp"
#include "tools/benchmarks/workload.hpp"

namespace scree::bench {
namespace {

constexpr const char* graph = R"(
scree: 1
inputs:
  count: {type: int}
  center: {type: vector, default: [0.5, -0.25, 0.125]}
  axis: {type: vector, default: [0.36, 0.48, 0.8]}
  reach: {type: float, default: 12}
  push: {type: float, default: 3}
  swirl: {type: float, default: 0.7}
nodes:
  offset: position - $center
  falloff: clamp(1 - length($offset) / $reach, 0, 1) ^ 2
  flow: normalize($offset) * ($push * $falloff) + cross($axis, $offset) * ($swirl * $falloff)
  place: position + $flow * delta_time
  start:
    type: points
    count: $count
    position: random_vector(-5, 5, 1)
  sim:
    type: simulation
    state: {cloud: $start}
    next:
      cloud: {type: set_attributes, geometry: $cloud, values: {position: $place}}
outputs:
  cloud: $sim.cloud
  moved_once: {type: set_attributes, geometry: $start, values: {position: $place}}
)";

struct Parameters {
  Vector center{0.5F, -0.25F, 0.125F}, axis{0.36F, 0.48F, 0.8F};
  float reach = 12, push = 3, swirl = 0.7F, delta_time = 1.0F / 24;
};

void move_points(float* __restrict x, float* __restrict y, float* __restrict z, size_t count,
                 const Parameters p) {
  const float per_reach = 1 / p.reach;
  for (size_t i = 0; i < count; ++i) {
    const Vector offset = Vector{x[i], y[i], z[i]} - p.center;
    const float distance = length(offset), near = std::min(std::max(1 - distance * per_reach, 0.0F), 1.0F);
    const float step = near * near * p.delta_time;
    const float outward = distance > 0 ? p.push * step / distance : 0;
    const Vector move = offset * outward + cross(p.axis, offset) * (p.swirl * step);
    x[i] += move.x;
    y[i] += move.y;
    z[i] += move.z;
  }
}

class PushAndSwirl final : public Workload {
 public:
  explicit PushAndSwirl(const Setup& setup) {
    const auto start = [&](const char* output) {
      InstanceOptions options{.outputs = {output}};
      options.run.threads = setup.threads;
      instance_ = std::make_unique<Instance>(compile_text(graph, "field.yaml", registry()), options);
      instance_->set_input("count", static_cast<int32_t>(setup.size));
      instance_->evaluate(1);
    };
    // The simulation, which only serves to repeat the move, also keeps its first state for a restart.
    start("moved_once");
    peak_of_one_move_ = Workload::peak_bytes();
    start("cloud");
    by_hand_ = positions();
    by_hand_.edit_plane();
  }

  size_t peak_bytes() override { return peak_of_one_move_; }
  double run_graph() override { return next_frame(); }

  double run_baseline() override {
    const std::array planes{by_hand_.edit_plane<float>(0), by_hand_.edit_plane<float>(1),
                            by_hand_.edit_plane<float>(2)};
    return timed([&] {
      tbb::parallel_for(tbb::blocked_range<size_t>(0, by_hand_.size(), 16384), [&](const auto& range) {
        const size_t first = range.begin();
        move_points(planes[0] + first, planes[1] + first, planes[2] + first, range.size(), parameters_);
      });
    });
  }

  void check() override {
    const Array found = positions();

    for (size_t i = 0; i < found.size(); ++i) {
      const float gap = length(found.view<Vector>()[i] - by_hand_.view<Vector>()[i]);
      if (!(gap < 1e-3)) require(false, fmt::format("point {} is {} away", i, gap));
    }
  }

 private:
  Array positions() {
    return read(instance_->output("cloud").geometry().find(ComponentKind::Points)->points(),
                builtin::position);
  }

  Parameters parameters_;
  Array by_hand_;
  size_t peak_of_one_move_ = 0;
};

const Registration registration = Registration::of<PushAndSwirl>({.name = "field",
                                                                  .baseline = "a loop fused by hand",
                                                                  .target = 1.2,
                                                                  .size = 4'000'000,
                                                                  .rounds = 15,
                                                                  .passes = 10,
                                                                  .traffic = 24});

}  // namespace
}  // namespace scree::bench
