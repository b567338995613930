// Bodies that are all at one place stay within the run's limits.
#include "tests/nodes/physics/scene.hpp"

namespace scree::test {
namespace {

class PileUp : public Scene {
 protected:
  static std::string crowd(int count, const std::string& sockets = "") {
    return after(0.01,
                 body(fmt::format("points: {{type: points, count: {}}}, shape: $box{}", count, sockets)));
  }
  static std::string refusal(const std::string& nodes, RunOptions limits) {
    limits.engine = GetParam();
    return test::failure(graph_of(nodes, "end"), {.run = std::move(limits)});
  }
};
SCREE_ON_EACH_ENGINE(PileUp);

TEST_P(PileUp, GetsAWarningUnlessTheBodiesPassThroughEachOther) {
  play(crowd(20));
  ASSERT_EQ(result.warnings.size(), 1U);
  EXPECT_TRUE(says(result.warnings[0], {"20 bodies are at one place"}));
  for (const char* sockets : {", collision_mask: 0", ", position: [index, 0, 0]", ", motion: static"}) {
    play(crowd(20, sockets));
    EXPECT_TRUE(result.warnings.empty()) << sockets;
  }
}

TEST_P(PileUp, StopsAtTheLimitOfMemory) {
  EXPECT_TRUE(says(refusal(crowd(5000), {.max_memory = 200 << 20}),
                   {"5000 bodies are at one place", "past the limit", "`position`"}));
  // These are not at one place, and still all overlap.
  EXPECT_TRUE(
      says(refusal(crowd(600, ", scale: [9, 9, 0.1], position: 'random_vector(-4, 4, 1) * vec(1, 1, 0.01)'"),
                   {.max_memory = 30 << 20}),
           {"the world's bodies and contacts", "past the limit"}));
}

TEST_P(PileUp, StopsAtTheLimitOfTimeWithinItsOneSubstep) {
  const std::string nodes = "end: {type: time_step, substeps: 1, geometry: {type: physics_world, bodies: " +
                            body("points: {type: points, count: 1200}, shape: $box") + "}}";
  EXPECT_TRUE(says(refusal(nodes, {.timeout = 0.1}), {"'end'", "time limit"}));
}

}  // namespace
}  // namespace scree::test
