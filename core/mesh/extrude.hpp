// Extruding and insetting. The selected faces keep their indices, and the quads round them come last.
#pragma once

#include "core/mesh/edit.hpp"
#include "core/mesh/plain_mesh.hpp"

namespace scree {

/// `moves` has for each face a vector, or a float that is a distance along its normal. A point moves by the
/// mean of its faces' vectors, or so that each of its faces moves by their mean distance.
MeshEdit extrude_faces(const MeshView& mesh, const Array& selected, const Array& moves, bool individual);

/// Moves the border inwards along the faces, by their distances. What lies on the points and corners there is
/// taken from the place that they move to.
MeshEdit inset_faces(const MeshView& mesh, const Array& selected, const Array& distances, bool individual);

}  // namespace scree
