// The third step of a cut: the faces that close it.
#pragma once

#include "core/mesh/cut_faces.hpp"

namespace scree::cutting {

/// Caps the lower half, and the upper if it is wanted. Parts of a half that only touch on the plane get
/// points of their own. Returns how many sides of the outline got no cap.
size_t add_caps(Halves& halves, const CutPoints& points, bool wants_above);

}  // namespace scree::cutting
