#include "core/geometry/transform.hpp"

#include "core/geometry/basis.hpp"
#include "core/geometry/component_type.hpp"
#include "core/mesh/propagate.hpp"

namespace scree {
namespace {

Vector signs_of(Vector v) { return {v.x < 0 ? -1.0F : 1.0F, v.y < 0 ? -1.0F : 1.0F, v.z < 0 ? -1.0F : 1.0F}; }

void map_stored(Attributes& attributes, const Builtin& attribute, const Basis& basis) {
  change_stored<Vector>(attributes, attribute, [&](Vector v) { return basis(v); });
}

void transform_poses(Attributes& points, const Transform& transform) {
  const Vector signs = signs_of(transform.scale), size = transform.scale * signs;
  if (transform.scale != Vector{1, 1, 1}) {
    const bool even = size.x == size.y && size.y == size.z;
    const Array rotations = even ? Array() : read(points, builtin::rotation);
    change_stored<Vector>(points, builtin::scale, [&](Vector scale, size_t i) {
      if (even) return scale * transform.scale;
      const Basis axes(rotations.view<Rotation>()[i], {1, 1, 1});
      return scale * signs * Vector{length(axes.x * size), length(axes.y * size), length(axes.z * size)};
    });
    const float growth = largest_of(size);
    change_stored<float>(points, builtin::radius, [&](float radius) { return radius * growth; });
  }
  if (transform.rotation == Rotation{} && signs == Vector{1, 1, 1}) return;
  // A mirror is carried by the scale, which leaves the mirror image of each turn.
  const Vector flip = mirrors(signs) ? -signs : signs;
  change_stored<Rotation>(points, builtin::rotation, [&](Rotation r) {
    return transform.rotation * Rotation{r.x * flip.x, r.y * flip.y, r.z * flip.z, r.w};
  });
  map_stored(points, builtin::force, Basis(transform.rotation, signs));
  map_stored(points, builtin::angular_velocity, Basis(transform.rotation, flip));
  map_stored(points, builtin::torque, Basis(transform.rotation, flip));
}

}  // namespace

void transform_component(Component& component, const Transform& transform) {
  if (component.points().size() == 0) return;
  if (const auto move_own = type_of_component(component).transform) move_own(component, transform);
  if (transform == Transform{}) return;
  Attributes& points = component.points();
  const Basis basis(transform.rotation, transform.scale);
  materialize(points, builtin::position);
  change_stored<Vector>(points, builtin::position,
                        [&](Vector position) { return basis(position) + transform.translation; });
  const bool turns = transform.rotation != Rotation{}, scales = transform.scale != Vector{1, 1, 1};
  if (!turns && !scales) return;

  if (type_of_component(component).posed) {
    if (turns) materialize(points, builtin::rotation);
    if (scales) materialize(points, builtin::scale);
  }
  transform_poses(points, transform);
  map_stored(points, builtin::velocity, basis);
  const Basis normal_basis(transform.rotation, scale_for_normals(transform.scale));
  for (Attributes& elements : component.domains) {
    change_stored<Vector>(elements, builtin::normal, [&](Vector n) { return normalize(normal_basis(n)); });
  }
  if (Attributes& corners = component[Domain::Corner]; corners.size() > 0 && mirrors(transform.scale)) {
    Array order = Array::counting(corners.size());
    reverse_faces(read(component[Domain::Face], builtin::corner_count).ints(), order.edit_plane<int32_t>());
    corners = propagate(corners, Origins::picked(order.ints()));
  }
}

}  // namespace scree
