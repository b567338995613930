// Each file here adds its nodes. This is what they share.
#pragma once

#include "core/mesh/edit.hpp"
#include "core/mesh/plain_mesh.hpp"
#include "core/node/elements.hpp"
#include "core/node/grouping.hpp"
#include "core/node/registry.hpp"

namespace scree::modeling {

void add_measure_mesh_node(Registry& registry);
void add_face_nodes(Registry& registry);
void add_extrusion_nodes(Registry& registry);
void add_resolution_nodes(Registry& registry);
void add_piece_nodes(Registry& registry);
void add_point_nodes(Registry& registry);
void add_solid_nodes(Registry& registry);
void add_set_material_node(Registry& registry);
void add_sample_image_node(Registry& registry);

/// The geometry's mesh, or an empty one. Particles or bodies without a mesh are an error.
Component mesh_of(const Geometry& geometry);

/// A mesh with the points and edges of particles, or the mesh itself. Any other component is an error.
Component as_mesh(Component component);

/// A node that changes a geometry's mesh, and leaves its other components as they are.
struct MeshEditor : Node {
  using Node::Node;

  Input<Geometry> geometry{this, "geometry", required(), "Its mesh is changed."};
  Output<Geometry> result{this, "geometry", "The geometry with the changed mesh."};

  void run(Call& call) const final;
  /// The mesh may be empty.
  virtual void edit(Call& call, Component& mesh) const = 0;
};

}  // namespace scree::modeling
