// The only file that knows OpenVDB, which is slow to compile.
#include <openvdb/openvdb.h>
#include <openvdb/tools/Composite.h>
#include <openvdb/tools/LevelSetFilter.h>
#include <openvdb/tools/LevelSetSphere.h>
#include <openvdb/tools/MeshToVolume.h>
#include <openvdb/tools/ParticlesToLevelSet.h>
#include <openvdb/tools/VolumeToMesh.h>
#include <tbb/task.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include "core/sdf/voxels.hpp"

namespace scree::sdf {
namespace {

namespace tools = openvdb::tools;
using openvdb::Coord;
using Grid = openvdb::FloatGrid;
using Tree = Grid::TreeType;
using Leaf = Tree::LeafNodeType;
static_assert(Leaf::SIZE == Block::size);

/// OpenVDB stops by canceling the tasks round it, and gives half a result if others cancel those. So its
/// tasks are a family of their own.
void alone(FunctionRef<void()> work) {
#ifdef SCREE_THREAD_SANITIZER
  // It would take each call back into Scree from another thread for a race.
  return tbb::task_arena(1).execute(work);
#endif
  tbb::this_task_arena::isolate([&] {
    tbb::task_group_context context(tbb::task_group_context::isolated, tbb::task_group_context::fp_settings);
    tbb::task_group(context).run_and_wait(work);
  });
}

struct Interrupter final : openvdb::util::NullInterrupter {
  explicit Interrupter(Stop stop) : stop(stop) {}
  bool wasInterrupted(int /*percent*/) override { return stop(); }

  Stop stop;
};

/// Stops the loops of a filter, but not the task that runs them: OpenVDB would then skip the loop that lists
/// the blocks, and read the list all the same.
struct LoopInterrupter final : openvdb::util::NullInterrupter {
  explicit LoopInterrupter(Stop stop) : stop(stop) {}
  bool wasInterrupted(int /*percent*/) override { return tbb::task::current_context() != outer && stop(); }

  Stop stop;
  const tbb::task_group_context* outer = tbb::task::current_context();
};

Grid::Ptr level_set(Tree::Ptr tree, double voxel_size) {
  Grid::Ptr grid = Grid::create(std::move(tree));
  grid->setTransform(openvdb::math::Transform::createLinearTransform(voxel_size));
  grid->setGridClass(openvdb::GRID_LEVEL_SET);
  return grid;
}

Grid::Ptr empty_level_set(float voxel_size) {
  return level_set(std::make_shared<Tree>(band * voxel_size), voxel_size);
}

/// Gives the space between the blocks the sign of those beside it.
void fill_between_blocks(Tree& tree) { tools::signedFloodFill(tree, true, 1, 1); }

Vector vector_of(const openvdb::Vec3d& v) { return {float(v.x()), float(v.y()), float(v.z())}; }

Reading read_between(const Grid::ConstUnsafeAccessor& voxels, double voxel_size, Vector place) {
  const openvdb::Vec3d at = openvdb::Vec3d(place.x, place.y, place.z) / voxel_size;
  if (!(at.lengthSqr() < 1e18)) return {INFINITY, {}};
  const Coord low = Coord::floor(at);
  const Vector t = vector_of(at - low.asVec3d());
  float along_z[2][2], slope_z[2][2];
  for (int x = 0; x < 2; ++x) {
    for (int y = 0; y < 2; ++y) {
      const float below = voxels.getValue(low.offsetBy(x, y, 0));
      slope_z[x][y] = voxels.getValue(low.offsetBy(x, y, 1)) - below;
      along_z[x][y] = below + slope_z[x][y] * t.z;
    }
  }
  const auto mix = [](float a, float b, float share) { return a + (b - a) * share; };
  const auto along_y = [&](const float(&pair)[2]) { return mix(pair[0], pair[1], t.y); };
  return {mix(along_y(along_z[0]), along_y(along_z[1]), t.x),
          {along_y(along_z[1]) - along_y(along_z[0]),
           mix(along_z[0][1] - along_z[0][0], along_z[1][1] - along_z[1][0], t.x),
           mix(along_y(slope_z[0]), along_y(slope_z[1]), t.x)}};
}

class GridVoxels final : public Voxels {
 public:
  explicit GridVoxels(Grid::ConstPtr grid) : grid_(std::move(grid)) {}
  static std::unique_ptr<Voxels> made(FunctionRef<Grid::Ptr()> make) {
    Grid::Ptr grid;
    alone([&] { grid = make(); });
    return std::make_unique<GridVoxels>(std::move(grid));
  }
  static const Grid& grid_of(const Voxels& voxels) { return *static_cast<const GridVoxels&>(voxels).grid_; }

