#include "core/mesh/split.hpp"

#include "core/base/parallel.hpp"
#include "core/geometry/groups.hpp"
#include "core/geometry/ids.hpp"
#include "core/mesh/faces.hpp"
#include "core/mesh/measure.hpp"

namespace scree {
namespace {

Array islands_of_faces(const MeshView& mesh) {
  const List<int32_t> firsts(mesh.face_count());
  for_each_index(firsts.size(), [&](int32_t face) { firsts[face] = mesh.points_of(face)[0]; });
  return gather(find_islands(mesh).numbers, firsts);
}

void warn_of_loose_parts(const MeshView& mesh) {
  const List<bool> has_face(mesh.point_count, false);
  for (const int32_t point : mesh.corner_points) has_face[point] = true;
  const auto points = std::ranges::count(has_face, false);
  const auto edges = std::ranges::count(edge_uses(mesh), 0, &EdgeUse::count);
  if (points + edges > 0)
    warn(fmt::format("{} points and {} edges lie on no face, and are in no piece", points, edges),
         "remove them first with delete, or give them faces with add_faces");
}

/// Moves the middle of its bounds to the origin. Gives where that was, and the distance of the farthest
/// point.
std::pair<Vector, float> center(Component& mesh) {
  const auto [low, high] = bounds_of(MeshView(mesh));
  const Vector middle = low * 0.5F + high * 0.5F;
  const EditView<Vector> positions = materialize(mesh.points(), builtin::position).edit<Vector>();
  float radius = 0;
  for (size_t point = 0; point < mesh.points().size(); ++point) {
    positions.set(point, positions[point] - middle);
    radius = std::max(radius, length(positions[point]));
  }
  return {middle, radius};
}

}  // namespace

Component split_into_pieces(Component mesh, const std::optional<Array>& by) {
  const MeshView view(mesh);
  require_finite(view);
  warn_of_loose_parts(view);
  const Array keys = by ? *by : islands_of_faces(view);
  const Groups groups = group_elements(&keys, Array::filled(keys.size(), true));
  constexpr size_t bytes_per_piece = 1024;
  require_memory(groups.count() * bytes_per_piece);
  // Otherwise each piece would read all the ids to find the highest.
  if (const Array* ids = mesh.points().find(builtin::id.name))
    mesh.highest_id = {ids->version(), highest_stored_id(mesh)};

  const Indices corner_edges = view.topology.corner_edges();
  std::vector<Vector> pivots(groups.count());
  std::vector<float> radii(groups.count());
  std::vector<int32_t> numbers(groups.count());
  std::vector<std::string> names(groups.count());
  Table table(groups.count() + 1);
  parallel_for(groups.count(), 1 + 1024 * groups.count() / (keys.size() + 1), [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      const bool is_named = keys.type() == Type::String;
      numbers[i] = is_named ? static_cast<int32_t>(i) : keys.ints()[groups[i][0]];
      if (is_named) names[i] = keys.text(groups[i][0]);
      if (names[i].empty()) names[i] = fmt::format("piece{}", numbers[i]);
      Component piece = mesh;
      apply(keep_faces(view, corner_edges, groups[i]), piece);
      std::tie(pivots[i], radii[i]) = center(piece);
      table[i + 1] = std::make_shared<const Prototype>(names[i], std::move(piece));
    }
  });
  const Array rows = Array::counting(groups.count(), 1);
  Component pieces(ComponentKind::Points, groups.count());
  pieces.points().set(builtin::position.name, Array::of(pivots));
  pieces.points().set(builtin::name.name, Array::of(names));
  pieces.points().set(builtin::radius.name, Array::of(radii));
  pieces.points().set("piece", Array::of(numbers));
  pieces.points().set(builtin::instance.name,
                      array_of_rows(Type::Geometry, {rows.plane(), rows.size()}, std::move(table)));
  return pieces;
}

}  // namespace scree
