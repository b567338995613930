#include "core/mesh/cut.hpp"

#include "core/mesh/cut_caps.hpp"
#include "core/mesh/faces.hpp"

namespace scree {
namespace {

using namespace cutting;

/// By point: 1 if the half has it, and else 0.
List<int32_t> points_used_by(const Half& half, const CutPoints& points) {
  List<int32_t> used(points.count() + half.copied.size(), 0);
  for (const int32_t point : half.mesh.corner_points) used[point] = 1;
  for (const auto& edge : half.mesh.loose_edges) used[edge.first] = used[edge.second] = 1;
  return used;
}

/// The same for the lower half, where the plane touches no point, without a look at the faces.
List<int32_t> points_not_above(const CutPoints& points) {
  List<int32_t> used(points.count());
  for (int32_t point = 0; point < used.count(); ++point) used[point] = int(points[point] != Above);
  return used;
}

/// Gives the half the points that it uses, in their order.
LeanMesh finish(Half& half, const CutPoints& points, const List<int32_t>& numbers) {
  LeanMesh& mesh = half.mesh;
  List<int32_t> kept(numbers.size() + 1);
  int32_t count = 0;
  for (int32_t point = 0; point < numbers.count(); ++point) {
    kept[count] = point;
    count += std::exchange(numbers[point], count);
  }
  kept.resize(count);
  mesh.positions = Array(Type::Vector, count);
  const EditView<Vector> positions = mesh.positions.edit<Vector>();
  Vector low{INFINITY, INFINITY, INFINITY}, high = -low;
  for (int32_t i = 0; i < count; ++i) {
    const int32_t point = kept[i] < points.count() ? kept[i] : half.copied[kept[i] - points.count()];
    const Vector p = points.position_of(point);
    kept[i] = points.source_of(point);
    positions.set(i, p);
    low = {std::min(low.x, p.x), std::min(low.y, p.y), std::min(low.z, p.z)};
    high = {std::max(high.x, p.x), std::max(high.y, p.y), std::max(high.z, p.z)};
  }
  if (count > 0) mesh.bounds = {low, high};
  mesh.point_sources = std::move(kept);
  for (int32_t& point : mesh.corner_points) point = numbers[point];
  for (auto& edge : mesh.loose_edges) edge = {numbers[edge.first], numbers[edge.second], edge.source};
  return std::move(mesh);
}

LeanMesh finish(Half& half, const CutPoints& points) {
  return finish(half, points, points_used_by(half, points));
}

List<LeanMesh::LooseEdge> loose_edges_of(const MeshView& mesh) {
  const List<bool> is_loose(mesh.edge_count(), true), is_alone(mesh.point_count, true);
  for (const int32_t edge : mesh.topology.corner_edges()) {
    if (edge >= 0) is_loose[edge] = false;
  }
  List<LeanMesh::LooseEdge> edges;
  for_each_index(mesh.edge_count(), [&](int32_t edge) {
    const int32_t a = mesh.first_ends[edge], b = mesh.second_ends[edge];
    is_alone[a] = is_alone[b] = false;
    if (is_loose[edge]) edges.push_back({a, b, edge});
  });
  for_each_index(mesh.point_count, [&](int32_t point) {
    if (is_alone[point]) edges.push_back({point, point, -1});
  });
  return edges;
}

}  // namespace

Cut cut_mesh(const MeshView& mesh, Vector origin, Vector normal, bool caps) {
  LeanMesh lean(mesh);
  Lineage lineage(mesh);
  CutPoints points(lean, origin, normal, lineage.points);
  Cut cut;
  if (points.whole() != Across) {
    cut.halves[points.whole() == Above ? below : above] = keep_faces(mesh, mesh.topology.corner_edges(), {});
    return cut;
  }
  lean.loose_edges = loose_edges_of(mesh);
  Halves halves = cut_faces(lean, points, lineage.corners, true);
  if (caps) cut.uncapped = add_caps(halves, points, true);
  for (const int side : {below, above}) {
    const LeanMesh half = finish(halves[side], points);
    cut.halves[side] = half.as_edit(lineage);
    cut.halves[side].new_faces = half.faces.size() - halves[side].first_cap;
  }
  return cut;
}

std::optional<std::array<LeanMesh, 2>> cut_in_two(const LeanMesh& mesh, Vector origin, Vector normal,
                                                  bool caps) {
  Lineage unused;
  CutPoints points(mesh, origin, normal, unused.points);
  if (points.whole() != Across) return std::nullopt;
  Halves halves = cut_faces(mesh, points, unused.corners, true);
  if (caps) add_caps(halves, points, true);
  return std::array{finish(halves[below], points), finish(halves[above], points)};
}

std::optional<LeanMesh> cut_below(const LeanMesh& mesh, Vector origin, Vector normal, Lineage& lineage) {
  CutPoints points(mesh, origin, normal, lineage.points);
  if (points.whole() == Above) return LeanMesh();
  if (points.whole() != Across) return std::nullopt;
  Halves halves = cut_faces(mesh, points, lineage.corners, false);
  add_caps(halves, points, false);
  return points.touches() ? finish(halves[below], points)
                          : finish(halves[below], points, points_not_above(points));
}

}  // namespace scree
