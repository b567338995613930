#include <algorithm>
#include <numbers>

#include "tests/support/geometry.hpp"
#include "tests/support/graph.hpp"

namespace scree::test {
namespace {

Geometry scene_of(const std::string& example, int frame) {
  return run_file("graphs/examples/" + example + ".yaml", {.frame = frame}).get<Geometry>("scene");
}

std::vector<Vector> places_in(const Geometry& scene) {
  return values_of<Vector>(*scene.find(ComponentKind::Physics), builtin::position);
}

size_t broken_in(const Geometry& scene) {
  const std::vector<bool> enabled = values_of<bool>(*scene.find(ComponentKind::Physics), builtin::enabled);
  return std::count(enabled.begin(), enabled.end(), false);
}

TEST(Cannonball, TheWallStandsStillUntilItIsHit) {
  const Geometry waiting = scene_of("cannonball", 7), hit = scene_of("cannonball", 18);
  std::vector<Vector> start = places_in(scene_of("cannonball", 1));
  start.back() = places_in(waiting).back();
  EXPECT_TRUE(all_near(places_in(waiting), start, 1e-4F));
  EXPECT_EQ(broken_in(waiting), 0U);
  EXPECT_EQ(waiting.size(ComponentKind::Points), 0U);

  EXPECT_LT(places_in(hit).back().y, -1);
  EXPECT_GT(broken_in(hit), 10U);
  EXPECT_LT(broken_in(hit), start.size() - 10);
  EXPECT_GT(hit.size(ComponentKind::Points), 100U);
}

TEST(Chain, FollowsItsAnchorAndHoldsTogether) {
  const std::vector<Vector> places = places_in(scene_of("chain", 49));
  EXPECT_TRUE(all_near({places[0]}, {{0.6F, 0, 3.35F}}, 1e-3F));
  for (size_t link = 1; link < 12; ++link) EXPECT_NEAR(length(places[link + 1] - places[link]), 0.2, 0.01);
}

TEST(Crank, ThePistonIsWhereTheWheelsAnglePutsIt) {
  for (const int frame : {10, 19, 55}) {
    const double angle = (frame - 1) * 10 * std::numbers::pi / 180, rise = 0.25 * std::sin(angle);
    const double expected = -1.5 - 0.25 * std::cos(angle) + std::sqrt(1.1 * 1.1 - rise * rise) + 0.05;
    EXPECT_NEAR(places_in(scene_of("crank", frame))[2].x, expected, 0.01);
  }
}

TEST(Trapdoor, OpensOnlyOnceTheBallHasReachedTheTrigger) {
  const auto highest_marble = [](const std::vector<Vector>& places) {
    return std::ranges::max(std::span(places).last(108), {}, &Vector::z).z;
  };
  const std::vector<Vector> before = places_in(scene_of("trapdoor", 30)),
                            after = places_in(scene_of("trapdoor", 84));
  EXPECT_LT(before[1].x, -1.15);
  EXPECT_NEAR(before[0].z, 1.62, 0.005);
  EXPECT_GT(highest_marble(before), 1.9);
  EXPECT_LT(highest_marble(after), 1);
}

}  // namespace
}  // namespace scree::test
