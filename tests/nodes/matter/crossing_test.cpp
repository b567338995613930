// Nothing passes through anything.
#include "core/mesh/mesh.hpp"
#include "core/mesh/plain_mesh.hpp"
#include "core/spatial/overlap_tree.hpp"
#include "tests/nodes/matter/stuff.hpp"

namespace scree::test {
namespace {

/// Floats from 1 to 16 are whole numbers of 2^-23, so this is exact for those.
int orientation(Vector a, Vector b, Vector c, Vector d) {
  const auto from_a = [&](Vector p) {
    std::array<__int128, 3> whole{};
    for (int axis = 0; axis < 3; ++axis)
      whole[axis] = int64_t(std::ldexp(p[axis], 23)) - int64_t(std::ldexp(a[axis], 23));
    return whole;
  };
  const auto u = from_a(b), v = from_a(c), w = from_a(d);
  const __int128 volume = u[0] * (v[1] * w[2] - v[2] * w[1]) - u[1] * (v[0] * w[2] - v[2] * w[0]) +
                          u[2] * (v[0] * w[1] - v[1] * w[0]);
  return int(volume > 0) - int(volume < 0);
}

/// How often an edge goes through a triangle that has neither of its ends.
int count_crossings(const Component& mesh) {
  const MeshView view(mesh);
  const std::vector<Triangle> triangles = triangulate(mesh);
  std::vector<Box> boxes(triangles.size());
  for (size_t i = 0; i < triangles.size(); ++i) {
    for (const int32_t point : triangles[i].points) boxes[i].add(view.positions[point]);
  }
  const OverlapTree tree(boxes);
  for (int axis = 0; axis < 3; ++axis)
    EXPECT_TRUE(tree.bounds().low[axis] >= 1 && tree.bounds().high[axis] < 16);
  int count = 0;
  for (int32_t edge = 0; edge < view.edge_count(); ++edge) {
    const Vector p = view.positions[view.first_ends[edge]], q = view.positions[view.second_ends[edge]];
    Box box;
    box.add(p);
    box.add(q);
    tree.visit(box, [&](int32_t number) {
      const std::array<int32_t, 3>& own = triangles[number].points;
      if (std::ranges::count(own, view.first_ends[edge]) + std::ranges::count(own, view.second_ends[edge]) >
          0)
        return;
      const Vector a = view.positions[own[0]], b = view.positions[own[1]], c = view.positions[own[2]];
      const auto [least, most] =
          std::minmax({orientation(p, q, a, b), orientation(p, q, b, c), orientation(p, q, c, a)});
      count += int(orientation(a, b, c, p) != orientation(a, b, c, q) && least * most >= 0);
    });
  }
  return count;
}

class Crossings : public MatterScene {
 protected:
  static std::string ground() {
    return body("shape: {type: plane_shape}, motion: static, position: [0, 0, 2]");
  }
  int crossings(const std::string& output = "end") const {
    return count_crossings(*matter_to_geometry(part(matter_kind, output)).find(ComponentKind::Mesh));
  }
};
SCREE_ON_EACH_ENGINE(Crossings);
/// The engine has no part in these, and they take long.
class LargeSheets : public Crossings {};
INSTANTIATE_TEST_SUITE_P(, LargeSheets, testing::Values("bullet"));

TEST_P(Crossings, AreFoundByTheTest) {
  play(fmt::format("end: {{type: join_geometry, geometry: [{}, {}]}}", cloth(grid(3, "translation: 3")),
                   cloth(grid(2, "translation: 3.01, rotation: [50, 0, 10]"))));
  EXPECT_GT(crossings(), 4);
}

TEST_P(LargeSheets, DroppedOnItsEdgeIntoAHeap) {
  const std::string sheet =
      "{type: set_attributes, geometry: " + grid(99, "rotation: [90, 0, 0], translation: [3, 3, 2.52]") +
      ", values: {position: 'position + vec(0, 0.01 * sin(25 * position.z + 3 * position.x), 0)'}}";
  play(run_for(0.5, ground() + ", " + cloth(sheet)) + go_on("later", "$end", 0.2), "end later");
  EXPECT_EQ(crossings() + crossings("later"), 0);
  EXPECT_LT(highest("later"), 2.2);
  EXPECT_GT(highest("later"), 2.02);
  EXPECT_GT(lowest("later"), 2);
}

TEST_P(LargeSheets, WrungThroughTwoTurns) {
  // Its ends turn against each other, and come as near as the twist needs.
  const std::string turn = "sign(v@rest_position.x - 3) * 2 * pi * min($t / 1.5, 1)",
                    across = "(v@rest_position.y - 3)";
  play(
      run_for(1.6,
              cloth(grid(99, "translation: 3, scale: [1, 0.5, 1]"),
                    "thickness: 0.003, pinned: abs(position.x - 3) > 0.499"),
              pins_at(fmt::format(
                  "3 + vec((v@rest_position.x - 3) * (1 - 0.3 * min($t, 1)), {1} * cos({0}), {1} * sin({0}))",
                  turn, across))));
  EXPECT_EQ(crossings(), 0);
  Box middle;
  for (size_t row = 0; row < 100; ++row)
    middle.add(read(part().points(), builtin::position).view<Vector>()[100 * row + 50]);
  EXPECT_LT(length(middle.high - middle.low), 0.25);
}

TEST_P(Crossings, FastSheetsRopesAndJelliesStayOnTheirSides) {
  const std::string hammock =
      cloth(grid(12, "translation: 3"), "pinned: 'max(abs(position.x - 3), abs(position.y - 3)) > 0.499'");
  for (const std::string& thrown :
       {cloth(grid(7, "translation: [3, 3, 3.4], rotation: [40, 10, 30], scale: 0.4"),
              "velocity: [0, 0, -30]"),
        std::string("{type: rope, curves: {type: line_curve, start: [2.8, 3, 3.2], end: [3.2, 3.1, 3.4], "
                    "count: 6}, velocity: [0, 0, -30]}"),
        "{type: soft_body, mesh: " +
            placed("{type: box_mesh, size: 0.15}", "translation: [3, 3, 3.3], rotation: [30, 20, 0]") +
            ", spacing: 0.08, velocity: [0, 0, -8]}"}) {
    play(run_for(0.15, hammock + ", " + thrown));
    EXPECT_EQ(crossings(), 0) << thrown;
    const std::vector<Vector> places = all("position");
    EXPECT_GT(std::ranges::min(std::span(places).subspan(169), {}, &Vector::z).z,
              std::ranges::min(std::span(places).first(169), {}, &Vector::z).z)
        << thrown;
  }
}

TEST_P(Crossings, BodiesOfEveryShapeAreCaughtBetweenThePoints) {
  for (const char* shape :
       {"{type: sphere_shape, radius: 0.04}", "{type: box_shape, size: 0.07}",
        "{type: capsule_shape, radius: 0.02, height: 0.1}",
        "{type: cylinder_shape, radius: 0.04, height: 0.05}",
        "{type: convex_hull_shape, geometry: {type: sphere_mesh, radius: 0.05, segments: 5, rings: 3}}"}) {
    play(run_for(0.1, cloth(grid(3), "pinned: 'max(abs(position.x), abs(position.y)) > 0.499'") + ", " +
                          body(fmt::format("shape: {}, position: [0.05, -0.02, 0.3], rotation: [20, 30, 0], "
                                           "mass: 0.2, velocity: [0, 0, -20]",
                                           shape))));
    EXPECT_GT(last_body().z, lowest()) << shape;
  }
}

TEST_P(Crossings, AThinBodyStopsAFastSheet) {
  for (const char* shape :
       {"{type: box_shape, size: [2, 2, 0.002]}",
        "{type: mesh_shape, geometry: {type: grid_mesh, size: 2, columns: 3, rows: 40}}"}) {
    play(run_for(0.2, body(fmt::format("shape: {}, motion: static", shape)) + ", " +
                          cloth(grid(10, "translation: [0, 0, 0.5], rotation: [15, 0, 0], scale: 0.5"),
                                "velocity: [0, 0, -50]")));
    EXPECT_GT(lowest(), 0) << shape;
  }
}

TEST_P(Crossings, ACoarseClothAndARopeHangOnAThinRail) {
  const std::string
      sheet = cloth(grid(5, "translation: [0, 0, 0.1]")),
      rope =
          "{type: rope, curves: {type: line_curve, start: [-0.5, 0.8, 0.1], end: [0.5, 0.8, 0.1], count: 6}}";
  for (const char* shape :
       {"{type: box_shape, size: [0.01, 0.01, 3]}", "{type: capsule_shape, radius: 0.005, height: 3}",
        "{type: mesh_shape, geometry: {type: box_mesh, size: [0.01, 0.01, 3]}}"}) {
    play(run_for(
        1,
        fmt::format("{}, {}, {}", body(fmt::format("shape: {}, rotation: [90, 0, 0], motion: static", shape)),
                    sheet, rope),
        calmed(2)));
    EXPECT_GT(lowest(), -0.55) << shape;
    EXPECT_LT(lowest(), -0.3) << shape;
  }
}

TEST_P(Crossings, ADeformingMeshLiftsAClothAndDragsIt) {
  const auto sheet = [](const char* time) {
    return fmt::format(
        "{{type: mesh_shape, geometry: {{type: set_attributes, geometry: {}, values: {{position: 'position + "
        "{} * vec(0.5, 0, 1)'}}}}}}",
        grid(4, "scale: 2"), time);
  };
  play(run_for(0.5,
               body("motion: kinematic, shape: " + sheet("0")) + ", " +
                   cloth(grid(6, "translation: [0, 0, 0.003], scale: 0.5")),
               "{type: set_shape, geometry: $now, deform: true, shape: " + sheet("$t") + "}"));
  EXPECT_NEAR(lowest(), 0.5025, 0.003);
  EXPECT_NEAR(momentum().x / 0.05, 0.5, 0.02);
}

}  // namespace
}  // namespace scree::test
