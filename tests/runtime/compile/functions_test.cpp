// The functions that a graph defines, and those that read geometries and files.
#include <gmock/gmock.h>

#include "tests/support/errors.hpp"
#include "tests/support/graph.hpp"

namespace scree::test {
namespace {

using testing::ElementsAre;

TEST(Function, IsTypedAtEachCallAndSeesTheNamesAroundIt) {
  const Result result = run(R"(
nodes:
  loop: {type: repeat, iterations: 3, state: {n: 0}, nodes: {k: 1000, step(): iteration}, next: {n: $scaled($n + $step() + 1)}}
  scaled(x): $x * $k
  pair(k, x): [$k, $scaled($x), 0]
  k: 2
outputs:
  whole: $loop.n
  vector: $scaled($pair(5, 1.5)).y
  field: {type: set_attributes, geometry: {type: points, count: 3}, values: {i@a: $scaled(index)}})");
  EXPECT_EQ(result.get<int32_t>("whole"), ((1 * 2 + 2) * 2 + 3) * 2);
  EXPECT_EQ(result.get<float>("vector"), 6);
  EXPECT_THAT(result.attribute<int32_t>("field", "a"), ElementsAre(0, 2, 4));
}

TEST(Function, ItsFaultsAreNamed) {
  const auto fault = [](const std::string& nodes, const std::string& use) {
    return failure("nodes:\n  " + nodes + "\noutputs:\n  x: " + use);
  };
  EXPECT_TRUE(mentions(fault("f(x): $g($x)\n  g(x): $f($x)", "1"), "cycle"));
  EXPECT_TRUE(mentions(fault("f(x): $y", "1"), "nothing is named 'y'"));
  EXPECT_TRUE(mentions(fault("f(x, x): 1", "1"), "two parameters"));
  EXPECT_TRUE(mentions(fault("f(x): $x", "$f(1, 2)"), "takes 1 argument, not 2"));
  EXPECT_TRUE(mentions(fault("f(x): $x", "$f"), "call it, as in $f(x)"));
  EXPECT_TRUE(mentions(fault("f: 1", "$f(1)"), "is not a function"));
  EXPECT_TRUE(mentions(fault("f(x): not $x", "$f(empty)"), "graph.yaml:4:6: note: in this call of 'f'"));
}

TEST(Function, OneThatDoublesItsCallsMeetsTheLimitOnSize) {
  std::string graph = "outputs: {x: $f40(1)}\nnodes:\n  f0(x): $x\n";
  for (int i = 1; i <= 40; ++i) graph += fmt::format("  f{0}(x): $f{1}($f{1}($x))\n", i, i - 1);
  EXPECT_TRUE(mentions(failure(graph), "past the limit"));
}

TEST(Expression, SamplesAndPads) {
  const Result result = run(R"(
nodes: {row: {type: points, count: 3, position: [index * 5, 0, 0]}}
outputs:
  one: sample($row, position.x, 2)
  all: {type: set_attributes, geometry: $row, values: {s@a: "${pad(int(sample($row, position.x, 2 - index)) - 5, index + 2)}"}})");
  EXPECT_EQ(result.get<float>("one"), 10);
  EXPECT_THAT(result.attribute<std::string>("all", "a"), ElementsAre("05", "000", "-005"));
}

TEST(ReadGeometry, ASequenceHasAFileForEachFrame) {
  Options options{.frame = 12};
  options.run.resolver = [](const std::string& path) {
    return path == "scan_012.csv" ? std::optional<std::string>("x,y,z\n7,0,0\n") : std::nullopt;
  };
  const std::string graph = "outputs: {g: {type: read_geometry, path: 'scan_###.csv'";
  EXPECT_EQ(run(graph + ", sequence: true}}", options).attribute<Vector>("g", "position")[0].x, 7);
  EXPECT_TRUE(mentions(failure(graph + "}}", options), "add `sequence: true`"));
}

TEST(GroupStatistic, GivesEachElementItsGroups) {
  const Result result = run(R"(
nodes:
  row: {type: points, count: 6}
  g: {type: group_statistic, geometry: $row, value: index * index, by: text(index % 2), selection: index != 3}
outputs:
  row: {type: set_attributes, geometry: $row, values: {i@n: $g.count, i@sum: $g.sum, f@mean: $g.mean, i@min: $g.min, i@max: $g.max}})");
  EXPECT_THAT(result.attribute<int32_t>("row", "n"), ElementsAre(3, 2, 3, 0, 3, 2));
  EXPECT_THAT(result.attribute<int32_t>("row", "sum"), ElementsAre(20, 26, 20, 0, 20, 26));
  EXPECT_EQ(result.attribute<float>("row", "mean")[1], 13);
  EXPECT_THAT(result.attribute<int32_t>("row", "min"), ElementsAre(0, 1, 0, 0, 0, 1));
  EXPECT_THAT(result.attribute<int32_t>("row", "max"), ElementsAre(16, 25, 16, 0, 16, 25));
}

}  // namespace
}  // namespace scree::test
