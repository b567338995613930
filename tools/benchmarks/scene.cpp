// What a frame of falling rocks, no two alike, costs to send to the viewer's page.
#include "tools/benchmarks/workload.hpp"
#include "tools/view/scene/encoder.hpp"

namespace scree::bench {
namespace {

constexpr const char* graph = R"(
scree: 1
frames: {fps: 60}
inputs: {count: {type: int}}
nodes:
  each:
    type: for_each
    geometry: {type: points, count: $count}
    values:
      size: random_vector(0.6, 1, 1)
    outputs:
      geometry:
        type: instance_on_points
        points: $element
        instances: {type: transform_geometry, geometry: {type: sphere_mesh, segments: 8, rings: 5}, scale: $size}
  rocks:
    type: rigid_bodies
    points: $each
    shape: {type: sphere_shape}
    position: vec(index % 50, index // 50 % 50, index // 2500 + 0.6) * 1.05
    angular_velocity: random_vector(-3, 3, 2)
  sim:
    type: simulation
    state:
      world: {type: physics_world, bodies: [{type: rigid_bodies, shape: {type: plane_shape}, motion: static}, $rocks]}
    next:
      world: {type: time_step, geometry: $world}
outputs: {scene: $sim.world}
)";

/// A position and a rotation.
constexpr size_t pose_size = 7 * sizeof(float);

class Poses final : public Workload {
 public:
  explicit Poses(const Setup& setup) : count_(setup.size) {
    load(setup, graph).set_input("count", static_cast<int32_t>(count_));
    next_frame();
    encode(encoder_, first_size_);
  }

  double run_graph() override {
    next_frame();
    return encode(encoder_, size_);
  }
  double run_baseline() override {
    view::SceneEncoder fresh;
    return encode(fresh, first_size_);
  }
  void check() override {
    const std::string sizes = fmt::format("{} bytes a frame, and {} with the meshes", size_, first_size_);
    require(size_ < count_ * pose_size + 2000, "the size: " + sizes);
    fmt::print(stderr, "{} bodies: {}\n", count_, sizes);
  }

 private:
  double encode(view::SceneEncoder& encoder, size_t& size) {
    const Geometry& geometry = instance_->output("scene").geometry();
    return timed([&] { instance_->execution().run([&] { size = encoder.encode({&geometry}, "").size(); }); });
  }

  view::SceneEncoder encoder_;
  size_t count_, size_ = 0, first_size_ = 0;
};

const Registration registration = Registration::of<Poses>(
    {.name = "scene_poses", .baseline = "with the meshes", .target = 0.2, .size = 10'000, .rounds = 5});

}  // namespace
}  // namespace scree::bench
