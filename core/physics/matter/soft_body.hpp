// A soft body from a mesh.
#pragma once

#include <optional>

#include "core/matter/matter.hpp"

namespace scree::matter {

/// Its tetrahedra, with the mesh riding in them. Each point has the attributes of the nearest point of the
/// mesh, and its volume as its `mass`. The caller gives it the rest, and calls `finish_making`.
Component tetrahedra_for(Component mesh, std::optional<float> spacing);

}  // namespace scree::matter
