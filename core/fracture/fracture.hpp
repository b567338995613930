// Breaks a solid along the walls of Voronoi cells.
#pragma once

#include "core/spatial/closed_mesh.hpp"

namespace scree {

/// The bool on the faces that a fracture opened.
inline constexpr std::string_view inside_attribute = "inside";

struct Fracture {
  std::span<const Vector> sites;
  Vector stretch;
  /// From 0 to 1.
  float roughness;
  uint64_t seed;
  /// For the new faces. Without one, each has that of a face at its rim.
  ObjectPtr material;
};

struct Shard {
  /// About its center of mass.
  Component mesh;
  /// Of the flat mesh.
  Bulk bulk;
  float radius;
  int32_t site;
};

/// Each connected part of each cell, in the order of the sites. The mesh is as made_solid gives it.
std::vector<Shard> fracture(const Component& mesh, const Fracture& how);

}  // namespace scree
