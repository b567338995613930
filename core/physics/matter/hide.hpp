// The facets of some matter, in small patches and those in larger ones.
//
// Most facets that are near each other are only neighbors in a smooth sheet. Two patches that lie side by
// side at rest cannot touch while they still do so and face much the same way, which spares testing nearly
// all of those.
#pragma once

#include "core/physics/matter/fabric.hpp"
#include "core/physics/matter/facets.hpp"
#include "core/physics/matter/quad.hpp"

namespace scree::matter {

class Hide {
 public:
  struct Patch {
    /// Of the facets, or of the small patches.
    int32_t begin, end;
    int32_t part;
    /// Whether any of its points meets that part.
    bool meets_itself;
    /// The outside of a solid cannot fold over, however sharp its edges are.
    bool is_solid;
    /// The mean of its facets' first points.
    Quad rest_center{}, center{};
    Span bounds, normals;
    /// Whether any of its points has a new path.
    bool is_new;
  };
  struct Level {
    bool may_touch(int32_t a, int32_t b) const;

    bool is_small;
    std::vector<Patch> patches;
    Adjacency neighbors = neighbors_of(0, {});
  };

  /// The points go straight from one shift to another.
  struct Paths {
    std::span<const Quad> base, from, to;
  };

  explicit Hide(const Fabric& fabric);

  /// The points keep within these bounds.
  void follow(const Paths& paths, std::span<const Span> point_bounds, std::span<const uint8_t> is_new);

  std::vector<Facet> facets;
  Level small{true}, large{false};
  /// By point: the mean length of its edges, or its diameter if it has none.
  std::vector<float> spacings;
  /// Whether any of it may meet any other.
  bool meets_matter = false;

 private:
  Span normals_of(size_t facet, const Paths& paths) const;

  /// By facet: twice its area at rest.
  std::vector<float> sizes_;
};

}  // namespace scree::matter
