#include "core/mesh/primitives.hpp"
#include "tests/core/io/fixture.hpp"

namespace scree::test {
namespace {

class Usd : public Files {
 protected:
  /// How many time samples the property has.
  size_t samples_of(const std::string& file, const std::string& name) const {
    const std::string text = contents(file);
    const size_t start = text.find(" " + name + ".timeSamples");
    if (start == std::string::npos) return 0;
    return std::ranges::count(text.substr(start, text.find('}', start) - start), ':');
  }
  static Geometry moving(Component component, Vector velocity) {
    component.points().set("velocity", Array::filled(component.points().size(), velocity));
    return Geometry(std::move(component));
  }
};

TEST_F(Usd, ABodysVelocityIsThatOfItsPivot) {
  // The center lies 2 m along y, so a spin of 3 rad/s swings the pivot along x, and pulls it to the center.
  Component bodies = bodies_at({{}, {}});
  bodies.points().set("center_of_mass", Array::filled(2, Vector{0, -2, 0}));
  bodies.points().set("rotation", Array::filled(2, Rotation{0, 0, 1, 0}));
  bodies.points().set("angular_velocity", Array::filled(2, Vector{0, 0, 3}));
  bodies.points().set("motion", Array::of(std::vector<std::string>{"dynamic", "static"}));
  write("a.usda", {moving(bodies, {1, 2, 3})});
  std::string text = contents("a.usda");
  for (size_t at = 0; (at = text.find("-0")) != std::string::npos;) text.erase(at, 1);
  EXPECT_TRUE(mentions(text, " velocities = [(7, 2, 3), (0, 0, 0)]"));
  EXPECT_TRUE(mentions(text, " accelerations = [(0, 18, 0), (0, 0, 0)]"));
}

TEST_F(Usd, SpeedsHaveTheTimeSamplesOfThePoses) {
  const Vector up{0, 0, 1};
  const std::vector<Geometry> bodies{moving(bodies_at({{}}), up), moving(bodies_at({up}), up)};
  write("bodies.usda", bodies);
  write("bodies#.usda", bodies);
  for (const char* name : {"positions", "velocities", "orientations", "orientationsf", "angularVelocities"}) {
    EXPECT_EQ(samples_of("bodies.usda", name), 2U) << name;
    EXPECT_EQ(samples_of("bodies2.usda", name), 1U) << name;
  }
  write("points.usda", {moving(points_at({{}}), up), moving(points_at({up}), up)});
  write("mesh.usda", {moving(make_box({1, 1, 1}), up), moving(make_box({1, 1, 2}), up)});
  for (const char* file : {"points.usda", "mesh.usda"}) EXPECT_EQ(samples_of(file, "velocities"), 2U) << file;
  write("still.usda", {bodies[0], bodies[0]});
  EXPECT_EQ(samples_of("still.usda", "positions") + samples_of("still.usda", "velocities"), 0U);
}

}  // namespace
}  // namespace scree::test
