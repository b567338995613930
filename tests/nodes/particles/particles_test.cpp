#include <gtest/gtest.h>

#include <algorithm>

#include "core/geometry/neighbors.hpp"
#include "tests/support/graph.hpp"

namespace scree {
namespace {

TEST(Selection, PinsParticlesAndLetsThemThrough) {
  const test::Result result = test::run(R"(
nodes:
  three: {type: grid_points, counts: [3, 1, 1], origin: [0, 0, 1]}
  moved: {type: particle_step, geometry: $three, delta_time: 1, gravity: [0, 0, -2], selection: index > 0}
  floor: {type: grid_mesh, size: 9}
outputs:
  p: {type: particle_bounce, geometry: $moved, mesh: $floor, delta_time: 1, restitution: 1, selection: index < 2})");
  const std::vector<Vector> positions = result.attribute<Vector>("p", "position");
  EXPECT_EQ(positions[0].z, 1);
  EXPECT_NEAR(positions[1].z, 1, 1e-3);
  EXPECT_EQ(positions[2].z, -1);
  EXPECT_EQ(result.attribute<bool>("p", "hit"), (std::vector<bool>{false, true, false}));
}

TEST(ParticleStep, AppliesAForceOnceAndCopiesNothing) {
  const test::Result result = test::run(R"(
nodes:
  p: {type: set_attributes, geometry: {type: points, count: 2}, values: {mass: 4 * index, force: [8, 0, 0]}}
  once: {type: particle_step, geometry: $p, delta_time: 0.5, gravity: [0, 0, -2]}
outputs:
  p: {type: particle_step, geometry: $once, delta_time: 0.5, gravity: [0, 0, -2]}
)");
  EXPECT_EQ(result.attribute<Vector>("p", "velocity"), (std::vector<Vector>{{0, 0, -2}, {1, 0, -2}}));
  EXPECT_EQ(result.attribute<Vector>("p", "position"), (std::vector<Vector>{{0, 0, -1.5}, {1, 0, -1.5}}));
  EXPECT_EQ(result.attribute<float>("p", "age")[1], 1);
  EXPECT_EQ(result.bytes_copied, 0);
}

TEST(ParticleStep, AStepOfNoLengthStillClearsTheForce) {
  const test::Result result = test::run(R"(
outputs:
  p: {type: particle_step, delta_time: 0, geometry: {type: apply_force_field, geometry: {type: points}, force: 5}}
)");
  EXPECT_EQ(result.attribute<Vector>("p", "force")[0], Vector{});
  EXPECT_EQ(result.attribute<Vector>("p", "velocity")[0], Vector{});
}

TEST(ParticleStep, WarnsOfGeometryWithoutParticlesButNotOfEmptyGeometry) {
  EXPECT_EQ(test::run("outputs: {p: {type: particle_step, geometry: {type: box_mesh}}}").warnings.size(), 1);
  EXPECT_EQ(test::run("outputs: {p: {type: particle_step, geometry: empty}}").warnings.size(), 0);
}

constexpr const char* chain = R"(
nodes:
  cloud:
    type: set_attributes
    geometry: {type: points, count: 101, position: [index * 37 % 101, 0, 0]}
    values: {i@was: index, name: "p${index}"}
  chain: {type: add_edges, geometry: $cloud, to: index + 1, selection: index < 100}
)";

TEST(ParticleCollision, SortsEveryAttributeAndEdge) {
  const test::Result result = test::run(std::string(chain) + R"(
  hits: {type: particle_collision, geometry: $chain, radius: 0.5}
outputs: {p: $hits}
)");
  const auto was = result.attribute<int32_t>("p", "was");
  EXPECT_EQ(result.attribute<int32_t>("p", "original_index"), was);
  EXPECT_EQ(result.attribute<int32_t>("p", "id"), was);
  const auto first = result.attribute<int32_t>("p", "point1", Domain::Edge);
  const auto second = result.attribute<int32_t>("p", "point2", Domain::Edge);
  ASSERT_EQ(first.size(), 100);
  for (int i = 0; i < 100; ++i) {
    EXPECT_EQ(result.array("p", "position").view<Vector>()[i].x, i);
    EXPECT_EQ(result.array("p", "name").text(i), "p" + std::to_string(was[i]));
    EXPECT_EQ(was[first[i]], i);
    EXPECT_EQ(was[second[i]], i + 1);
  }
}

TEST(ParticleCollision, ListsServeSumsUnsortedAndFromAQuery) {
  const test::Result result = test::run(std::string(chain) + R"(
  unsorted: {type: particle_collision, geometry: $cloud, radius: 1, sort: false, include_self: false}
  probes: {type: points, positions: [[50.2, 9, 0], [-5, 9, 0], [0, 9, 0]]}
  asked: {type: particle_collision, geometry: $cloud, query: $probes, radius: 1, coordinates: position.x}
outputs:
  p: {type: set_attributes, geometry: $unsorted, values: {f@x: 'neighbor_mean($unsorted.neighbors, other.position.x)'}}
  q: {type: set_attributes, geometry: $probes, values: {f@x: 'neighbor_sum($asked.neighbors, other.position.x)'}}
)");
  const auto means = result.attribute<float>("p", "x");
  for (int i = 0; i < 101; ++i) EXPECT_EQ(means[i], std::clamp(i * 37 % 101, 1, 99));
  EXPECT_EQ(result.attribute<float>("q", "x"), (std::vector<float>{101, 0, 1}));
}

TEST(ParticleCollision, WarnsOfCutRowsOnceARunUnlessToldNotTo) {
  for (const std::string warn : {"true", "false"}) {
    const test::Result result = test::run(R"(
frames: {end: 4}
nodes:
  sim:
    type: simulation
    state: {cut: 0}
    nodes:
      hits: {type: particle_collision, geometry: {type: points, count: frame + 2}, radius: 1, max_collisions: 3, warn: )" +
                                          warn + R"(}
    next: {cut: $cut + $hits.truncated}
outputs: {cut: $sim.cut}
)");
    EXPECT_EQ(result.get<int32_t>("cut"), 4 + 5 + 6);
    EXPECT_EQ(result.warnings.size(), warn == "true" ? 1 : 0);
  }
}

TEST(ParticleCollision, EmptyGeometryHasNoRows) {
  const test::Result result = test::run(R"(
nodes: {hits: {type: particle_collision, geometry: empty, radius: 1, batch: index}}
outputs: {n: $hits.neighbors}
)");
  EXPECT_EQ(result.get<Shared<Neighbors>>("n")->row_count(), 0);
}

TEST(ParticleNodes, ErrorsNameTheNode) {
  const std::string search = "type: particle_collision, geometry: $cloud, ";
  for (const auto& [node, message] : std::vector<std::pair<std::string, std::string>>{
           {search + "radius: 0", "radius must be positive"},
           {search + "radius: -1", "radius must be positive"},
           {search + "radius: 1e30", "outside the range"},
           {search + "radius: 1, max_collisions: 0", "max_collisions must be positive"},
           {search + "radius: 1, max_grid_dim: 0", "max_grid_dim must be positive"},
           {search + "radius: 1, coordinates: [0, 0, 0, 0, 0, 0, 0, 0, 0]", "1 to 8"},
           {search + "radius: 1, coordinates: (index == 7) * 1e30 * 1e30", "point 7 is not finite"},
           {search + "radius: 1, query: {type: points, position: 1e30 * 1e30}",
            "query point 0 is not finite"},
           {"type: set_attributes, geometry: $cloud, values: {i@n: neighbor_count($hits.neighbors)}",
            "neighbor list"},
           {"type: particle_step, geometry: $cloud, delta_time: -1", "delta_time must be"},
           {"type: particle_bounce, geometry: $cloud, mesh: $cloud", "no faces"},
           {"type: particle_bounce, geometry: $cloud, mesh: empty, friction: -1", "friction must be"},
       }) {
    const std::string error =
        test::failure(std::string(chain) + "  hits: {" + search + "radius: 1}\n  culprit: {" + node +
                      "}\noutputs: {p: $culprit}\n");
    EXPECT_NE(error.find(message), std::string::npos) << node << "\n" << error;
    EXPECT_NE(error.find("culprit"), std::string::npos) << error;
  }
}

TEST(SurfaceQueries, AreSingleForOneRayAndFieldsForMany) {
  const test::Result result = test::run(R"(
nodes:
  box: {type: box_mesh, size: 2}
  one: {type: raycast, mesh: $box, origin: [5, 0.5, 0], direction: [-1e-30, 0, 0]}
  near: {type: nearest_surface, mesh: $box, origin: [4, 5, 0]}
  nothing: {type: raycast, mesh: empty, origin: 1}
  many: {type: raycast, mesh: $box, length: 2.5}
outputs:
  position: $one.position
  normal: $one.normal
  distance: $near.distance
  nothing: $nothing
  p:
    type: set_attributes
    geometry: {type: points, positions: [[0, 0, 3], [0, 0, 4], [2, 0, 3], [0, 0, 0]]}
    values: {b@hit: $many, f@distance: $many.distance, position: $many.position}
)");
  EXPECT_EQ(result.get<Vector>("position"), (Vector{1, 0.5, 0}));
  EXPECT_EQ(result.get<Vector>("normal"), (Vector{1, 0, 0}));
  EXPECT_EQ(result.get<float>("distance"), 5);
  EXPECT_FALSE(result.get<bool>("nothing"));
  EXPECT_EQ(result.attribute<bool>("p", "hit"), (std::vector{true, false, false, true}));
  EXPECT_EQ(result.attribute<float>("p", "distance"), (std::vector<float>{2, 0, 0, 1}));
  EXPECT_EQ(result.attribute<Vector>("p", "position"),
            (std::vector<Vector>{{0, 0, 1}, {0, 0, 4}, {2, 0, 3}, {0, 0, -1}}));
}

TEST(ParticleBounce, BouncesOnlyThoseThatMetTheMesh) {
  const test::Result result = test::run(R"(
nodes:
  p: {type: set_attributes, geometry: {type: points, positions: [[0, 0, 1], [5, 0, 1]]}, values: {velocity: [0, 0, -96]}}
outputs:
  p: {type: particle_bounce, geometry: {type: particle_step, geometry: $p, gravity: 0}, mesh: {type: grid_mesh}}
)");
  EXPECT_EQ(result.attribute<bool>("p", "hit"), (std::vector{true, false}));
  EXPECT_NEAR(result.attribute<Vector>("p", "position")[0].z, 0.9, 1e-4);
  EXPECT_NEAR(result.attribute<Vector>("p", "velocity")[0].z, 28.8, 1e-4);
  EXPECT_NEAR(result.attribute<Vector>("p", "position")[1].z, -3, 1e-5);
}

}  // namespace
}  // namespace scree
