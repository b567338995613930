#include <algorithm>

#include "core/geometry/instances.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/geometry.hpp"
#include "tests/support/graph.hpp"

namespace scree::test {
namespace {

using Vectors = std::vector<Vector>;

Value geometry(const std::string& node) { return run("outputs:\n  out: " + node)["out"]; }

Result run_tool(const std::string& name, std::map<std::string, Value> inputs) {
  return run_file("graphs/tools/" + name + ".yaml", {.inputs = std::move(inputs)});
}

/// A box whose pivot lies well outside it.
Value brick(float size) {
  return geometry(
      fmt::format("{{type: transform_geometry, geometry: {{type: box_mesh, size: [1, 0.6, 0.4]}}, "
                  "translation: [{0} * 3, 0, {0} * 2], scale: {0}}}",
                  size));
}

Vectors mesh_points(const Result& result) {
  return values_of<Vector>(realize_instances(result.component("geometry")), builtin::position);
}

/// How far two boxes, given by the corners of box_mesh, must move to part; negative if they are apart.
float overlap(const Vector* a, const Vector* b) {
  Vectors axes;
  for (const int i : {1, 2, 4}) {
    axes.insert(axes.end(), {a[i] - a[0], b[i] - b[0]});
    for (const int j : {1, 2, 4}) axes.push_back(cross(a[i] - a[0], b[j] - b[0]));
  }
  float least = INFINITY;
  for (const Vector axis : axes) {
    if (length(axis) == 0) continue;
    const auto along = [&](Vector p) { return dot(p, normalize(axis)); };
    const auto a_span = std::ranges::minmax(std::span(a, 8), {}, along);
    const auto b_span = std::ranges::minmax(std::span(b, 8), {}, along);
    least = std::min({least, along(a_span.max) - along(b_span.min), along(b_span.max) - along(a_span.min)});
  }
  return least;
}

TEST(DropProps, PropsOfAnySizeRestOnTheGroundOrEachOtherWithoutOverlap) {
  for (const float size : {0.02F, 10.0F}) {
    const Result result =
        run_tool("drop_props", {{"props", brick(size)},
                                {"ground", geometry(fmt::format("{{type: grid_mesh, size: {}}}", 8 * size))},
                                {"count", 30}});
    EXPECT_EQ(result.get<int32_t>("placed"), 30);
    EXPECT_EQ(result.get<int32_t>("restless"), 0);
    EXPECT_TRUE(result.warnings.empty());
    EXPECT_EQ(result.attribute<Vector>("geometry", "scale"), Vectors(30, {1, 1, 1}));
    const Vectors corners = mesh_points(result);
    for (size_t i = 0; i < corners.size(); i += 8) {
      const float lowest = std::ranges::min(std::span(&corners[i], 8), {}, &Vector::z).z;
      float deepest = -lowest;
      for (size_t j = 0; j < corners.size(); j += 8) {
        if (j != i) deepest = std::max(deepest, overlap(&corners[i], &corners[j]));
      }
      EXPECT_NEAR(deepest / size, 0, 0.01) << "prop " << i / 8 << " of size " << size;
    }
  }
}

TEST(DropProps, CountsThoseThatFallOffOrStillMove) {
  const Value perch = geometry("{type: grid_mesh, size: 1.5}");
  const Result crowded = run_tool("drop_props", {{"props", brick(1)}, {"ground", perch}, {"count", 20}});
  EXPECT_GT(crowded.get<int32_t>("escaped"), 0);
  EXPECT_EQ(crowded.get<int32_t>("escaped") + int32_t(crowded.component("geometry").points().size()), 20);
  const Result hurried = run_tool("drop_props", {{"count", 5}, {"max_steps", 1}});
  EXPECT_EQ(hurried.get<int32_t>("restless"), 5);
  EXPECT_EQ(hurried.attribute<bool>("geometry", "asleep"), std::vector(5, false));
}

TEST(DropProps, TakesAGroundThatFacesDown) {
  const Value ground =
      geometry("{type: transform_geometry, geometry: {type: grid_mesh, size: 20}, rotation: [180, 0, 0]}");
  EXPECT_EQ(run_tool("drop_props", {{"ground", ground}, {"count", 6}}).get<int32_t>("placed"), 6);
}

/// Runs drop_props on files of this folder.
Result run_on_files(const std::map<std::string, std::string>& files, std::map<std::string, Value> inputs) {
  for (const auto& [name, file] : files) inputs[name] = Path{"tests/graphs/bodies/" + file};
  return run_tool("drop_props", std::move(inputs));
}

TEST(DropProps, StandsYUpPropsUprightAndGivesPosesInTheirFilesAxes) {
  const Result result = run_on_files({{"props", "pyramid_y.obj"}, {"ground", "floor_y.obj"}},
                                     {{"up", std::string("y")}, {"upright", true}, {"count", 4}});
  EXPECT_TRUE(result.warnings.empty());
  const Vectors in_file{{-1, 0, -1}, {1, 0, -1}, {1, 0, 1}, {-1, 0, 1}, {0, 2, 0}};
  const Vectors z_up = mesh_points(result);
  const Vectors y_up = values_of<Vector>(realize_instances(result.component("y_up")), builtin::position);
  const auto positions = result.attribute<Vector>("y_up", "position");
  const auto rotations = result.attribute<Rotation>("y_up", "rotation");
  ASSERT_EQ(z_up.size(), 20U);
  for (size_t i = 0; i < z_up.size(); ++i) {
    const Vector posed = positions[i / 5] + rotations[i / 5] * in_file[i % 5];
    EXPECT_NEAR(posed.y, 3 + in_file[i % 5].y, 0.02);
    EXPECT_TRUE(all_near({y_up[i], {z_up[i].x, z_up[i].z, -z_up[i].y}}, {posed, posed}, 1e-4F));
  }
}

void expect_one_warning(const Result& result, std::string_view text) {
  ASSERT_EQ(result.warnings.size(), 1U) << testing::PrintToString(result.warnings);
  EXPECT_TRUE(mentions(result.warnings[0], text));
}

TEST(DropProps, WarnsOfAGroundOnEdgeAndOfLostProps) {
  expect_one_warning(run_on_files({{"ground", "floor_y.obj"}}, {{"count", 3}}), "the ground stands on edge");
  const Result lost =
      run_tool("drop_props",
               {{"props", brick(1)}, {"ground", geometry("{type: grid_mesh, size: 1.5}")}, {"count", 20}});
  expect_one_warning(lost, fmt::format("{} of 20 props did not stay", lost.get<int32_t>("escaped")));
}

TEST(FillContainer, WarnsOfALidAndOfPartsInTheAir) {
  const auto fill = [](const std::string& container) {
    return run_tool(
        "fill_container",
        {{"parts", brick(0.1F)}, {"container", geometry(container)}, {"count", 3}, {"max_steps", 100}});
  };
  expect_one_warning(fill("{type: box_mesh}"), "no opening at the top");
  expect_one_warning(
      fill("{type: delete, geometry: {type: box_mesh}, domain: face, selection: position.y > 0.4}"),
      "no opening at the top");
  expect_one_warning(
      fill("{type: delete, geometry: {type: box_mesh, size: 100}, domain: face, selection: position.z > 49}"),
      "3 of 3 parts were still falling");
}

TEST(Tools, SeedsDifferAndRepeat) {
  for (const std::string tool : {"drop_props", "fill_container"}) {
    const auto positions = [&](int32_t seed) {
      return run_tool(tool, {{"count", 8}, {"seed", seed}}).attribute<Vector>("geometry", "position");
    };
    const Vectors first = positions(1);
    EXPECT_EQ(first.size(), 8U);
    EXPECT_EQ(first, positions(1));
    EXPECT_NE(first, positions(2));
  }
}

TEST(FillContainer, PartsEndInsideTheContainer) {
  const Value tub = geometry(
      "{type: delete, geometry: {type: box_mesh, size: 4}, domain: face, selection: position.z > 1.9}");
  const Result result = run_tool("fill_container", {{"parts", brick(1)}, {"container", tub}, {"count", 30}});
  EXPECT_EQ(result.get<int32_t>("placed"), 30);
  EXPECT_EQ(result.get<int32_t>("restless"), 0);
  for (const Vector p : mesh_points(result)) {
    EXPECT_LT(std::max({std::abs(p.x), std::abs(p.y), std::abs(p.z)}), 2.01) << p;
  }
}

TEST(FindOverlaps, NamesThePairsAndTheirDepthsAndIgnoresWhatOnlyTouches) {
  const Result result = run_tool("find_overlaps", {});
  using Texts = std::vector<std::string>;
  EXPECT_EQ(result.attribute<std::string>("geometry", "name1"), (Texts{"deck", "crate_a"}));
  EXPECT_EQ(result.attribute<std::string>("geometry", "name2"), (Texts{"drum_b", "crate_b"}));
  EXPECT_NEAR(result.attribute<float>("geometry", "depth").at(0), 0.04, 0.001);
  EXPECT_NEAR(result.get<float>("deepest"), 0.1, 0.001);
  EXPECT_EQ(result.attribute<bool>("scene", "overlaps"),
            (std::vector{true, true, true, false, false, false, true, false}));
}

TEST(FindOverlaps, AFlatFloorHasNoThicknessHoweverItLies) {
  for (const std::string rotation : {"[0, 0, 0]", "[20, 35, 50]"}) {
    // Boxes that float by a centimeter, rest, and are sunk by 0.005 and by 0.1.
    const std::string boxes = R"({type: instance_on_points, instances: {type: box_mesh},
      points: {type: points, positions: [[0, 0, 0.51], [3, 0, 0.5], [-7, 6, 0.495], [3, 4, 0.4]]}})";
    const std::string floor =
        "{type: instance_on_points, points: {type: points}, instances: {type: grid_mesh, size: 20}}";
    for (const std::string& both : {floor + ", " + boxes, boxes + ", " + floor}) {
      const Value scene = geometry(fmt::format(
          "{{type: transform_geometry, rotation: {}, geometry: {{type: join_geometry, geometry: [{}]}}}}",
          rotation, both));
      const auto depths = run_tool("find_overlaps", {{"scene", scene}}).attribute<float>("geometry", "depth");
      ASSERT_EQ(depths.size(), 2U) << rotation;
      EXPECT_NEAR(depths[0], 0.005, 1e-3);
      EXPECT_NEAR(depths[1], 0.1, 1e-3);
    }
  }
}

