// A distance field: signed distances on a sparse grid, negative inside. Null is the one with nothing inside.
#pragma once

#include "core/geometry/geometry.hpp"
#include "core/sdf/voxels.hpp"

namespace scree {

struct Sdf final : Object {
  /// No voxel lies farther from the origin along an axis. There a float tells quarters of a voxel apart.
  static constexpr int32_t reach = 1 << 22;

  Sdf(float voxel_size, std::unique_ptr<const sdf::Voxels> voxels);
  size_t add_to(Footprint& footprint) const override;

  float voxel_size;
  std::unique_ptr<const sdf::Voxels> voxels;
  /// No other has the same, so work derived from it can be kept.
  uint64_t version;
};
template <>
struct TypeOf<Sdf> : TypeConstant<Type::Sdf> {};
using SdfPtr = std::shared_ptr<const Sdf>;

/// A closed mesh that faces outwards. `adaptivity` is from 0 to 1.
Component sdf_to_mesh(const SdfPtr& sdf, float adaptivity = 0);

namespace sdf {

/// Loads the module on first use.
const Library& library();

/// Runs an operation of the library so that it stops with the run.
SdfPtr make(float voxel_size, FunctionRef<std::unique_ptr<Voxels>(Stop)> operation);

/// The faces of sdf_to_mesh, cut in two.
Triangles surface_of(const Sdf& sdf);

/// Whether it is in the range where squares of distances are ordinary floats.
inline bool is_voxel_size(float size) { return size >= 1e-4F && size <= 1e12F; }

}  // namespace sdf
}  // namespace scree
