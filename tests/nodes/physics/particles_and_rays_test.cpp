// Particles and rays against bodies.
#include "tests/nodes/physics/scene.hpp"

namespace scree::test {
namespace {

class WithBodies : public Scene {
 protected:
  /// `end` is the particles after some frames among the bodies, of which the first is posed by `pose`.
  void simulate(const std::string& bodies, const std::string& pose, const std::string& particles, int frames,
                const std::string& sockets = "", int threads = 0) {
    result = test::run(
        fmt::format("frames: {{end: {}}}\n", frames) +
            graph_of(
                "sim:\n  type: simulation\n"
                "  state: {world: {type: physics_world, bodies: [" +
                    bodies + "]}, end: " + particles +
                    "}\n"
                    "  nodes:\n"
                    "    posed: {type: set_attributes, geometry: $world, selection: index == 0, values: {" +
                    pose +
                    "}}\n"
                    "    stepped: {type: time_step, geometry: $posed}\n"
                    "    moved: {type: particle_step, geometry: $end}\n"
                    "  next: {world: $stepped, end: {type: particle_bounce, geometry: $moved, bodies: "
                    "$stepped" +
                    sockets + "}}",
                "sim.end"),
        {.run = {.threads = threads, .engine = GetParam()}});
  }
  std::vector<Vector> places() const { return result.attribute<Vector>("sim_end", "position"); }
};
SCREE_ON_EACH_ENGINE(WithBodies);

TEST_P(WithBodies, AThinFastBatStrikesAParticleAtRest) {
  for (const char* shape : {"{type: box_shape, size: [0.02, 1, 1]}",
                            "{type: mesh_shape, geometry: {type: box_mesh, size: [0.02, 1, 1]}}"}) {
    play(fmt::format("bat: {{type: rigid_bodies, shape: {}, motion: kinematic, position: [4.99, 0, 0], "
                     "velocity: [100, 0, 0]}}\n",
                     shape) +
         "end: {type: particle_bounce, geometry: {type: points}, bodies: $bat, delta_time: 0.1, restitution: "
         "0.5}");
    EXPECT_TRUE(is_near(of("velocity"), {150, 0, 0}, 1e-3F));
    EXPECT_TRUE(is_near(of("position"), {7.5, 0, 0}, 1e-3F));
    EXPECT_TRUE(of<bool>("hit"));
  }
}

TEST_P(WithBodies, ABladeStrikesWithTheSpeedThatItHasThere) {
  play(
      "blade: {type: rigid_bodies, shape: {type: box_shape, size: [6, 0.001, 1]}, angular_velocity: [0, 0, "
      "20]}\n"
      "end: {type: particle_bounce, geometry: {type: points, position: 'vec(2 * cos(-1), 2 * sin(-1), 0)'},\n"
      "  bodies: $blade, delta_time: 0.1, restitution: 1, friction: 0}");
  const Vector start{2 * std::cos(1.0F), -2 * std::sin(1.0F), 0}, velocity = cross({0, 0, 40}, start);
  EXPECT_TRUE(is_near(of("velocity"), velocity, 0.1F));
  EXPECT_TRUE(is_near(of("position"), start + velocity * 0.05F, 0.01F));
}

TEST_P(WithBodies, FrictionBringsAParticleToTheSpeedOfItsPlatform) {
  simulate(body("shape: {type: box_shape, size: [20, 20, 1]}, motion: kinematic"),
           "position: 'vec(time, 0, 0)'", "{type: points, position: [0, 0, 0.5]}", 25,
           ", restitution: 0, friction: 0.5");
  EXPECT_TRUE(is_near(of("velocity", "sim_end"), {1, 0, 0}, 1e-3F));
  EXPECT_NEAR(places()[0].x, 1 - 1 / g, 0.03);
  EXPECT_NEAR(places()[0].z, 0.5, 1e-3);
}

TEST_P(WithBodies, ATumblingDrumKeepsItsParticlesOnAnyNumberOfThreads) {
  // A kinematic body jumps to the pose that it has on its first step, which is that of frame 2.
  const auto tumble = [&](int threads) {
    simulate(body("shape: {type: mesh_shape, geometry: {type: box_mesh}}, motion: kinematic"),
             "position: 'vec(sin((frame - 2) / 4), 0, 0)', "
             "rotation: 'euler(11.25 * (frame - 2), 15 * (frame - 2), 0)'",
             "{type: points, count: 500, position: 'random_vector(-0.45, 0.45, 1)'}", 50, "", threads);
    return places();
  };
  const std::vector<Vector> alone = tumble(1);
  for (const Vector p : alone)
    ASSERT_LT(std::max({std::abs(p.x - std::sin(12.0F)), std::abs(p.y), std::abs(p.z)}), 0.5);
  EXPECT_TRUE(alone == tumble(2));
}

TEST_P(WithBodies, APressSqueezesParticlesOutSidewaysAndNotThroughTheFloor) {
  const std::string press = body("shape: $box, motion: kinematic, position: [0, 0, 1]");
  for (const bool on_mesh : {false, true}) {
    simulate(on_mesh ? press : press + ", $floor", "position: 'vec(0, 0, max(0.49, 1 - 2 * time))'",
             "{type: points, count: 200, position: 'random_vector(vec(-0.4, -0.4, 0), 0.4, 1)'}", 10,
             on_mesh ? ", mesh: {type: grid_mesh, size: 100}" : "");
    for (const Vector p : places()) {
      ASSERT_GE(p.z, 0);
      ASSERT_GT(std::max(std::abs(p.x), std::abs(p.y)), 0.5);
    }
  }
}

TEST_P(WithBodies, RaysSkipTriggersAndOtherGroups) {
  play(
      "pile: {type: rigid_bodies, points: {type: grid_points, counts: [1, 1, 3], spacing: 2}, shape: $ball,\n"
      "  trigger: index == 2, collision_group: index + 1}\n"
      "one: {type: raycast_bodies, geometry: $pile, origin: [0.3, 0, 9], direction: [0, 0, -1e30]}\n"
      "each: {type: raycast_bodies, geometry: $pile, collision_mask: index}\n"
      "end: {type: set_attributes, geometry: {type: points, count: 3, position: [0, 0, 9]}, values: {i@met: "
      "$each.body}}",
      "end one.position one.normal one.distance");
  EXPECT_TRUE(is_near(result.get<Vector>("one_position"), {0.3F, 0, 2.4F}, 1e-6F));
  EXPECT_TRUE(is_near(result.get<Vector>("one_normal"), {0.6F, 0, 0.8F}, 1e-6F));
  EXPECT_FLOAT_EQ(result.get<float>("one_distance"), 6.6F);
  EXPECT_EQ(result.attribute<int32_t>("end", "met"), (std::vector{-1, 0, 1}));
}

TEST_P(WithBodies, WhatIsNoBodyIsAnError) {
  EXPECT_TRUE(says(failure("end: {type: raycast_bodies, geometry: {type: box_mesh}, origin: 0}"),
                   {"has none", "rigid_bodies"}));
  EXPECT_TRUE(
      says(failure("end: {type: particle_bounce, geometry: {type: points}}"), {"'mesh' or 'bodies'"}));
  EXPECT_TRUE(
      says(failure("end: {type: raycast_bodies, origin: 0, geometry: " + body("shape: $box, scale: 0") + "}"),
           {"scale of body 0 is zero"}));
}

}  // namespace
}  // namespace scree::test