/// A box over a floor and one beside it, settled with these sockets.
Result settled(const std::string& sockets) {
  return run(R"(
nodes:
  floor: {type: rigid_bodies, shape: {type: box_shape, size: [4, 4, 2]}, motion: static}
  boxes: {type: rigid_bodies, points: {type: points, positions: [[0, 0, 3], [9, 0, 3]]}, shape: {type: box_shape}}
  rest: {type: settle, geometry: {type: physics_world, bodies: [$floor, $boxes]}, )" +
             sockets + R"(}
outputs: {scene: $rest, steps: $rest.steps, asleep: $rest.asleep, restless: $rest.restless, escaped: $rest.escaped})");
}

TEST(Settle, StopsWhenAllSleepAndDropsWhatFell) {
  const Result result = settled("kill_height: -5");
  EXPECT_TRUE(all_near(result.attribute<Vector>("scene", "position"), {{0, 0, 0}, {0, 0, 1.5F}}, 0.005F));
  EXPECT_TRUE(result.get<bool>("asleep"));
  EXPECT_EQ(result.get<int32_t>("escaped"), 1);
  EXPECT_LT(result.get<int32_t>("steps"), 40);
  EXPECT_EQ(result.worlds_built, 1U);
}

TEST(Settle, GivesUpAtItsCap) {
  const Result result = settled("max_steps: 40");
  EXPECT_EQ(result.get<int32_t>("steps"), 40);
  EXPECT_EQ(result.get<int32_t>("restless"), 1);
  EXPECT_FALSE(result.get<bool>("asleep"));
}

TEST(Settle, RunsTheBehaviorBeforeEachStep) {
  // For half a second the boxes fall freely, pushed along Y at 4 m/s².
  const Result result = settled("max_steps: 10, behavior: ./tests/graphs/bodies/push.yaml");
  EXPECT_TRUE(all_near({result.attribute<Vector>("scene", "velocity").at(2)}, {{0, 2, -9.81F / 2}}, 0.001F));
}

}  // namespace
}  // namespace scree::test
