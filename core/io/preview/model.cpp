#include "core/io/preview/model.hpp"

#include <stb/stb_image.h>

#include "core/base/execution.hpp"
#include "core/geometry/builtin.hpp"
#include "core/io/conventions.hpp"
#include "core/io/mesh_parts.hpp"
#include "core/spatial/embree.hpp"

namespace scree::io {

Color Textures::Decoded::at(Vector uv) const {
  const auto wrap = [](float fraction, int size) {
    return std::min(int(saturate(fraction - std::floor(fraction)) * float(size)), size - 1);
  };
  const uint8_t* texel = texels.get() + 3 * (size_t(wrap(1 - uv.y, height)) * width + wrap(uv.x, width));
  return {from_srgb(float(texel[0]) / 255), from_srgb(float(texel[1]) / 255),
          from_srgb(float(texel[2]) / 255)};
}

const Textures::Decoded* Textures::find(const std::shared_ptr<const Image>& image) {
  if (!image) return nullptr;
  const auto [entry, is_new] = decoded_.try_emplace(image);
  Decoded& decoded = entry->second;
  if (is_new) {
    constexpr int largest_side = 8192;
    const auto* bytes = reinterpret_cast<const uint8_t*>(image->bytes.data());
    const int size = int(std::min<size_t>(image->bytes.size(), INT32_MAX));
    int channels = 0;
    if (stbi_info_from_memory(bytes, size, &decoded.width, &decoded.height, &channels) != 0 &&
        std::max(decoded.width, decoded.height) <= largest_side) {
      require_memory(size_t(decoded.width) * decoded.height * 8);
      decoded.texels = {stbi_load_from_memory(bytes, size, &decoded.width, &decoded.height, &channels, 3),
                        stbi_image_free};
    }
    if (!decoded.texels)
      warn("the preview leaves out the texture '" + image->name +
           "', which is damaged or over 8192 pixels wide");
  }
  return decoded.texels ? &decoded : nullptr;
}

Model::Model(const Component& mesh, Textures& textures, std::optional<Array> corner_colors)
    : triangles_(triangulate(mesh)),
      positions_(read(mesh.points(), builtin::position)),
      colors_(std::move(corner_colors)),
      scene_(embree::make_scene()) {
  const std::optional<Array> stored_normals = at_corners(mesh, builtin::normal.name, Type::Vector);
  normals_ = stored_normals ? *stored_normals : creased_normals(mesh);
  if (!colors_) {
    colors_ = at_corners(mesh, builtin::color.name, Type::Color);
    if (const Array* materials = mesh[Domain::Face].find(builtin::material.name)) {
      materials_ = *materials;
      uvs_ = at_corners(mesh, uv_attribute, Type::Vector);
      for (const ObjectPtr& row : materials->table()) {
        textures_.push_back(row && uvs_ ? textures.find(static_cast<const Material&>(*row).base_color_texture)
                                        : nullptr);
      }
    }
  }
  if (!triangles_.empty()) {
    const embree::Triangles copy(positions_.size(), triangles_.size());
    for (size_t i = 0; i < positions_.size(); ++i) copy.points[i] = positions_.view<Vector>()[i];
    for (size_t i = 0; i < triangles_.size(); ++i) copy.indices[i] = triangles_[i].points;
    embree::attach(scene_.get(), copy.geometry);
  }
  embree::commit(scene_.get());
}

Model::Surface Model::surface_at(size_t index, float u, float v) const {
  const Triangle& triangle = triangles_[index];
  // Colors lie in memory as vectors do.
  const auto blend = [&](const Array& values) {
    const View<Vector> view = values.view<Vector>();
    return view[triangle.corners[0]] * (1 - u - v) + view[triangle.corners[1]] * u +
           view[triangle.corners[2]] * v;
  };
  const auto corner = [&](int i) { return positions_.view<Vector>()[triangle.points[i]]; };
  Surface surface{cross(normalize(corner(1) - corner(0)), normalize(corner(2) - corner(0))), blend(normals_)};
  if (!(dot(surface.normal, surface.normal) > 0)) surface.normal = surface.flat_normal;
  if (colors_) surface.color = std::bit_cast<Color>(blend(*colors_));
  const auto* material = materials_ ? materials_->object<Material>(triangle.face) : nullptr;
  // The gray of a material that nobody set gives way to the palette.
  if (material != nullptr && (material->base_color_texture || material->base_color != default_base_color)) {
    surface.color = surface.color.value_or(Color{1, 1, 1}) * material->base_color;
    if (const Textures::Decoded* texture = textures_[materials_->plane()[triangle.face]])
      surface.color = *surface.color * texture->at(blend(*uvs_));
  }
  return surface;
}

}  // namespace scree::io
