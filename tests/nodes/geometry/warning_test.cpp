#include "tests/nodes/geometry/graphs.hpp"

namespace scree::test {
namespace {

TEST(Warning, SpeaksOnlyIfItsConditionHoldsAndPassesTheGeometryOn) {
  const std::string node =
      "{type: warning, geometry: $row, message: 'only ${2 + 2} points', hint: add more, condition: ";
  const Result warned = run(graph_of(node + "true}")), quiet = run(graph_of(node + "false}"));
  ASSERT_EQ(warned.warnings.size(), 1U);
  EXPECT_TRUE(mentions(warned.warnings[0], "only 4 points"));
  EXPECT_TRUE(quiet.warnings.empty());
  for (const Result* result : {&warned, &quiet}) EXPECT_EQ(result->component("out").points().size(), 4U);
}

TEST(Warning, CarriesAWorld) {
  const Result result =
      run(graph_of("{type: time_step, geometry: {type: warning, message: hello, geometry: {type: "
                   "physics_world, bodies: $bodies}}}"));
  EXPECT_EQ(result.warnings.size(), 1U);
  EXPECT_EQ(result.worlds_built, 1U);
}

}  // namespace
}  // namespace scree::test
