#include "tools/benchmarks/vdb/peer.hpp"

#include <openvdb/openvdb.h>
#include <openvdb/tools/Composite.h>
#include <openvdb/tools/LevelSetFilter.h>
#include <openvdb/tools/LevelSetSphere.h>
#include <openvdb/tools/MeshToVolume.h>
#include <openvdb/tools/ParticlesToLevelSet.h>
#include <openvdb/tools/VolumeToMesh.h>

#include <chrono>

namespace scree::bench {
namespace {

namespace tools = openvdb::tools;
using Grid = openvdb::FloatGrid;

struct Mesh {
  explicit Mesh(const sdf::Triangles& surface) {
    for (const Vector p : surface.points) points.emplace_back(p.x, p.y, p.z);
    for (const auto& [a, b, c] : surface.indices) triangles.emplace_back(a, b, c);
  }
  Grid::Ptr level_set() const {
    openvdb::util::NullInterrupter never;
    return tools::meshToLevelSet<Grid>(never, *openvdb::math::Transform::createLinearTransform(1), points,
                                       triangles, sdf::band);
  }

  using PosType = openvdb::Vec3R;
  size_t size() const { return points.size(); }
  void getPos(size_t i, openvdb::Vec3R& center) const { center = points[i]; }

  std::vector<openvdb::Vec3s> points;
  std::vector<openvdb::Vec3I> triangles;
};

size_t points_on(const Grid& grid) {
  std::vector<openvdb::Vec3s> points;
  std::vector<openvdb::Vec3I> triangles;
  std::vector<openvdb::Vec4I> quads;
  tools::volumeToMesh(grid, points, triangles, quads, 0, 0, true);
  return points.size();
}

}  // namespace
}  // namespace scree::bench

extern "C" [[gnu::visibility("default")]] scree::bench::VdbResult run_vdb(const scree::bench::VdbJob& job) {
  using namespace scree::bench;
  const Mesh mesh(job.surface);
  const auto ball = [&](float x) {
    return tools::createLevelSetSphere<Grid, openvdb::util::NullInterrupter>(job.radius, {x, 0, 0}, 1,
                                                                             scree::sdf::band);
  };
  const Grid::Ptr source = ball(0), other = ball(job.radius);
  const auto start = std::chrono::steady_clock::now();
  Grid::Ptr made = source;
  if (job.node == "mesh_to_sdf") {
    made = mesh.level_set();
  } else if (job.node == "points_to_sdf") {
    made = openvdb::createLevelSet<Grid>(1);
    tools::particlesToSdf(mesh, *made, job.distance);
  } else if (job.node == "sdf_union") {
    made = tools::csgUnionCopy(*source, *other);
  } else if (job.node == "sdf_to_mesh") {
    points_on(*source);
  } else {
    made = source->deepCopy();
    tools::LevelSetFilter<Grid, Grid> filter(*made);
    if (job.node == "sdf_smooth") filter.setSpatialScheme(openvdb::math::FIRST_BIAS);
    job.node == "sdf_smooth" ? filter.mean() : filter.offset(-job.distance);
  }
  const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
  return {time.count(), points_on(*made)};
}
