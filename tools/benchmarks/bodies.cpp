// Boxes in a physics world, against Jolt called directly.
#include "core/geometry/builtin.hpp"
#include "tools/benchmarks/jolt/direct.hpp"
#include "tools/benchmarks/workload.hpp"

namespace scree::bench {
namespace {

/// Each workload adds the nodes `boxes` and `sim`.
constexpr const char* preamble = R"(
scree: 1
frames: {fps: 60}
inputs:
  count: {type: int}
outputs: {scene: $sim.world}
nodes:
  floor: {type: rigid_bodies, shape: {type: plane_shape}, motion: static}
  box: {type: box_shape}
  side: int(sqrt($count / 20)) + 1
  column: vec(index % $side - $side / 2, index // $side % $side - $side / 2, index // ($side * $side) + 0.6) * 1.8
  world: {type: physics_world, bodies: [$floor, $boxes]}
)";

constexpr const char* falling = R"(
  boxes:
    type: rigid_bodies
    points: {type: points, count: $count, position: $column}
    shape: $box
    rotation: random_rotation(1)
    can_sleep: false
)";

constexpr const char* resting = R"(
  awake: index < 100
  boxes:
    type: rigid_bodies
    points: {type: points, count: $count}
    shape: $box
    position: if($awake, vec(index % 5 * 1.8, index // 5 % 5 * 1.8 - 50, index // 25 * 1.8 + 1), vec(index % 224 * 2, index // 224 * 2, 0.5))
    rotation: if($awake, random_rotation(1), euler(0))
    asleep: not $awake
    can_sleep: not $awake
)";

constexpr const char* stepping = R"(
  sim:
    type: simulation
    state: {world: $world}
    next:
      world: {type: time_step, geometry: $world, substeps: 1}
)";

constexpr const char* replacing = R"(
  share: $count // 100
  sim:
    type: simulation
    state: {world: $world}
    nodes:
      kept: {type: delete, geometry: $world, selection: index > 0 and index <= $share}
      first: (int(frame) - 2) * $share
      arrivals:
        type: rigid_bodies
        points: {type: points, count: $share}
        shape: $box
        position: {type: sample_index, geometry: $boxes, value: position, index: ($first + index) % $count}
        rotation: {type: sample_index, geometry: $boxes, value: rotation, index: ($first + index) % $count}
        can_sleep: false
      pulled:
        type: apply_force_field
        geometry: {type: join_geometry, geometry: [$kept, $arrivals]}
        force: [{type: linear_field, linear: -0.2}, {type: drag_field, linear: 0.1}]
    next:
      world: {type: time_step, geometry: $pulled, substeps: 1}
)";

using Boxes = std::vector<DirectJolt::Box>;

class BoxWorkload : public Workload {
 public:
  double run_graph() override { return next_frame(); }
  double run_baseline() override {
    return timed([&] {
      edit();
      direct_.step();
    });
  }

  /// A pile is chaotic, so the two agree in the mean and not box by box.
  void check() override {
    const auto summary = [](const Boxes& boxes) {
      std::array<double, 3> sums{};
      for (const DirectJolt::Box& box : boxes) {
        sums[0] += box.asleep ? 0 : 1;
        sums[1] += box.asleep ? 0 : box.position.z;
        sums[2] += box.asleep ? 0 : std::hypot(box.position.x, box.position.y);
      }
      return sums;
    };
    const auto found = summary(boxes_of_graph()), expected = summary(direct_.boxes());
    require(found[0] == expected[0], fmt::format("{} and {} boxes are awake", found[0], expected[0]));
    for (const int i : {1, 2}) {
      require(std::abs(found[i] / expected[i] - 1) < 0.03 + 2 / std::sqrt(found[0]),
              fmt::format("the mean {} is {} and {}", i == 1 ? "height" : "spread", found[i] / found[0],
                          expected[i] / found[0]));
    }
  }

 protected:
  BoxWorkload(const Setup& setup, const char* boxes, const char* simulation)
      : direct_(setup.size, setup.threads) {
    load(setup, std::string(preamble) + boxes + simulation)
        .set_input("count", static_cast<int32_t>(setup.size));
    instance_->evaluate(1);
    start_ = boxes_of_graph();
    direct_.add(start_);
  }

  /// What the baseline does before each step.
  virtual void edit() {}

  DirectJolt direct_;
  Boxes start_;

 private:
  Boxes boxes_of_graph() {
    const Geometry scene = instance_->output("scene").geometry();
    const Attributes& bodies = scene.find(ComponentKind::Physics)->points();
    const Array positions = read(bodies, builtin::position), rotations = read(bodies, builtin::rotation),
                asleep = read(bodies, builtin::asleep);
    Boxes boxes;
    for (size_t i = 1; i < bodies.size(); ++i) {
      boxes.push_back({.position = positions.view<Vector>()[i],
                       .rotation = rotations.view<Rotation>()[i],
                       .asleep = asleep.view<bool>()[i]});
    }
    return boxes;
  }
};

struct Pile final : BoxWorkload {
  explicit Pile(const Setup& setup) : BoxWorkload(setup, falling, stepping) {}
};

struct EditedPile final : BoxWorkload {
  explicit EditedPile(const Setup& setup) : BoxWorkload(setup, falling, replacing) {}

  void edit() override {
    Boxes arrivals(start_.size() / 100);
    for (DirectJolt::Box& box : arrivals) box = start_[next++ % start_.size()];
    direct_.remove_oldest(arrivals.size());
    direct_.add(arrivals);
    direct_.pull(0.2F, 0.1F);
  }

  size_t next = 0;
};

struct Sleepers final : BoxWorkload {
  explicit Sleepers(const Setup& setup) : BoxWorkload(setup, resting, stepping) {}
};

/// The baseline has a tenth of the sleepers.
class ManySleepers final : public Workload {
 public:
  explicit ManySleepers(const Setup& setup) {
    for (const size_t size : {setup.size / 10, setup.size}) {
      few_ = std::move(instance_);
      load(setup, std::string(preamble) + resting + stepping)
          .set_input("count", static_cast<int32_t>(size + 100));
      instance_->evaluate(1);
    }
  }

  double run_graph() override { return next_frame(); }
  double run_baseline() override {
    return timed([&] { few_->evaluate(*few_->frame() + 1); });
  }
  void check() override {
    for (Instance* instance : {few_.get(), instance_.get()}) {
      const Array asleep =
          read(instance->output("scene").geometry().find(ComponentKind::Physics)->points(), builtin::asleep);
      const auto awake = std::ranges::count(asleep.ints().subspan(1), 0);
      require(awake == 100, fmt::format("{} boxes are awake", awake));
    }
  }

 private:
  std::unique_ptr<Instance> few_;
};

constexpr const char* baseline = "Jolt called directly";

const Registration pile = Registration::of<Pile>(
    {.name = "bodies", .baseline = baseline, .target = 1.05, .size = 4000, .rounds = 29, .passes = 8});
const Registration edited = Registration::of<EditedPile>(
    {.name = "bodies_edited", .baseline = baseline, .target = 1.1, .size = 4000, .rounds = 29, .passes = 8});
const Registration sleepers = Registration::of<Sleepers>(
    {.name = "sleepers", .baseline = baseline, .target = 2, .size = 50'100, .rounds = 29, .passes = 10});
const Registration many_sleepers = Registration::of<ManySleepers>({.name = "sleepers_tenfold",
                                                                   .baseline = "a tenth of the sleepers",
                                                                   .target = 2,
                                                                   .size = 500'000,
                                                                   .rounds = 29,
                                                                   .passes = 10});

}  // namespace
}  // namespace scree::bench
