// A geometry's batches and triangles, for a host's graphics card.
#include "core/io/drawing.hpp"

#include "core/geometry/material.hpp"
#include "runtime/api/c/value.hpp"

namespace scree::c {
namespace {

static_assert(sizeof(io::Triangles::Vertex) == sizeof(scree_vertex));

struct KeptBatches {
  KeptBatches(const Geometry& geometry, int threads) : batches(io::batches_of(geometry)) {
    for (const io::Batch& batch : batches) {
      list.add({.mesh = &meshes.emplace_back(Geometry(batch.prototype->mesh), threads),
                .key = batch.key,
                .name = batch.prototype->name.c_str(),
                .component = texts.keep(std::string(name_of(batch.kind))),
                .count = batch.matrices.size(),
                .matrices = batch.matrices[0].data(),
                .indices = batch.indices.data(),
                .ids = batch.ids.data(),
                .colors = &batch.colors[0].r});
    }
  }

  std::vector<io::Batch> batches;
  std::deque<scree_value> meshes;
  Texts texts;
  List<scree_batch> list;
};

scree_part part_from(const io::Triangles::Part& part) {
  static const Material plain;
  const Material& material = part.material ? static_cast<const Material&>(*part.material) : plain;
  const Image* image = material.base_color_texture.image.get();
  const Color color = part.material ? material.base_color : Color{1, 1, 1}, glow = material.emission;
  return {.first_index = part.first,
          .index_count = part.count,
          .material = part.material ? material.name.c_str() : nullptr,
          .color = {color.r, color.g, color.b, material.alpha},
          .metallic = material.metallic,
          .roughness = material.roughness,
          .emission = {glow.r, glow.g, glow.b},
          .texture = image != nullptr ? image->bytes.data() : nullptr,
          .texture_size = image != nullptr ? image->bytes.size() : 0};
}

struct KeptTriangles {
  explicit KeptTriangles(const Geometry& geometry) {
    if (const std::optional<Component> surface = io::surface_of(geometry)) made = io::triangles_of(*surface);
    for (const io::Triangles::Part& part : made.parts) parts.add(part_from(part));
    view = {reinterpret_cast<const scree_vertex*>(made.vertices.data()), made.vertices.size(),
            made.indices.data(), made.indices.size(), parts.data()};
  }

  io::Triangles made;
  List<scree_part> parts;
  scree_triangles view{};
};

/// Fills a member of the geometry's views, once.
template <class T, class Make>
const T* viewed(const scree_value* geometry, std::shared_ptr<const T> Views::* member, const Make& make) {
  value_as(geometry, "geometry", Type::Geometry);
  const std::lock_guard lock(geometry->mutex);
  std::shared_ptr<const T>& kept = views_of(*geometry).*member;
  if (!kept) run_for(*geometry, [&] { kept = make(geometry->value.geometry()); });
  return kept.get();
}

}  // namespace
}  // namespace scree::c

using namespace scree;
using namespace scree::c;

scree_status scree_geometry_batches(const scree_value* geometry, const scree_batch* const** batches) {
  return guarded([&] {
    const scree_batch* const*& found = result(batches, "batches");
    found = viewed(geometry, &Views::batches, [&](const Geometry& shown) {
      const auto kept = std::make_shared<const KeptBatches>(shown, geometry->threads);
      return std::shared_ptr<const scree_batch* const>(kept, kept->list.data());
    });
  });
}

scree_status scree_geometry_triangles(const scree_value* geometry, const scree_triangles** triangles) {
  return guarded([&] {
    const scree_triangles*& found = result(triangles, "triangles");
    found = viewed(geometry, &Views::triangles, [](const Geometry& shown) {
      const auto kept = std::make_shared<const KeptTriangles>(shown);
      return std::shared_ptr<const scree_triangles>(kept, &kept->view);
    });
  });
}
