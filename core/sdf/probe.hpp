// Reads a distance field anywhere. Near the surface the voxels answer, and elsewhere a mesh of it does.
#pragma once

#include "core/field/build/kernel.hpp"
#include "core/sdf/sdf.hpp"
#include "core/spatial/triangle_scene.hpp"

namespace scree {

/// As a kernel it takes a position, and gives the distance and the normal. Where there is no surface, or the
/// position is not finite, those are infinity and zero.
class SdfProbe final : public field::Kernel {
 public:
  explicit SdfProbe(SdfPtr sdf);

  void run(const field::Chunk& chunk) const override;

 private:
  sdf::Reading at(Vector place, sdf::Voxels::Read read) const;

  SdfPtr sdf_;
  std::optional<TriangleScene> surface_;
};

/// The distance and the normal.
std::vector<AnyField> sample(const std::shared_ptr<const SdfProbe>& probe, const Field<Vector>& position);

}  // namespace scree