  size_t bytes() const override {
    using Lower = Tree::RootNodeType::ChildNodeType::ChildNodeType;
    const auto counts = grid_->tree().nodeCount();
    return counts[0] * (sizeof(Leaf) + sizeof(Block::values)) + counts[1] * sizeof(Lower) +
           counts[2] * sizeof(Tree::RootNodeType::ChildNodeType);
  }
  size_t block_count() const override { return grid_->tree().leafCount(); }

  void for_each_block(FunctionRef<void(const Block&)> visit) const override {
    for (auto leaf = grid_->tree().cbeginLeaf(); leaf; ++leaf) {
      Block block{{leaf->origin().x(), leaf->origin().y(), leaf->origin().z()}};
      for (unsigned i = 0; i < block.in_band.size(); ++i) {
        block.in_band[i] = uint32_t(leaf->getValueMask().getWord<uint64_t>(i / 2) >> (i % 2 * 32));
      }
      std::copy_n(leaf->buffer().data(), Block::size, block.values.begin());
      visit(block);
    }
  }

  std::array<Vector, 2> bounds() const override {
    openvdb::CoordBBox box;
    if (!grid_->tree().evalActiveVoxelBoundingBox(box)) return {};
    return {vector_of(grid_->indexToWorld(box.min())), vector_of(grid_->indexToWorld(box.max()))};
  }

  void read(FunctionRef<void(Read)> work) const override {
    const Grid::ConstUnsafeAccessor voxels = grid_->getConstUnsafeAccessor();
    const double size = voxel_size();
    work([&](Vector place) { return read_between(voxels, size, place); });
  }

  void mesh(float adaptivity, FunctionRef<void(const Faces&)> take) const override {
    std::vector<openvdb::Vec3s> points;
    std::vector<openvdb::Vec3I> triangles;
    std::vector<openvdb::Vec4I> quads;
    alone([&] { tools::volumeToMesh(*grid_, points, triangles, quads, 0, adaptivity, true); });
    take({{reinterpret_cast<const Vector*>(points.data()), points.size()},
          {reinterpret_cast<const std::array<int32_t, 4>*>(quads.data()), quads.size()},
          {reinterpret_cast<const std::array<int32_t, 3>*>(triangles.data()), triangles.size()}});
  }

  std::unique_ptr<Voxels> combined(const Voxels& other, Operation operation) const override {
    const Tree &a = grid_->tree(), &b = grid_of(other).tree();
    return made([&] {
      return level_set(operation == Operation::Union       ? tools::csgUnionCopy(a, b)
                       : operation == Operation::Intersect ? tools::csgIntersectionCopy(a, b)
                                                           : tools::csgDifferenceCopy(a, b),
                       voxel_size());
    });
  }

  bool has_seams() const override {
    const auto shallow = float(-0.8 * voxel_size());
    std::atomic<bool> found = false;
    alone([&] {
      openvdb::tree::LeafManager<const Tree>(grid_->tree()).foreach ([&](const Leaf& leaf, size_t) {
        const Grid::ConstUnsafeAccessor voxels = grid_->getConstUnsafeAccessor();
        for (auto voxel = leaf.cbeginValueOn(); voxel && !found; ++voxel) {
          const auto is_outside = [&](Coord step) { return voxels.getValue(voxel.getCoord() + step) >= 0; };
          if (*voxel < 0 && *voxel > shallow &&
              std::ranges::none_of(openvdb::util::COORD_OFFSETS, is_outside))
            found = true;
        }
      });
    });
    return found;
  }

