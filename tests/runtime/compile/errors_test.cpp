// Each fault is reported once, at its place, with the way out.
#include <gtest/gtest.h>

#include "runtime/document/diagnostic.hpp"
#include "tests/support/graph.hpp"

namespace scree::test {
namespace {

size_t error_count(const std::string& text) {
  size_t count = 0;
  for (size_t at = text.find("error:"); at != std::string::npos; at = text.find("error:", at + 1)) ++count;
  return count;
}

void expect_error(const std::string& graph, std::initializer_list<const char*> texts, size_t count = 1) {
  const std::string message = failure(graph);
  EXPECT_EQ(error_count(message), count) << message;
  for (const char* text : texts)
    EXPECT_NE(message.find(text), std::string::npos) << text << " is not in\n" << message;
}

TEST(Errors, ShowThePlaceTheSourceAndASuggestion) {
  EXPECT_EQ(failure("nodes:\n  größe: 1\n  b: \"$größe + lenght(2)\"\noutputs: {b: $b}"),
            "graph.yaml:3:16: error: unknown function 'lenght'\n"
            "    3 |   b: \"$größe + lenght(2)\"\n"
            "      |                ^~~~~~\n"
            "hint: did you mean 'length'?\n");
}

TEST(Errors, InAGroupsFileOutlastAZoneWhoseStateWidens) {
  const std::string graph = R"(
nodes:
  z: {type: repeat, iterations: 2, state: {x: 0}, nodes: {g: {type: ./g.yaml}}, next: {x: $x + 0.5}, outputs: {y: $g}}
outputs: {y: $z.y})";
  for (const char* group : {"{scree: 1, outputs: {a: [}", "{scree: 1, nods: {}, outputs: {a: 1}}"}) {
    const FileResolver resolver = [&](const std::string&) { return group; };
    std::string message;
    Execution({.resolver = resolver}).run([&] { message = failure(graph); });
    EXPECT_TRUE(message.starts_with("g.yaml:1:")) << message;
    EXPECT_EQ(error_count(message), 1U);
  }
}

TEST(Errors, AZoneCannotGiveAGraph) {
  expect_error(R"(
inputs: {b: {type: graph, default: box_mesh}}
nodes: {z: {type: repeat, iterations: 1, outputs: {g: $b}}}
outputs: {n: {type: $z.g}})",
               {"a zone cannot give one"});
}

TEST(Errors, OnlyAListIsReadAsARotation) {
  for (const std::string key : {"$v", "1 * $v"}) {
    expect_error("nodes: {v: [0, 0, 90]}\noutputs: {r: {type: keyframes, value_type: rotation, keys: {0: " +
                     key + "}}}",
                 {"takes a rotation, not a vector"});
  }
}

TEST(Errors, NameASocketThatAConstraintWouldIgnore) {
  expect_error("outputs: {g: {type: create_constraints, geometry: empty, to: -1, kind: ball, min_limit: 0}}",
               {"a ball constraint has no 'min_limit'"});
  expect_error("outputs: {g: {type: create_constraints, geometry: empty, to: -1, motor_speed: 1}}",
               {"a fixed constraint has no 'motor_speed'"});
}

TEST(Warnings, DifferByTheNamesInThemAndNotByTheirCounts) {
  EXPECT_EQ(run("outputs: {g: {type: remove_attributes, geometry: {type: points}, names: [a1, a2]}}")
                .warnings.size(),
            2U);
  EXPECT_EQ(topic_of("1 point in 'f0001.ply' is 0.5 m off"), topic_of("12 points in 'f0002.ply' is 3 m off"));
}

TEST(Errors, AreFoundInsideFoldedText) {
  expect_error("outputs:\n  x: >-\n    1 +\n    2 + postion", {":4:9:", "'position'"});
}

TEST(Errors, ComeAllTogetherAndCauseNoOthers) {
  expect_error(R"(nodes:
  a: {type: pionts}
  b: {type: statistic, geometry: $a, valeu: 1}
  unused: {type: points, count: 1.5}
  c: $b.count + $a.whatever + $missing
outputs: {x: $c})",
               {":2:", "'points'", ":3:", "'value'", ":4:", "int(", ":5:", "missing"}, 4);
}

TEST(Errors, ACallSplitAtItsCommasIsOneError) {
  expect_error("outputs: {p: {type: points, position: vec(1, 1, max(1, 1)), count: 2}}",
               {"\"vec(1, 1, max(1, 1))\""});
  expect_error("outputs: {p: {type: points, positions: [vec(1, 2, 3), [0, 0, 0]]}}", {"\"vec(1, 2, 3)\""});
}

