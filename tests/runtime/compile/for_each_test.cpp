#include <gmock/gmock.h>

#include "core/base/parallel.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/graph.hpp"

namespace scree::test {
namespace {

using testing::ElementsAre;
using testing::FloatNear;

TEST(ForEach, JoinsGeometriesAndSpreadsSingleValues) {
  const Result result = run(R"(
nodes:
  row: {type: points, count: 5, position: [index * 10, 0, 0]}
  each:
    type: for_each
    geometry: $row
    selection: index % 2 == 0
    values: {x: position.x, label: ('p' + text(index))}
    outputs:
      geometry: {type: set_attributes, geometry: {type: points, count: iteration + 1}, values: {f@x: $x + index}}
      name: $label + '!'
      turn: iteration + 1
outputs:
  made: $each
  passes: $each.iterations
  marked: {type: set_attributes, geometry: {type: points, count: 6}, values: {s@n: $each.name, i@t: $each.turn}})");
  EXPECT_THAT(result.attribute<float>("made", "x"), ElementsAre(0, 20, 21, 40, 41, 42));
  EXPECT_EQ(result.get<int32_t>("passes"), 3);
  EXPECT_THAT(result.attribute<std::string>("marked", "n"), ElementsAre("p0!", "", "p2!", "", "p4!", ""));
  EXPECT_THAT(result.attribute<int32_t>("marked", "t"), ElementsAre(1, 0, 2, 0, 3, 0));
}

/// For each pass over a 3 × 1 grid: its points, edges and faces, and its lowest id, as the digits of a
/// number.
std::vector<int32_t> pieces_of_grid(const std::string& sockets) {
  return run(R"(
nodes:
  each:
    {type: for_each, geometry: {type: grid_mesh, columns: 3}, )" +
             sockets + R"(,
     nodes: {p: {type: statistic, geometry: $element, value: id}, e: {type: statistic, geometry: $element, domain: edge},
             f: {type: statistic, geometry: $element, domain: face}},
     outputs: {g: {type: set_attributes, geometry: {type: points}, values: {i@n: $p.count * 1000 + $e.count * 100 + $f.count * 10 + $p.min}}}}
outputs: {g: $each})")
      .attribute<int32_t>("g", "n");
}

TEST(ForEach, AnElementHasWhatStandsOnItsPoints) {
  EXPECT_THAT(pieces_of_grid("domain: face"), ElementsAre(4410, 4411, 4412));
  EXPECT_THAT(pieces_of_grid("domain: face, by: index // 2"), ElementsAre(6720, 4412));
  EXPECT_THAT(pieces_of_grid("by: index % 4 > 0"), ElementsAre(2100, 6721));
  EXPECT_THAT(pieces_of_grid("domain: edge, by: 0"), ElementsAre(9030));
  EXPECT_THAT(pieces_of_grid("domain: corner, by: \"text(index // 6)\""), ElementsAre(5510, 5512));
}

TEST(ForEach, NestsInAndAroundZonesWithTheSameBitsOnAnyThreads) {
  const auto threads = allow_threads(8);
  const std::string graph = R"(
frames: {end: 3}
nodes:
  costly: {type: statistic, geometry: {type: points, count: 7}}
  sim:
    type: simulation
    state: {total: 0}
    nodes:
      outer:
        type: for_each
        geometry: {type: points, count: 600}
        nodes:
          i: iteration
          inner:
            type: for_each
            geometry: {type: points, count: $i % 3}
            nodes: {loop: {type: repeat, iterations: iteration + 1, state: {n: 0}, next: {n: $n + $i + $costly + frame}}}
            outputs: {n: $loop.n}
          sum: {type: statistic, geometry: {type: points, count: 3}, value: $inner.n}
        outputs: {n: $sum.sum}
      all: {type: statistic, geometry: {type: points, count: 600}, value: $outer.n}
    next: {total: $total + $all.sum}
outputs: {total: $sim.total})";
  int32_t expected = 0;
  for (int frame = 2; frame <= 3; ++frame) {
    for (int i = 0; i < 600; ++i) {
      for (int j = 0; j < i % 3; ++j) expected += (j + 1) * (i + 7 + frame);
    }
  }
  for (const int count : {1, 2, 8})
    EXPECT_EQ(run(graph, {.run = {.threads = count}}).get<int32_t>("total"), expected);
}

constexpr const char* throws = R"(
nodes:
  world: {type: physics_world, gravity: 0, bodies: {type: rigid_bodies, shape: {type: sphere_shape}, velocity: [2, 0, 0]}}
  each:
    type: for_each
    geometry: {type: points, count: 4}
    outputs: {geometry: {type: time_step, delta_time: iteration, geometry: )";

TEST(ForEach, EachPassStepsItsOwnForkOfAWorld) {
  const Result result = run(std::string(throws) + R"({type: fork_world, geometry: $world}}}
outputs: {x: {type: set_attributes, geometry: $each, values: {f@x: position.x}}})");
  EXPECT_THAT(result.attribute<float>("x", "x"),
              ElementsAre(0, FloatNear(2, 1e-3F), FloatNear(4, 1e-3F), FloatNear(6, 1e-3F)));
}

TEST(ForEach, NoWorldEntersUnforkedOrLeaves) {
  EXPECT_TRUE(mentions(failure(std::string(throws) + "$world}}\noutputs: {x: $each}"),
                       "hint: take a copy with fork_world"));
  EXPECT_TRUE(mentions(
      failure(std::string(throws) +
              "{type: fork_world, geometry: $world}}}\noutputs: {x: {type: time_step, geometry: $each}}"),
      "no physics world reaches this time_step"));
}

TEST(ForEach, TheFirstPassToFailOrWarnIsTheOneReported) {
  const auto threads = allow_threads(4);
  const std::string zone =
      "outputs: {g: {type: for_each, geometry: {type: points, count: 2000}, outputs: {g: ";
  EXPECT_TRUE(
      mentions(failure(zone + "{type: points, count: 700 - iteration}}}}", {.run = {.threads = 4}}), "-1"));
  const Result result = run(zone +
                                "{type: warning, geometry: empty, condition: iteration > 700, message: "
                                "\"at ${iteration}\"}}}}",
                            {.run = {.threads = 4}});
  EXPECT_THAT(result.warnings, ElementsAre(testing::HasSubstr("at 701")));
}

TEST(ForEach, RefusesWhatItCannotGather) {
  const auto fault = [](const std::string& sockets) {
    return failure("outputs: {x: {type: for_each, geometry: empty, " + sockets + "}}");
  };
  EXPECT_EQ(fault("outputs: {g: $element}"), "");
  EXPECT_TRUE(mentions(fault("outputs: {g: position}"), "needs a single value"));
  EXPECT_TRUE(mentions(fault("outputs: {g: {type: box_shape}}"), "cannot give a shape"));
  EXPECT_TRUE(mentions(fault("by: 0.5, outputs: {g: 1}"), "an int or a string"));
  EXPECT_TRUE(mentions(fault("values: {g: empty}, outputs: {g: 1}"), "cannot be a geometry"));
  EXPECT_TRUE(mentions(fault("values: {element: 1}, outputs: {g: 1}"), "already that of"));
  EXPECT_TRUE(mentions(fault("nodes: {}"), "has no outputs"));
}

}  // namespace
}  // namespace scree::test
