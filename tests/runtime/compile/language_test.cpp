// What graphs mean: YAML, expressions, zones, and how often things run.
#include <gtest/gtest.h>

#include <cmath>

#include "tests/support/graph.hpp"

namespace scree::test {
namespace {

Value value_of(const std::string& expression) { return run("outputs:\n  x: >-\n    " + expression)["x"]; }
float number(const std::string& expression) { return widen(value_of(expression), Type::Float).as<float>(); }
using Ints = std::vector<int32_t>;

TEST(Expression, OperatorsBindAsDocumented) {
  const std::pair<const char*, float> cases[] = {{"2 + 3 * 4", 14},
                                                 {"-2 ^ 2", -4},
                                                 {"2 ^ 3 ^ 2", 512},
                                                 {"2 ^ -1", 0.5},
                                                 {"10 - 4 - 3", 3},
                                                 {"-7 // 2", -4},
                                                 {"-1 % 3", 2},
                                                 {"2 * -3", -6},
                                                 {"1 / 0", 0},
                                                 {"not 1 > 2 and false", 0},
                                                 {"true or false and false", 1},
                                                 {"-vec(1, 2, 3).y", -2},
                                                 {"[1, 2, 3].z", 3},
                                                 {"1e2 + .5 + 2.", 102.5},
                                                 {"1.5e-1 * 20", 3},
                                                 {"0x10 + 0o10", 24}};
  for (const auto& [text, expected] : cases) EXPECT_FLOAT_EQ(number(text), expected) << text;
}

TEST(Expression, IntsWrapAndFloatsOverflow) {
  EXPECT_EQ(value_of("2147483647 + 1").as<int32_t>(), INT32_MIN);
  EXPECT_EQ(value_of("-2147483648").type(), Type::Int);
  EXPECT_EQ(value_of("3000000000").type(), Type::Float);
  EXPECT_TRUE(std::isinf(number("1e30 * 1e30")));
  EXPECT_TRUE(std::isinf(number("1e99")));
}

TEST(Expression, HueGoesRoundFromRedThroughGreenToBlue) {
  EXPECT_NEAR(number("distance(vec(hsv(0, 1, 1)), [1, 0, 0])"), 0, 1e-5);
  EXPECT_NEAR(number("distance(vec(hsv(1 + 1 / 3, 1, 0.5)), [0, 0.5, 0])"), 0, 1e-5);
  EXPECT_NEAR(number("distance(vec(hsv(7 / 12, 0.5, 1)), [0.5, 0.75, 1])"), 0, 1e-5);
}

TEST(Yaml, IsReadAsVersionOneTwo) {
  const Result result =
      run("nodes: {no: 0010, null: 0x1F, größe: 2}\noutputs: {y: $no + $null + $größe, on: -.inf}");
  EXPECT_EQ(result.get<int32_t>("y"), 43);
  EXPECT_EQ(result.get<float>("on"), -INFINITY);
}

TEST(Yaml, OwnKeysAndEarlierMergesWin) {
  const Result result = run(R"(
nodes:
  a: &a {type: grid_points, counts: [2, 1, 1], spacing: 2}
  b: &b {type: grid_points, counts: [9, 1, 1], origin: 5}
outputs:
  c: {spacing: 3, <<: [*a, *b]})");
  EXPECT_EQ(result.attribute<Vector>("c", "position"), (std::vector<Vector>{{5, 5, 5}, {8, 5, 5}}));
}

TEST(Yaml, ReadsEveryEncodingAndLineEnd) {
  const std::string graph = "scree: 1\r\noutputs:\r  x: 7\r\n";
  std::string little = "\xFF\xFE", big = "\xFE\xFF";
  for (const char c : graph) {
    little += {c, '\0'};
    big += {'\0', c};
  }
  for (const std::string& text : {"\xEF\xBB\xBF" + graph, little, big})
    EXPECT_EQ(run(text).get<int32_t>("x"), 7);
}

TEST(Text, IsLiteralUnlessLinkedOrFilledIn) {
  const Result result = run(R"(
nodes:
  word: "'it''s'"
  p:
    type: set_attributes
    geometry: {type: points, count: 2}
    values:
      name: /World/box${index + 1}
      s@price: $$5 for $p
      s@linked: $word
      s@plain: 1 + 2
outputs: {p: $p})");
  EXPECT_EQ(result.attribute<std::string>("p", "name"),
            (std::vector<std::string>{"/World/box1", "/World/box2"}));
  EXPECT_EQ(result.attribute<std::string>("p", "price")[0], "$5 for $p");
  EXPECT_EQ(result.attribute<std::string>("p", "linked")[0], "it's");
  EXPECT_EQ(result.attribute<std::string>("p", "plain")[0], "1 + 2");
}

TEST(Socket, ThreeScalarsAreOneVectorAndThreeVectorsAreMany) {
  const Result result = run(R"(
nodes: {v: [1, 2, 3]}
outputs:
  one: {type: points, positions: [1, 2, 1 + 2]}
  three: {type: points, positions: [$v, 0, [4, 5, 6]]}
  big: {type: points, count: 1e3})");
  EXPECT_EQ(result.attribute<Vector>("one", "position"), (std::vector<Vector>{{1, 2, 3}}));
  EXPECT_EQ(result.attribute<Vector>("three", "position"),
            (std::vector<Vector>{{1, 2, 3}, {0, 0, 0}, {4, 5, 6}}));
  EXPECT_EQ(result.component("big").points().size(), 1000U);
}

TEST(Link, AnOutputNamedXWinsOverTheComponent) {
  const Result result = run(R"(
nodes:
  named: {type: repeat, iterations: 0, state: {x: [1, 2, 3]}}
  plain: {type: repeat, iterations: 0, state: {v: [1, 2, 3]}}
outputs: {a: $named.x, b: $plain.x, c: $named.x.y})");
  EXPECT_EQ(result.get<Vector>("a"), (Vector{1, 2, 3}));
  EXPECT_EQ(result.get<float>("b"), 1);
  EXPECT_EQ(result.get<float>("c"), 2);
}

TEST(Repeat, AssignsAllItemsAtOnce) {
  const Result result = run(R"(
nodes:
  fibonacci: {type: repeat, iterations: 10, state: {a: 0, b: 1}, next: {a: $b, b: $a + $b}}
  swapped:
    type: repeat
    iterations: 3
    state: {a: {type: points, count: 1}, b: {type: points, count: 2}, c: empty}
    next: {a: $b, b: $a, c: $c}
outputs: {n: $fibonacci.a, a: $swapped.a, b: $swapped.b})");
  EXPECT_EQ(result.get<int32_t>("n"), 55);
  EXPECT_EQ(result.component("a").points().size(), 2U);
  EXPECT_EQ(result.component("b").points().size(), 1U);
}

TEST(Repeat, ItemsWidenThroughEachOther) {
  const Result result = run(R"yaml(
nodes:
  z: {type: repeat, iterations: 3, state: {a: 0, b: 0, c: true}, next: {a: $b, b: $c / 2, c: "vec(2, 4, 6)"}}
outputs: {a: $z.a})yaml");
  EXPECT_EQ(result.get<Vector>("a"), (Vector{1, 2, 3}));
}

TEST(Repeat, UntilSeesThePassItEndsAndOutputsAreZeroWithoutOne) {
  const Result result = run(R"(
nodes:
  z: &z {type: repeat, iterations: 9, state: {stop: false}, next: {stop: true}, until: $stop, outputs: {i: iteration + 5}}
  never: {<<: *z, iterations: -3}
outputs: {passes: $z.iterations, i: $z.i, none: $never.iterations, zero: $never.i})");
  EXPECT_EQ(result.get<int32_t>("passes"), 2);
  EXPECT_EQ(result.get<int32_t>("i"), 6);
  EXPECT_EQ(result.get<int32_t>("none"), 0);
  EXPECT_EQ(result.get<int32_t>("zero"), 0);
}

TEST(Laziness, WhatIsNotNeededDoesNotRun) {
  const Result result = run(R"(
inputs: {off: {type: bool, default: false}}
nodes:
  bad: {type: sample_index, geometry: empty, value: index, index: 5}
  first: {type: switch, condition: $off, then: $bad, else: 1}
  second: if($off, $bad + 1, 2)
  no_pass: {type: repeat, iterations: 0, state: {n: 3}, next: {n: $bad}}
  unread_item: {type: repeat, iterations: 2, state: {n: 2, m: 0}, next: {n: $n + 1, m: $bad}}
outputs: {sum: $first + $second + $no_pass + $unread_item.n})");
  EXPECT_EQ(result.get<int32_t>("sum"), 10);
}

TEST(Simulation, AdvancesOnFramesThatDoNotReadIt) {
  const std::string graph = R"(
frames: {start: -2, end: 10}
nodes:
  a: {type: simulation, state: {n: 0}, next: {n: $n + 1}}
  b: {type: simulation, state: {sum: $a + 100}, next: {sum: $sum + $a}, outputs: {at: frame}}
outputs:
  sum: if(frame == 10, $b.sum, 0)
  at: $b.at)";
  EXPECT_EQ(run(graph).get<int32_t>("sum"), 100 + 12 * 13 / 2);
  EXPECT_EQ(run(graph, {.frame = -2}).get<int32_t>("at"), 0);
}

TEST(Simulation, OutsideNodesFollowTheSubstepsOfWhoeverReadsThem) {
  const Result result = run(R"(
frames: {end: 2, fps: 1}
nodes:
  doubled: {type: repeat, iterations: 2, state: {t: 0}, next: {t: $t + time}}
  step: delta_time * 1
  halves: {type: simulation, substeps: 2, state: {t: 0, dt: 0}, next: {t: $t + $doubled, dt: $step}}
  after: $halves.t * 0 + time
  quarters: {type: simulation, substeps: 2 * frame, state: {t: 0, held: 0}, next: {t: $t + $doubled, held: $held + $after}}
outputs: {halves: $halves.t, dt: $halves.dt, quarters: $quarters.t, held: $quarters.held, outside: $doubled + $step})");
  EXPECT_EQ(result.get<float>("halves"), 2 * (0.5 + 1));
  EXPECT_EQ(result.get<float>("dt"), 0.5);
  EXPECT_EQ(result.get<float>("quarters"), 2 * (0.25 + 0.5 + 0.75 + 1));
  EXPECT_EQ(result.get<float>("held"), 4);
  EXPECT_EQ(result.get<float>("outside"), 3);
}

std::string chain_of_edits(int length) {
  std::string graph = "nodes:\n  e0: {type: points, count: 10000}\n";
  for (int i = 1; i <= length; ++i) {
    graph += "  e" + std::to_string(i) + ": {type: set_attributes, geometry: $e" + std::to_string(i - 1) +
             ", selection: index % 2 == 0, values: {position: position + 1}}\n";
  }
  return graph;
}

TEST(Copies, AChainOfFiftyEditsMakesNoneEvenWithAReaderOnTheSide) {
  const Result result = run(chain_of_edits(50) + R"(
  reader: {type: statistic, geometry: $e25, value: position.x}
outputs: {last: $e50, middle: $reader.max})");
  EXPECT_EQ(result.attribute<Vector>("last", "position")[0].x, 50);
  EXPECT_EQ(result.get<float>("middle"), 25);
  EXPECT_EQ(result.bytes_copied, 0U);
}

TEST(Copies, ASecondWriterMakesExactlyOne) {
  EXPECT_EQ(run(chain_of_edits(3) + "outputs: {a: $e3, b: $e1}").bytes_copied, 10000 * sizeof(Vector));
}

TEST(Copies, ZonesAndSwitchesMakeNone) {
  const Result result = run(R"(
frames: {end: 9}
nodes:
  sim:
    type: simulation
    state: {g: {type: points, count: 1000}}
    nodes:
      loop:
        type: repeat
        iterations: 4
        state: {h: $g}
        nodes:
          size: {type: statistic, geometry: $h, value: position.x}
          moved: {type: set_attributes, geometry: $h, values: {position: position + 1}}
        next: {h: {type: switch, condition: $size.max < 20, then: $moved, else: $h}}
    next: {g: $loop}
outputs: {g: $sim})");
  EXPECT_EQ(result.attribute<Vector>("g", "position")[0].x, 20);
  // The initial points are kept for a replay, so the first edit of them is the one copy.
  EXPECT_LE(result.bytes_copied, 1000 * sizeof(Vector));
}

TEST(Size, AChainOfAHundredThousandNodesRuns) {
  constexpr int length = 100000;
  std::string graph =
      "inputs: {n0: {type: int, default: 0}}\noutputs: {x: $n" + std::to_string(length) + "}\nnodes:\n";
  for (int i = length; i > 0; --i) {
    const std::string before = "$n" + std::to_string(i - 1);
    graph += "  n" + std::to_string(i) + ": " +
             (i % 2 == 0 ? before + " + 1" : "if($n0 == 0, " + before + " + 1, 0)") + "\n";
  }
  EXPECT_EQ(run(graph).get<int32_t>("x"), length);
}

TEST(Size, AFieldOfAHundredThousandOperationsRuns) {
  std::string sum = "index";
  for (int i = 0; i < 100000; ++i) sum += "+1";
  const Result result =
      run("outputs:\n  p: {type: set_attributes, geometry: {type: points, count: 2}, values: {i@n: " + sum +
          "}}");
  EXPECT_EQ(result.attribute<int32_t>("p", "n"), (Ints{100000, 100001}));
}

TEST(Size, ZonesThatAllWidenNestWithoutExponentialTime) {
  std::string zone = "0.5";
  for (int i = 0; i < 60; ++i) zone = "{type: repeat, iterations: 1, state: {s: 0}, next: {s: " + zone + "}}";
  EXPECT_EQ(run("outputs: {x: " + zone + "}").get<float>("x"), 0.5);
}

}  // namespace
}  // namespace scree::test
