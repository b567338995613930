#include "core/physics/matter/soft_body.hpp"

#include "core/base/parallel.hpp"
#include "core/geometry/topology.hpp"
#include "core/mesh/measure.hpp"
#include "core/mesh/mesh.hpp"
#include "core/mesh/normals.hpp"
#include "core/physics/matter/lattice.hpp"
#include "core/spatial/solid.hpp"

namespace scree::matter {
namespace {

/// Its surface stands off by this share of the spacing, which is all the room that contacts with other matter
/// have.
constexpr float radius_per_spacing = 0.02F;

Component skin_for(Component mesh, const Lattice& lattice) {
  const MeshView view(mesh);
  Array homes(Type::Int, view.point_count), weights(Type::Vector, view.point_count),
      normals = corner_normals(mesh);
  const EditView<int32_t> own_homes = homes.edit<int32_t>();
  const EditView<Vector> own_weights = weights.edit<Vector>(), own_normals = normals.edit<Vector>();
  parallel_for(view.point_count, 1024, [&](size_t begin, size_t end) {
    for (size_t point = begin; point < end; ++point) {
      const Lattice::Seat seat = lattice.seat_of(view.positions[point]);
      own_homes.set(point, seat.tetrahedron + 1);
      own_weights.set(point, seat.shares);
    }
  });
  for_each_index(view.corner_count(), [&](int32_t corner) {
    const Lattice::Tetrahedron& own = lattice.tetrahedra[own_homes[view.corner_points[corner]] - 1];
    const auto along = [&](int tip) {
      return dot(own_normals[corner], lattice.points[own[tip]] - lattice.points[own[0]]);
    };
    own_normals.set(corner, {along(1), along(2), along(3)});
  });
  mesh.points().remove(builtin::normal.name);
  mesh.points().set(home.name, std::move(homes));
  mesh.points().set(shares.name, std::move(weights));
  mesh[Domain::Corner].set(builtin::normal.name, std::move(normals));
  return mesh;
}

std::vector<int32_t> nearest_points(const Component& mesh, std::span<const Vector> places) {
  const MeshView view(mesh);
  const TriangleScene scene(mesh);
  const std::vector<Triangle> triangles = triangulate(mesh);
  std::vector<int32_t> nearest(places.size());
  parallel_for(places.size(), 1024, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      const std::optional<SurfaceHit> hit = scene.nearest(places[i]);
      nearest[i] = std::ranges::min(triangles[hit ? hit->triangle : 0].points, {},
                                    [&](int32_t point) { return length(view.positions[point] - places[i]); });
    }
  });
  return nearest;
}

}  // namespace

Component tetrahedra_for(Component mesh, std::optional<float> spacing) {
  const MeshView view(mesh);
  require_finite(view);
  if (!Solid(mesh).is_closed())
    throw Error("the mesh is not closed, so it has no inside",
                "close it with fill_holes, or make a `cloth` of it");
  const auto [low, high] = bounds_of(view);
  const double volume = std::abs(measure_faces(view).volume), diagonal = length(high - low);
  if (!(volume > 1e-6 * diagonal * diagonal * diagonal))
    throw Error("the mesh has no volume", "make a `cloth` of it");
  const float size = spacing.value_or(float(diagonal / 10));
  if (!(size > 0) || !std::isfinite(size)) fail("spacing is {}, and must be finite and above zero", size);
  const Lattice lattice(mesh, size);

  const size_t count = lattice.tetrahedra.size();
  std::vector<float> volumes(lattice.points.size());
  std::vector<int32_t> corners, tips;
  double filled = 0;
  for (const Lattice::Tetrahedron& own : lattice.tetrahedra) filled += lattice.volume_of(own);
  for (const Lattice::Tetrahedron& own : lattice.tetrahedra) {
    corners.insert(corners.end(), own.begin(), own.end());
    tips.insert(tips.end(), {0, 1, 2, 3});
    for (const int32_t point : own) volumes[point] += float(lattice.volume_of(own) * volume / filled / 4);
  }
  Component body(matter_kind);
  Attributes &points = body.points() = gather(mesh.points(), nearest_points(mesh, lattice.points)),
             &faces = body[Domain::Face] = Attributes(count);
  points.remove(builtin::id.name);
  points.set(builtin::position.name, Array::of(lattice.points));
  points.set(builtin::mass.name, Array::of(volumes));
  points.set(builtin::radius.name,
             Array::filled(points.size(), radius_per_spacing * std::min(size, float(diagonal / 4))));
  faces.set(builtin::corner_count.name, Array::filled(count, 4));
  faces.set(tetrahedron.name, Array::counting(count, 1));
  faces.set(skin.name,
            Array::filled(Type::Geometry, count,
                          std::make_shared<const Prototype>("skin", skin_for(std::move(mesh), lattice))));
  body[Domain::Corner] = Attributes(corners.size());
  body[Domain::Corner].set(builtin::corner_point.name, Array::of(corners));
  body[Domain::Corner].set(tip.name, Array::of(tips));
  return body;
}

}  // namespace scree::matter
