// Finds the points, triangles and edges that may touch in the next few substeps.
//
// It supposes that each point keeps its velocity, give or take a margin, and searches again round those that
// have not.
#pragma once

#include "core/physics/matter/hide.hpp"
#include "core/physics/matter/kernels.hpp"
#include "core/physics/matter/outposts.hpp"

namespace scree::matter {

/// Pairs of one kind. A pair's value is the distance that the two keep.
struct PairList {
  void add(const Pairs::Element& pair) {
    if (size % batch_size == 0) batches.emplace_back();
    batches.back().set(size++ % batch_size, pair);
  }
  /// Those with a point whose flag is set.
  void remove_with(std::span<const uint8_t> is_gone);
  void clear() {
    batches.clear();
    size = 0;
  }
  Pairs::Element operator[](size_t i) const { return batches[i / batch_size][i % batch_size]; }
  /// How many of a pair's points belong to the first of the two.
  size_t split() const { return kind == PairKind::Edges ? 2 : 1; }

  PairKind kind;
  std::vector<Pairs> batches;
  size_t size = 0;
};

class PairSearch {
 public:
  explicit PairSearch(const Fabric& fabric);

  /// Whether anything can be found among these obstacles.
  bool is_needed(const Obstacles& obstacles) const;
  /// Makes the lists cover the points' moves in this substep. Returns whether it changed them.
  bool update(Points& points, const Obstacles& obstacles);
  /// At the start of the world's substep.
  void forget(Points& points);

  std::span<const Facet> facets() const { return hide_.facets; }

  /// Two for each task, whose number does not depend on the threads.
  std::vector<PairList> lists;
  Outposts outposts;

 private:
  class Finder;
  /// A small patch, and a body's facet near it.
  struct Hit {
    int32_t patch, piece, facet;
  };

  bool find_strays(const Points& points, int done);
  void start_over(Points& points, const Obstacles& obstacles);
  void search(Points& points, const Obstacles& obstacles);
  void plan_paths(const Points& points, int done, size_t begin);
  void find_hits(const Obstacles& obstacles, size_t begin, size_t end, std::vector<Hit>& hits) const;
  bool needs_facets(const Piece& piece) const;

  const Fabric& fabric_;
  Hide hide_;
  /// The largest ball that could pass far between the points.
  float roundest_ = 0;
  /// The substeps that the lists are for, and the one at which they were last made whole.
  int first_ = 0, end_ = 0, origin_ = 0;
  /// The common motion in each, which the bounds leave out.
  Quad common_{};
  /// By point: its shifts at the start and the end of them, and its place at rest.
  Quads first_shifts_, last_shifts_, rests_;
  std::vector<Span> bounds_;
  std::vector<float> radii_, margins_;
  /// By point: whether the search in hand has given it a new path.
  std::vector<uint8_t> is_new_;
};

}  // namespace scree::matter
