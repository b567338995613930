// Many small meshes, each made by a run of box_mesh, and one join of them all. The baseline is a plain loop
// that makes the same arrays for each box and appends them.
#include "core/base/parallel.hpp"
#include "core/geometry/builtin.hpp"
#include "core/geometry/join_list.hpp"
#include "core/mesh/primitives.hpp"
#include "tools/benchmarks/workload.hpp"

namespace scree::bench {
namespace {

struct PlainMesh {
  std::vector<Vector> positions, uvs;
  std::vector<int32_t> counts, corners, edges;
};

Vector size_of(size_t box) { return {1, 2, float(box)}; }

class ManyBoxes final : public Workload {
 public:
  explicit ManyBoxes(const Setup& setup) : count_(setup.size), execution_({.threads = setup.threads}) {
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

  double run_graph() override {
    const Node& node = *registry()->find_node("box_mesh");
    const CallSite site{{0, 1}, {""}, {true}};
    joined_ = {};
    const auto make_and_join = [&] {
      constexpr size_t grain = 1024;
      std::vector<JoinList> lists(range_count(count_, grain));
      parallel_for(count_, grain, [&](size_t begin, size_t end) {
        Call::Memo memo;
        for (size_t i = begin; i < end; ++i) {
          Value size = size_of(i), result;
          Call call(node, site, {&size, 1}, {&result, 1}, memo);
          node.run(call);
          lists[begin / grain].add(std::move(result.edit_geometry()));
        }
        lists[begin / grain].close_run();
      });
      JoinList all;
      for (JoinList& list : lists) all.add(std::move(list));
      joined_ = std::move(all).finish();
    };
    return timed([&] { execution_.run(make_and_join); });
  }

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
    const Component& mesh = *joined_.find(ComponentKind::Mesh);
    require(same_values(read(mesh.points(), builtin::position), Array::of(plain_.positions)), "positions");
    require(same_values(read(mesh[Domain::Corner], builtin::corner_point), Array::of(plain_.corners)),
            "corners");
  }

  size_t peak_bytes() override { return scree::peak_bytes(*execution_.pool()); }

 private:
  size_t count_;
  Execution execution_;
  PlainMesh unit_, plain_;
  Geometry joined_;
};

const Registration registration = Registration::of<ManyBoxes>(
    {.name = "many_boxes", .baseline = "a plain loop", .target = 3, .size = 100'000});

}  // namespace
}  // namespace scree::bench
