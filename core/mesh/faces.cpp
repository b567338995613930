#include "core/mesh/faces.hpp"

#include "core/base/cancel_poll.hpp"
#include "core/base/parallel.hpp"
#include "core/mesh/cover.hpp"
#include "core/mesh/edges.hpp"

namespace scree {
namespace {

/// Sorts indices, drops those that repeat, and tells each one's place among the rest.
class Numbering {
 public:
  explicit Numbering(List<int32_t>& indices) : indices_(indices) {
    if (indices.empty()) return;
    const auto [low, high] = std::ranges::minmax(indices);
    if (size_t(high - low) > 4 * indices.size()) {
      CancelPoll poll;
      std::ranges::sort(indices, polling(poll, std::less()));
      indices.resize(std::unique(indices.begin(), indices.end()) - indices.begin());
      return;
    }
    low_ = low;
    places_ = List<int32_t>(size_t(high - low) + 1, -1);
    for (const int32_t index : indices) places_[index - low] = 0;
    indices.clear();
    for_each_index(places_.size(), [&](int32_t i) {
      if (places_[i] < 0) return;
      places_[i] = indices.count();
      indices.push_back(low_ + i);
    });
  }

  int32_t operator[](int32_t index) const {
    if (!places_.empty()) return places_[index - low_];
    return static_cast<int32_t>(std::ranges::lower_bound(indices_, index) - indices_.begin());
  }

 private:
  const List<int32_t>& indices_;
  /// Only for indices that lie close together.
  List<int32_t> places_;
  int32_t low_ = 0;
};

}  // namespace

MeshEdit flip_faces(const PlainMesh& mesh, const Array& selected) {
  MeshEdit edit;
  Sources& corners =
      edit[Domain::Corner].emplace(Sources::counting(mesh.corner_count(), mesh.corner_count()));
  corners.distinct = true;
  int32_t* order = corners.indices.data();
  parallel_for(mesh.face_count(), light_grain, [&](size_t begin, size_t end) {
    for (size_t face = begin; face < end; ++face) {
      if (selected.ints()[face] != 0)
        std::reverse(order + mesh.face_starts[face] + 1, order + mesh.face_starts[face + 1]);
    }
  });
  return edit;
}

MeshEdit triangulate_faces(const PlainMesh& mesh, const Array& selected) {
  // Each diagonal adds a face and two corners.
  const List<int32_t> diagonals_before(mesh.face_count() + 1);
  diagonals_before[0] = 0;
  for_each_index(mesh.face_count(), [&](int32_t face) {
    const auto size = static_cast<int32_t>(mesh.points_of(face).size());
    diagonals_before[face + 1] = diagonals_before[face] + (selected.ints()[face] != 0 ? size - 3 : 0);
  });
  const size_t diagonal_count = diagonals_before.back();
  MeshEdit edit;
  if (diagonal_count == 0) return edit;
  const size_t face_count = mesh.face_count() + diagonal_count,
               corner_count = mesh.corner_count() + 2 * diagonal_count;
  int32_t* counts = edit.make(builtin::corner_count, face_count);
  int32_t* points = edit.make(builtin::corner_point, corner_count);
  const Sources& faces = edit[Domain::Face].emplace(Sources{.indices = List<int32_t>(face_count)});
  const Sources& corners = edit[Domain::Corner].emplace(Sources{.indices = List<int32_t>(corner_count)});
  const List<IndexPair> diagonals(diagonal_count);

  parallel_for(mesh.face_count(), light_grain / 4, [&](size_t begin, size_t end) {
    PolygonCover cutter;
    for (size_t face = begin; face < end; ++face) {
      const auto ring = mesh.points_of(face);
      const int32_t first = mesh.face_starts[face], size = static_cast<int32_t>(ring.size());
      int32_t diagonal = diagonals_before[face];
      size_t new_face = face + diagonal, new_corner = first + 2 * size_t(diagonal);
      const auto add_face = [&](int32_t count) {
        counts[new_face] = count;
        faces.indices[new_face++] = static_cast<int32_t>(face);
      };
      const auto add_corner = [&](int32_t corner) {
        points[new_corner] = ring[corner];
        corners.indices[new_corner++] = first + corner;
      };
      if (diagonal == diagonals_before[face + 1]) {
        add_face(size);
        for (int32_t corner = 0; corner < size; ++corner) add_corner(corner);
        continue;
      }
      for (const PolygonCutter::Corners& triangle : cutter.cut(mesh.positions, ring)) {
        add_face(3);
        for (int i = 0; i < 3; ++i) {
          const int32_t from = triangle[i], to = triangle[i < 2 ? i + 1 : 0];
          add_corner(from);
          // Two triangles share a diagonal, and one of them runs along it to the higher corner.
          if (to > from + 1) diagonals[diagonal++] = {ring[from], ring[to]};
        }
      }
    }
  });
  EdgeList edges(mesh, diagonal_count);
  for (const auto [a, b] : diagonals) edges.add(a, b);
  edges.finish(mesh.point_count, edit);
  return edit;
}

MeshEdit keep_faces(const PlainMesh& mesh, const Indices& corner_edges, std::span<const int32_t> faces) {
  MeshEdit edit;
  const auto kept = [&](Domain domain) -> List<int32_t>& { return edit[domain]->indices; };
  for (const Domain domain : all_domains) edit[domain] = Sources{.distinct = true};
  for_each_index(faces.size(), [&](int32_t i) {
    kept(Domain::Face).push_back(faces[i]);
    mesh.for_each_side(faces[i], [&](int32_t corner, int32_t) {
      kept(Domain::Corner).push_back(corner);
      kept(Domain::Point).push_back(mesh.corner_points[corner]);
      if (corner_edges[corner] >= 0) kept(Domain::Edge).push_back(corner_edges[corner]);
    });
  });
  const Numbering points(kept(Domain::Point)), edges(kept(Domain::Edge));
  const auto renumber = [&](const Builtin& attribute, std::span<const int32_t> old) {
    const List<int32_t>& elements = kept(attribute.domain);
    int32_t* out = edit.make(attribute, elements.size());
    for_each_index(elements.size(), [&](int32_t i) { out[i] = points[old[elements[i]]]; });
  };
  renumber(builtin::corner_point, mesh.corner_points);
  renumber(builtin::point1, mesh.first_ends);
  renumber(builtin::point2, mesh.second_ends);
  return edit;
}

}  // namespace scree
