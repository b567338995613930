// Ropes and stitches. A rope may carry thousands of times its own mass, which no iteration would pass along
// it, so each chain of edges is solved directly.
#pragma once

#include "core/physics/matter/fabric.hpp"
#include "core/physics/matter/points.hpp"

namespace scree::matter {

/// The threads, end to end. Where several meet, a chain goes straight on. None comes to a point twice.
std::vector<std::vector<Fabric::Edge>> chains_of(const Fabric& fabric);

class Ropes {
 public:
  explicit Ropes(const Fabric& fabric);

  void solve(Points& points, float duration);
  /// The ends of the stitches that have carried more than they hold since the last call, which was this long
  /// ago.
  std::vector<IndexPair> take_broken_stitches(float time);

 private:
  struct Chain {
    /// One more than there are lengths.
    std::vector<int32_t> points;
    std::vector<float> lengths, compliances;
  };
  struct Stitch {
    Fabric::Stitch given;
    Quad impulse{};
  };
  struct Workspace;

  static void solve(const Chain& chain, Points& points, double duration, Workspace& work);

  /// Those of one list may share points.
  std::vector<std::vector<Chain>> tasks_;
  std::vector<Stitch> stitches_;
};

}  // namespace scree::matter
