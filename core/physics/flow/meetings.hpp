// Where particles meet other matter, as balls: cloth, rope, soft bodies, and the particles of other swarms.
#pragma once

#include "core/physics/flow/swarm.hpp"
#include "core/physics/matter/simulation.hpp"

namespace scree::matter {

class Meetings {
 public:
  /// A swarm, and how far its particles may go before the next search.
  struct Party {
    Swarm* swarm;
    Span bounds;
    float travel;
    bool is_wet;
  };

  void clear();
  void add(const Party& first, const Party& second);
  /// For that many substeps.
  void add(const Party& party, const Cloths& cloths, int substeps);
  /// Changes the particles' velocities and the cloths' moves.
  void solve(const std::optional<Cloths>& cloths, float duration);

 private:
  /// What a contact has done in this substep.
  struct Impulse {
    /// Returns the change. `slip` is the first's move against the second's, and `give` how far a unit impulse
    /// parts them.
    Quad solve(Quad normal, float gap, Quad slip, float give, float duration);

    Quad drag{};
    float push = 0, friction;
  };
  struct OnBall {
    Impulse impulse;
    int32_t first, second;
  };
  struct NearFacet {
    Corners points;
    int32_t particle;
    float thickness, friction;
  };
  struct OnFacet {
    Impulse impulse;
    /// The fourth number of the normal is the gap.
    Quad normal, weights;
    Corners points;
    int32_t particle;
  };
  /// Of one chunk.
  struct Patch {
    std::vector<NearFacet> near;
    std::vector<OnFacet> contacts;
  };
  struct Balls {
    Swarm *first, *second;
    /// How far they sink into each other. A grain would otherwise displace more liquid than its volume, and
    /// float.
    float softness;
    std::vector<OnBall> contacts;
  };
  struct Facets {
    Swarm* swarm;
    std::vector<Patch> patches;
  };

  static void find_contacts(Facets& all, const Points& points, float duration);

  std::vector<Balls> balls_;
  std::vector<Facets> facets_;
};

}  // namespace scree::matter
