#include <gtest/gtest.h>

#include "tests/support/graph.hpp"

namespace scree {
namespace {

constexpr const char* boxes = R"(
frames: {end: 13}
nodes:
  box: {type: box_mesh, size: 2}
  a: {type: soft_volume, mesh: $box, distance: 4}
  b: {type: soft_volume, mesh: {type: transform_geometry, geometry: $box, translation: [6, 0, 0]}, distance: 4}
)";

/// The graph samples a volume at a place where a is 0.75 and b is 0.25.
std::string sampling(const std::string& volume) {
  return std::string(boxes) +
         "outputs:\n  s: {type: sample_soft_volume, position: [2, 1.5, 0], volume: " + volume + "}\n";
}
float strength_of(const std::string& volume) { return test::run(sampling(volume)).get<float>("s"); }

TEST(SoftVolumeNodes, CombineAsTheirFormulasSay) {
  EXPECT_EQ(strength_of("$a"), 0.75F);
  EXPECT_EQ(strength_of("{type: soft_volume_union, volumes: [$a, $b]}"), 0.75F);
  EXPECT_EQ(strength_of("{type: soft_volume_intersect, volumes: [$a, $b]}"), 0.25F);
  EXPECT_EQ(strength_of("{type: soft_volume_union}"), 0);
  EXPECT_EQ(strength_of("{type: soft_volume_intersect, volumes: []}"), 1);
  EXPECT_EQ(strength_of("{type: soft_volume_invert, volume: $a}"), 0.25F);
  EXPECT_FLOAT_EQ(strength_of("{type: soft_volume_properties, volume: $a, inside: 0.6, outside: 0.2}"), 0.5F);
  EXPECT_FLOAT_EQ(strength_of("{type: soft_volume, mesh: $box, distance: 4, inside: 0.6, invert: true}"),
                  0.55F);
  EXPECT_EQ(strength_of("{type: soft_volume, mesh: empty, outside: 0.125}"), 0.125F);
}

TEST(SoftVolumeNodes, FollowAnAnimatedMesh) {
  EXPECT_EQ(strength_of("{type: soft_volume, distance: 4, mesh: {type: transform_geometry, geometry: $box, "
                        "translation: [-2 * time, 0, 0]}}"),
            0.5F);
}

TEST(SoftVolumeNodes, AreFieldsOfPosition) {
  const test::Result result = test::run(std::string(boxes) + R"(
  shifted: {type: sample_soft_volume, volume: $a, position: position + 1}
outputs:
  p:
    type: set_attributes
    geometry: {type: grid_points, counts: [4, 1, 1], spacing: 2}
    values: {f@a: $a * 2, f@shifted: $shifted}
)");
  EXPECT_EQ(result.attribute<float>("p", "a"), (std::vector<float>{2, 1.5, 0.5, 0}));
  EXPECT_EQ(result.attribute<float>("p", "shifted"), (std::vector<float>{1, 0.5, 0, 0}));
}

TEST(SoftVolumeNodes, AMeshThatIsNotConvexGetsAWarningThatSuggestsAUnion) {
  EXPECT_TRUE(test::run(sampling("$a")).warnings.empty());
  const test::Result result =
      test::run(sampling("{type: soft_volume, mesh: {type: join_geometry, geometry: [$box, {type: box_mesh, "
                         "size: [9, 1, 1]}]}}"));
  ASSERT_EQ(result.warnings.size(), 1);
  EXPECT_NE(result.warnings[0].find("not convex"), std::string::npos);
  EXPECT_NE(result.warnings[0].find("soft_volume_union"), std::string::npos);
}

TEST(SoftVolumeNodes, BadValuesAreErrors) {
  for (const auto& [volume, message] : std::vector<std::pair<std::string, std::string>>{
           {"{type: soft_volume, mesh: $box, inside: 1.5}", "from 0 to 1"},
           {"{type: soft_volume_properties, volume: $a, outside: -0.1}", "from 0 to 1"},
           {"{type: soft_volume, mesh: $box, distance: -1}", "0 or more"},
           {"{type: soft_volume, mesh: {type: points}}", "no faces"},
           {"{type: soft_volume, mesh: {type: set_attributes, geometry: $box, values: {position: position * "
            "1e30 * 1e30}}}",
            "not finite"},
       }) {
    EXPECT_NE(test::failure(sampling(volume)).find(message), std::string::npos) << volume;
  }
}

}  // namespace
}  // namespace scree
