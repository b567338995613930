#include <algorithm>

#include "core/base/execution.hpp"
#include "core/field/build/checked.hpp"
#include "core/field/build/expression.hpp"
#include "core/field/build/kernel.hpp"
#include "core/field/build/math.hpp"
#include "core/geometry/builtin.hpp"
#include "nodes/geometry/families.hpp"

namespace scree {
namespace {

/// Takes an index and a direction, and gives the offset of the farthest point, and whether the index is out
/// of range.
class ReachKernel final : public field::Kernel {
 public:
  explicit ReachKernel(const Attributes& points)
      : instances_(read(points, builtin::instance)),
        rotations_(read(points, builtin::rotation)),
        scales_(read(points, builtin::scale)) {}

  void run(const field::Chunk& chunk) const override {
    for (size_t i = 0; i < chunk.size; ++i) {
      const auto at = static_cast<size_t>(chunk.in<int32_t>(0)[i]);
      const Vector direction{chunk.in<float>(1)[i], chunk.in<float>(2)[i], chunk.in<float>(3)[i]};
      const bool missing = at >= instances_.size();
      const Vector offset = missing ? Vector{} : farthest(at, direction);
      for (int axis = 0; axis < 3; ++axis) chunk.out<float>(axis)[i] = offset[axis];
      chunk.out<Word>(3)[i] = missing ? 1 : 0;
    }
  }

 private:
  Vector farthest(size_t at, Vector direction) const {
    const auto* shown = instances_.object<Prototype>(at);
    if (shown == nullptr || shown->mesh.points().size() == 0) return {};
    check_canceled();
    const Rotation rotation = rotations_.view<Rotation>()[at];
    const Vector scale = scales_.view<Vector>()[at], along = (inverse(rotation) * direction) * scale;
    const Array positions = read(shown->mesh.points(), builtin::position);
    const View<Vector> places = positions.view<Vector>();
    Vector best = places[0];
    for (size_t p = 1; p < positions.size(); ++p) {
      if (dot(places[p], along) > dot(best, along)) best = places[p];
    }
    return rotation * (best * scale);
  }

  Array instances_, rotations_, scales_;
};

struct InstanceReach final : Node {
  InstanceReach() : Node("instance_reach", "Measures how far an instance reaches in a direction.") {
    details =
        "It is the largest dot(p − position, direction) over the instance's points p, as they are turned and "
        "scaled, and 0 for a point that shows none. The reach downwards is the height at which the instance "
        "stands on a floor.";
  }

  Input<Geometry> geometry{this, "geometry", required(), "The points or bodies with instances."};
  Input<VectorField> direction{this, "direction", "[0, 0, -1]",
                               "In world space, of any length. Evaluated where the result is used."};
  Input<IntField> index{this, "index", "index", "Which point. Evaluated where the result is used."};
  Input<ComponentKind> component =
      component_socket(this, omissible(), "The component to read; by default `points`, else `physics`.");
  Output<FloatField> distance{this, "distance", "The reach, from the point's `position`."};
  Output<VectorField> offset{this, "offset", "From `position` to the first point that reaches so far."};

  void run(Call& call) const override {
    const Geometry source = call.get(geometry);
    const Component* found = source.find(call.find(component).value_or(
        source.size(ComponentKind::Points) > 0 ? ComponentKind::Points : ComponentKind::Physics));
    const Attributes points = found != nullptr ? found->points() : Attributes();
    const VectorField unit = field::normalize(call.get(direction));
    const std::vector<AnyField> results = field::call(std::make_shared<ReachKernel>(points),
                                                      {call.get(index), unit}, {Type::Vector, Type::Bool});
    const auto refuse = [count = points.size()](int32_t wrong) {
      fail("index {} is out of range: there are {} points", wrong, count);
    };
    const VectorField farthest(field::checked(results[0], BoolField(results[1]), call.get(index), refuse));
    call.set(distance, field::dot(farthest, unit));
    call.set(offset, farthest);
  }
};

}  // namespace

void add_instance_reach_node(Registry& registry) { registry.add<InstanceReach>(); }

}  // namespace scree