TEST(Errors, OfTheDocument) {
  expect_error("scree: 2\noutputs: {x: 1}", {"version 1", "newer"});
  expect_error("nodes: {a: 1}", {"no outputs"});
  expect_error("output: 1\noutputs: {x: 1}", {"'outputs'"});
  expect_error("outputs:\n\tx: 1", {"tab"});
  expect_error("scree: 1\noutputs: {x: 1}\n---\nmore: 1", {":4:", "second"});
  expect_error("frames: {start: 5, end: 2, fps: 0}\noutputs: {x: 1}", {"before the first", "positive"}, 2);
  expect_error("outputs:\n  x:\n  y: 1", {":2:3:", "no value"});
  expect_error("nodes: {a-b: 1}\noutputs: {x: 1}", {"not a name"});
  expect_error("inputs: {a: {type: int, default: 1}}\nnodes: {a: 2}\noutputs: {x: $a}", {":1:10:", ":2:9:"});
}

TEST(Errors, OfExpressions) {
  expect_error("outputs:\n  x: 1 +", {"ends"});
  expect_error("outputs:\n  x: true && false", {"`and`"});
  expect_error("outputs:\n  x: 1 < 2 < 3", {"chained"});
  expect_error("outputs:\n  x: 2m", {"no units"});
  expect_error("outputs:\n  x: cross(1)", {"(vector a, vector b)"});
  expect_error("outputs:\n  x: iteration", {"repeat zone"});
  expect_error("nodes: {speed: 1}\noutputs: {x: speed}", {"$speed"});
  expect_error("outputs:\n  x: if(1, 2, 3)", {"!= 0"});
}

TEST(Errors, OfSockets) {
  expect_error("outputs: {x: {type: statistic}}", {"needs 'geometry'"});
  expect_error("outputs: {x: {type: delete, geometry: empty, domain: egde}}", {"'edge'"});
  expect_error("outputs: {x: {type: delete, geometry: rock.obj}}", {"read_geometry"});
  expect_error("outputs: {x: {type: grid_points, counts: [1, 2]}}", {"three numbers"});
  expect_error("outputs: {x: {type: points, count: 3000000000}}", {"2147483647"});
  expect_error("outputs: {x: {type: set_attributes, geometry: empty, values: {heat: 1}}}", {"f@heat"});
  expect_error("outputs: {x: {type: set_attributes, geometry: empty, values: {i@mass: 1}}}", {"built-in"});
  expect_error("outputs: {x: {type: set_attributes, geometry: empty, values: {f@a: 1, i@a: 1}}}", {"twice"});
  expect_error("outputs: {x: {type: set_attributes, geometry: empty, values: {mass: other.mass}}}",
               {"neighbor_sum"});
  expect_error("nodes: {s: {type: statistic, geometry: empty}}\noutputs: {x: $s.summ}", {"'sum'"});
  expect_error("outputs: {x: {type: switch, condition: index > 0, then: empty, else: empty}}", {"single"});
}

TEST(Errors, OfZones) {
  expect_error("outputs: {x: {type: repeat, iterations: 1, state: {a: position}}}", {"single"});
  expect_error("outputs: {x: {type: repeat, iterations: 1, state: {a: 1}, next: {a: empty}}}",
               {"an int", "geometry"});
  expect_error("outputs: {x: {type: repeat, iterations: 1, state: {total: 1}, next: {totl: 1}}}",
               {"'total'"});
  expect_error("nodes: {z: {type: repeat, iterations: 1, state: {a: 1, b: 2}}}\noutputs: {x: $z}", {"$z.a"});
  expect_error("nodes: {z: {type: repeat, iterations: 1, nodes: {in: 1}}}\noutputs: {x: $in}",
               {"inside the zone 'z'"});
  expect_error(
      "outputs: {x: {type: repeat, iterations: 1, state: {a: 1}, next: {a: {type: simulation, state: {b: "
      "1}}}}}",
      {"inside another zone"});
  expect_error("nodes: {z: {type: repeat, iterations: 1, state: {a: 1}, next: {a: $z}}}\noutputs: {x: $z}",
               {"cycle"});
}

TEST(Errors, WhileRunningNameTheNodeAndTheFrame) {
  expect_error(R"(frames: {end: 9}
nodes:
  sim:
    type: simulation
    state: {n: 0}
    nodes:
      picked: {type: sample_index, geometry: {type: points, count: 4}, value: index, index: frame}
    next: {n: $picked}
outputs: {n: $sim})",
               {":7:", "'sim.picked' (sample_index)", "frame 4"});
}

