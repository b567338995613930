// Pairs of points: which are equal, and which edges they give an edited mesh.
#pragma once

#include "core/mesh/edit.hpp"
#include "core/mesh/plain_mesh.hpp"

namespace scree {

struct IndexPair {
  static IndexPair unordered(int32_t a, int32_t b) { return {std::min(a, b), std::max(a, b)}; }

  int32_t first, second;
};

/// For each pair, the index of the first that equals it. Every `first` is from 0 up to `limit`.
List<int32_t> first_equal(std::span<const IndexPair> pairs, size_t limit);

/// Collects the edges of an edited mesh. Of several between the same points the first counts, and one from a
/// point to itself does not.
class EdgeList {
 public:
  explicit EdgeList(size_t expected) {
    ends_.reserve(expected);
    sources_.reserve(expected);
  }
  /// Starts with all the edges of a mesh, which stay even where they repeat.
  EdgeList(const PlainMesh& mesh, size_t added);

  void add(int32_t a, int32_t b, int32_t source = -1) {
    if (a == b) return;
    ends_.push_back({a, b});
    sources_.push_back(source);
  }
  /// The edges added so far stay only if they are added again.
  void make_provisional() { provisional_ = ends_.size(); }
  /// The sides of faces that are given by their numbers of corners, and if there are any their sources.
  void add_sides(std::span<const int32_t> corner_counts, std::span<const int32_t> corner_points,
                 std::span<const int32_t> sources = {});

  /// Sets the edit's edges and their sources.
  void finish(size_t point_count, MeshEdit& edit) const;

 private:
  List<IndexPair> ends_;
  List<int32_t> sources_;
  size_t provisional_ = 0, final_ = 0;
};

}  // namespace scree
