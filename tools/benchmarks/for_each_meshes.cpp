// A for_each that makes a box for each of many points. The baseline is a plain loop over std::vector that
// makes the same arrays for each box and appends them.
#include "core/geometry/builtin.hpp"
#include "core/mesh/primitives.hpp"
#include "tools/benchmarks/workload.hpp"

namespace scree::bench {
namespace {

constexpr const char* graph = R"(
scree: 1
inputs: {count: {type: int}}
nodes:
  each:
    type: for_each
    geometry: {type: points, count: $count}
    values: {size: [1, 2, index + frame * 0]}
    outputs: {geometry: {type: box_mesh, size: $size}}
outputs: {boxes: $each}
)";

struct PlainMesh {
  std::vector<Vector> positions, uvs;
  std::vector<int32_t> counts, corners, edges;
};

Vector size_of(size_t box) { return {1, 2, float(box)}; }

class ManyBoxes final : public Workload {
 public:
  explicit ManyBoxes(const Setup& setup) : count_(setup.size) {
    load(setup, graph).set_input("count", static_cast<int32_t>(count_));
    const Component box = make_box({1, 1, 1});
    const Attributes& corners = box[Domain::Corner];
    for (size_t i = 0; i < 8; ++i)
      unit_.positions.push_back(read(box.points(), builtin::position).view<Vector>()[i]);
    for (size_t i = 0; i < corners.size(); ++i) {
      unit_.uvs.push_back(corners.find(uv_attribute)->view<Vector>()[i]);
      unit_.corners.push_back(read(corners, builtin::corner_point).ints()[i]);
      unit_.edges.push_back(read(box.edges(), i % 2 == 0 ? builtin::point1 : builtin::point2).ints()[i / 2]);
    }
    unit_.counts.assign(6, 4);
  }

  double run_graph() override { return next_frame(); }

  double run_baseline() override {
    plain_ = {};
    return timed([&] {
      for (size_t i = 0; i < count_; ++i) {
        PlainMesh box = unit_;
        for (Vector& position : box.positions) position = position * size_of(i);
        const auto offset = static_cast<int32_t>(plain_.positions.size());
        plain_.positions.insert(plain_.positions.end(), box.positions.begin(), box.positions.end());
        plain_.uvs.insert(plain_.uvs.end(), box.uvs.begin(), box.uvs.end());
        plain_.counts.insert(plain_.counts.end(), box.counts.begin(), box.counts.end());
        for (const int32_t point : box.corners) plain_.corners.push_back(point + offset);
        for (const int32_t point : box.edges) plain_.edges.push_back(point + offset);
      }
    });
  }

  void check() override {
    const Component& mesh = *instance_->output("boxes").geometry().find(ComponentKind::Mesh);
    require(same_values(read(mesh.points(), builtin::position), Array::of(plain_.positions)), "positions");
    require(same_values(read(mesh[Domain::Corner], builtin::corner_point), Array::of(plain_.corners)),
            "corners");
  }

 private:
  size_t count_;
  PlainMesh unit_, plain_;
};

const Registration registration = Registration::of<ManyBoxes>(
    {.name = "for_each_meshes", .baseline = "a plain loop", .target = 3, .size = 100'000});

}  // namespace
}  // namespace scree::bench
