// A mesh goes into convex parts. CoACD runs first, and the error that its parts have is Scree's tolerance.
#include <fmt/ranges.h>

#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>

#include "core/geometry/instances.hpp"
#include "core/mesh/mesh.hpp"
#include "core/spatial/solid.hpp"
#include "tools/benchmarks/workload.hpp"

namespace scree::bench {
namespace {

/// The farthest that a place on one closed mesh lies outside another, over a fine grid on each triangle.
float reach_beyond(const Component& mesh, const Component& other, float spacing) {
  const MeshView view(mesh);
  const Solid solid(other);
  const TriangleScene surface(other);
  float most = 0;
  for (const Triangle& triangle : triangulate(mesh)) {
    const Vector a = view.positions[triangle.points[0]], ab = view.positions[triangle.points[1]] - a,
                 ac = view.positions[triangle.points[2]] - a;
    const int along = 1 + int(length(ab) / spacing), across = 1 + int(length(ac) / spacing);
    for (int i = 0; i <= along; ++i) {
      for (int k = 0; k * along + i * across <= along * across; ++k) {
        const Vector place = a + ab * (float(i) / float(along)) + ac * (float(k) / float(across));
        if (!surface.nearest(place, most) && !solid.contains(place))
          most = std::max(most, surface.nearest(place).value_or(SurfaceHit()).distance);
      }
    }
  }
  return most;
}

/// How far the parts stand out of the mesh, or the mesh out of the parts, as a share of its diagonal.
float error_of(const Component& parts, const Component& mesh) {
  const auto [low, high] = bounds_of(MeshView(mesh));
  const float diagonal = length(high - low);
  return std::max(reach_beyond(parts, mesh, diagonal / 300), reach_beyond(mesh, parts, diagonal / 300)) /
         diagonal;
}

class AgainstCoacd final : public Workload {
 public:
  AgainstCoacd(const Setup& setup, const std::string& node) : setup_(setup) {
    load(setup, fmt::format("scree: 1\noutputs: {{mesh: {{type: triangulate, geometry: {}}}}}", node));
    next_frame();
    mesh_ = instance_->output("mesh").geometry();
    run_coacd();
  }

  /// In a new instance, which knows no shapes yet.
  double run_graph() override {
    load(
        setup_,
        fmt::format("scree: 1\ninputs: {{mesh: {{type: geometry, default: empty}}}}\n"
                    "nodes: {{it: {{type: concave_shape, geometry: $mesh, tolerance: {}, max_parts: 256}}}}\n"
                    "outputs: {{parts: $it.parts}}",
                    their_error_));
    instance_->set_input("mesh", mesh_);
    return next_frame();
  }
  /// It takes so long that it runs only once.
  double run_baseline() override { return their_seconds_; }

  void check() override {
    const Component pieces = *instance_->output("parts").geometry().find(ComponentKind::Points);
    const float error = error_of(realize_instances(pieces, false), mesh());
    const size_t count = pieces.points().size();
    fmt::print(stderr, "{} triangles: {} parts with an error of {:.4f}, and CoACD's {} with {:.4f}\n",
               mesh()[Domain::Face].size(), count, error, their_count_, their_error_);
    require(error <= their_error_, "the error");
    require(2 * count <= 3 * their_count_, "the number of parts");
  }

 private:
  const Component& mesh() const { return *mesh_.find(ComponentKind::Mesh); }

  void run_coacd() {
    const MeshView view(mesh());
    std::string text;
    for (int32_t i = 0; i < view.point_count; ++i)
      text += fmt::format("{} {} {} ", view.positions[i].x, view.positions[i].y, view.positions[i].z);
    const auto file =
        std::filesystem::temp_directory_path() / fmt::format("scree_concave_{}", std::random_device()());
    std::ofstream(file) << text << fmt::format("\n{}\n", fmt::join(view.corner_points, " "));
    std::istringstream printed(
        run_python(fmt::format("import os, subprocess, sys\nos.environ['OMP_NUM_THREADS'] = '{0}'\n"
                               "status = subprocess.call([sys.executable, r'{1}/concave_in_coacd.py', "
                               "r'{2}'])\nos.remove(r'{2}')\nsys.exit(status)",
                               setup_.threads, SCREE_BENCH_FOLDER, file.string())));

    printed >> their_seconds_;
    std::vector<Vector> places;
    std::vector<int32_t> corners;
    for (size_t points = 0, triangles = 0; printed >> points >> triangles; ++their_count_) {
      const auto first = int32_t(places.size());
      for (double x = 0, y = 0, z = 0; points-- > 0 && printed >> x >> y >> z;)
        places.push_back({float(x), float(y), float(z)});
      for (int32_t i = 0, corner = 0; i < 3 * int32_t(triangles) && printed >> corner; ++i)
        corners.push_back(first + corner);
    }
    their_error_ = error_of(
        make_mesh(Array::of(places), Array::filled(corners.size() / 3, int32_t{3}), Array::of(corners)),
        mesh());
  }

  Setup setup_;
  Geometry mesh_;
  double their_seconds_ = 0;
  float their_error_ = 0;
  size_t their_count_ = 0;
};

Registration against_coacd(const char* name, const char* node) {
  return Registration::all().emplace_back(
      Description{.name = name, .baseline = "CoACD", .target = 0.1, .size = 1, .rounds = 5},
      [node](const Setup& setup) { return std::make_unique<AgainstCoacd>(setup, node); });
}

const Registration registrations[] = {
    against_coacd("concave_ring", "{type: torus_mesh, radius: 1, tube_radius: 0.3, segments: 48, rings: 24}"),
    against_coacd("concave_bowl",
                  "{type: set_attributes, geometry: {type: sphere_mesh, radius: 1, segments: 32, rings: 24}, "
                  "values: {position: 'if(position.z > 0.001, vec(0.9, 0.9, -0.9) * position + vec(0, 0, "
                  "0.05), position)'}}"),
    against_coacd("concave_lump",
                  "{type: set_attributes, geometry: {type: ico_sphere_mesh, radius: 1, levels: 3}, "
                  "values: {position: 'position * (1 + 0.45 * sin(4 * position.x + 1) * sin(5 * position.y) "
                  "+ 0.25 * sin(6 * position.z))'}}")};

}  // namespace
}  // namespace scree::bench
