// Joining onto a geometry pass after pass, against making the same parts ten times over in runs a tenth as
// long. Linear growth gives a ratio of 1, and quadratic growth 10.
#include "tools/benchmarks/workload.hpp"

namespace scree::bench {
namespace {

constexpr const char* in_a_loop = R"(
scree: 1
inputs:
  passes: {{type: int}}
nodes:
  loop:
    type: repeat
    iterations: $passes
    state: {{all: {{type: points, count: frame * 0}}}}
    nodes:
      step: iteration
      part: {}
    next: {{all: {{type: join_geometry, geometry: [$all, $part], ids: {}}}}}
outputs: {{all: $loop.all}}
)";

constexpr const char* over_frames = R"(
scree: 1
inputs:
  passes: {{type: int}}
nodes:
  loop:
    type: simulation
    state: {{all: empty}}
    nodes:
      step: frame
      part: {}
    next: {{all: {{type: join_geometry, geometry: [$all, $part], ids: {}}}}}
outputs: {{all: $loop.all}}
)";

struct Job {
  const char* part;
  size_t points;
  const char* ids = "unique";
  bool simulated = false;
};

constexpr Job named{R"({type: set_attributes, geometry: {type: points}, values: {name: "p${$step}"}})", 1};
constexpr Job boxes{"{type: transform_geometry, geometry: {type: box_mesh}, translation: [$step, 0, 0]}", 8};
constexpr Job instances{
    "{type: instance_on_points, points: {type: points}, instances: {type: box_mesh, size: $step}}", 1};
constexpr Job bodies{"{type: rigid_bodies, shape: {type: box_shape, size: 1 + $step}}", 1};
constexpr Job links{"{type: add_edges, geometry: {type: points, count: 2, position: $step}, pairs: [[0, 1]]}",
                    2, "keep"};
constexpr Job frames{named.part, 1, "unique", true};

template <const Job& job>
class Growth final : public Workload {
 public:
  explicit Growth(const Setup& setup) : setup_(setup), passes_(static_cast<int32_t>(setup.size)) {}

  double run_graph() override { return run(passes_); }

  double run_baseline() override {
    double seconds = 0;
    for (int i = 0; i < 10; ++i) seconds += run(passes_ / 10);
    return seconds;
  }

  void check() override { require(is_whole_, "points are missing"); }
  size_t peak_bytes() override { return peak_; }

 private:
  double run(int32_t passes) {
    Instance& instance =
        load(setup_, fmt::format(fmt::runtime(job.simulated ? over_frames : in_a_loop), job.part, job.ids));
    instance.set_input("passes", passes);
    const double seconds = timed([&] {
      for (int frame = 0; frame <= (job.simulated ? passes : 0); ++frame)
        instance.evaluate(instance.program().frames.start + frame);
    });
    size_t points = 0;
    for (const ComponentKind kind : all_components) points += instance.output("all").geometry().size(kind);
    is_whole_ = is_whole_ && points == passes * job.points;
    peak_ = std::max(peak_, Workload::peak_bytes());
    return seconds;
  }

  Setup setup_;
  int32_t passes_;
  bool is_whole_ = true;
  size_t peak_ = 0;
};

template <const Job& job>
Registration growth(const char* name) {
  return Registration::of<Growth<job>>(
      {.name = name, .baseline = "a tenth, ten times", .target = 1.2, .size = 100'000, .rounds = 5});
}

const Registration registrations[] = {growth<named>("grow_names"),         growth<boxes>("grow_meshes"),
                                      growth<instances>("grow_instances"), growth<bodies>("grow_bodies"),
                                      growth<links>("grow_links"),         growth<frames>("grow_frames")};

}  // namespace
}  // namespace scree::bench
