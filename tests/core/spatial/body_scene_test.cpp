#include <gtest/gtest.h>

#include <random>

#include "core/base/execution.hpp"
#include "core/geometry/builtin.hpp"
#include "core/spatial/body_bounce.hpp"

namespace scree {
namespace {

using Kind = Shape::Kind;

Shape::Part part_of(Kind kind) {
  if (kind != Kind::Hull && kind != Kind::Mesh)
    return {kind, {1, kind == Kind::Box ? 0.5F : 1, kind == Kind::Sphere ? 1 : 2.0F}};
  return {kind,
          {},
          Array::of(std::vector<Vector>{{1, 0, 0}, {0, 1, 0}, {-1, -1, -0.5}, {0, 0, 1}}),
          Array::of(std::vector{0, 2, 1, 0, 1, 3, 1, 2, 3, 2, 0, 3})};
}

class Bodies : public testing::Test {
 protected:
  float number(float reach) { return reach * (float(random_() % 200001) / 100000 - 1); }
  Vector vector(float reach) { return {number(reach), number(reach), number(reach)}; }
  Rotation rotation() { return normalize(Rotation{number(1), number(1), number(1), number(1)}); }

  void add(std::vector<Shape::Part> parts, const Transform& pose) {
    shapes.push_back(std::make_shared<const Shape>(std::move(parts)));
    poses.push_back(pose);
  }
  Component component() const {
    Component bodies(ComponentKind::Physics, poses.size());
    Table table{nullptr};
    std::vector<Word> rows;
    for (size_t i = 0; i < poses.size(); ++i) {
      rows.push_back(Word(table.size()));
      table.push_back(shapes[i]);
      materialize(bodies.points(), builtin::position).edit<Vector>().set(i, poses[i].translation);
      materialize(bodies.points(), builtin::rotation).edit<Rotation>().set(i, poses[i].rotation);
      materialize(bodies.points(), builtin::scale).edit<Vector>().set(i, poses[i].scale);
    }
    bodies.points().set(builtin::shape.name, array_of_rows(Type::Shape, rows, table));
    return bodies;
  }
  /// Negative inside a sphere, capsule or cylinder of part_of.
  double implicit(size_t body, Precise place) const {
    const Transform& pose = poses[body];
    const Vector p = inverse(pose.rotation) * (place.rounded() - pose.translation);
    const double across = std::hypot(p.x / pose.scale.x, p.y / pose.scale.y),
                 up = std::abs(p.z / pose.scale.z);
    const Kind kind = shapes[body]->parts[0].kind;
    if (kind == Kind::Cylinder) return std::max(across - 0.5, up - 1);
    return std::hypot(across, kind == Kind::Sphere ? up : std::max(up - 0.5, 0.0)) - 0.5;
  }

  std::vector<ShapePtr> shapes;
  std::vector<Transform> poses;

