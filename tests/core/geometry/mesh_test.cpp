#include <numbers>
#include <numeric>
#include <random>

#include "core/base/execution.hpp"
#include "core/geometry/instance_set.hpp"
#include "core/geometry/instances.hpp"
#include "core/geometry/topology.hpp"
#include "core/geometry/transform.hpp"
#include "core/mesh/normals.hpp"
#include "core/mesh/primitives.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/geometry.hpp"

namespace scree::test {
namespace {

using std::numbers::pi;

TEST(Primitives, AreClosedFaceOutwardsAndHaveTheirVolume) {
  const std::pair<Component, double> solids[] = {{make_box({1, 2, 3}), 6},
                                                 {make_sphere(2, 64, 32), 4 * pi * 8 / 3},
                                                 {make_cylinder(0.5, 3, 64), pi * 0.25 * 3}};
  for (const auto& [mesh, volume] : solids) {
    EXPECT_NEAR(volume_of(mesh), volume, volume * 0.005);
    EXPECT_EQ(mesh.points().size() + mesh[Domain::Face].size(), mesh.edges().size() + 2);
    EXPECT_EQ(mesh[Domain::Corner].size(), 2 * mesh.edges().size());
  }
}

TEST(Primitives, TexturesAreNeitherMirroredNorOutOfTheSquare) {
  for (const Component& mesh :
       {make_box({1, 1, 1}), make_sphere(1, 5, 4), make_cylinder(1, 1, 5), make_grid(2, 3, 2, 3)}) {
    const auto uvs = values_of<Vector>(*mesh[Domain::Corner].find(uv_attribute));
    for (const Vector uv : uvs) EXPECT_TRUE(uv.x >= 0 && uv.x <= 1 && uv.y >= 0 && uv.y <= 1) << uv;
    for (const Triangle& triangle : triangulate(mesh)) {
      const auto [a, b, c] = triangle.corners;
      EXPECT_GT(cross(uvs[b] - uvs[a], uvs[c] - uvs[a]).z, 0);
    }
  }
}

TEST(Primitives, RefuseBadSizesAndCounts) {
  EXPECT_TRUE(mentions(error_of([] { make_box({1, -1, 1}); }), "not negative"));
  EXPECT_TRUE(mentions(error_of([] { make_sphere(NAN); }), "radius"));
  EXPECT_TRUE(mentions(error_of([] { make_cylinder(1, 1, 2); }), "at least 3"));
  EXPECT_TRUE(mentions(error_of([] { make_grid(1, 1, INT32_MAX, INT32_MAX); }), "past the limit"));
  EXPECT_TRUE(mentions(error_of([] { make_sphere(1, INT32_MAX, INT32_MAX); }), "past the limit"));
}

Component polygon(const std::vector<Vector>& outline) {
  return make_mesh(Array::of(outline), Array::filled(1, int32_t(outline.size())),
                   Array::counting(outline.size()));
}

TEST(Triangulate, CoversAConcaveFaceExactlyOnce) {
  std::mt19937 random(3);
  for (int trial = 0; trial < 200; ++trial) {
    std::vector<Vector> star(4 + trial % 30);
    for (size_t i = 0; i < star.size(); ++i) {
      const double angle = 2 * pi * double(i) / double(star.size()), radius = 1 + double(random() % 100) / 10;
      star[i] = {float(radius * std::cos(angle)), 5, float(radius * std::sin(angle))};
    }
    double expected = 0, area = 0;
    for (size_t i = 0; i < star.size(); ++i) expected -= cross(star[i], star[(i + 1) % star.size()]).y / 2;
    const std::vector<Triangle> triangles = triangulate(polygon(star));
    for (const auto& [at, corners, face] : triangles) {
      area += length(cross(star[at[1]] - star[at[0]], star[at[2]] - star[at[0]])) / 2;
    }
    EXPECT_EQ(triangles.size(), star.size() - 2);
    EXPECT_NEAR(area, expected, expected * 1e-5);
  }
}

TEST(Triangulate, EndsOnFacesWithNoInside) {
  EXPECT_EQ(triangulate(polygon(std::vector<Vector>(6))).size(), 4U);
  EXPECT_EQ(triangulate(polygon({{0, 0, 0}, {1, 1, 0}, {1, 0, 0}, {0, 1, 0}, {NAN, 0, 0}})).size(), 3U);
}

TEST(SmoothNormals, PointAlongTheDiagonalsOfABoxOfAnyShape) {
  const auto normals = values_of<Vector>(smooth_normals(make_box({1, 2, 30})));
  EXPECT_TRUE(
      all_near({normals[0], normals[7]}, {normalize(Vector{-1, -1, -1}), normalize(Vector{1, 1, 1})}));
}

class Posing : public testing::Test {
 protected:
  float number() { return std::uniform_real_distribution<float>(-1, 1)(random_); }
  Vector vector() { return {number(), number(), number()}; }
  Rotation rotation() { return normalize(Rotation{number(), number(), number(), number()}); }
  /// Each axis is mirrored or not.
  Vector scale(bool even) {
    const auto axis = [&] { return std::copysign(even ? 1.5F : 1.5F + number(), number()); };
    return {axis(), axis(), axis()};
  }

