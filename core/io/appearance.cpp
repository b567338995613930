#include "core/io/appearance.hpp"

#include <fmt/core.h>

#include "core/base/hash.hpp"
#include "core/geometry/builtin.hpp"
#include "core/geometry/component_type.hpp"
#include "core/geometry/instances.hpp"
#include "core/geometry/topology.hpp"
#include "core/io/bounds.hpp"
#include "core/io/mesh_parts.hpp"
#include "core/mesh/normals.hpp"
#include "core/shape/shape.hpp"

namespace scree::io {
namespace {

constexpr float least_plane_size = 20;

std::string name_of(const Shape& shape) {
  constexpr const char* names[] = {"box", "sphere", "capsule", "cylinder", "plane", "hull", "mesh"};
  return shape.parts.size() == 1 ? names[size_t(shape.parts[0].kind)] : "compound";
}

}  // namespace

const std::shared_ptr<const Prototype>& Appearance::mesh_of(const Shape& shape, bool smooth) {
  std::shared_ptr<const Prototype>& prototype = meshes_[hash_combine(shape.digest, smooth ? 1 : 0)];
  if (prototype) return prototype;
  Component mesh = shape_mesh(shape, std::max(plane_size_, least_plane_size));
  if (smooth && (shape.has(Shape::Kind::Sphere) || shape.has(Shape::Kind::Capsule) ||
                 shape.has(Shape::Kind::Cylinder))) {
    mesh[Domain::Corner].set(builtin::normal.name, creased_normals(mesh));
  }
  return prototype = std::make_shared<Prototype>(name_of(shape), std::move(mesh));
}

Geometry Appearance::shown(Geometry geometry, bool smooth) {
  geometry.world = nullptr;
  if (geometry.size(ComponentKind::Physics) == 0) return geometry;
  Attributes& bodies = geometry.edit(ComponentKind::Physics).points();
  if (plane_size_ == 0) {
    const Bounds bounds(read(bodies, builtin::position));
    plane_size_ = std::clamp(std::ceil(3 * length(bounds.size())), least_plane_size, 1e6F);
  }
  const Array shapes = read(bodies, builtin::shape), own = read(bodies, builtin::instance);
  const Array triggers = read(bodies, builtin::trigger);
  Array instances(Type::Geometry, bodies.size());
  Word* rows = instances.edit_plane();
  TableBuilder table(Type::Geometry);
  for (size_t i = 0; i < bodies.size(); ++i) {
    const auto* shape = triggers.view<bool>()[i] ? nullptr : shapes.object<Shape>(i);
    const ObjectPtr& instance = own.table()[own.plane()[i]];
    rows[i] = table.row_of(instance || shape == nullptr ? instance : mesh_of(*shape, smooth));
  }
  instances.set_table(table.table());
  bodies.set(builtin::instance.name, std::move(instances));
  bodies.remove(builtin::shape.name);
  return geometry;
}

Component Appearance::merged(const Geometry& geometry, bool name_all) {
  const Geometry visible = shown(geometry, false);
  std::vector<Component> meshes;
  if (visible.size(ComponentKind::Mesh) > 0) meshes.push_back(*visible.find(ComponentKind::Mesh));
  for (const ComponentKind kind : components_by(&ComponentType::file_rank)) {
    if (visible.size(kind) == 0 || !type_of_component(kind).posed || !has_instances(*visible.find(kind)))
      continue;
    Component named = *visible.find(kind);
    if (name_all) named.points().set(builtin::name.name, labels_of(named));
    meshes.push_back(realize_instances(named));
  }
  unify_normals(meshes);
  if (visible.size(ComponentKind::Points) > 0) {
    meshes.push_back(points_with_instances(*visible.find(ComponentKind::Points), false));
    if (meshes.back().points().size() == 0) meshes.pop_back();
  }
  std::vector<Geometry> parts;
  for (Component& mesh : meshes) {
    mesh.kind = ComponentKind::Mesh;
    parts.emplace_back(std::move(mesh));
  }
  Component result =
      parts.empty() ? Component(ComponentKind::Mesh) : *join(parts, JoinIds::Keep).find(ComponentKind::Mesh);
  materialize(result.points(), builtin::position);
  return result;
}

uint64_t identity_of(const Prototype& prototype) {
  return hash_combine(prototype.mesh.version(), std::hash<std::string>()(prototype.name));
}

Component points_with_instances(const Component& points, bool have) {
  const Array instances = read(points.points(), builtin::instance);
  std::vector<int32_t> kept;
  for (size_t i = 0; i < instances.size(); ++i) {
    if ((instances.plane()[i] != 0) == have) kept.push_back(int32_t(i));
  }
  Component result = points;
  if (kept.size() < instances.size()) keep_points(result, kept);
  return result;
}

std::string label_of(ComponentKind kind, std::string_view name, int32_t id) {
  return name.empty() ? fmt::format("{}{}", type_of_component(kind).point_noun.one, id) : std::string(name);
}

Array labels_of(const Component& component) {
  const Array names = read(component.points(), builtin::name), ids = read(component.points(), builtin::id);
  std::vector<std::string> labels;
  for (size_t i = 0; i < names.size(); ++i)
    labels.push_back(label_of(component.kind, names.text(i), ids.ints()[i]));
  return Array::of(labels);
}

}  // namespace scree::io