TEST(Limits, AreNamedWhenTheyRefuse) {
  expect_error("outputs: {x: " + std::string(300, '[') + std::string(300, ']') + "}", {"limit of 256"});
  expect_error("outputs: {x: " + std::string(1000000, '['), {"limit of 256"});
  expect_error("outputs:\n  x: " + std::string(300, '(') + "1" + std::string(300, ')'), {"limit of 256"});
  expect_error("outputs:\n  x: " + std::string(100000, '-') + "1", {"limit of 256"});
  expect_error("outputs: &o {x: *o}", {"contains it"});
  std::string doubling = "nodes:\n  n0: &n0 {type: points}\n";
  for (int i = 1; i < 40; ++i) {
    const std::string before = "*n" + std::to_string(i - 1);
    doubling += "  n" + std::to_string(i) + ": &n" + std::to_string(i) +
                " {type: join_geometry, geometry: [" + before + ", " + before + "]}\n";
  }
  expect_error(doubling + "outputs: {x: 1}", {"aliases expand past the limit"});
  EXPECT_EQ(failure("outputs:\n  x: " + std::string(250, '(') + "1" + std::string(250, ')')), "");
}

/// The nodes follow from line 3 on.
std::string with_world(const std::string& nodes, const std::string& outputs = "{x: 1}") {
  return "nodes:\n  world: {type: physics_world, bodies: {type: rigid_bodies, shape: {type: "
         "sphere_shape}}}\n" +
         nodes + "\noutputs: " + outputs;
}

TEST(Ownership, TwoBranchesAreRefusedEvenIfUnread) {
  expect_error(with_world("  a: {type: time_step, geometry: $world}\n"
                          "  edited: {type: delete, geometry: $world, selection: false}\n"
                          "  b: {type: time_step, geometry: $edited}"),
               {":3:", ":4:", ":5:", "fork_world"});
}

TEST(Ownership, AWorldFromOutsideAZoneIsRefused) {
  expect_error(with_world("  z: {type: repeat, iterations: 2, state: {g: empty}, next: {g: {type: time_step, "
                          "geometry: $world}}}"),
               {":2:", ":3:", "state item", "fork_world"});
}

TEST(Ownership, KeepingTheOldItemIsRefused) {
  expect_error(with_world("  z:\n    type: simulation\n    state: {w: $world}\n    nodes: {s: {type: "
                          "time_step, geometry: $w}}"),
               {":5:", ":6:", "`next`"});
}

TEST(Ownership, AJoinOfTwoWorldsOrOneTwiceIsRefused) {
  expect_error(
      with_world("  s: {type: time_step, geometry: {type: join_geometry, geometry: [$world, $world]}}"),
      {"snapshot"});
  expect_error(with_world("  s: {type: time_step, geometry: {type: join_geometry, geometry: [$world, {type: "
                          "physics_world}]}}"),
               {"snapshot"});
  EXPECT_EQ(failure(with_world("  j: {type: join_geometry, geometry: [$world, $world]}", "{j: $j}")), "");
}

TEST(Ownership, AStepNeedsAWorld) {
  expect_error("outputs: {x: {type: time_step, geometry: {type: points}}}",
               {"physics_world", "particle_step"});
  expect_error(
      with_world("  z: {type: simulation, state: {w: $world}}\n  s: {type: time_step, geometry: $z}"),
      {"fork_world"});
  expect_error("outputs: {x: {type: time_step, geometry: {type: physics_wrld}}}", {"'physics_world'"});
}

TEST(Ownership, TheSidesOfASwitchAreOneBranchUnlessAnotherReadsThem) {
  const std::string nodes =
      "  a: {type: time_step, geometry: $world}\n  b: {type: time_step, geometry: $world}\n"
      "  either: {type: switch, condition: frame > 1, then: $a, else: $b}";
  EXPECT_EQ(failure(with_world(nodes, "{x: $either}")), "");
  expect_error(with_world(nodes, "{x: $either, y: $a.asleep}"), {"two branches"});
}

TEST(Ownership, AWorldOnOneSideOnlyFailsWhileRunning) {
  const std::string graph = with_world(
      "  s: {type: time_step, geometry: {type: switch, condition: frame == 1, then: $world, else: empty}}",
      "{s: $s}");
  EXPECT_EQ(failure(graph), "");
  EXPECT_NE(failure(graph, {.frame = 2}).find("frame 2"), std::string::npos);
}

}  // namespace
}  // namespace scree::test