  static Component box_with_normals() {
    Component box = make_box({1, 2, 3});
    box[Domain::Corner].set("normal", corner_normals(box));
    return box;
  }

  static void expect_true_normals(Component mesh) {
    const auto stored = values_of<Vector>(corner_normals(mesh));
    mesh[Domain::Corner].remove("normal");
    EXPECT_TRUE(all_near(stored, values_of<Vector>(corner_normals(mesh)), 1e-4F));
  }

  static Component instances(const std::vector<Transform>& poses) {
    Component points(ComponentKind::Points, poses.size());
    for (size_t i = 0; i < poses.size(); ++i) {
      materialize(points.points(), builtin::position).edit<Vector>().set(i, poses[i].translation);
      materialize(points.points(), builtin::rotation).edit<Rotation>().set(i, poses[i].rotation);
      materialize(points.points(), builtin::scale).edit<Vector>().set(i, poses[i].scale);
    }
    InstanceSet(std::array{Geometry(box_with_normals())})
        .place(points.points(), Array::counting(poses.size()), Array::filled(poses.size(), true));
    return points;
  }

  static std::vector<Vector> moved(const Component& mesh, const Transform& transform) {
    std::vector<Vector> positions = values_of<Vector>(mesh, builtin::position);
    for (Vector& position : positions) position = transform * position;
    return positions;
  }

 private:
  std::mt19937 random_{4};
};

TEST_F(Posing, AMeshFacesOutwardsUnderAnyScale) {
  for (int trial = 0; trial < 30; ++trial) {
    const Transform transform{vector(), rotation(), scale(false)};
    Component box = box_with_normals();
    transform_component(box, transform);
    EXPECT_TRUE(all_near(values_of<Vector>(box, builtin::position), moved(box_with_normals(), transform)));
    EXPECT_NEAR(volume_of(box), 6 * std::abs(transform.scale.x * transform.scale.y * transform.scale.z),
                1e-3);
    expect_true_normals(box);
  }
}

TEST_F(Posing, RealizingIsTransformingEachCopyAndJoiningThem) {
  std::vector<Transform> poses;
  std::vector<Geometry> copies;
  for (int i = 0; i < 20; ++i) {
    poses.push_back({vector(), rotation(), scale(false)});
    transform_component(copies.emplace_back(box_with_normals()).edit(ComponentKind::Mesh), poses.back());
  }
  const Component found = realize_instances(instances(poses)),
                  expected = *join(copies).find(ComponentKind::Mesh);
  for (const Domain domain : all_domains) {
    for (const auto& [name, array] : expected[domain])
      EXPECT_TRUE(same_values(*found[domain].find(name), array)) << name;
  }
}

TEST_F(Posing, InstancesMoveAsTheirMeshesWouldUnlessSheared) {
  constexpr Rotation swaps_axes{0.5F, 0.5F, 0.5F, 0.5F};
  for (int trial = 0; trial < 40; ++trial) {
    const bool even = trial % 2 == 0;
    Component points = instances({{vector(), even ? rotation() : swaps_axes, scale(false)}});
    const Transform transform{vector(), rotation(), scale(even)};
    const std::vector<Vector> expected = moved(realize_instances(points), transform);
    transform_component(points, transform);
    EXPECT_TRUE(all_near(values_of<Vector>(realize_instances(points), builtin::position), expected, 1e-4F));
  }
}

TEST_F(Posing, ASpinStillCarriesEachPlaceTheSameWayInAMirror) {
  for (int trial = 0; trial < 20; ++trial) {
    const Vector spin = vector(), place = vector();
    Component body(ComponentKind::Physics, 1);
    body.points().set("position", Array::filled(1, place));
    body.points().set("angular_velocity", Array::filled(1, spin));
    body.points().set("velocity", Array::filled(1, cross(spin, place)));
    transform_component(body, {{}, rotation(), scale(true)});
    const Vector expected = cross(values_of<Vector>(body, builtin::angular_velocity)[0],
                                  values_of<Vector>(body, builtin::position)[0]);
    EXPECT_TRUE(all_near(values_of<Vector>(body, builtin::velocity), {expected}));
  }
}

TEST_F(Posing, APieceStandsOnAPointAsItStoodOnItsPivot) {
  const Transform pose{vector(), rotation(), scale(false)};
  Component point(ComponentKind::Points, 1);
  InstanceSet(std::array{Geometry(instances({pose}))})
      .place(point.points(), Array::counting(1), Array::filled(1, true));
  EXPECT_TRUE(all_near(values_of<Vector>(realize_instances(point), builtin::position),
                       moved(box_with_normals(), {{}, pose.rotation, pose.scale})));
}

TEST(Triangulate, HeedsTheMemoryLimitAndCancellation) {
  const Component grid = make_grid(1, 1, 300, 300);
  Execution limited({.max_memory = 300 * 300 * sizeof(Triangle)}), canceled;
  EXPECT_TRUE(mentions(error_of([&] { limited.run([&] { triangulate(grid); }); }), "memory"));
  canceled.cancel();
  EXPECT_THROW(canceled.run([&] { triangulate(grid); }), Canceled);
}

}  // namespace
}  // namespace scree::test
