// Surfaces that a profile sweeps along curves.
#pragma once

#include "core/curves/curves.hpp"

namespace scree {

struct Sweep {
  /// Curves in the XY plane. Their Y is the `up` of each frame, and their Z the tangent.
  const Component& profile;
  /// Floats by point of the paths: the profile's size, and its turn in degrees.
  Array scales, twists;
  bool caps;
};

struct Swept {
  Component mesh;
  /// How many faces, at the end, are caps.
  size_t cap_count;
};

/// A ring of the profile's points at each point of each path that has a length. Rings are mitered, so the
/// surface keeps its thickness round corners. What closed profiles enclose faces outwards.
Swept sweep_curves(const Component& paths, const Sweep& sweep);

}  // namespace scree
