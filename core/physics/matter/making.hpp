// Matter from meshes and curves. The arrays have a float for each point.
#pragma once

#include "core/matter/matter.hpp"

namespace scree::matter {

/// The mesh must be of triangles.
Component make_cloth(Component mesh, const Array& densities, const Array& thicknesses);
/// From points with edges, and with their `radius`.
Component make_rope(Component lines, const Array& densities);

/// Raises an Error that names the first point whose value is not finite and above zero.
void require_positive(const Array& values, std::string_view name);
/// Makes it matter that is at rest as it stands, with every attribute that a join could not give it.
void finish_making(Component& component, Stuff kind);

}  // namespace scree::matter
