// A torus of 10,000 triangles goes into pieces.
#include "core/geometry/builtin.hpp"
#include "core/mesh/primitives.hpp"
#include "core/spatial/closed_mesh.hpp"
#include "tools/benchmarks/blender.hpp"

namespace scree::bench {
namespace {

constexpr int rings = 50;

class Breaking : public Workload {
 public:
  explicit Breaking(const Setup& setup) : setup_(setup) {
    load(setup,
         fmt::format("scree: 1\ninputs: {{sites: {{type: geometry}}}}\nnodes:\n"
                     "  ring: {{type: torus_mesh, radius: 1, tube_radius: 0.5, segments: {}, rings: {}}}\n"
                     "outputs: {{out: {{type: fracture, sites: $sites, mesh: {{type: triangulate, geometry: "
                     "$ring}}}}}}",
                     2 * rings, rings));
  }

  double run_graph() override { return break_into(setup_.size); }

 protected:
  /// Other sites each time, so that the node runs again.
  double break_into(size_t count) {
    sites_ = random_places_in(make_torus(1, 0.5F, 2 * rings, rings), count, ++passes_);
    Component points(ComponentKind::Points, count);
    points.points().set(builtin::position.name, Array::of(sites_));
    instance_->set_input("sites", Geometry(std::move(points)));
    return next_frame();
  }
  size_t piece_count() const { return instance_->output("out").geometry().size(ComponentKind::Points); }

  Setup setup_;
  std::vector<Vector> sites_;
  uint64_t passes_ = 0;
};

struct AgainstCellFracture final : Breaking {
  using Breaking::Breaking;
  double run_baseline() override {
    // Blender starts afresh each time, so the untimed round would warm nothing.
    if (passes_ == 1) return 1;
    std::string words = std::to_string(rings);
    for (const Vector p : sites_) words += fmt::format(" {} {} {}", p.x, p.y, p.z);
    double seconds = 0;
    run_in_blender("fracture_in_blender.py", setup_.threads, words) >> seconds >> theirs;
    return seconds;
  }
  void check() override {
    require(std::abs(theirs / double(piece_count()) - 1) < 0.05, "the number of pieces");
  }
  double theirs = 0;
};

struct AgainstFewer final : Breaking {
  using Breaking::Breaking;
  double run_baseline() override { return break_into(setup_.size / 10); }
  void check() override { require(piece_count() >= setup_.size / 10, "the number of pieces"); }
};

const Registration registrations[] = {
    Registration::of<AgainstCellFracture>(
        {.name = "fracture", .baseline = "Cell Fracture", .target = 0.01, .size = 100, .rounds = 1}),
    Registration::of<AgainstFewer>({.name = "fracture_many",
                                    .baseline = "a tenth of the pieces",
                                    .target = 15,
                                    .size = 10'000,
                                    .rounds = 3})};

}  // namespace
}  // namespace scree::bench
