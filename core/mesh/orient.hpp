// Which faces to turn, so that neighbors agree.
#pragma once

#include "core/mesh/plain_mesh.hpp"

namespace scree {

/// A bool for each face. Faces that alone share an edge form a patch, and come to look one way: outwards if
/// the patch has no border, and else as most of its area does.
Array misoriented_faces(const MeshView& mesh);

}  // namespace scree
