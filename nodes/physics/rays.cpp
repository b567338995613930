#include "core/field/build/kernel.hpp"
#include "nodes/body_memo.hpp"
#include "nodes/physics/families.hpp"

namespace scree::body_nodes {
namespace {

class RayKernel final : public field::Kernel {
 public:
  explicit RayKernel(Shared<BodyScene> scene) : scene_(std::move(scene)) {}

  void run(const field::Chunk& chunk) const override {
    for (size_t i = 0; i < chunk.size; ++i) {
      const auto vector = [&](int plane) {
        return Precise(chunk.in(plane)[i], chunk.in(plane + 1)[i], chunk.in(plane + 2)[i]);
      };
      const Ray ray{vector(0), normalize(vector(3))};
      const std::optional<BodyScene::Hit> found = scene_->cast(ray, chunk.in(6)[i], chunk.in<Word>(7)[i]);
      const BodyScene::Hit hit = found.value_or(BodyScene::Hit{.body = -1});
      const Precise position = found ? ray.at(hit.distance) : ray.origin;
      chunk.out<Word>(0)[i] = found ? 1 : 0;
      chunk.out<int32_t>(1)[i] = hit.body;
      for (int axis = 0; axis < 3; ++axis) {
        chunk.out(2 + axis)[i] = float(position[axis]);
        // Adding zero leaves no negative zero.
        chunk.out(5 + axis)[i] = float(hit.normal[axis]) + 0.0F;
      }
      chunk.out(8)[i] = float(hit.distance);
    }
  }

 private:
  Shared<BodyScene> scene_;
};

struct RaycastBodies final : Node {
  RaycastBodies() : Node("raycast_bodies", "Finds where a ray first meets a body's shape.") {
    details =
        "It needs no world. The outputs are single values if the ray is. A ray passes through triggers, and "
        "through a body that it starts inside. Of two bodies at one distance, the first wins.";
  }
  Input<Geometry> geometry{this, "geometry", required(), "The bodies."};
  Input<Field<Vector>> origin{this, "origin", "position", "Where to look from."};
  Input<Field<Vector>> direction{this, "direction", "[0, 0, -1]", "Of any length. A zero one hits nothing."};
  Input<Field<float>> length{this, "length", omissible(), "How far the ray reaches. By default, no limit."};
  Input<Field<int32_t>> collision_mask{this, "collision_mask", "-1",
                                       "The collision groups that the ray meets, as a bit set; -1 is all."};
  Output<Field<bool>> hit{this, "hit", "Whether it met a body."};
  Output<Field<int32_t>> body{this, "body", "That body's index; else -1."};
  Output<Field<Vector>> position{this, "position", "Where it did; else the origin."};
  Output<Field<Vector>> normal{this, "normal", "Of the surface there, on the ray's side; else zero."};
  Output<Field<float>> distance{this, "distance", "From the origin to there; else 0."};

  void check(Check& check) const override {
    const bool field = check.takes_a_field({&origin, &direction, &length, &collision_mask});
    for (const OutputSocket* output :
         std::initializer_list<const OutputSocket*>{&hit, &body, &position, &normal, &distance})
      check.set_type(*output, {*outputs[output->index].type, field});
  }

  void run(Call& call) const override {
    const Geometry given = call.get(geometry);
    const auto kernel = std::make_shared<RayKernel>(remembered_scene(call, {find_bodies(given)}));
    std::ranges::copy(field::call(kernel,
                                  {call.get(origin), call.get(direction),
                                   call.find(length).value_or(builtin::unlimited), call.get(collision_mask)},
                                  {Type::Bool, Type::Int, Type::Vector, Type::Vector, Type::Float}),
                      call.results().begin());
  }
};

}  // namespace

void add_rays(Registry& registry) { registry.add<RaycastBodies>(); }

}  // namespace scree::body_nodes
