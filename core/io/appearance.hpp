// What there is to see of a geometry: a body shows its instance, or else its shape.
#pragma once

#include <unordered_map>

#include "core/geometry/geometry.hpp"

namespace scree {
struct Shape;
}

namespace scree::io {

/// Keeps the shapes' meshes from one frame to the next.
class Appearance {
 public:
  /// With `smooth`, a round shape has normals that hide its facets.
  const std::shared_ptr<const Prototype>& mesh_of(const Shape& shape, bool smooth);

  /// The geometry without its world and shapes. Each body that had no instance and is no trigger now has its
  /// shape's mesh as one. An endless plane becomes a square well beyond the first frame's bodies.
  Geometry shown(Geometry geometry, bool smooth);

  /// All of it as one mesh, with particles as points on no face. With `name_all`, a body or an instance that
  /// has no name gets one from its id. Particles alone stay as they are.
  Component merged(const Geometry& geometry, bool name_all);

 private:
  std::unordered_map<uint64_t, std::shared_ptr<const Prototype>> meshes_;
  float plane_size_ = 0;
};

/// Equal for prototypes of one name and mesh, which a graph may make anew on each frame.
uint64_t identity_of(const Prototype& prototype);

/// The points that show an instance, or those that do not, with their ids and the edges among them.
Component points_with_instances(const Component& points, bool have);

/// The point's name, or one such as body12 from its id.
std::string label_of(ComponentKind kind, std::string_view name, int32_t id);
/// The label of each point.
Array labels_of(const Component& component);

}  // namespace scree::io
