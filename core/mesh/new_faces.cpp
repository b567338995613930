#include "core/mesh/new_faces.hpp"

#include <numeric>

#include "core/base/parallel.hpp"
#include "core/mesh/loops.hpp"
#include "core/mesh/measure.hpp"
#include "core/mesh/precise.hpp"

namespace scree {
namespace {

/// The old corners of each group that a new corner names.
Adjacency corners_in_use(std::span<const int32_t> groups, size_t group_count, const NewFaces& faces) {
  const List<bool> is_used(group_count, false);
  for (const int32_t group : faces.corner_sources) is_used[group] = true;
  List<int32_t> corners;
  for_each_index(groups.size(), [&](int32_t corner) {
    if (is_used[groups[corner]]) corners.push_back(corner);
  });
  return Adjacency::collect(group_count, corners.size(), [&](const auto& visit) {
    for_each_index(corners.size(), [&](int32_t i) { visit(groups[corners[i]], corners[i]); });
  });
}

/// Sets the sources of the faces and their corners, as replace_faces says.
void choose_sources(const MeshView& mesh, NewFaces& faces, const Adjacency& groups) {
  // The tip of a cone must not cost the square of its faces.
  constexpr size_t most_candidates = 32;
  // Tables for all the old faces pay only if many of them are asked for.
  const bool has_tables = 8 * faces.corner_points.size() > size_t(mesh.face_count());
  const Indices corner_faces = has_tables ? mesh.topology.corner_faces() : Indices({}, 0);
  const List<Vector> normals = has_tables ? face_normals(mesh) : List<Vector>();
  const auto face_of = [&](int32_t corner) {
    return has_tables
               ? corner_faces[corner]
               : int32_t(std::ranges::upper_bound(mesh.face_starts, corner) - mesh.face_starts.begin() - 1);
  };
  const auto normal_of = [&](int32_t face) {
    return has_tables ? normals[face]
                      : normalize(precise_area(mesh.positions, mesh.points_of(face))).rounded();
  };
  const List<int32_t> starts(faces.corner_counts.size());
  std::exclusive_scan(faces.corner_counts.begin(), faces.corner_counts.end(), starts.begin(), 0);
  parallel_for(starts.size(), light_grain / 4, [&](size_t begin, size_t end) {
    for (size_t face = begin; face < end; ++face) {
      const auto points = std::span(faces.corner_points).subspan(starts[face], faces.corner_counts[face]);
      const Vector normal = normalize(precise_area(mesh.positions, points)).rounded();
      float best_of_face = -2;
      for (int32_t& source : std::span(faces.corner_sources).subspan(starts[face], points.size())) {
        const auto candidates = groups.of(std::exchange(source, -1));
        float best = -2;
        for (const int32_t corner : candidates.first(std::min(candidates.size(), most_candidates))) {
          const float agreement = dot(normal, normal_of(face_of(corner)));
          if (agreement > best) std::tie(best, source) = std::pair(agreement, corner);
        }
        if (best > best_of_face)
          std::tie(best_of_face, faces.face_sources[face]) = std::pair(best, face_of(source));
      }
    }
  });
}

}  // namespace

MeshEdit append_faces(const PlainMesh& mesh, const NewFaces& faces) {
  MeshEdit edit{.new_faces = faces.corner_counts.size()};
  const auto extend = [&](const Builtin& attribute, size_t old_size, const List<int32_t>& values,
                          const List<int32_t>& sources) {
    int32_t* all = edit.make(attribute, old_size + values.size());
    std::ranges::copy(values, all + old_size);
    edit[attribute.domain] = Sources::counting(old_size, old_size + values.size());
    std::ranges::copy(sources, edit[attribute.domain]->indices.data() + old_size);
    return all;
  };
  int32_t* counts = extend(builtin::corner_count, mesh.face_count(), faces.corner_counts, faces.face_sources);
  for_each_index(mesh.face_count(),
                 [&](int32_t face) { counts[face] = int32_t(mesh.points_of(face).size()); });
  std::ranges::copy(mesh.corner_points, extend(builtin::corner_point, mesh.corner_count(),
                                               faces.corner_points, faces.corner_sources));
  EdgeList edges(mesh, faces.corner_points.size());
  edges.add_sides(faces.corner_counts, faces.corner_points);
  edges.finish(mesh.point_count, edit);
  return edit;
}

NewFaces faces_from_indices(std::span<const Array> corners, const Array& selected) {
  NewFaces faces;
  for_each_index(selected.size(), [&](int32_t point) {
    if (selected.ints()[point] == 0) return;
    int32_t previous = corners.back().ints()[point];
    for (const Array& corner : corners) {
      const int32_t index = corner.ints()[point];
      if (size_t(index) >= selected.size()) {
        throw Error(fmt::format("point {} gives the corner {}, but the indices run from 0 to {}", point,
                                index, selected.size() - 1),
                    "leave out the points that start no face, with `selection`");
      }
      if (index != std::exchange(previous, index)) faces.add_corner(index, -1);
    }
    if (faces.corner_points.count() - faces.ended < 3) {
      throw Error(fmt::format("point {} gives a face with fewer than three different corners", point),
                  "leave out the points that start no face, with `selection`");
    }
    check_element_count(double(faces.corner_points.size()));
    faces.end_face(-1);
  });
  return faces;
}

NewFaces faces_over_holes(const MeshView& mesh, const Array& selected, size_t most_edges, size_t& unclosed) {
  const List<EdgeUse> uses = edge_uses(mesh);
  const Indices corner_faces = mesh.topology.corner_faces();
  List<IndexPair> sides;
  List<int32_t> edges;
  for_each_index(uses.size(), [&](int32_t edge) {
    // Two faces that run the same way along an edge disagree, but leave no hole.
    if (uses[edge].count % 2 == 0) return;
    const int32_t a = mesh.first_ends[edge], b = mesh.second_ends[edge];
    sides.push_back(uses[edge].net > 0 ? IndexPair{b, a} : IndexPair{a, b});
    edges.push_back(edge);
  });
  NewFaces faces;
  List<int32_t> ring;
  const auto fill = [&](std::span<const int32_t> path) {
    ring.clear();
    for (const int32_t side : path) ring.push_back(sides[side].first);
    for_each_simple_loop(ring, [&](std::span<const int32_t> places) {
      const auto is_selected = [&](int32_t place) { return selected.ints()[edges[path[place]]] != 0; };
      if (places.size() > most_edges || !std::ranges::all_of(places, is_selected)) return;
      int32_t face = -1;
      for (const int32_t place : places) {
        const int32_t corner = uses[edges[path[place]]].corners[0];
        face = corner_faces[corner];
        faces.add_corner(ring[place], mesh.corner_points[corner] == ring[place]
                                          ? corner
                                          : mesh.topology.next(face, corner));
      }
      faces.end_face(face);
    });
  };
  unclosed = for_each_closed_path(sides, [](int32_t, int32_t) { return 0.0; }, fill);
  return faces;
}

MeshEdit replace_faces(const MeshView& mesh, NewFaces faces, std::span<const int32_t> groups,
                       size_t group_count, bool keeps_loose) {
  choose_sources(mesh, faces, corners_in_use(groups, group_count, faces));
  constexpr int32_t goes = -1, stays = 0;
  const List<int32_t> new_index(mesh.point_count, keeps_loose ? stays : goes);
  const List<bool> is_loose(mesh.edge_count(), keeps_loose);
  if (keeps_loose) {
    for (const int32_t point : mesh.corner_points) new_index[point] = goes;
    for (const int32_t edge : mesh.topology.corner_edges()) {
      if (edge >= 0) is_loose[edge] = false;
    }
    for_each_index(is_loose.size(), [&](int32_t edge) {
      if (is_loose[edge]) new_index[mesh.first_ends[edge]] = new_index[mesh.second_ends[edge]] = stays;
    });
  }
  for (const int32_t point : faces.corner_points) new_index[point] = stays;

  MeshEdit edit;
  List<int32_t>& points = edit[Domain::Point].emplace(Sources{.distinct = true}).indices;
  for_each_index(mesh.point_count, [&](int32_t point) {
    if (new_index[point] == goes) return;
    new_index[point] = points.count();
    points.push_back(point);
  });
  for (int32_t& point : faces.corner_points) point = new_index[point];
  EdgeList edges(2 * faces.corner_points.size());
  for (const bool loose : {false, true}) {
    for_each_index(mesh.edge_count(), [&](int32_t edge) {
      const int32_t a = new_index[mesh.first_ends[edge]], b = new_index[mesh.second_ends[edge]];
      if (is_loose[edge] == loose && a != goes && b != goes) edges.add(a, b, edge);
    });
    if (!loose) edges.make_provisional();
  }
  edges.add_sides(faces.corner_counts, faces.corner_points);
  edges.finish(points.size(), edit);
  std::move(faces).put_in(edit);
  return edit;
}

}  // namespace scree
