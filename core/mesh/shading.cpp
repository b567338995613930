#include "core/mesh/shading.hpp"

#include "core/base/parallel.hpp"
#include "core/geometry/builtin.hpp"
#include "core/mesh/normals.hpp"
#include "core/mesh/plain_mesh.hpp"
#include "core/mesh/precise.hpp"

namespace scree {
namespace {

Array* stored_normals(Component& mesh, Domain domain) { return mesh[domain].find(builtin::normal.name); }

/// Replaces the normals of the faces from `first` on, and of their corners, by `change(face)(normal)`.
template <class Change>
void change_normals(Component& mesh, size_t first, const Change& change) {
  if (stored_normals(mesh, Domain::Point) != nullptr) move_normals_to_corners(mesh);
  for (const Domain domain : {Domain::Face, Domain::Corner}) {
    Array* stored = stored_normals(mesh, domain);
    if (stored == nullptr) continue;
    const EditView<Vector> normals = stored->edit<Vector>();
    const Indices starts = Topology(mesh).face_starts();
    parallel_for(mesh[Domain::Face].size() - first, light_grain / 4, [&](size_t begin, size_t end) {
      for (size_t face = first + begin; face < first + end; ++face) {
        const auto changed = change(face);
        if (domain == Domain::Face) {
          normals.set(face, changed(normals[face]));
        } else {
          for (int32_t c = starts[face]; c < starts[face + 1]; ++c) normals.set(c, changed(normals[c]));
        }
      }
    });
  }
}

}  // namespace

void shade_last_faces_flat(Component& mesh, size_t count) {
  const auto has_normals = [&](Domain domain) { return stored_normals(mesh, domain) != nullptr; };
  if (count == 0 || std::ranges::none_of(all_domains, has_normals)) return;
  const MeshView view(mesh);
  change_normals(mesh, view.face_count() - count, [&](size_t face) {
    const Vector own = normalize(precise_area(view.positions, view.points_of(face))).rounded();
    return [own](Vector) { return own; };
  });
}

void reverse_normals(Component& mesh, const Array& flags) {
  std::optional<Array> on_points;
  if (Array* stored = stored_normals(mesh, Domain::Point);
      stored && std::ranges::count(flags.ints(), 0) == 0) {
    on_points = std::move(*stored);
    mesh.points().remove(builtin::normal.name);
  }
  change_normals(mesh, 0, [&](size_t face) {
    return [turns = flags.ints()[face] != 0](Vector normal) { return turns ? Vector{} - normal : normal; };
  });
  if (!on_points) return;
  const EditView<Vector> normals = on_points->edit<Vector>();
  for_each_index(on_points->size(), [&](int32_t point) { normals.set(point, Vector{} - normals[point]); });
  mesh.points().set(builtin::normal.name, std::move(*on_points));
}

void restore_unit_normals(Component& mesh) {
  for (const Domain domain : {Domain::Point, Domain::Corner}) {
    Array* stored = stored_normals(mesh, domain);
    if (stored == nullptr) continue;
    const EditView<Vector> normals = stored->edit<Vector>();
    parallel_for(stored->size(), light_grain, [&](size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i) {
        if (std::abs(dot(normals[i], normals[i]) - 1) > 1e-6F) normals.set(i, normalize(normals[i]));
      }
    });
  }
}

void shade_smooth(Component& mesh) {
  bool had_normals = false;
  for (Attributes& elements : mesh.domains) had_normals |= elements.remove(builtin::normal.name);
  if (had_normals) mesh.points().set(builtin::normal.name, smooth_normals(mesh));
}

void move_shading_to_corners(Component& mesh) {
  Attributes& corners = mesh[Domain::Corner];
  if (corners.size() == 0) return;
  const Attributes points = mesh.points();
  for (const auto& [name, array] : points) {
    if ((name != builtin::normal.name && !is_uv_set(name)) || corners.find(name) != nullptr) continue;
    corners.set(name, gather(array, read(corners, builtin::corner_point).ints()));
    mesh.points().remove(name);
  }
}

bool is_uv_set(std::string_view name) {
  return name.starts_with(uv_attribute) &&
         name.find_first_not_of("0123456789", uv_attribute.size()) == std::string_view::npos;
}

}  // namespace scree
