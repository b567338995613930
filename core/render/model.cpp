#include "core/render/model.hpp"

#include "core/geometry/builtin.hpp"
#include "core/io/mesh_parts.hpp"
#include "core/mesh/normals.hpp"
#include "core/spatial/embree.hpp"

namespace scree::io {
namespace {

void pass_through_holes(const RTCFilterFunctionNArguments* arguments) {
  const RTCHit hit = rtcGetHitFromHitN(arguments->hit, arguments->N, 0);
  if (static_cast<const Paint*>(arguments->geometryUserPtr)->is_hole(hit.primID, hit.u, hit.v))
    arguments->valid[0] = 0;
}

}  // namespace

Model::Model(const Component& mesh, Textures& textures, std::optional<Array> corner_colors)
    : triangles_(triangulate(mesh)),
      positions_(read(mesh.points(), builtin::position)),
      colors_(std::move(corner_colors)),
      scene_(embree::make_scene()) {
  const std::optional<Array> stored_normals = at_corners(mesh, builtin::normal.name, Type::Vector);
  normals_ = stored_normals ? *stored_normals : creased_normals(mesh);
  if (!colors_) {
    colors_ = at_corners(mesh, builtin::color.name, Type::Color);
    if (mesh[Domain::Face].find(builtin::material.name) != nullptr)
      paint_ = std::make_unique<Paint>(mesh, triangles_, textures);
  }
  if (!triangles_.empty()) {
    const embree::Triangles copy(positions_.size(), triangles_.size());
    for (size_t i = 0; i < positions_.size(); ++i) copy.points[i] = positions_.view<Vector>()[i];
    for (size_t i = 0; i < triangles_.size(); ++i) copy.indices[i] = triangles_[i].points;
    if (paint_ && paint_->has_holes()) {
      rtcSetGeometryUserData(copy.geometry.get(), paint_.get());
      rtcSetGeometryIntersectFilterFunction(copy.geometry.get(), pass_through_holes);
      rtcSetGeometryOccludedFilterFunction(copy.geometry.get(), pass_through_holes);
    }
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
  Surface surface{cross(normalize(corner(1) - corner(0)), normalize(corner(2) - corner(0))), blend(normals_),
                  std::nullopt, triangle.corners[0]};
  if (!(dot(surface.normal, surface.normal) > 0)) surface.normal = surface.flat_normal;
  if (colors_) surface.color = std::bit_cast<Color>(blend(*colors_));
  if (paint_) surface.color = paint_->color_at(index, u, v, surface.color);
  return surface;
}

}  // namespace scree::io
