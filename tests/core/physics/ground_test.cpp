// Ground that is made of many pieces acts like ground that is made of one.
#include <functional>

#include "core/geometry/topology.hpp"
#include "core/mesh/mesh.hpp"
#include "core/physics/rigid/hull.hpp"
#include "core/physics/world/world.hpp"
#include "tests/core/physics/bodies.hpp"
#include "tests/support/engines.hpp"
#include "tests/support/properties.hpp"

namespace scree {
namespace {

using Kind = Shape::Kind;
constexpr float g = 9.81F;

/// A sheet from x = -2 to 14 whose triangles share no points, as a file of STL gives them.
Shape::Part soup(float cell, bool faces_down, const std::function<float(float)>& height_at) {
  std::vector<Vector> points;
  for (int column = 0; float(column) * cell < 16; ++column) {
    for (int row = 0; float(row) * cell < 4; ++row) {
      for (const int corner : faces_down ? std::array{0, 3, 1, 0, 2, 3} : std::array{0, 1, 3, 0, 3, 2}) {
        const float x = float(column + corner % 2) * cell - 2;
        points.push_back({x, float(row + (corner >> 1)) * cell - 1, height_at(x)});
      }
    }
  }
  std::vector<int32_t> corners(points.size());
  for (size_t i = 0; i < corners.size(); ++i) corners[i] = int32_t(i);
  return mesh_part(make_mesh(Array::of(points), Array::of(std::vector<int32_t>(points.size() / 3, 3)),
                             Array::of(corners)));
}

std::vector<Vector> tile_centers() {
  std::vector<Vector> centers;
  for (int x = -1; x < 14; ++x) {
    for (int y = -1; y < 3; ++y) centers.push_back({float(x), float(y), -0.5F});
  }
  return centers;
}

Shape::Part hull_of(const Shape::Part& part) { return hull_part(part_points(part)); }

/// Each has its top at z = 0.
std::vector<std::pair<const char*, Geometry>> level_grounds() {
  const Shape::Part cube{Kind::Box, {1, 1, 1}}, mesh_cube = mesh_part(shape_mesh(Shape({cube})));
  std::vector<Shape::Part> parts;
  for (const Vector center : tile_centers()) {
    parts.push_back(parts.size() % 3 == 0 ? hull_of(cube) : cube);
    parts.back().translation = center;
  }
  std::vector<Vector> uneven = tile_centers();
  for (size_t i = 0; i < uneven.size(); ++i) uneven[i].z += float(i % 3) * 2e-5F;
  const auto level = [](float) { return 0.0F; };
  return {{"mesh", bodies_at({{}}, soup(1, false, level), "static")},
          {"back of a fine mesh", bodies_at({{}}, soup(0.125F, true, level), "static")},
          {"boxes", bodies_at(tile_centers(), cube, "static")},
          {"boxes a hair apart in height", bodies_at(uneven, cube, "static")},
          {"kinematic boxes", bodies_at(tile_centers(), cube, "kinematic")},
          {"hulls", bodies_at(tile_centers(), hull_of(cube), "static")},
          {"closed meshes", bodies_at(tile_centers(), mesh_cube, "static")},
          {"compound", bodies_at({{}}, parts, "static")}};
}

/// Each reaches 0.1 below its center.
std::vector<std::pair<const char*, std::vector<Shape::Part>>> movers() {
  const Rotation lying = normalize(Rotation{1, 0, 0, 1});
  const Shape::Part box{Kind::Box, {0.4F, 0.3F, 0.2F}};
  Shape::Part left = box, right = box;
  left.translation.y = -(right.translation.y = 0.2F);
  return {{"ball", {{Kind::Sphere, {0.2F, 0.2F, 0.2F}}}},
          {"box", {box}},
          {"capsule", {{.kind = Kind::Capsule, .size = {0.2F, 0.2F, 0.6F}, .rotation = lying}}},
          {"puck", {{Kind::Cylinder, {0.4F, 0.4F, 0.2F}}}},
          {"hull", {hull_of(box)}},
          {"sled", {left, right}}};
}

Geometry launched(const std::vector<Shape::Part>& parts, Vector from, Vector velocity,
                  const Geometry& ground) {
  Geometry mover = bodies_at({from}, parts, "dynamic");
  set_all(mover, builtin::velocity, velocity);
  set_all(mover, builtin::friction, 0.0F);
  Geometry world = join(std::vector{mover, ground});
  create_world(world, {0, 0, -g});
  return world;
}

class Ground : public test::EngineTest {};
SCREE_ON_EACH_ENGINE(Ground);

TEST_P(Ground, ThatIsLevelTakesNoSpeedAndGivesNoHop) {
  Execution execution({.engine = GetParam()});
  execution.run([] {
    for (const auto& [ground_name, ground] : level_grounds()) {
      for (const auto& [mover_name, parts] : movers()) {
        for (const float speed : {1.0F, 5.0F, 30.0F}) {
          const Vector velocity{speed, speed / 7, 0};
          // Half a millimeter deep, as a body that has landed is.
          Geometry world = launched(parts, {0.1F, 0.3F, 0.0995F}, velocity, ground);
          const float seconds = std::min(2.0F, 10 / speed);
          float stray = 0;
          for (int frame = 0; float(frame) < seconds * 24; ++frame) {
            step_world(world, {.duration = 1 / 24.0F});
            stray = std::max(stray, std::abs(first_value<Vector>(world, builtin::position).z - 0.1F));
          }
          SCOPED_TRACE(fmt::format("{} on {} at {} m/s", mover_name, ground_name, speed));
          EXPECT_LT(stray, 0.002);
          EXPECT_LT(length(first_value<Vector>(world, builtin::velocity) - velocity), 0.02 + 0.002 * speed);
          EXPECT_NEAR(first_value<Vector>(world, builtin::position).x, 0.1F + speed * seconds, 0.05);
        }
      }
    }
  });
}

TEST_P(Ground, ThatIsGentlyCurvedTakesLittleEnergy) {
  Execution execution({.engine = GetParam()});
  execution.run([] {
    const auto height_at = [](float x) { return 0.15F * (std::cos(x) - 1); };
    for (const bool faces_down : {false, true}) {
      const Geometry ground = bodies_at({{}}, soup(0.25F, faces_down, height_at), "static");
      for (const auto& [name, parts] : movers()) {
        Geometry world = launched(parts, {0, 0.3F, 0.1F}, {3, 0.2F, 0}, ground);
        SCOPED_TRACE(name);
        for (int frame = 0; frame < 72; ++frame) {
          step_world(world, {.duration = 1 / 24.0F});
          const auto at = first_value<Vector>(world, builtin::position);
          ASSERT_NEAR(at.z - height_at(at.x), 0.1, 0.008) << frame;
        }
        // Each of some 20 hollow folds of under 2 degrees takes the square of its sine: 2% in all.
        // What is flat is also set pitching at every fold, which takes four times as much.
        const bool is_round = parts[0].kind == Kind::Sphere || parts[0].kind == Kind::Capsule;
        const auto velocity = first_value<Vector>(world, builtin::velocity);
        const float drop = 0.1F - first_value<Vector>(world, builtin::position).z;
        EXPECT_NEAR(dot(velocity, velocity) / (9.04F + 2 * g * drop), is_round ? 0.98 : 0.94, 0.04);
      }
    }
  });
}

TEST_P(Ground, StillStopsThingsAtWallsAndSteps) {
  Execution execution({.engine = GetParam()});
  execution.run([] {
    for (const auto& [ground_name, ground] : level_grounds()) {
      for (const auto& [mover_name, parts] : movers()) {
        const bool is_round = parts[0].kind == Kind::Sphere || parts[0].kind == Kind::Capsule;
        const Shape::Part block{Kind::Box, {1, 30, 2}};
        for (const Shape::Part& part : {block, mesh_part(shape_mesh(Shape({block})))}) {
          for (const auto& [top, speed] :
               {std::pair(1.0F, 30.0F), std::pair(is_round ? 0.1F : 0.02F, 0.5F)}) {
            Geometry world =
                launched(parts, {0.1F, 0.3F, 0.0995F}, {speed, 0, 0},
                         join(std::vector{ground, bodies_at({{1, 0, top - 1}}, part, "static")}));
            step_world(world, {.duration = 1});
            EXPECT_LT(first_value<Vector>(world, builtin::position).x, 0.41)
                << mover_name << " on " << ground_name << " at " << speed;
          }
        }
      }
    }
  });
}

TEST_P(Ground, ThatIsAFineMeshHoldsSmallThingsThatTumbleOntoIt) {
  Execution execution({.engine = GetParam()});
  execution.run([] {
    constexpr int count = 100;
    test::Dice dice(1);
    std::vector<Vector> places;
    std::vector<Rotation> turns;
    for (int i = 0; i < count; ++i) {
      places.push_back(Vector{float(i % 10), float(i / 10 % 10), 3} / 10);
      turns.push_back(dice.rotation());
    }
    Geometry chips = bodies_at(places, {Kind::Box, {0.02F, 0.02F, 0.008F}});
    chips.edit(physics_kind).points().set(builtin::rotation.name, Array::of(turns));
    Geometry sheet = bodies_at({{}}, soup(0.125F, false, [](float x) { return std::cos(x) / 10; }), "static");
    set_all(sheet, builtin::scale, Vector{0.15F, 0.6F, 0.1F});
    Geometry world = join(std::vector{chips, sheet});
    create_world(world, {0, 0, -g});
    step_world(world, {.duration = 1});
    for (int i = 0; i < count; ++i)
      EXPECT_GT(value_of<Vector>(world.find(physics_kind)->points(), builtin::position, i).z, -0.02) << i;
  });
}

TEST_P(Ground, HoldsABallOnTheTwoEdgesOfAGap) {
  Execution execution({.engine = GetParam()});
  execution.run([] {
    const Shape::Part cube{Kind::Box, {1, 1, 1}};
    for (const Shape::Part& part : {cube, hull_of(cube), mesh_part(shape_mesh(Shape({cube})))}) {
      Geometry world = launched(movers()[0].second, {0.005F, 0, 0.1F}, {},
                                bodies_at({{-0.56F, 0, -0.5F}, {0.56F, 0, -0.5F}}, part, "static"));
      step_world(world, {.duration = 2});
      // The radius of 0.1 over half the gap, 0.06.
      EXPECT_LT(length(first_value<Vector>(world, builtin::position) - Vector{0, 0, 0.08F}), 0.002);
    }
  });
}

TEST_P(Ground, LeadsABoxUpARampThatLiesOnAPlane) {
  Execution execution({.engine = GetParam()});
  execution.run([] {
    const std::vector<Vector> wedge{{1, -2, 0}, {1, 2, 0}, {11, -2, 0}, {11, 2, 0}, {11, -2, 1}, {11, 2, 1}};
    const Geometry ground = join(
        std::vector{bodies_at({{}}, {Kind::Plane}, "static"), bodies_at({{}}, hull_part(wedge), "static")});
    Geometry world = launched(movers()[1].second, {0, 0, 0.0995F}, {2, 0, 0}, ground);
    step_world(world, {.duration = 2.5F});
    EXPECT_NEAR(first_value<Vector>(world, builtin::position).z - 0.1F, 2 * 2 / (2 * g), 0.01);
  });
}

}  // namespace
}  // namespace scree
