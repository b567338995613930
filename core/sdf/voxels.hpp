// What the module that holds OpenVDB offers. It links to nothing of Scree's, so all here is plain data.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/base/function_ref.hpp"
#include "core/geometry/math.hpp"

namespace scree::sdf {

/// Distances are stored up to this many voxels from the surface. Beyond that, only their sign is.
inline constexpr float band = 3;

/// 8 by 8 by 8 voxels, with Z running fastest. Voxel (i, j, k) lies at (i, j, k) times the voxel size.
struct Block {
  static constexpr int side = 8, size = side * side * side;

  std::array<int32_t, 3> origin;
  /// A bit for each voxel that is within the band.
  std::array<uint32_t, size / 32> in_band;
  std::array<float, size> values;
};

struct Triangles {
  std::vector<Vector> points;
  std::vector<std::array<int32_t, 3>> indices;
};

/// The corners run clockwise from outside.
struct Faces {
  std::span<const Vector> points;
  std::span<const std::array<int32_t, 4>> quads;
  std::span<const std::array<int32_t, 3>> triangles;
};

/// Between the eight voxels round a place. The gradient is not normalized.
struct Reading {
  float distance;
  Vector gradient;
};

/// Asked on any thread. Once it has said true, the result means nothing.
using Stop = FunctionRef<bool()>;

enum class Operation : uint8_t { Union, Intersect, Subtract };

/// Immutable, so any number of threads may read it at once.
class Voxels {
 public:
  using Read = FunctionRef<Reading(Vector place)>;

  virtual ~Voxels() = default;

  virtual size_t bytes() const = 0;
  virtual size_t block_count() const = 0;
  /// In the same order for the same blocks.
  virtual void for_each_block(FunctionRef<void(const Block&)> visit) const = 0;
  /// The low and the high corner of the band.
  virtual std::array<Vector, 2> bounds() const = 0;
  /// Hands `work` a way to read, which is quick for places near each other and is for one thread.
  virtual void read(FunctionRef<void(Read)> work) const = 0;
  virtual void mesh(float adaptivity, FunctionRef<void(const Faces&)> take) const = 0;

  /// Both have one voxel size.
  virtual std::unique_ptr<Voxels> combined(const Voxels& other, Operation operation) const = 0;
  /// Whether a voxel inside claims to be near a surface that is not there, as where solids were joined face
  /// to face.
  virtual bool has_seams() const = 0;
  /// With the surface moved outwards.
  virtual std::unique_ptr<Voxels> offset(float distance, Stop stop) const = 0;
  virtual std::unique_ptr<Voxels> smoothed(int iterations, Stop stop) const = 0;
};

class Library {
 public:
  /// What the triangles enclose, as seen from outside: voids are filled.
  virtual std::unique_ptr<Voxels> enclosed(const Triangles& surface, float voxel_size, Stop stop) const = 0;
  /// What `contains` says, which changes only across the triangles. It is asked on any thread.
  virtual std::unique_ptr<Voxels> bounded(const Triangles& surface, FunctionRef<bool(Vector)> contains,
                                          float voxel_size, Stop stop) const = 0;
  /// What lies within a distance of the triangles.
  virtual std::unique_ptr<Voxels> round(const Triangles& surface, float distance, float voxel_size,
                                        Stop stop) const = 0;
  virtual std::unique_ptr<Voxels> balls(std::span<const Vector> centers, std::span<const float> radii,
                                        float voxel_size, Stop stop) const = 0;
  virtual std::unique_ptr<Voxels> of_blocks(std::span<const Block> blocks, float voxel_size) const = 0;

 protected:
  ~Library() = default;
};

}  // namespace scree::sdf
