#include <gtest/gtest.h>

#include "tests/support/graph.hpp"

namespace scree::test {
namespace {

/// The longest that a vector gets, over many random directions $a and $b and rotations $r.
float longest(const std::string& vector) {
  return run(R"yaml(
nodes:
  a: normalize(random_vector(-1, 1, 1))
  b: normalize(random_vector(-1, 1, 2))
  r: random_rotation(3)
  x: vec(1, 0, 0)
  z: vec(0, 0, 1)
  v: )yaml" + vector +
             R"yaml(
  all: {type: statistic, geometry: {type: points, count: 5000}, value: length($v)}
outputs: {longest: $all.max})yaml")
      .get<float>("longest");
}

TEST(Align, TurnsTheAxisOntoTheDirectionAboutWhatIsSquareToBoth) {
  EXPECT_LT(longest("align(2 * $a, 3 * $b) * $a - $b"), 1e-4);
  EXPECT_LT(longest("align($a, $b) * cross($a, $b) - cross($a, $b)"), 1e-5);
  EXPECT_LT(longest("align($a, 0) * $b + align(0, $a) * $b + align($a, $a) * $b - 3 * $b"), 1e-5);
}

TEST(Align, MakesAHalfTurn) {
  for (const std::string to : {"(-$a)", "(-3 * $a)", "(1e-3 * $b - $a)", "(1e-6 * $b - $a)"}) {
    EXPECT_LT(longest("align($a, " + to + ") * $a - normalize(" + to + ")"), 1e-4) << to;
  }
  EXPECT_LT(longest("align($z, -$z) * $z + $z"), 1e-6);
}

TEST(LookAt, PointsXForwardAndKeepsZUp) {
  EXPECT_LT(longest("look_at(2 * $a, $b) * $x - $a"), 1e-4);
  EXPECT_LT(longest("look_at($a, 2 * $b) * $z - normalize($b - $a * dot($a, $b))"), 1e-4);
  EXPECT_LT(longest("look_at($a, $a) * $b - align($x, $a) * $b"), 1e-6);
  EXPECT_LT(longest("look_at(0, $a) * $b - $b"), 1e-6);
}

TEST(ToEuler, UndoesEuler) {
  EXPECT_LT(longest("to_euler(euler($a * vec(179, 85, 179))) - $a * vec(179, 85, 179)"), 1e-3);
  EXPECT_LT(longest("euler(to_euler($r)) * $a - $r * $a"), 1e-5);
  for (const std::string pitch : {"90", "-90", "89.999"}) {
    const std::string locked = "euler(180 * $a.x, " + pitch + ", 180 * $a.z)";
    EXPECT_LT(longest("euler(to_euler(" + locked + ")) * $b - " + locked + " * $b"), 1e-5) << pitch;
  }
}

}  // namespace
}  // namespace scree::test
