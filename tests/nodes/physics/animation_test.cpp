// Clips, as read_geometry plays them for a simulation.
#include "tests/nodes/physics/scene.hpp"

namespace scree::test {
namespace {

const std::string walker = "type: read_geometry, path: graphs/data/walker.glb";

TEST(Clips, AFileIsReadOnceForAllFrames) {
  for (const std::string sockets : {"", ", animation: walk", ", animation: $clip"}) {
    int reads = 0;
    const FileResolver count = [&](const std::string& path) {
      reads += int(path.ends_with(".glb"));
      return std::nullopt;
    };
    run("frames: {end: 9}\ninputs: {clip: {type: string, default: none}}\nnodes:\n  figure: {" + walker +
            sockets +
            "}\n  sim: {type: simulation, state: {g: empty}, next: {g: $figure}}\noutputs: {g: $sim.g}",
        {.run = {.resolver = count}});
    EXPECT_GE(reads, 1);
    EXPECT_LE(reads, sockets == ", animation: $clip" ? 2 : 1) << sockets;
  }
}

TEST(Clips, FaultsNameTheNode) {
  const auto fault = [](const std::string& sockets) {
    return failure("nodes: {figure: {" + walker + sockets + "}}\noutputs: {g: $figure}");
  };
  EXPECT_TRUE(says(fault(", animation: run"), {"figure", "no clip 'run', only 'walk'"}));
  EXPECT_TRUE(says(fault(", animation: walk, at: .nan"), {"figure", "finite"}));
  EXPECT_TRUE(says(fault(", loop: true"), {"'animation' is not given"}));
}

TEST(Clips, TheWalkersPlantedFeetMoveBackAtItsGroundSpeed) {
  for (int step = 0; step < 20; ++step) {
    const Result result = run(fmt::format("outputs: {{g: {{{}, animation: walk, loop: true, at: {}}}}}",
                                          walker, 0.013 + 0.1 * step));
    const std::vector<Vector> places = result.attribute<Vector>("g", "position");
    const auto lowest = std::ranges::min_element(places, {}, &Vector::z);
    EXPECT_NEAR(lowest->z, 0, 0.002);
    EXPECT_NEAR(result.attribute<Vector>("g", "velocity")[lowest - places.begin()].x, -1.2, 0.1) << step;
    EXPECT_NEAR(std::ranges::max(places, {}, &Vector::z).z, 1.78, 0.05);
  }
}

}  // namespace
}  // namespace scree::test
