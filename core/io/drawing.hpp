// A geometry as a graphics card draws it: meshes with the matrices that place them, and their triangles.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "core/geometry/geometry.hpp"

namespace scree::io {

/// All the faces that are no instances: the mesh, joined with what shows of cloth and soft bodies.
std::optional<Component> surface_of(const Geometry& geometry);

/// One mesh, and each place where it shows.
struct Batch {
  std::shared_ptr<const Prototype> prototype;
  /// Equal keys mean equal meshes.
  uint64_t key = 0;
  ComponentKind kind = ComponentKind::Mesh;
  /// Column by column.
  std::vector<std::array<float, 16>> matrices;
  /// Of the points or bodies. The surface has -1 for both.
  std::vector<int32_t> indices, ids;
  std::vector<Color> colors;
};
/// The surface, and then what points and bodies show. Triggers and bare particles are left out.
std::vector<Batch> batches_of(const Geometry& geometry);

struct Triangles {
  struct Vertex {
    Vector position, normal;
    std::array<float, 2> uv;
    Color color;
    float alpha;
  };
  /// A run of `indices`.
  struct Part {
    size_t first, count;
    /// Null for none.
    ObjectPtr material;
  };

  std::vector<Vertex> vertices;
  std::vector<uint32_t> indices;
  std::vector<Part> parts;
};
/// A point is repeated only where its corners differ in what a vertex holds.
Triangles triangles_of(const Component& mesh);

}  // namespace scree::io
