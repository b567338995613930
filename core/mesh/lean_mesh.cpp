#include "core/mesh/lean_mesh.hpp"

#include <bit>
#include <numeric>

#include "core/mesh/edges.hpp"

namespace scree {
namespace {

/// Gives the first of the added elements.
template <class T>
T* lengthen(List<T>& list, size_t count) {
  list.reserve(std::bit_ceil(list.size() + count));
  list.resize(list.size() + count);
  return list.end() - count;
}

}  // namespace

/// Works out each added element's shares once, in the order of the old elements.
class Blends::Mixer {
 public:
  explicit Mixer(const Blends& blends) : blends_(blends), known_(blends.added_.size(), {0, 0}) {}

  /// Valid until the next call.
  std::span<const Sources::Share> shares_of(int32_t element) {
    const Range range = range_of(element);
    return {shares_.data() + range.first, shares_.data() + range.end};
  }

 private:
  struct Range {
    int32_t first, end;
  };

  Range range_of(int32_t element) {
    if (element < blends_.old_count_) {
      shares_.push_back({element, 1});
      return {shares_.count() - 1, shares_.count()};
    }
    Range& known = known_[element - blends_.old_count_];
    if (known.end > 0) return known;
    const Between between = blends_.added_[element - blends_.old_count_];
    Range from = range_of(between.from), to = range_of(between.to);
    known.first = shares_.count();
    const auto next_of = [&](Range range) {
      return range.first < range.end ? shares_[range.first].index : INT32_MAX;
    };
    for (int32_t old = 0; (old = std::min(next_of(from), next_of(to))) != INT32_MAX;) {
      float weight = 0;
      if (next_of(from) == old) weight += shares_[from.first++].weight * (1 - between.t);
      if (next_of(to) == old) weight += shares_[to.first++].weight * between.t;
      shares_.push_back({old, weight});
    }
    check_element_count(double(shares_.size()));
    known.end = shares_.count();
    return known;
  }

  const Blends& blends_;
  List<Range> known_;
  List<Sources::Share> shares_;
};

Sources Blends::sources_of(std::span<const int32_t> elements) const {
  Sources sources;
  sources.indices.reserve(2 * elements.size());
  Mixer mixer(*this);
  for_each_index(elements.size(), [&](int32_t i) {
    if (elements[i] < old_count_) return sources.add(elements[i]);
    const auto [from, to, t] = added_[elements[i] - old_count_];
    if (std::max(from, to) < old_count_) return sources.add_between(from, to, t);
    sources.add(mixer.shares_of(elements[i]));
  });
  return sources;
}

LeanMesh::LeanMesh(const MeshView& mesh)
    : positions(Type::Vector, mesh.point_count),
      bounds(bounds_of(mesh)),
      point_sources(mesh.point_count),
      face_starts(mesh.face_starts.size()),
      corner_points(mesh.corner_count()),
      corners(mesh.corner_count()),
      faces(mesh.face_count()) {
  const EditView<Vector> places = positions.edit<Vector>();
  for_each_index(mesh.point_count, [&](int32_t point) { places.set(point, mesh.positions[point]); });
  std::iota(point_sources.begin(), point_sources.end(), 0);
  std::ranges::copy(mesh.face_starts, face_starts.begin());
  std::ranges::copy(mesh.corner_points, corner_points.begin());
  const Indices edges = mesh.topology.corner_edges();
  for_each_index(corners.size(), [&](int32_t corner) { corners[corner] = {corner, edges[corner]}; });
  for_each_index(faces.size(), [&](int32_t face) { faces[face] = {face, false}; });
}

void LeanMesh::add_faces(const LeanMesh& other, int32_t first, int32_t end) {
  const int32_t start = other.face_starts[first], count = other.face_starts[end] - start,
                shift = corners.count() - start;
  std::copy_n(other.corner_points.data() + start, count, lengthen(corner_points, count));
  std::copy_n(other.corners.data() + start, count, lengthen(corners, count));
  std::copy_n(other.faces.data() + first, end - first, lengthen(faces, end - first));
  int32_t* starts = lengthen(face_starts, end - first);
  for (int32_t face = first; face < end; ++face) *starts++ = other.face_starts[face + 1] + shift;
}

MeshEdit LeanMesh::as_edit(const Lineage& lineage) const {
  MeshEdit edit;
  edit[Domain::Point] = lineage.points.sources_of(point_sources);
  edit.set(builtin::position, positions);

  const std::span counts(edit.make(builtin::corner_count, faces.size()), faces.size());
  const Sources& face_sources = edit[Domain::Face].emplace(Sources{.indices = List<int32_t>(faces.size())});
  for_each_index(faces.size(), [&](int32_t face) {
    counts[face] = face_starts[face + 1] - face_starts[face];
    face_sources.indices[face] = faces[face].source;
  });

  edit.set(builtin::corner_point, corner_points);
  const List<int32_t> sources(corners.size());
  std::ranges::transform(corners, sources.begin(), &Corner::source);
  for (int32_t face = 0; face < faces.count() && !lineage.caps_follow_rims; ++face) {
    if (faces[face].is_cap) std::fill_n(&sources[face_starts[face]], counts[face], 0);
  }
  edit[Domain::Corner] = lineage.corners.sources_of(sources);

  std::ranges::transform(corners, sources.begin(), &Corner::edge);
  EdgeList edges(corners.size() + loose_edges.size());
  edges.add_sides(counts, corner_points, sources);
  for (const LooseEdge edge : loose_edges) edges.add(edge.first, edge.second, edge.source);
  edges.finish(point_sources.size(), edit);
  return edit;
}

}  // namespace scree
