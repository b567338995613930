#include "nodes/modeling/families.hpp"

#include "core/geometry/references.hpp"
#include "core/spatial/surface.hpp"
#include "nodes/nodes.hpp"

namespace scree {

void add_modeling_nodes(Registry& registry) {
  modeling::add_measure_mesh_node(registry);
  modeling::add_face_nodes(registry);
  modeling::add_extrusion_nodes(registry);
  modeling::add_resolution_nodes(registry);
  modeling::add_piece_nodes(registry);
  modeling::add_point_nodes(registry);
  modeling::add_solid_nodes(registry);
  modeling::add_set_material_node(registry);
  modeling::add_sample_image_node(registry);
}

namespace modeling {

Component mesh_of(const Geometry& geometry) {
  if (geometry.size(ComponentKind::Mesh) == 0) find_faces(geometry);
  const Component* mesh = geometry.find(ComponentKind::Mesh);
  return mesh != nullptr ? *mesh : Component(ComponentKind::Mesh);
}

Component as_mesh(Component component) {
  if (component.kind != ComponentKind::Points && component.kind != ComponentKind::Mesh)
    throw Error(fmt::format("faces cannot stand on the {} component", name_of(component.kind)),
                "give points or a mesh");
  component.kind = ComponentKind::Mesh;
  component.points().remove(builtin::instance.name);
  return component;
}

void MeshEditor::run(Call& call) const {
  Geometry edited = call.take(geometry);
  if (edited.size(ComponentKind::Mesh) > 0) {
    edit_points(edited, ComponentKind::Mesh, [&] { edit(call, edited.edit(ComponentKind::Mesh)); });
  } else {
    Component empty = mesh_of(edited);
    edit(call, empty);
  }
  call.set(result, std::move(edited));
}

}  // namespace modeling
}  // namespace scree
