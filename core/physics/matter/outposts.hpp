// The corners of bodies that are near matter, as points after matter's own, and the facets between them.
#pragma once

#include <unordered_map>

#include "core/physics/matter/obstacles.hpp"

namespace scree::matter {

class Outposts {
 public:
  struct Post {
    int32_t piece;
    /// From its mover's center, at the start of the world's substep.
    Quad first_arm;
    /// In each substep, if the piece deforms.
    Quad drift;
  };

  void clear(Points& points);
  /// The number among `facets` of a piece's facet, which it adds if it is new.
  int32_t add(Points& points, const Obstacles& obstacles, int32_t piece, int32_t facet);
  /// Puts the points where their bodies are at the start and the end of the substep.
  void place(Points& points, const Obstacles& obstacles, size_t first = 0) const;

  std::vector<Post> posts;
  std::vector<Facet> facets;

 private:
  std::unordered_map<uint64_t, int32_t> point_numbers_, facet_numbers_;
};

}  // namespace scree::matter
