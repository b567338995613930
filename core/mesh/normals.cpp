#include "core/mesh/normals.hpp"

#include <algorithm>
#include <numeric>
#include <optional>

#include "core/base/execution.hpp"
#include "core/base/parallel.hpp"
#include "core/geometry/builtin.hpp"
#include "core/mesh/mesh.hpp"
#include "core/mesh/topology.hpp"

namespace scree {
namespace {

std::optional<Domain> normal_domain(const Component& mesh) {
  for (const Domain domain : {Domain::Corner, Domain::Point}) {
    if (mesh[domain].find(builtin::normal.name) != nullptr) return domain;
  }
  return std::nullopt;
}

}  // namespace

Array corner_normals(const Component& mesh) {
  const std::optional<Domain> domain = normal_domain(mesh);
  if (domain == Domain::Corner) return read(mesh[Domain::Corner], builtin::normal);
  if (domain == Domain::Point) {
    return gather(read(mesh.points(), builtin::normal),
                  read(mesh[Domain::Corner], builtin::corner_point).ints());
  }
  const Topology topology(mesh);
  const Indices& starts = topology.face_starts();
  const Array areas = face_area_vectors(mesh);
  Array normals(Type::Vector, mesh[Domain::Corner].size());
  const auto out = normals.edit<Vector>();
  for (size_t face = 0; face < areas.size(); ++face) {
    const Vector normal = normalize(areas.view<Vector>()[face]);
    for (int32_t c = starts[face]; c < starts[face + 1]; ++c) out.set(c, normal);
  }
  return normals;
}

Array smooth_normals(const Component& mesh) {
  const Topology topology(mesh);
  const Indices& starts = topology.face_starts();
  const Array areas = face_area_vectors(mesh), positions = read(mesh.points(), builtin::position);
  const auto points = topology.corner_points();
  const View<Vector> places = positions.view<Vector>();
  Array normals = Array::filled(positions.size(), Vector{});
  const auto out = normals.edit<Vector>();
  for (size_t face = 0; face < areas.size(); ++face) {
    if (face % light_grain == 0) check_canceled();
    const Vector normal = normalize(areas.view<Vector>()[face]);
    for (int32_t c = starts[face]; c < starts[face + 1]; ++c) {
      const Vector back = places[points[topology.previous(face, c)]] - places[points[c]];
      const Vector ahead = places[points[topology.next(face, c)]] - places[points[c]];
      out.set(points[c], out[points[c]] + normal * std::atan2(length(cross(back, ahead)), dot(back, ahead)));
    }
  }
  for (size_t i = 0; i < normals.size(); ++i) out.set(i, normalize(out[i]));
  return normals;
}

bool normals_differ(std::span<const Component* const> meshes) {
  const Component* first = nullptr;
  std::optional<Domain> domain;
  for (const Component* mesh : meshes) {
    if ((*mesh)[Domain::Face].size() == 0) continue;
    if (first == nullptr) domain = normal_domain(*(first = mesh));
    if (normal_domain(*mesh) != domain) return true;
  }
  return false;
}

void move_normals_to_corners(Component& mesh) {
  mesh[Domain::Corner].set(builtin::normal.name, corner_normals(mesh));
  mesh.points().remove(builtin::normal.name);
}

void unify_normals(std::span<Component> meshes) {
  std::vector<const Component*> all;
  for (const Component& mesh : meshes) all.push_back(&mesh);
  if (normals_differ(all)) std::ranges::for_each(meshes, move_normals_to_corners);
}

Array creased_normals(const Component& mesh) {
  constexpr float least_cosine = 0.85F;
  // Past this many faces at a point, each stays flat, so that the work is not quadratic.
  constexpr int32_t most_faces = 256;
  const Array points = read(mesh[Domain::Corner], builtin::corner_point), areas = face_area_vectors(mesh);
  const Indices faces = Topology(mesh).corner_faces();
  std::vector<int32_t> starts(mesh.points().size() + 1);
  for (const int32_t point : points.ints()) ++starts[point];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<Vector> around(points.size());
  for (size_t c = 0; c < points.size(); ++c)
    around[--starts[points.ints()[c]]] = normalize(areas.view<Vector>()[faces[c]]);
  Array normals(Type::Vector, points.size());
  const auto out = normals.edit<Vector>();
  parallel_for(points.size(), light_grain, [&](size_t begin, size_t end) {
    for (size_t c = begin; c < end; ++c) {
      const Vector own = normalize(areas.view<Vector>()[faces[c]]);
      const int32_t first = starts[points.ints()[c]], last = starts[points.ints()[c] + 1];
      Vector sum;
      for (int32_t i = first; i < last && last - first <= most_faces; ++i) {
        if (dot(around[i], own) > least_cosine) sum = sum + around[i];
      }
      out.set(c, sum == Vector{} ? own : normalize(sum));
    }
  });
  return normals;
}

}  // namespace scree