 private:
  std::mt19937 random_{7};
};

TEST_F(Bodies, RaysAgreeWithEveryTriangleOfTheFacetedShapes) {
  std::vector<Shape::Part> many;
  for (int i = 0; i < 12; ++i) {
    many.push_back(part_of(std::array{Kind::Box, Kind::Hull, Kind::Mesh, Kind::Box}[i % 4]));
    many.back().translation = vector(1.5);
    many.back().rotation = rotation();
  }
  for (int i = 0; i < 28; ++i) {
    add(Kind(i % 7) == Kind::Plane ? many : std::vector{part_of(Kind(i % 7))},
        {vector(5), rotation(), Vector{i % 2 == 0 ? -1.5F : 1.5F, 0.7F, 1} + vector(0.1F)});
  }
  std::vector<std::pair<int32_t, std::array<Precise, 3>>> triangles;
  for (size_t body = 0; body < shapes.size(); ++body) {
    const Component mesh = shape_mesh(*shapes[body]);
    const Array places = read(mesh.points(), builtin::position),
                corners = read(mesh[Domain::Corner], builtin::corner_point);
    const Array counts = read(mesh[Domain::Face], builtin::corner_count);
    const auto at = [&](int corner) {
      return Precise(poses[body] * places.view<Vector>()[corners.ints()[corner]]);
    };
    for (int first = 0; const int count : counts.ints()) {
      for (int k = 2; k < count; ++k)
        triangles.push_back({int32_t(body), {at(first), at(first + k - 1), at(first + k)}});
      first += count;
    }
  }
  const Component bodies = component();
  const BodyScene scene({&bodies}, nullptr);
  int hits = 0;
  for (int i = 0; i < 400; ++i) {
    const Precise origin = normalize(vector(1)) * 20;
    const Ray ray{origin, normalize(Precise(vector(5)) - origin)};
    BodyScene::Hit expected{-1, endless};
    for (const auto& [body, corners] : triangles) {
      const Precise a = corners[0] - origin, b = corners[1] - origin, c = corners[2] - origin;
      const double u = dot(cross(a, b), ray.direction);
      if (u * dot(cross(b, c), ray.direction) < 0 || u * dot(cross(c, a), ray.direction) < 0) continue;
      const Precise normal = normalize(cross(b - a, c - a));
      const double climb = dot(normal, ray.direction), distance = dot(normal, a) / climb;
      if (distance < expected.distance) expected = {body, distance, normal * (climb > 0 ? -1 : 1)};
    }
    const auto found = scene.cast(ray, endless, 1);
    ASSERT_EQ(found ? found->body : -1, expected.body) << i;
    if (!found) continue;
    ++hits;
    EXPECT_NEAR(found->distance, expected.distance, 1e-4);
    EXPECT_LT(length(found->normal - expected.normal), 1e-3);
    EXPECT_FALSE(scene.cast(ray, expected.distance - 1e-3, 1));
  }
  EXPECT_GT(hits, 150);
}

TEST_F(Bodies, RaysMeetRoundShapesWhereTheirFormulasAreZero) {
  for (const Kind kind : {Kind::Sphere, Kind::Capsule, Kind::Cylinder}) {
    shapes.clear();
    poses.clear();
    add({part_of(kind)}, {vector(0.2F), rotation(), {-2, 2, kind == Kind::Cylinder ? 0.5F : 2}});
    const Component bodies = component();
    const BodyScene scene({&bodies}, nullptr);
    for (int i = 0; i < 200; ++i) {
      const Precise origin = normalize(vector(1)) * 4;
      const Ray ray{origin, normalize(Precise(vector(1.2F)) - origin)};
      const auto found = scene.cast(ray, endless, 1);
      for (int step = 0; step < 80 && step * 0.1 < (found ? found->distance : 8); ++step)
        ASSERT_GT(implicit(0, ray.at(step * 0.1)), -1e-5);
      if (!found) continue;
      const Precise place = ray.at(found->distance);
      EXPECT_NEAR(implicit(0, place), 0, 1e-5);
      // Only along the normal is the next place back the same.
      const auto back = scene.cast({place + found->normal, found->normal * -1}, endless, 1);
      EXPECT_NEAR(back.value().distance, 1, 1e-6);
      EXPECT_GT(implicit(0, place + found->normal * 0.01), 0.00499);
    }
  }
}

TEST_F(Bodies, ARayLeavesTheWholeBodyThatItStartsIn) {
  Shape::Part lower = part_of(Kind::Box);
  lower.translation = {0, 0, -2};
  add({part_of(Kind::Box), lower}, {{0, 0, 5}});
  add({{Kind::Plane}}, {});
  const Component bodies = component();
  const BodyScene scene({&bodies}, nullptr);
  EXPECT_EQ(scene.cast({{0, 0, 5}, {0, 0, -1}}, endless, 1)->body, 1);
  EXPECT_EQ(scene.cast({{0, 0, 6}, {0, 0, -1}}, endless, 1)->distance, 0);
  EXPECT_FALSE(scene.cast({{0, 0, 6}, {0, 0, 1}}, endless, 1));
  EXPECT_FALSE(scene.cast({{0, 0, -1}, {0, 0, -1}}, endless, 1));
  EXPECT_FALSE(scene.cast({{20000, 0, 1}, {0, 0, -1}}, endless, 1));
}

TEST_F(Bodies, AShapeIsIndexedOnceHoweverItsBodiesMove) {
  for (int i = 0; i < 20; ++i) add({part_of(i % 2 == 0 ? Kind::Hull : Kind::Mesh)}, {vector(9)});
  const uint64_t before = Execution::current().counters.shapes_built;
  const Component first = component();
  const BodyScene earlier({&first}, nullptr);
  poses[0].translation = {0, 0, 50};
  const Component second = component();
  EXPECT_NEAR(BodyScene({&second}, &earlier).cast({{0, 0, 60}, {0, 0, -1}}, endless, 1)->distance, 9, 1e-6);
  EXPECT_EQ(Execution::current().counters.shapes_built - before, 2);
}

TEST_F(Bodies, NoParticleEndsInsideACrowdOfFastSpinningBodies) {
  std::vector<Vector> velocities, spins;
  for (int i = 0; i < 60; ++i) {
    add({part_of(Kind(1 + i % 3))}, {vector(3), rotation()});
    velocities.push_back(vector(40));
    spins.push_back(vector(20));
  }
  Component bodies = component();
  bodies.points().set(builtin::velocity.name, Array::of(velocities));
  bodies.points().set(builtin::angular_velocity.name, Array::of(spins));
  const BodyScene scene({.bodies = &bodies, .history = 0.04F}, nullptr);
  int hits = 0;
  for (int i = 0; i < 2000; ++i) {
    Particle particle{vector(3), vector(30)};
    hits += int(bounce(scene, particle, 0.04F, 0.5, 0.2F));
    for (size_t body = 0; body < poses.size(); ++body) ASSERT_GT(implicit(body, particle.position), 0) << i;
  }
  EXPECT_GT(hits, 500);
}

}  // namespace
}  // namespace scree
