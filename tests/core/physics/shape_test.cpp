#include <gtest/gtest.h>

#include <algorithm>
#include <numbers>

#include "core/physics/rigid/hull.hpp"
#include "core/physics/rigid/mass.hpp"
#include "tests/support/geometry.hpp"
#include "tests/support/properties.hpp"

namespace scree {
namespace {

using Kind = Shape::Kind;
constexpr double pi = std::numbers::pi;

Vector inertia_of(const Shape& shape) {
  physics::MassValues values{};
  values.follow(physics::Solid(shape), 1, {1, 1, 1});
  return values.inertia;
}

TEST(Solid, HasTheTextbookVolumeAndInertia) {
  const Shape sphere({{Kind::Sphere, {2, 2, 2}}}), cylinder({{Kind::Cylinder, {2, 2, 3}}});
  EXPECT_NEAR(physics::Solid(sphere).volume, 4 * pi / 3, 1e-9);
  EXPECT_FLOAT_EQ(inertia_of(sphere).x, 0.4F);
  EXPECT_NEAR(physics::Solid(cylinder).volume, 3 * pi, 1e-9);
  EXPECT_FLOAT_EQ(inertia_of(cylinder).x, (3 + 9) / 12.0F);
  EXPECT_FLOAT_EQ(inertia_of(cylinder).z, 0.5F);
}

TEST(Solid, OfATurnedCapsuleAndABoxMatchesASumOverAGrid) {
  const Rotation turn = normalize(Rotation{0.3F, 0.1F, 0.2F, 1});
  const Shape shape({{.kind = Kind::Capsule, .size = {1, 1, 2}, .translation = {0, 0, 1}, .rotation = turn},
                     {.kind = Kind::Box, .size = {1, 2, 0.5F}, .translation = {0.5F, 0, -0.75F}}});
  constexpr int cells = 80;
  const auto at = [](int cell) { return (cell + 0.5F) * 4 / cells - 2; };
  std::vector<Vector> inside;
  for (int i = 0; i < cells * cells * cells; ++i) {
    const Vector p{at(i % cells), at(i / cells % cells), at(i / cells / cells)},
        q = inverse(turn) * (p - Vector{0, 0, 1});
    const bool in_box = p.x > 0 && p.x < 1 && std::abs(p.y) < 1 && p.z > -1 && p.z < -0.5F;
    if (in_box || length(q - Vector{0, 0, std::clamp(q.z, -0.5F, 0.5F)}) < 0.5F) inside.push_back(p);
  }
  const physics::Solid solid(shape);
  EXPECT_NEAR(solid.volume, inside.size() * std::pow(4.0 / cells, 3), 0.01);
  for (int a = 0; a < 3; ++a) {
    double mean = 0, product = 0;
    const int b = (a + 1) % 3;
    for (const Vector p : inside) {
      mean += p[a] / double(inside.size());
      product += (p[a] - solid.center[a]) * (p[b] - solid.center[b]) / double(inside.size());
    }
    EXPECT_NEAR(solid.center[a], mean, 0.005);
    EXPECT_NEAR(solid.spread[3 * a + b], product, 0.005);
  }
}

TEST(Hull, OfAGridIsItsEightCornersAndWeighsLikeTheBox) {
  std::vector<Vector> points;
  for (int i = 0; i < 125; ++i)
    points.push_back(Vector{float(i % 5), float(i / 5 % 5), std::floor(i / 25.0F)} *
                     Vector{0.25F, 0.5F, 0.75F});
  const Shape hull({hull_part(points)});
  EXPECT_EQ(hull.parts[0].points.size(), 8U);
  EXPECT_NEAR(physics::Solid(hull).volume, 6, 1e-9);
  EXPECT_NEAR(physics::Solid(hull).center[2], 1.5, 1e-9);
  EXPECT_FLOAT_EQ(inertia_of(hull).x, 13 / 12.0F);
}

TEST(Hull, OfAFineSphereKeepsFewCornersAndLosesLittle) {
  test::Dice dice(1);
  std::vector<Vector> points(20000);
  for (Vector& point : points) point = normalize(dice.vector(1));
  const Shape hull({hull_part(points)});
  EXPECT_LE(hull.parts[0].points.size(), 256U);
  EXPECT_GT(physics::Solid(hull).volume, 0.97 * 4 * pi / 3);
}

TEST(Hull, OfFlatOrStraightPointsIsThickened) {
  EXPECT_NEAR(physics::Solid(Shape({hull_part(std::vector<Vector>{{0, 0, 0}, {1, 1, 1}})})).volume,
              std::sqrt(3) * 3 * 0.002 * 0.002, 1e-7);
  EXPECT_NEAR(
      physics::Solid(Shape({hull_part(std::vector<Vector>{{0, 0, 0}, {2, 0, 0}, {2, 1, 0}, {0, 1, 0}})}))
          .volume,
      2 * 0.004, 1e-6);
}

TEST(ShapeMesh, IsClosedAndFacesOutward) {
  for (const Kind kind : {Kind::Box, Kind::Sphere, Kind::Capsule, Kind::Cylinder}) {
    const Shape shape(
        {{.kind = kind, .size = {1, 1, kind == Kind::Sphere ? 1.0F : 3.0F}, .translation = {4, 5, 6}}});
    EXPECT_NEAR(test::volume_of(shape_mesh(shape)) / physics::Solid(shape).volume, 0.98, 0.021);
  }
}

}  // namespace
}  // namespace scree
