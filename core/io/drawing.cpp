#include "core/io/drawing.hpp"

#include <map>

#include "core/geometry/basis.hpp"
#include "core/geometry/component_type.hpp"
#include "core/io/appearance.hpp"
#include "core/io/conventions.hpp"
#include "core/io/mesh_parts.hpp"
#include "core/mesh/mesh.hpp"
#include "core/shape/shape.hpp"

namespace scree::io {
namespace {

std::array<float, 16> matrix_of(Vector at, const Basis& axes) {
  const auto& [x, y, z] = axes;
  return {x.x, x.y, x.z, 0, y.x, y.y, y.z, 0, z.x, z.y, z.z, 0, at.x, at.y, at.z, 1};
}

void add_batches(const Component& component, std::vector<Batch>& batches) {
  const auto column = [&](const Builtin& attribute) { return read(component.points(), attribute); };
  const Array instances = column(builtin::instance), shapes = column(builtin::shape),
              triggers = column(builtin::trigger), ids = column(builtin::id);
  const Array positions = column(builtin::position), rotations = column(builtin::rotation),
              scales = column(builtin::scale);
  const Array* colors = find_typed(component.points(), builtin::color.name, Type::Color);
  Appearance appearance;
  std::unordered_map<const Object*, size_t> by_object;
  for (size_t i = 0; i < component.points().size(); ++i) {
    const ObjectPtr& instance = instances.table()[instances.plane()[i]];
    const bool shows_shape =
        !instance && component.kind == ComponentKind::Physics && !triggers.view<bool>()[i];
    const Shape* shape = shows_shape ? shapes.object<Shape>(i) : nullptr;
    if (!instance && shape == nullptr) continue;
    const auto [entry, is_new] = by_object.try_emplace(instance ? instance.get() : shape, batches.size());
    if (is_new) {
      auto prototype =
          instance ? std::static_pointer_cast<const Prototype>(instance) : appearance.mesh_of(*shape, true);
      const uint64_t key = instance ? prototype->mesh.version() : shape->digest;
      batches.push_back({std::move(prototype), key, component.kind});
    }
    Batch& batch = batches[entry->second];
    batch.matrices.push_back(
        matrix_of(positions.view<Vector>()[i], {rotations.view<Rotation>()[i], scales.view<Vector>()[i]}));
    batch.indices.push_back(int32_t(i));
    batch.ids.push_back(ids.ints()[i]);
    batch.colors.push_back(colors != nullptr ? colors->view<Color>()[i] : Color{1, 1, 1});
  }
}

}  // namespace

std::optional<Component> surface_of(const Geometry& geometry) {
  Geometry with_faces;
  for (const ComponentKind kind : all_components) {
    if (geometry.size(kind, Domain::Face) > 0) with_faces.set(*geometry.find(kind));
  }
  const Geometry drawn = drawable(std::move(with_faces));
  if (drawn.size(ComponentKind::Mesh, Domain::Face) == 0) return std::nullopt;
  return *drawn.find(ComponentKind::Mesh);
}

std::vector<Batch> batches_of(const Geometry& geometry) {
  std::vector<Batch> batches;
  if (std::optional<Component> surface = surface_of(geometry)) {
    const uint64_t key = surface->version();
    batches.push_back({std::make_shared<const Prototype>("", *std::move(surface)),
                       key,
                       ComponentKind::Mesh,
                       {matrix_of({}, {{}, {1, 1, 1}})},
                       {-1},
                       {-1},
                       {{1, 1, 1}}});
  }
  for (const ComponentKind kind : components_by(&ComponentType::file_rank)) {
    if (geometry.size(kind) > 0 && type_of_component(kind).posed) add_batches(*geometry.find(kind), batches);
  }
  return batches;
}

Triangles triangles_of(const Component& mesh) {
  Component lean(ComponentKind::Mesh, mesh.points().size());
  lean.points().set(builtin::position.name, read(mesh.points(), builtin::position));
  for (const Builtin* links : {&builtin::corner_count, &builtin::corner_point}) {
    lean[links->domain] = Attributes(mesh[links->domain].size());
    lean[links->domain].set(links->name, read(mesh[links->domain], *links));
  }
  lean[Domain::Corner].set(builtin::normal.name, unit_normals(mesh));
  for (const auto& [name, type] : {std::pair(uv_attribute, Type::Vector),
                                   {builtin::color.name, Type::Color},
                                   {alpha_attribute, Type::Float}}) {
    if (std::optional<Array> values = at_corners(mesh, name, type))
      lean[Domain::Corner].set(name, *std::move(values));
  }
  lean = split_at_seams(lean, {});

  Triangles made;
  const Attributes& points = lean.points();
  require_memory(points.size() * sizeof(Triangles::Vertex) + lean[Domain::Corner].size() * 64);
  const Array positions = read(points, builtin::position), normals = read(points, builtin::normal);
  const Array *uvs = points.find(uv_attribute), *colors = points.find(builtin::color.name),
              *alphas = points.find(alpha_attribute);
  made.vertices.reserve(points.size());
  for (size_t i = 0; i < points.size(); ++i) {
    const Vector uv = uvs != nullptr ? uvs->view<Vector>()[i] : Vector{};
    made.vertices.push_back({positions.view<Vector>()[i],
                             unit_or(normals.view<Vector>()[i], {0, 0, 1}),
                             {uv.x, uv.y},
                             colors != nullptr ? colors->view<Color>()[i] : Color{1, 1, 1},
                             alphas != nullptr ? alphas->view<float>()[i] : 1});
  }
  const Array materials = read(mesh[Domain::Face], builtin::material);
  std::map<Word, std::vector<uint32_t>> by_material;
  for (const Triangle& triangle : triangulate(lean)) {
    std::vector<uint32_t>& indices = by_material[materials.plane()[triangle.face]];
    indices.insert(indices.end(), triangle.points.begin(), triangle.points.end());
  }
  for (const auto& [row, indices] : by_material) {
    made.parts.push_back({made.indices.size(), indices.size(), materials.table()[row]});
    made.indices.insert(made.indices.end(), indices.begin(), indices.end());
  }
  return made;
}

}  // namespace scree::io
