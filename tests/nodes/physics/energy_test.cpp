// What no force changes stays the same.
#include "tests/nodes/physics/scene.hpp"

namespace scree::test {
namespace {

class Energy : public Scene {
 protected:
  Vector momentum(const std::string& output) const {
    const auto turn = of<Rotation>("rotation", output);
    return turn * (of("inertia", output) * (inverse(turn) * of("angular_velocity", output)));
  }
  float energy(const std::string& output) const {
    return dot(momentum(output), of("angular_velocity", output)) / 2;
  }
};
SCREE_ON_EACH_ENGINE(Energy);

TEST_P(Energy, ALoadAddsNoneToBounces) {
  struct Trial {
    const char *floor, *gravity, *force;
  };
  // In each, the ball falls at 10 m/s².
  for (const auto& [floor, gravity, force] :
       {Trial{"static", "0", "-20"}, Trial{"static", "-4", "-12"}, Trial{"static", "-15", "10"},
        Trial{"static", "5", "-30"}, Trial{"kinematic", "-10", "0"}}) {
    play(fmt::format(R"(
      ground: {{type: rigid_bodies, shape: $box, scale: [9, 9, 1], position: [0, 0, -0.5], motion: {}}}
      dropped: {{type: rigid_bodies, shape: $ball, position: [0, 0, 1.5], mass: 2, restitution: 1}}
      world: {{type: physics_world, bodies: [$ground, $dropped], gravity: [0, 0, {}]}}
      {})",
                     floor, gravity, then("end", "$world", fmt::format("force: [0, 0, {}]", force), 30)));
    const float speed = of("velocity").z;
    EXPECT_NEAR(of("position").z + speed * speed / 20, 1.5, 0.05) << gravity << " and " << force;
  }
}

TEST_P(Energy, AFreeTumbleKeepsItAndTheMomentum) {
  for (const char* sockets : {"scale: [0.2, 0.5, 1], angular_velocity: [1, 8, 2]",
                              "scale: [0.01, 0.012, 1], angular_velocity: [2, 1, 30]",
                              "scale: [1, 0.8, 0.05], angular_velocity: [4, -9, 6]"}) {
    play(after(0, body(fmt::format("shape: $box, {}", sockets)), "0") + "later: " + step("$end", 60),
         "end later");
    EXPECT_NEAR(energy("later") / energy("end"), 1, 1e-3) << sockets;
    EXPECT_NEAR(length(momentum("later")) / length(momentum("end")), 1, 1e-3) << sockets;
    // The angular velocity is that of the last substep, so it lags by up to the turn of one.
    const float lag = length(of("angular_velocity")) / 120;
    EXPECT_TRUE(is_near(normalize(momentum("later")), normalize(momentum("end")), lag)) << sockets;
  }
}

TEST_P(Energy, AWheelThatIsOutOfTrueKeepsItsSpeed) {
  play(after(
      10, "{type: create_constraints, kind: hinge, to: -1, geometry: " +
              body("shape: $box, scale: [0.1, 0.4, 1], rotation: [30, 40, 0], angular_velocity: [0, 0, 10]") +
              "}"));
  EXPECT_NEAR(of("angular_velocity").z, 10, 0.1);
}

TEST_P(Energy, AToppledRodGainsNone) {
  for (const char* ground : {"$floor", "$slab", "$table, $floor"}) {
    for (const char* shape : {"cylinder_shape", "capsule_shape"}) {
      for (const int tilt : {5, 12, 31}) {
        play("slab: " + body("shape: $box, scale: [30, 30, 1], position: [0, 0, -0.5], motion: static") +
             "\ntable: " + body("shape: $box, scale: [4, 4, 0.05], position: [0, 0, 0.025], mass: 20") +
             "\n" +
             after(6, fmt::format("{}, {}", ground,
                                  body(fmt::format("shape: {{type: {}, radius: 0.005, height: 0.2}}, "
                                                   "position: [0.4, 0.2, {}], rotation: [{}, 0, 0]",
                                                   shape, ground[1] == 't' ? 0.155 : 0.105, tilt)))));
        SCOPED_TRACE(fmt::format("{} on {} from {} degrees", shape, ground, tilt));
        EXPECT_NEAR(of("position").z, ground[1] == 't' ? 0.055 : 0.005, 0.002);
        // It topples along Y, so nothing sets it rolling along X.
        EXPECT_LT(length(of("velocity")), 0.1);
      }
    }
  }
}

TEST_P(Energy, ABoxKeepsItsPlaceOnATurntable) {
  play(R"(
    disc: {type: rigid_bodies, shape: {type: cylinder_shape, radius: 2, height: 0.2}, mass: 100, angular_velocity: [0, 0, 1.5]}
    driven: {type: create_constraints, geometry: $disc, kind: hinge, to: -1, motor_speed: 85.94, motor_force: 1000}
    rider: {type: rigid_bodies, shape: $box, scale: 0.2, position: [1, 0, 0.2], velocity: [0, 1.5, 0], angular_velocity: [0, 0, 1.5]}
    end: {type: time_step, geometry: {type: physics_world, bodies: [$driven, $rider]}, delta_time: 20})");
  EXPECT_NEAR(std::hypot(of("position").x, of("position").y), 1, 0.01);
}

}  // namespace
}  // namespace scree::test
