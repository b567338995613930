#pragma once

#include "core/base/error.hpp"
#include "core/geometry/geometry.hpp"
#include "core/geometry/instances.hpp"

namespace scree {

/// The mesh of a geometry that is used as a surface. Without faces it is null, unless the geometry has
/// particles, curves or bodies: those are an error, as they would pass for a surface that nothing ever meets.
inline const Component* find_faces(const Geometry& geometry) {
  if (geometry.size(ComponentKind::Mesh, Domain::Face) > 0) return geometry.find(ComponentKind::Mesh);
  if (geometry.size(ComponentKind::Physics) > 0) {
    throw Error("the geometry given as the mesh has bodies but no faces",
                "physics_mesh, with `constraints: false`, turns the bodies' shapes into a mesh");
  }
  if (geometry.size(ComponentKind::Curves) > 0) {
    throw Error("the geometry given as the mesh has curves but no faces",
                "curves_to_mesh and fill_curves make faces of them");
  }
  if (geometry.size(ComponentKind::Points) == 0) return nullptr;
  throw Error("the geometry given as the mesh has points but no faces",
              has_instances(*geometry.find(ComponentKind::Points))
                  ? "realize_instances turns instances into a mesh"
                  : "add_faces, convex_hull and points_to_sdf make surfaces of points");
}

}  // namespace scree
