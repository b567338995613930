// Following a hint solves the problem.
#include "tests/nodes/physics/scene.hpp"

namespace scree::test {
namespace {

class Hints : public Scene {};
SCREE_ON_EACH_ENGINE(Hints);

TEST_P(Hints, LeadFromBodiesToAMeshThatParticlesBounceOff) {
  const std::string bounce =
      "spark: {type: points, positions: [[1, 2, 1]]}\n"
      "fallen: {type: particle_step, geometry: $spark, gravity: [0, 0, -2], delta_time: 1}\n"
      "end: {type: particle_bounce, geometry: $fallen, delta_time: 1, mesh: ";
  EXPECT_TRUE(says(failure(bounce + "$floor}"), {"has bodies but no faces", "physics_mesh"}));
  play(bounce + "{type: physics_mesh, geometry: $floor, constraints: false}}");
  EXPECT_TRUE(of<bool>("hit"));
}

}  // namespace
}  // namespace scree::test
