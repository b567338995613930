// A host's rays against what an instance gives.
#pragma once

#include "core/spatial/body_scene.hpp"
#include "scree/scree.h"

namespace scree::c {

/// It holds none of the arrays that a step edits, so the next step copies nothing for it.
class RayTargets {
 public:
  /// Costs nothing if the geometry is the last one, and otherwise keeps the shapes that have stayed.
  void follow(const Geometry& geometry);
  void cast(const Array& origins, const Array& directions, float length, Word mask, scree_hit* hits) const;

 private:
  std::shared_ptr<const BodyScene> bodies_, surface_;
  std::vector<int32_t> ids_;
  /// Of the components that the surface was made from.
  uint64_t faces_version_ = 0;
};

}  // namespace scree::c
