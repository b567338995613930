// What a change costs at frame 150 of a pile, against playing there.
#include "core/geometry/builtin.hpp"
#include "tools/benchmarks/workload.hpp"

namespace scree::bench {
namespace {

constexpr const char* graph = R"(
scree: 1
frames: {{fps: 60}}
inputs:
  count: {{type: int}}
  red: {{type: float, default: 0}}
nodes:
  side: int(sqrt($count / 20)) + 1
  boxes:
    type: rigid_bodies
    points: {{type: points, count: $count}}
    position: vec(index % $side - $side / 2, index // $side % $side - $side / 2, index // ($side * $side) + 0.6) * 1.8
    shape: {{type: box_shape}}
    rotation: random_rotation(1)
    friction: {}
  sim:
    type: simulation
    state:
      world: {{type: physics_world, bodies: [{{type: rigid_bodies, shape: {{type: plane_shape}}, motion: static}}, $boxes]}}
    next:
      world: {{type: time_step, geometry: $world}}
  painted: {{type: set_attributes, geometry: $sim.world, values: {{color: [$red, {}, 0]}}}}
outputs: {{scene: $painted}}
)";

constexpr int last_frame = 150;
constexpr size_t ample = size_t{1} << 30U;

class Editing : public Workload {
 public:
  Editing(const Setup& setup, size_t budget, const char* engine = "") : setup_(setup), engine_(engine) {
    instance_ = start(budget);
    instance_->evaluate(last_frame);
  }

  double run_baseline() override {
    return timed([&] { start(0)->evaluate(last_frame); });
  }
  void check() override {
    const std::unique_ptr<Instance> fresh = start(0);
    fresh->evaluate(*instance_->frame());
    require(same_values(positions_of(*instance_), positions_of(*fresh)), "the positions");
  }

 protected:
  static std::shared_ptr<const Program> program(float friction = 0.5F, float green = 0) {
    return compile_text(fmt::format(graph, friction, green), "benchmark.yaml", registry());
  }
  std::unique_ptr<Instance> start(size_t budget) const {
    auto instance = std::make_unique<Instance>(
        program(),
        InstanceOptions{.run = {.threads = setup_.threads, .engine = engine_}, .cache_budget = budget});
    instance->set_input("count", count());
    return instance;
  }
  double time_of(FunctionRef<void()> change) {
    return timed([&] {
      change();
      instance_->evaluate(last_frame);
    });
  }
  int32_t count() const { return static_cast<int32_t>(setup_.size); }
  /// Another in each pass.
  float shade() { return float(++passes_) / 1000; }

 private:
  static Array positions_of(Instance& instance) {
    return read(instance.output("scene").geometry().find(ComponentKind::Physics)->points(),
                builtin::position);
  }

  Setup setup_;
  std::string engine_;
  int passes_ = 0;
};

struct Tuning final : Editing {
  explicit Tuning(const Setup& setup) : Editing(setup, ample) {}
  double run_graph() override {
    return time_of([&] { instance_->set_input("red", shade()); });
  }
};

struct EditingANode final : Editing {
  explicit EditingANode(const Setup& setup) : Editing(setup, ample) {}
  double run_graph() override {
    return time_of([&] { instance_->update(program(0.5F, shade())); });
  }
};

struct SettingTheSame final : Editing {
  explicit SettingTheSame(const Setup& setup) : Editing(setup, ample) {}
  double run_graph() override {
    return time_of([&] { instance_->set_input("count", count()); });
  }
};

struct Undoing final : Editing {
  explicit Undoing(const Setup& setup) : Editing(setup, ample) {}
  double run_graph() override {
    time_of([&] { instance_->update(program(shade())); });
    return time_of([&] { instance_->update(program()); });
  }
};

/// The mean over frames that are spread over all that were played. The budget is in bytes for each body.
template <size_t budget, bool on_bullet = false>
struct GoingBack final : Editing {
  explicit GoingBack(const Setup& setup) : Editing(setup, budget * setup.size, on_bullet ? "bullet" : "") {}
  double run_graph() override {
    constexpr int jumps = 10, stride = 53;
    return timed([&] {
             for (int i = 0; i < jumps; ++i) instance_->evaluate(1 + (frame += stride) % last_frame);
           }) /
           jumps;
  }
  int frame = 0;
};

struct Recording final : Editing {
  explicit Recording(const Setup& setup) : Editing(setup, 0) {}
  double run_graph() override {
    instance_ = start(ample);
    return time_of([] {});
  }
};

template <class W>
Registration add(const char* name, double target = 0.05) {
  return Registration::of<W>(
      {.name = name, .baseline = "playing there", .target = target, .size = 1000, .rounds = 3});
}

const Registration registrations[] = {
    add<Tuning>("edit_input"),
    add<EditingANode>("edit_node"),
    add<SettingTheSame>("edit_same_value"),
    add<Undoing>("edit_undo_physics"),
    add<GoingBack<100'000>>("edit_go_back"),
    add<GoingBack<100'000, true>>("edit_go_back_bullet"),
    add<GoingBack<10'000>>("edit_go_back_10MB", 0.25),
    add<GoingBack<3'000>>("edit_go_back_3MB", 0.5),
    add<Recording>("edit_first_play", 1.1),
};

}  // namespace
}  // namespace scree::bench