  std::unique_ptr<Voxels> offset(float distance, Stop stop) const override {
    // The filter itself goes by half a voxel.
    const auto steps = static_cast<int>(std::ceil(2 * std::abs(distance) / voxel_size()));
    return filtered(steps, stop, [&](Filter& filter) { filter.offset(-distance / float(steps)); });
  }

  std::unique_ptr<Voxels> smoothed(int iterations, Stop stop) const override {
    return filtered(iterations, stop, [](Filter& filter) {
      // The default is of a higher order, and slower, to keep the corners that this is to wear down.
      filter.setSpatialScheme(openvdb::math::FIRST_BIAS);
      filter.mean();
    });
  }

 private:
  using Filter = tools::LevelSetFilter<Grid, Grid>;

  std::unique_ptr<Voxels> filtered(int passes, Stop stop, FunctionRef<void(Filter&)> pass) const {
    return made([&] {
      Grid::Ptr grid = grid_->deepCopy();
      LoopInterrupter interrupter(stop);
      Filter filter(*grid, &interrupter);
      for (int i = 0; i < passes && grid->tree().leafCount() > 0 && !stop(); ++i) pass(filter);
      return grid;
    });
  }
  double voxel_size() const { return grid_->voxelSize().x(); }

  Grid::ConstPtr grid_;
};

Grid::Ptr distances_to(const Triangles& surface, float voxel_size, float reach, int flags, Stop stop) {
  std::vector<openvdb::Vec3s> points;
  points.reserve(surface.points.size());
  for (const Vector p : surface.points) points.emplace_back(openvdb::Vec3d(p.x, p.y, p.z) / voxel_size);
  const tools::QuadAndTriangleDataAdapter<openvdb::Vec3s, openvdb::Vec3I> mesh(
      points.data(), points.size(), reinterpret_cast<const openvdb::Vec3I*>(surface.indices.data()),
      surface.indices.size());
  Interrupter interrupter(stop);
  return tools::meshToVolume<Grid>(static_cast<openvdb::util::NullInterrupter&>(interrupter), mesh,
                                   *openvdb::math::Transform::createLinearTransform(voxel_size), reach, reach,
                                   flags);
}

/// The distances to the triangles, negative on the voxels that `find_inside` gives, less `distance`.
Grid::Ptr signed_offset(const Triangles& surface, FunctionRef<Leaf::NodeMaskType(const Leaf&)> find_inside,
                        float distance, float voxel_size, Stop stop) {
  const Grid::Ptr near = distances_to(surface, voxel_size, std::abs(distance) / voxel_size + band + 0.01F,
                                      tools::UNSIGNED_DISTANCE_FIELD, stop);
  Grid::Ptr grid = empty_level_set(voxel_size);
  // A voxel on a face that lies within the solid is inside too.
  const float limit = grid->background(), least = 1e-5F * voxel_size;
  openvdb::tree::LeafManager<Tree>(near->tree()).foreach ([&](Leaf& leaf, size_t) {
    if (stop()) return;
    const Leaf::NodeMaskType inside = find_inside(leaf);
    for (openvdb::Index i = 0; i < Leaf::SIZE; ++i) {
      const float size = leaf.isValueOn(i) ? std::max(leaf.getValue(i), least) : INFINITY;
      const float value = (inside.isOn(i) ? -size : size) - distance;
      leaf.setValueOnly(i, std::clamp(value, -limit, limit));
      leaf.setActiveState(i, std::abs(value) < limit);
    }
  });
  std::vector<Leaf*> leaves;
  near->tree().stealNodes(leaves);
  for (Leaf* stolen : leaves) {
    std::unique_ptr<Leaf> leaf(stolen);
    if (!leaf->isEmpty()) grid->tree().addLeaf(leaf.release());
  }
  fill_between_blocks(grid->tree());
  return grid;
}

/// As ParticlesToLevelSet asks for them.
struct Balls {
  using PosType = openvdb::Vec3R;

