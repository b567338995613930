#include <numbers>

#include "tests/nodes/geometry/graphs.hpp"

namespace scree::test {
namespace {

/// The node's main output, evaluated on the four points of `$row`.
template <class T>
std::vector<T> on_row(const std::string& node) {
  return attribute_of<T>(std::string("{type: set_attributes, geometry: $row, values: {") +
                             prefix_of(type_of<T>) + "@a: " + node + "}}",
                         "a");
}

TEST(Statistic, KeepsTheTypeOfItsValue) {
  const std::string ints = "s: {type: statistic, geometry: $row, value: index - 2, selection: index != 2}";
  EXPECT_EQ(value_of<int32_t>("$s", ints), 3);
  EXPECT_EQ(value_of<int32_t>("$s.sum", ints), -2);
  EXPECT_EQ(value_of<int32_t>("$s.min", ints), -2);
  EXPECT_FLOAT_EQ(value_of<float>("$s.mean", ints), -2.0F / 3);
  EXPECT_EQ(value_of<int32_t>("$s.sum", "s: {type: statistic, geometry: $row, value: index > 0}"), 3);
  EXPECT_EQ(
      value_of<Vector>("$s.max", "s: {type: statistic, geometry: $chain, domain: edge, value: position - 1}"),
      (Vector{1.5F, -1, -1}));
  EXPECT_TRUE(fails_with("{type: statistic, geometry: $row, value: name}", "cannot be summed"));
}

TEST(Statistic, IsZeroOfNothing) {
  for (const std::string sockets : {"geometry: empty", "geometry: $row, selection: false"}) {
    EXPECT_EQ(value_of<Vector>("abs($s.min) + abs($s.max) + abs($s.mean) + abs($s.sum) + $s.count",
                               "s: {type: statistic, value: position + 1, " + sockets + "}"),
              Vector{});
  }
}

TEST(Statistic, LosesNothingOverAMillionValues) {
  const std::string million = "s: {type: statistic, geometry: {type: points, count: 1000000}, value: ";
  EXPECT_EQ(value_of<float>("$s.mean", million + "0.1}"), 0.1F);
  EXPECT_EQ(value_of<float>("$s.mean", million + "index}"), 499999.5F);
  EXPECT_TRUE(mentions(failure(graph_of("$s.sum", million + "index}")), "499999500000, does not fit"));
}

TEST(Statistic, NeedsAComponentWhereThereAreSeveral) {
  const std::string node =
      "{type: statistic, geometry: {type: join_geometry, geometry: [$row, {type: box_mesh}]}";
  EXPECT_TRUE(fails_with(node + "}", "component: points"));
  EXPECT_EQ(value_of<int32_t>(node + ", component: mesh}"), 8);
}

TEST(SampleIndex, IsSingleOrAFieldAsItsIndexIs) {
  const std::string node = "{type: sample_index, geometry: $row, value: position.x * 10, ";
  EXPECT_EQ(value_of<float>(node + "index: 2}"), 20);
  EXPECT_EQ(value_of<float>(node + "index: 0, selection: index > 2}"), 30);
  EXPECT_EQ(on_row<float>(node + "index: 3 - index}"), (Floats{30, 20, 10, 0}));
  EXPECT_EQ(on_row<float>(node + "index: index * 2 - 1, clamp: true}"), (Floats{0, 10, 30, 30}));
  EXPECT_TRUE(fails_with(node + "index: 4}", "index 4 is out of range"));
  EXPECT_TRUE(
      fails_with("{type: sample_index, geometry: empty, value: 1, index: 0, clamp: true}", "no elements"));
}

TEST(SampleIndex, ReadsStrings) {
  const std::string node =
      R"({type: sample_index, value: name, geometry: {type: set_attributes, geometry: $row, values: {name: "n${index}"}}, )";
  EXPECT_EQ(value_of<std::string>(node + "index: 1}"), "n1");
  EXPECT_EQ(on_row<std::string>(node + "index: index // 2}"), (Texts{"n0", "n0", "n1", "n1"}));
}

TEST(SampleId, FollowsPointsThatMovedAndFallsBackForThoseThatWent) {
  const std::string node =
      "{type: sample_id, value: index, geometry: {type: delete, geometry: $row, selection: index == 1}";
  EXPECT_EQ(on_row<int32_t>(node + "}"), (Ints{0, 0, 1, 2}));
  EXPECT_EQ(on_row<float>(node + ", fallback: -0.5}"), (Floats{0, -0.5F, 1, 2}));
  EXPECT_EQ(value_of<int32_t>(node + ", id: 3}"), 2);
  EXPECT_FALSE(value_of<bool>("$s.found", "s: " + node + ", id: 1}"));
  EXPECT_EQ(value_of<Rotation>("{type: sample_id, geometry: empty, value: rotation, id: 0}"), Rotation{});
}

TEST(Keyframes, InterpolateAndHoldOutsideTheKeys) {
  const std::string node = "{type: keyframes, keys: {2: 10, 0: 2, 4.0: 0}, at: index * 2 - 1.5";
  EXPECT_EQ(on_row<float>(node + "}"), (Floats{2, 4, 7.5F, 0}));
  EXPECT_EQ(on_row<int32_t>(node + ", interpolation: step}"), (Ints{2, 2, 10, 0}));
  EXPECT_EQ(on_row<int32_t>(node + ", value_type: int}"), (Ints{2, 4, 8, 0}));
  constexpr float eased = 3.0F / 16 - 2.0F / 64;
  EXPECT_EQ(on_row<float>(node + ", interpolation: smooth}"), (Floats{2, 2 + 8 * eased, 10 - 10 * eased, 0}));
}

TEST(Keyframes, FollowTheClock) {
  const Result result = run(graph_of("{type: keyframes, keys: {0: 0, 1: [2, 4, 6]}}"), {.frame = 13});
  EXPECT_EQ(result.get<Vector>("out"), (Vector{1, 2, 3}));
}

TEST(Keyframes, TurnRotationsAndStepWhatIsNoNumber) {
  const auto turn = value_of<Rotation>(
      "{type: keyframes, value_type: rotation, keys: {0: [0, 0, 0], 3: [0, 0, 270]}, at: 1}");
  EXPECT_TRUE(all_near({turn * Vector{2, 0, 0}}, {{std::numbers::sqrt3_v<float>, -1, 0}}));
  EXPECT_EQ(
      value_of<Color>("{type: keyframes, value_type: color, keys: {0: [1, 0, 0], 2: [0, 0, 1]}, at: 1}"),
      (Color{0.5F, 0, 0.5F}));
  EXPECT_EQ(on_row<bool>("{type: keyframes, keys: {0: false, 2: true}, at: index}"),
            (std::vector{false, false, true, true}));
  EXPECT_EQ(value_of<std::string>(R"({type: keyframes, keys: {0: "'static'", 1: "'dynamic'"}, at: 0.9})"),
            "static");
}

TEST(Keyframes, RefuseNoKeysAndTwoAtOneTime) {
  EXPECT_TRUE(fails_with("{type: keyframes, keys: {}}", "at least one key"));
  EXPECT_TRUE(fails_with("{type: keyframes, keys: {1: 0, 1.0: 2}}", "two keys"));
  EXPECT_TRUE(fails_with("{type: keyframes, keys: {0: $row}}", "cannot be keyframed"));
}

TEST(Selection, GuardsAnIndexOutOfRange) {
  const std::string before =
      "before: {type: sample_index, geometry: $row, value: index, index: index - 1}\n  ";
  const std::string guarded = "geometry: $row, value: $before, selection: index > 0";
  EXPECT_EQ(value_of<int32_t>("$s.sum", before + "s: {type: statistic, " + guarded + "}"), 0 + 1 + 2);
  EXPECT_EQ(value_of<int32_t>("{type: sample_index, index: 2, " + guarded + "}", before), 2);
  EXPECT_EQ(value_of<int32_t>("{type: sample_id, id: 2, " + guarded + "}", before), 1);
  const std::string placing =
      "{type: instance_on_points, points: $row, instances: {type: box_mesh}, pick: $before, selection: ";
  EXPECT_EQ(failure(graph_of(placing + "index > 0}", before)), "");
  EXPECT_TRUE(mentions(failure(graph_of(placing + "index < 2}", before)), "index -1 is out of range"));
}

TEST(InstanceOnPoints, KeepsTheOtherComponents) {
  const auto placed_on = [](const std::string& component) {
    return run(graph_of("{type: instance_on_points, points: $all, instances: {type: box_mesh}, component: " +
                            component + "}",
                        "all: {type: join_geometry, geometry: [$row, $bodies, {type: box_mesh}]}"))
        .get<Geometry>("out");
  };
  EXPECT_EQ(placed_on("points").size(ComponentKind::Mesh), 8U);
  EXPECT_EQ(placed_on("points").size(ComponentKind::Physics), 4U);
  EXPECT_EQ(placed_on("physics").size(ComponentKind::Points), 4U);
  EXPECT_EQ(placed_on("mesh").size(ComponentKind::Points), 4U + 8U);
  EXPECT_EQ(placed_on("mesh").size(ComponentKind::Mesh), 0U);
}

TEST(Normal, OfAPointDoesNotDependOnTheSizesOfItsFaces) {
  const std::string box =
      "{type: remove_attributes, names: [normal], geometry: {type: box_mesh, size: [1, 2, 30]}}";
  EXPECT_NEAR(value_of<float>("$s.max", "s: {type: statistic, value: normal.z, geometry: " + box + "}"),
              std::numbers::inv_sqrt3, 1e-6);
}

}  // namespace
}  // namespace scree::test
