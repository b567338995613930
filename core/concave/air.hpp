// The space round a mesh and in its hollows, and how far a hull reaches into it.
#pragma once

#include "core/concave/outside.hpp"
#include "core/spatial/solid.hpp"

namespace scree::concave {

/// The place that lies deepest in the air, and its distance from the mesh.
struct Excess {
  float depth = 0;
  Vector place;
};

/// How hard to look for it.
struct Search {
  /// Unless it runs out of probes, no place is deeper than this many times the floor or what it found.
  static constexpr float precision = 1.03F;

  float floor;
  int probes = 200'000;
  /// How many more it makes once it has found something above the floor.
  int probes_once_over = probes;
};

/// Round a closed mesh, the air is wherever its faces do not wind round. Round an open one, it is what can be
/// reached from outside. Immutable, so any number of threads may ask at once.
class Air {
 public:
  /// The mesh has only triangles, and a diagonal of 1.
  Air(const Component& mesh, bool is_closed, float tolerance);

  /// For an open mesh: takes out of the air what the covers over its holes shut off. `solids` are those of
  /// its islands that are closed then.
  void shut(const PlainMesh& covered, const Component& solids);

  /// The distance from the mesh, or 0 for a place that is not in the air.
  float depth_at(Vector place) const;
  /// The facets' corners must not be in the air.
  Excess excess_of(std::span<const Facet> facets, Search search, Excess known = {}) const;
  /// Also of the hollows that it encloses, and of what it leaves out.
  Excess excess_of(const Wrap& wrap, Search search) const;

 private:
  bool is_reached(Vector place, const SurfaceHit& nearest) const;
  bool is_in_solid(Vector place) const { return solid_ && solid_->contains(place); }
  void find_pockets(const Component& mesh, float tolerance);

  TriangleScene surface_;
  std::optional<Solid> solid_;
  std::optional<Outside> outside_;
  /// Places between faces that are deeper than the tolerance, the deepest first.
  std::vector<Excess> pockets_;
};

}  // namespace scree::concave