  size_t size() const { return indices.size(); }
  void getPos(size_t i, openvdb::Vec3R& center) const {
    const Vector p = centers[indices[i]];
    center = {p.x, p.y, p.z};
  }
  void getPosRad(size_t i, openvdb::Vec3R& center, openvdb::Real& radius) const {
    getPos(i, center);
    radius = radii[indices[i]];
  }

  std::span<const Vector> centers;
  std::span<const float> radii;
  std::vector<size_t> indices;
};

class OpenVdb final : public Library {
 public:
  std::unique_ptr<Voxels> enclosed(const Triangles& surface, float voxel_size, Stop stop) const override {
    return GridVoxels::made([&] { return distances_to(surface, voxel_size, band, 0, stop); });
  }

  std::unique_ptr<Voxels> bounded(const Triangles& surface, FunctionRef<bool(Vector)> contains,
                                  float voxel_size, Stop stop) const override {
    const auto find_inside = [&](const Leaf& leaf) {
      Leaf::NodeMaskType inside;
      for (openvdb::Index i = 0; i < Leaf::SIZE; ++i) {
        // No face lies between two voxels that are far enough from all.
        const bool is_like_last =
            i % Leaf::DIM != 0 && leaf.getValue(i - 1) + leaf.getValue(i) > 1.1F * voxel_size;
        inside.set(i, is_like_last ? inside.isOn(i - 1)
                                   : contains(vector_of(leaf.offsetToGlobalCoord(i).asVec3d() * voxel_size)));
      }
      return inside;
    };
    return GridVoxels::made([&] { return signed_offset(surface, find_inside, 0, voxel_size, stop); });
  }

  std::unique_ptr<Voxels> round(const Triangles& surface, float distance, float voxel_size,
                                Stop stop) const override {
    const auto none = [](const Leaf&) { return Leaf::NodeMaskType(); };
    return GridVoxels::made([&] { return signed_offset(surface, none, distance, voxel_size, stop); });
  }

  std::unique_ptr<Voxels> balls(std::span<const Vector> centers, std::span<const float> radii,
                                float voxel_size, Stop stop) const override {
    return GridVoxels::made([&] {
      Balls small{centers, radii};
      std::vector<size_t> large;
      for (size_t i = 0; i < centers.size(); ++i)
        (radii[i] > largest_filled_ball * voxel_size ? large : small.indices).push_back(i);
      Grid::Ptr grid = empty_level_set(voxel_size);
      Interrupter interrupter(stop);
      tools::ParticlesToLevelSet<Grid> raster(*grid, &interrupter);
      raster.setRmin(0);
      raster.setRmax(2 * largest_filled_ball);
      raster.rasterizeSpheres(small);
      raster.finalize(true);
      for (size_t i = 0; i < large.size() && !stop(); ++i) {
        const Vector p = centers[large[i]];
        tools::csgUnion(*grid, *tools::createLevelSetSphere<Grid, openvdb::util::NullInterrupter>(
                                   radii[large[i]], {p.x, p.y, p.z}, voxel_size, band, &interrupter));
      }
      return grid;
    });
  }

  std::unique_ptr<Voxels> of_blocks(std::span<const Block> blocks, float voxel_size) const override {
    return GridVoxels::made([&] {
      Grid::Ptr grid = empty_level_set(voxel_size);
      for (const Block& block : blocks) {
        Leaf& leaf = *grid->tree().touchLeaf(Coord(block.origin.data()));
        std::ranges::copy(block.values, leaf.buffer().data());
        for (unsigned i = 0; i < Block::size; ++i)
          leaf.setActiveState(i, (block.in_band[i / 32] >> i % 32 & 1U) != 0);
      }
      fill_between_blocks(grid->tree());
      return grid;
    });
  }

 private:
  /// In voxels. The rasterizer visits all of a ball's volume, so a larger one is made by itself, as a shell.
  static constexpr float largest_filled_ball = 32;
};

}  // namespace
}  // namespace scree::sdf

extern "C" [[gnu::visibility("default")]] const scree::sdf::Library* scree_sdf_library() {
  static const scree::sdf::OpenVdb library;
  return &library;
}
