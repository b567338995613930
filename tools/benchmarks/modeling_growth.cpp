// Modeling nodes on a million elements, each against itself on a tenth of that.
#include "runtime/api/standard.hpp"
#include "tools/benchmarks/workload.hpp"

namespace scree::bench {
namespace {

constexpr const char* sources = R"(
scree: 1
inputs: {n: {type: int}}
nodes:
  side: int(sqrt($n / 4))
  dots: {type: points, count: $n, position: [index // 100 + sin(index), cos(index), index % 100]}
  tiles:
    type: instance_on_points
    points: {type: grid_points, counts: [2 * $side, 2 * $side, 1], spacing: 1}
    instances: {type: grid_mesh}
outputs:
  ring: {type: torus_mesh, radius: $side / 6, tube_radius: $side / 24, segments: 4 * $side, rings: $side}
  coarse: {type: torus_mesh, segments: 2 * $side, rings: $side // 2}
  loose: {type: realize_instances, geometry: $tiles}
  strands: {type: points_to_curves, points: $dots, by: index // 100}
  few_strands: {type: points_to_curves, points: $dots, by: index // 100, selection: index < $n // 12}
  ball: {type: points_to_sdf, points: {type: points}, radius: sqrt($n / (6 * pi)), voxel_size: 1}
)";

/// One node on one of the sources, which it gets as $in.
class Run {
 public:
  Run(const Setup& setup, const std::string& source, const std::string& node) {
    Instance maker(compile_text(sources, "sources.yaml", registry()), {.outputs = {source}});
    maker.set_input("n", static_cast<int32_t>(setup.size));
    maker.evaluate(1);
    input_ = maker.output(source);
    const std::string graph =
        fmt::format("scree: 1\ninputs: {{in: {{type: {}}}}}\noutputs: {{out: {{type: {}}}}}",
                    name_of(input_.type()), node);
    instance_.emplace(compile_text(graph, "benchmark.yaml", registry()),
                      InstanceOptions{.run = {.threads = setup.threads}});
  }

  double seconds() {
    // An empty input between two makes the node run again, and frees what it made.
    instance_->set_input("in", Value::zero(input_.type()));
    instance_->evaluate(1);
    instance_->set_input("in", input_);
    return timed([&] { instance_->evaluate(1); });
  }
  size_t peak_bytes() { return scree::peak_bytes(*instance_->execution().pool()); }

 private:
  Value input_;
  std::optional<Instance> instance_;
};

class Growth final : public Workload {
 public:
  Growth(const Setup& setup, const char* source, const char* node)
      : whole_(setup, source, node), tenth_({setup.size / 10, setup.threads}, source, node) {}

  double run_graph() override { return whole_.seconds(); }
  double run_baseline() override { return tenth_.seconds(); }
  size_t peak_bytes() override { return whole_.peak_bytes(); }
  void check() override {
    require(whole_.peak_bytes() <= 12 * tenth_.peak_bytes(),
            fmt::format("the memory: {} and {} bytes", whole_.peak_bytes(), tenth_.peak_bytes()));
  }

 private:
  Run whole_, tenth_;
};

Registration growth(const char* name, const char* source, const char* node) {
  return Registration::all().emplace_back(
      Description{.name = name, .baseline = "a tenth", .target = 12, .size = 1'000'000, .rounds = 5},
      [=](const Setup& setup) { return std::make_unique<Growth>(setup, source, node); });
}

const Registration registrations[] = {
    growth("tenfold_extrude", "ring", "extrude, geometry: $in, selection: position.z > 0"),
    growth("tenfold_merge", "loose", "merge_by_distance, geometry: $in"),
    growth("tenfold_triangulate", "ring", "triangulate, geometry: $in"),
    growth("tenfold_cut", "ring", "cut_mesh, geometry: $in, normal: [1, 2, 3]"),
    growth("tenfold_subdivide", "coarse", "subdivide, geometry: $in"),
    growth("tenfold_simplify", "ring", "simplify, geometry: $in"),
    growth("tenfold_resample", "strands", "resample_curves, geometry: $in, count: 100"),
    growth("tenfold_sweep", "few_strands", "curves_to_mesh, curves: $in"),
    growth("tenfold_mesh_to_sdf", "ring", "mesh_to_sdf, mesh: $in, voxel_size: 2"),
    growth("tenfold_sdf_to_mesh", "ball", "sdf_to_mesh, sdf: $in")};

}  // namespace
}  // namespace scree::bench
