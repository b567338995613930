// The pieces that a mesh falls into without a cut.
#pragma once

#include "core/concave/air.hpp"
#include "core/mesh/lean_mesh.hpp"

namespace scree::concave {

/// Some of the mesh. A solid one is closed, and gets caps where it is cut. Any other is a thin shell.
struct Chunk {
  LeanMesh mesh;
  bool is_solid = false;
};

/// The solid islands of a mesh of triangles, and the others, if there are any. A hole whose cover would be
/// within `search.floor` of the mesh, or hidden in it, does not keep an island from being solid, and is shut
/// in the air too.
std::vector<Chunk> solids_and_shells(Component mesh, bool is_closed, Air& air, Search search);

/// Nothing if it is connected, or has very many islands, or if one may be a void in another.
std::vector<Chunk> islands_of(const Chunk& chunk);

}  // namespace scree::concave
