// What baking adds to a pile of boxes, and whether a late frame is as quick to read as an early one.
#include <filesystem>

#include "core/geometry/builtin.hpp"
#include "tools/benchmarks/workload.hpp"

namespace scree::bench {
namespace {

constexpr const char* graph = R"(
scree: 1
frames: {fps: 60}
inputs:
  count: {type: int}
nodes:
  side: int(sqrt($count / 20)) + 1
  boxes:
    type: rigid_bodies
    points: {type: points, count: $count}
    position: vec(index % $side - $side / 2, index // $side % $side - $side / 2, index // ($side * $side) + 0.6) * 1.8
    shape: {type: box_shape}
    rotation: random_rotation(1)
    can_sleep: false
  sim:
    type: simulation
    state:
      world: {type: physics_world, bodies: [{type: rigid_bodies, shape: {type: plane_shape}, motion: static}, $boxes]}
    next:
      world: {type: time_step, geometry: $world, substeps: 1}
outputs: {scene: $sim.world}
)";

Array positions_of(Instance& instance) {
  return read(instance.output("scene").geometry().find(ComponentKind::Physics)->points(), builtin::position);
}

class BakedPile : public Workload {
 public:
  explicit BakedPile(const Setup& setup)
      : setup_(setup), folder_(std::filesystem::temp_directory_path() / "scree-bench-XXXXXX") {
    if (mkdtemp(folder_.data()) == nullptr) fail("cannot make the folder '{}'", folder_);
    instance_ = start(true);
  }
  ~BakedPile() override {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }

 protected:
  std::unique_ptr<Instance> start(bool bakes) const {
    auto instance = std::make_unique<Instance>(
        program_, InstanceOptions{.run = {.threads = setup_.threads}, .bake = {bakes ? folder_ : ""}});
    instance->set_input("count", static_cast<int32_t>(setup_.size));
    return instance;
  }

 private:
  Setup setup_;
  std::string folder_;
  std::shared_ptr<const Program> program_ = compile_text(graph, "benchmark.yaml", registry());
};

struct Baking final : BakedPile {
  using BakedPile::BakedPile;

  double run_graph() override { return next_frame(); }
  double run_baseline() override {
    return timed([&] { plain->evaluate(++frame); });
  }
  void check() override {
    require(same_values(positions_of(*instance_), positions_of(*plain)), "the positions");
  }

  std::unique_ptr<Instance> plain = start(false);
  int frame = 1;
};

struct Reading final : BakedPile {
  explicit Reading(const Setup& setup) : BakedPile(setup) { instance_->evaluate(late); }

  double run_graph() override { return read_afresh(late); }
  double run_baseline() override { return read_afresh(early); }
  void check() override {
    read_afresh(late);
    require(same_values(positions_of(*instance_), positions_of(*reader)), "the positions");
    require(reader->execution().counters.worlds_built == 0, "reading built a world");
  }

  double read_afresh(int frame) {
    reader = start(true);
    return timed([&] { reader->evaluate(frame); });
  }

  static constexpr int early = 10, late = 1000;
  std::unique_ptr<Instance> reader;
};

// A round is long, so that each has its share of the frames on which the world is saved.
const Registration baking = Registration::of<Baking>(
    {.name = "bake", .baseline = "without a bake", .target = 1.15, .size = 4000, .rounds = 3, .passes = 100});
const Registration reading = Registration::of<Reading>({.name = "bake_read_frame_1000",
                                                        .baseline = "frame 10",
                                                        .target = 1.25,
                                                        .size = 4000,
                                                        .rounds = 15,
                                                        .passes = 10});

}  // namespace
}  // namespace scree::bench
