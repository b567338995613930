// Taking a mesh apart into instances.
#pragma once

#include <optional>

#include "core/geometry/geometry.hpp"

namespace scree {

/// Points that each show the faces with one value of `by`, an int or a string for each face, or else an
/// island. Warns of points and edges that lie on no face.
Component split_into_pieces(Component mesh, const std::optional<Array>& by);

}  // namespace scree
