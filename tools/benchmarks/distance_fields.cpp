// The nodes of distance fields against OpenVDB itself. They convert a torus whose faces are a quarter of a
// voxel wide, or work on a ball whose mesh has as many faces.
#include <numbers>

#include "core/geometry/builtin.hpp"
#include "core/mesh/mesh.hpp"
#include "core/mesh/primitives.hpp"
#include "core/platform/library.hpp"
#include "core/sdf/operations.hpp"
#include "tools/benchmarks/vdb/peer.hpp"
#include "tools/benchmarks/workload.hpp"

namespace scree::bench {
namespace {

sdf::Triangles triangles_of(const Component& mesh) {
  sdf::Triangles surface;
  const Array positions = read(mesh.points(), builtin::position);
  for (size_t i = 0; i < positions.size(); ++i) surface.points.push_back(positions.view<Vector>()[i]);
  for (const Triangle& triangle : triangulate(mesh)) surface.indices.push_back(triangle.points);
  return surface;
}

class AgainstVdb final : public Workload {
 public:
  /// In `sockets`, $mesh is the torus, $sdf the ball, and $other a second one that crosses it.
  AgainstVdb(const Setup& setup, std::string node, const std::string& sockets) : node_(std::move(node)) {
    // The tube is a quarter as long as the ring, and a voxel is one unit.
    const auto rings = int(std::lround(std::sqrt(double(setup.size) / 4)));
    const float tube = float(rings) / 24;
    const Component ring = make_torus(4 * tube, tube, 4 * rings, rings);
    surface_ = triangles_of(ring);
    // A ball's mesh has a face and a half for each unit of its area.
    radius_ = std::sqrt(float(setup.size) / (6 * std::numbers::pi_v<float>));
    const auto ball = [&](float x) {
      return points_to_sdf(Array::filled(1, Vector{x, 0, 0}), Array::filled(1, radius_), 1);
    };
    load(setup,
         fmt::format(
             "scree: 1\ninputs: {{mesh: {{type: geometry}}, sdf: {{type: sdf}}, other: {{type: sdf}}}}\n"
             "outputs: {{out: {{type: {}, {}}}}}",
             node_, sockets));
    inputs_ = {{"mesh", Geometry(ring)}, {"sdf", ball(0)}, {"other", ball(radius_)}};
  }

  double run_graph() override {
    // An empty frame between two makes the node run again, and frees what it made.
    for (const auto& [name, value] : inputs_) instance_->set_input(name, Value::zero(value.type()));
    next_frame();
    for (const auto& [name, value] : inputs_) instance_->set_input(name, value);
    return next_frame();
  }

  double run_baseline() override {
    static const platform::LibrarySymbol peer = platform::load_symbol(SCREE_VDB_PEER, "run_vdb");
    require(peer.address != nullptr, peer.fault);
    theirs_ = reinterpret_cast<RunVdb*>(peer.address)({node_, surface_, radius_, 2});
    return theirs_.seconds;
  }

  void check() override {
    const Value out = instance_->output("out");
    const size_t points = out.type() == Type::Sdf ? sdf_to_mesh(out.as<SdfPtr>()).points().size()
                                                  : out.geometry().size(ComponentKind::Mesh);
    require(std::abs(double(points) / double(theirs_.points) - 1) < 0.01, "the points of the surface");
  }

  size_t peak_bytes() override {
    const Value out = instance_->output("out");
    return Workload::peak_bytes() + (out.type() == Type::Sdf ? out.as<SdfPtr>()->voxels->bytes() : 0);
  }

 private:
  std::string node_;
  sdf::Triangles surface_;
  float radius_;
  std::vector<std::pair<std::string, Value>> inputs_;
  VdbResult theirs_{};
};

Registration against_vdb(const char* name, const char* node, const char* sockets) {
  return Registration::all().emplace_back(
      Description{.name = name, .baseline = "OpenVDB", .target = 1.2, .size = 1'000'000, .rounds = 3},
      [=](const Setup& setup) { return std::make_unique<AgainstVdb>(setup, node, sockets); });
}

const Registration registrations[] = {
    against_vdb("sdf_from_mesh", "mesh_to_sdf", "mesh: $mesh, voxel_size: 1"),
    against_vdb("sdf_from_points", "points_to_sdf", "points: $mesh, radius: 2, voxel_size: 1"),
    against_vdb("sdf_union", "sdf_union", "sdfs: [$sdf, $other]"),
    against_vdb("sdf_offset", "sdf_offset", "sdf: $sdf, distance: 2"),
    against_vdb("sdf_smooth", "sdf_smooth", "sdf: $sdf"),
    against_vdb("sdf_to_mesh", "sdf_to_mesh", "sdf: $sdf")};

}  // namespace
}  // namespace scree::bench
