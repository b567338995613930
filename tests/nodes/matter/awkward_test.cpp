// Meshes as they really are, and values that cannot be simulated.
#include "core/mesh/measure.hpp"
#include "core/mesh/normals.hpp"
#include "tests/nodes/matter/stuff.hpp"
#include "tests/support/errors.hpp"

namespace scree::test {
namespace {

class Awkward : public MatterScene {};
SCREE_ON_EACH_ENGINE(Awkward);

TEST_P(Awkward, FlatFacesLoosePointsAndFinsComeToLieOnTheFloor) {
  const std::string squashed = "{type: set_attributes, geometry: " + grid(6) +
                               ", values: {position: 'vec(max(position.x, 0), position.y, 0)'}}",
                    fins = "{type: merge_by_distance, geometry: {type: join_geometry, geometry: [" + grid(4) +
                           ", " + grid(4, "rotation: [90, 0, 0]") + "]}}",
                    loose =
                        "{type: delete, geometry: " + grid(5) + ", domain: edge, selection: index % 2 == 0}",
                    point = grid(3, "scale: 0");
  for (const std::string& mesh : {squashed, fins, loose, point}) {
    play(run_for(2, "$floor, " + cloth(placed(mesh, "translation: [0, 0, 0.6], rotation: [20, 10, 0]")),
                 calmed(2)));
    EXPECT_LT(top_speed(), 0.3) << mesh;
    EXPECT_GT(lowest(), 0) << mesh;
    EXPECT_LT(highest(), 0.4) << mesh;
  }
}

TEST_P(Awkward, ASplitSeamIsReported) {
  play("end: " + cloth("{type: join_geometry, geometry: [" + grid(1) + ", " +
                       grid(1, "translation: [1, 0, 0]") + "]}"));
  EXPECT_TRUE(mentions(result.warnings.at(0), "merge_by_distance"));
}

TEST_P(Awkward, MatterInsideABodyComesOutGently) {
  const std::string block =
      body("shape: {type: box_shape, size: [3, 3, 1]}, position: [0, 0, -0.5], motion: static");
  for (const std::string& thing :
       {cloth(grid(8, "translation: [0, 0, -0.1]")),
        std::string("{type: soft_body, mesh: {type: box_mesh, size: 0.3}, spacing: 0.1, damping: 30}")}) {
    play(run_for(0.4, block + ", " + thing));
    EXPECT_GT(lowest(), 0) << thing;
    EXPECT_LT(lowest(), 0.25) << thing;
  }
}

TEST_P(Awkward, AMassRatioOfAMillionIsStable) {
  const std::string line =
      "{type: rope, curves: {type: line_curve, end: [0, 0, -1], count: 11}, density: 0.001, "
      "stretch_stiffness: 1e6, pinned: index == 0}";
  play(run_for(2,
               fmt::format("{{type: attach, geometry: {{type: join_geometry, geometry: [{}, {}]}}, "
                           "selection: index == 10, body: 0}}",
                           line, body("shape: $ball, position: [0, 0, -1], mass: 1000")),
               calmed(5)));
  EXPECT_NEAR(last_body().z, -1 - 1000 * g / 1e6, 0.005);
  play(run_for(1, "$floor, " + cloth(grid(10, "translation: [0, 0, 0.003]")) + ", " +
                      body("shape: {type: box_shape, size: 0.5}, position: [0, 0, 0.5], mass: 2e5")));
  EXPECT_NEAR(last_body().z, 0.253, 0.004);
  EXPECT_LT(top_speed(), 1);
  play(run_for(1, cloth(grid(10), "pinned: abs(position.x) > 0.499") + ", " +
                      body("shape: {type: box_shape, size: 0.3}, position: [0, 0, 0.3], mass: 2e5")));
  EXPECT_LT(top_speed(), 1001);
}

TEST_P(Awkward, AHugeForceLeavesAllFiniteOrNamesAPoint) {
  for (const std::string& thing :
       {cloth(grid(6), "pinned: index == 0"),
        std::string("{type: soft_body, mesh: {type: box_mesh}, spacing: 0.5}"),
        std::string("{type: rope, curves: {type: line_curve, count: 9}, pinned: index == 0}")}) {
    const std::string graph =
        run_for(0.2, "$floor, " + thing,
                "{type: apply_force_field, geometry: $now, force: 'random_vector(-1e30, 1e30, 1)'}");
    if (const std::string error = failure(graph); !error.empty()) {
      EXPECT_TRUE(mentions(error, "(time_step)") && mentions(error, "of the matter"));
      continue;
    }
    play(graph);
    EXPECT_LT(top_speed(), 1001);
    EXPECT_TRUE(std::ranges::all_of(all("position"), [](Vector place) { return is_finite(place); }));
  }
}

TEST_P(Awkward, BadValuesNameTheNodeAndTheElement) {
  const auto edited = [&](const std::string& values) {
    return run_for(0.1, cloth(grid(2)),
                   "{type: set_attributes, geometry: $now, selection: index == 3, " + values + "}");
  };
  const std::array<std::string, 3> cases[] = {
      {"end: " + cloth(grid(2), "density: 2 - index"), "(cloth)", "the density of point 2 is 0"},
      {"end: " + cloth(grid(2), "stretch_stiffness: -1"), "(cloth)",
       "the stretch_stiffness of point 0 of the matter"},
      {"end: {type: rope, curves: {type: line_curve}, radius: 0}", "(rope)", "the radius of point 0"},
      {"end: {type: soft_body, mesh: {type: grid_mesh}}", "(soft_body)", "not closed"},
      {"end: {type: soft_body, mesh: {type: box_mesh}, poisson: 0.6}", "(soft_body)", "from 0 to 0.5"},
      {"end: {type: soft_body, mesh: {type: box_mesh}, spacing: 1e-4}", "(soft_body)", "a larger `spacing`"},
      {"end: {type: attach, geometry: " + cloth(grid(2)) + ", body: 0}", "(attach)", "join the bodies"},
      {"end: {type: sew, geometry: " + cloth(grid(2)) + ", to: index + 1}", "(sew)",
       "point 8 of the matter ('sheet') is to be sewn to point 9"},
      {edited("values: {velocity: .nan}"), "(time_step)",
       "the velocity of point 3 of the matter ('sheet') is not finite"},
      {edited("values: {mass: 0}"), "(time_step)", "the mass of point 3"},
      {edited("domain: edge, values: {f@rest_length: -1}"), "(time_step)", "the rest_length of edge 3"}};
  for (const auto& [graph, node, message] : cases) {
    EXPECT_TRUE(mentions(failure(graph), node));
    EXPECT_TRUE(mentions(failure(graph), message));
  }
}

TEST_P(Awkward, ASoftBodyGivesItsMeshBackAndWeighsWhatThatDoes) {
  for (const char* mesh :
       {"{type: smooth_normals, geometry: {type: torus_mesh}}", "{type: torus_mesh, tube_radius: 0.02}",
        "{type: box_mesh, size: [1, 0.5, 0.01]}", "{type: flip_faces, geometry: {type: cylinder_mesh}}"}) {
    play(fmt::format("mesh: {}\nend: {{type: soft_body, mesh: $mesh}}\nback: {{type: matter_to_geometry, "
                     "geometry: $end}}",
                     mesh),
         "mesh end back");
    const Component &given = result.component("mesh"), &back = result.component("back");
    const MeshView before(given), after(back);
    ASSERT_EQ(before.point_count, after.point_count);
    for (int32_t point = 0; point < before.point_count; ++point)
      ASSERT_LT(length(before.positions[point] - after.positions[point]), 1e-5) << mesh;
    const Array normals = corner_normals(given), kept = corner_normals(back);
    for (size_t corner = 0; corner < normals.size(); ++corner)
      ASSERT_GT(dot(normals.view<Vector>()[corner], kept.view<Vector>()[corner]), 0.9999) << mesh;
    EXPECT_TRUE(same_values(*given[Domain::Corner].find("uv"), *back[Domain::Corner].find("uv")));
    double mass = 0;
    for (const float own : all<float>("mass")) mass += own;
    EXPECT_NEAR(mass / std::abs(measure_faces(before).volume), 1000, 0.1);
  }
}

}  // namespace
}  // namespace scree::test
