#include "core/sdf/probe.hpp"

namespace scree {

SdfProbe::SdfProbe(SdfPtr sdf) : sdf_(std::move(sdf)) {
  if (!sdf_) return;
  sdf::Triangles triangles = sdf::surface_of(*sdf_);
  surface_.emplace(std::move(triangles.points), std::move(triangles.indices));
}

sdf::Reading SdfProbe::at(Vector place, sdf::Voxels::Read read) const {
  const float voxel = sdf_->voxel_size;
  const auto [distance, gradient] = read(place);
  const float side = distance < 0 ? -1 : 1;
  // Where solids were joined or cut, a voxel may hold less than the distance. It counts only if the surface
  // is where it says.
  if (const Vector normal = normalize(gradient / voxel); std::abs(distance) < 1.25F * voxel) {
    if (read(place - normal * (distance + side * voxel / 2)).distance * side < 0) return {distance, normal};
  }
  const std::optional<SurfaceHit> hit = surface_->nearest(place);
  if (!hit) return {INFINITY, {}};
  return {side * hit->distance,
          hit->distance > voxel / 4 ? (place - hit->position) * (side / hit->distance) : hit->normal};
}

void SdfProbe::run(const field::Chunk& chunk) const {
  const auto write = [&](size_t i, sdf::Reading reading) {
    chunk.out(0)[i] = reading.distance;
    for (int axis = 0; axis < 3; ++axis) chunk.out(1 + axis)[i] = reading.gradient[axis];
  };
  if (!sdf_) {
    for (size_t i = 0; i < chunk.size; ++i) write(i, {INFINITY, {}});
    return;
  }
  sdf_->voxels->read([&](sdf::Voxels::Read read) {
    for (size_t i = 0; i < chunk.size; ++i)
      write(i, at({chunk.in(0)[i], chunk.in(1)[i], chunk.in(2)[i]}, read));
  });
}

std::vector<AnyField> sample(const std::shared_ptr<const SdfProbe>& probe, const Field<Vector>& position) {
  return field::call(probe, {position}, {Type::Float, Type::Vector});
}

}  // namespace scree
