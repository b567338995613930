#include "core/concave/islands.hpp"

#include "core/mesh/cover.hpp"
#include "core/mesh/measure.hpp"
#include "core/mesh/mesh.hpp"
#include "core/mesh/new_faces.hpp"

namespace scree::concave {
namespace {

/// All the points of a face must have the same owner.
std::vector<Chunk> split_by(const LeanMesh& mesh, std::span<const int32_t> owners, size_t count,
                            bool is_solid) {
  std::vector<Chunk> chunks(count);
  const List<int32_t> numbers(owners.size());
  for_each_index(owners.size(), [&](int32_t point) {
    List<int32_t>& sources = chunks[owners[point]].mesh.point_sources;
    numbers[point] = sources.count();
    sources.push_back(point);
  });
  for_each_index(mesh.faces.size(), [&](int32_t face) {
    LeanMesh& own = chunks[owners[mesh.points_of(face)[0]]].mesh;
    for (const int32_t point : mesh.points_of(face)) own.add_corner(numbers[point], {0, -1});
    own.end_face(mesh.faces[face]);
  });
  for (Chunk& chunk : chunks) {
    chunk.mesh.positions = gather(mesh.positions, chunk.mesh.point_sources);
    chunk.mesh.bounds = bounds_of(chunk.mesh.plain());
    chunk.is_solid = is_solid;
  }
  return chunks;
}

void cover_harmless_holes(Component& mesh, const Air& air, Search search) {
  const MeshView view(mesh);
  size_t unclosed = 0;
  const NewFaces covers = faces_over_holes(view, Array::filled(view.edge_count(), true), SIZE_MAX, unclosed);
  NewFaces kept;
  PolygonCover cutter;
  std::vector<Facet> facets;
  for (size_t start = 0; const int32_t size : covers.corner_counts) {
    const auto ring = std::span(covers.corner_points).subspan(std::exchange(start, start + size), size);
    const auto triangles = cutter.cut(view.positions, ring);
    facets.clear();
    for (const auto& [a, b, c] : triangles)
      facets.push_back({view.positions[ring[a]], view.positions[ring[b]], view.positions[ring[c]]});
    if (air.excess_of(facets, search).depth > search.floor) continue;
    for (const PolygonCutter::Corners& triangle : triangles) {
      for (const int32_t corner : triangle) kept.add_corner(ring[corner], -1);
      kept.end_face(-1);
    }
  }
  if (!kept.corner_counts.empty()) apply(append_faces(view, kept), mesh);
}

}  // namespace

std::vector<Chunk> solids_and_shells(Component mesh, bool is_closed, Air& air, Search search) {
  if (!is_closed) cover_harmless_holes(mesh, air, search);
  const MeshView view(mesh);
  const Islands islands = find_islands(view);
  const List<int32_t> is_open(islands.count, 0), owners(view.point_count);
  const List<EdgeUse> uses = edge_uses(view);
  for_each_index(uses.size(), [&](int32_t edge) {
    if (uses[edge].net != 0) is_open[islands.numbers.ints()[view.first_ends[edge]]] = 1;
  });
  for_each_index(owners.size(),
                 [&](int32_t point) { owners[point] = is_open[islands.numbers.ints()[point]]; });
  std::vector<Chunk> chunks = split_by(LeanMesh(view), owners, 2, false);
  chunks[0].is_solid = true;
  if (!is_closed) {
    const LeanMesh& solids = chunks[0].mesh;
    const std::vector corners(solids.corner_points.begin(), solids.corner_points.end());
    air.shut(view,
             make_mesh(solids.positions, Array::filled(solids.faces.size(), int32_t{3}), Array::of(corners)));
  }
  std::erase_if(chunks, [](const Chunk& chunk) { return chunk.mesh.faces.empty(); });
  return chunks;
}

std::vector<Chunk> islands_of(const Chunk& chunk) {
  constexpr int32_t most = 24;
  const LeanMesh& mesh = chunk.mesh;
  PlainMesh linked = mesh.plain();
  const List<int32_t> firsts(mesh.corners.size());
  for_each_index(mesh.faces.size(), [&](int32_t face) {
    std::fill_n(&firsts[mesh.face_starts[face]], mesh.points_of(face).size(), mesh.points_of(face)[0]);
  });
  linked.first_ends = firsts;
  linked.second_ends = mesh.corner_points;
  const Islands islands = find_islands(linked);
  if (islands.count < 2 || islands.count > most) return {};
  std::vector<double> volumes(islands.count);
  for_each_index(chunk.is_solid ? mesh.faces.size() : 0, [&](int32_t face) {
    const auto points = mesh.points_of(face);
    volumes[islands.numbers.ints()[points[0]]] +=
        dot(precise_area(linked.positions, points), linked.positions[points[0]]) / 3;
  });
  constexpr double noise = 1e-7;
  if (std::ranges::min(volumes) < -noise && std::ranges::max(volumes) > noise) return {};
  std::vector<Chunk> chunks = split_by(mesh, islands.numbers.ints(), islands.count, chunk.is_solid);
  std::erase_if(chunks, [](const Chunk& island) { return island.mesh.faces.empty(); });
  return chunks;
}

}  // namespace scree::concave
