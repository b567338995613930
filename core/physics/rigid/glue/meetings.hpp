// Finds the faces by which bodies meet.
#pragma once

#include <vector>

#include "core/geometry/geometry.hpp"

namespace scree::physics {

struct Meeting {
  /// The first is the lower index.
  int32_t first, second;
  Vector center;
  /// Z leads from the first body to the second, and X and Y lie along the face.
  Rotation frame;
  float area;
  /// As bond::outline.
  Vector outline;
};

/// Among these bodies, in the order of their pairs. Faces meet where they look at each other across at most
/// the gap. Bodies that are sunk deeper into each other meet by the part of one's surface that is in the
/// other. A piece of a fracture has the faces of its flat mesh, and any other body those of its shape.
std::vector<Meeting> find_meetings(const Attributes& bodies, std::span<const int32_t> selected, float gap);

}  // namespace scree::physics
