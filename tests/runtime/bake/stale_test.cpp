#include "tests/runtime/bake/support.hpp"
#include "tests/support/errors.hpp"

namespace scree::test {
namespace {

class Staleness : public InFolder {
 protected:
  Staleness() {
    write("seeds.csv", "x,y,z\n0,0,1\n1,0,1\n");
    write("decor.csv", "x,y,z\n5,5,5\n");
    write("gust.yaml", gust);
  }

  static constexpr const char* gust = R"yaml(
scree: 1
inputs: {power: {type: float}, hue: {type: float}, gain: {type: float, default: 2}}
nodes: {scaled: $power * $gain}
outputs: {force: "vec($scaled, 0, 0)", tint: "rgb($hue, 0, 0)"}
)yaml";
  static constexpr const char* graph = R"(
frames: {end: 9, fps: 24}
inputs:
  seeds: {type: geometry, default: seeds.csv}
  power: {type: float, default: 1.5}
  size: {type: float, default: 1}
nodes:
  weight: 2 + 1
  gust: {type: ./gust.yaml, power: $power, hue: 0.5}
  decor: {type: read_geometry, path: decor.csv}
  sim:
    type: simulation
    state: {dust: $seeds, steps: 0}
    nodes:
      idle: {type: points, count: 3}
      pushed: {type: set_attributes, geometry: $dust, values: {force: $gust.force, mass: $weight * index + 1}}
      moved: {type: particle_step, geometry: $pushed, gravity: [0, 0, -1.0]}
    next: {dust: $moved, steps: $steps + 1}
  shown: {type: set_attributes, geometry: $sim.dust, values: {radius: $size, color: $gust.tint}}
outputs:
  scene: {type: join_geometry, geometry: [$shown, $decor]}
)";

  void expect_valid(const std::string& edited) {
    const auto reader = baking(edited);
    EXPECT_EQ(outputs_at(*reader, 9), outputs_at(*plain(edited), 9));
    EXPECT_EQ(runs_of(*reader, "sim.moved"), 0);
  }

  void expect_stale(const std::string& edited, const std::string& reason) {
    const auto before = baked_files();
    for (const int frame : {1, 9, 12}) {
      const std::string refusal = refusal_of(*baking(edited), frame);
      EXPECT_TRUE(mentions(refusal, reason));
      EXPECT_TRUE(mentions(refusal, "--replace-stale"));
    }
    EXPECT_TRUE(baked_files() == before);
  }
};

TEST_F(Staleness, EditsThatDoNotFeedTheSimulationKeepTheBake) {
  baking(graph)->evaluate(9);
  for (const auto& [old, with] : std::vector<std::pair<std::string, std::string>>{
           {"end: 9", "end: 90"},
           {"2 + 1", "2+1  # kilograms"},
           {"-1.0]", "-1.00]"},
           {"type: particle_step, geometry: $pushed",
            "geometry: $pushed, description: Moves, type: particle_step"},
           {"{dust: $seeds, steps: 0}", "{steps: 0, dust: $seeds}"},
           {"default: 1.5}", "default: 1.5, min: 0, description: How hard}"},
           {"hue: 0.5", "hue: 0.9"},
           {"count: 3", "count: 4"},
           {"size: {type: float, default: 1}", "size: {type: float, default: 3}"},
           {"outputs:", "outputs:\n  steps: $sim.steps"}}) {
    SCOPED_TRACE(with);
    expect_valid(replaced(graph, old, with));
  }
  write("decor.csv", "x,y,z\n6,6,6\n");
  write("gust.yaml", replaced(gust, "rgb($hue, 0, 0)", "rgb(0, $hue, 0)"));
  expect_valid(graph);
}

TEST_F(Staleness, TheMessageNamesWhatChanged) {
  baking(graph)->evaluate(9);
  expect_stale(replaced(graph, "2 + 1", "2 + 2"), "'weight' changed from 2+1 to 2+2");
  expect_stale(replaced(graph, "-1.0]", "-2]"),
               "'gravity' of 'sim.moved' changed from [0, 0, -1.0] to [0, 0, -2]");
  expect_stale(replaced(graph, "fps: 24", "fps: 30"), "'fps' under 'frames' changed from 24 to 30");
  expect_stale(replaced(graph, "end: 9", "start: -3"), "'start' under 'frames' changed from 1 to -3");
  expect_stale(replaced(graph, "default: 1.5", "default: 2"), "the input 'power' changed from 1.5 to 2");
  expect_stale(replaced(graph, "default: seeds.csv", "default: seeds.csv, scale: 2"),
               "'scale' of 'seeds' was added");
  expect_stale(replaced(graph, "hue: 0.5", "hue: 0.5, gain: 3"), "'gain' of 'gust' was added");
  expect_stale(replaced(graph, "type: simulation", "type: simulation\n    substeps: 2"),
               "'substeps' of 'sim'");
  write("gust.yaml", replaced(gust, "$power * $gain", "$power / $gain"));
  expect_stale(graph, "'gust.scaled' changed");
  write("gust.yaml", replaced(gust, "default: 2", "default: 4"));
  expect_stale(graph, "'default' of 'gust.gain' changed from 2 to 4");
  write("gust.yaml", gust);
  write("seeds.csv", "x,y,z\n0,0,1\n1,0,2\n");
  expect_stale(graph, "seeds.csv' changed");
  std::filesystem::remove(folder / "seeds.csv");
  expect_stale(graph, "seeds.csv' can no longer be read");
}

TEST_F(Staleness, AFileThatWasMissingCounts) {
  write("prop.obj", "mtllib prop.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl red\nf 1 2 3\n");
  const std::string edited =
      replaced(graph, "steps: 0}", "steps: 0, prop: {type: read_geometry, path: prop.obj}}");
  baking(edited)->evaluate(9);
  expect_valid(edited);
  write("prop.mtl", "newmtl red\nKd 1 0 0\n");
  expect_stale(edited, "prop.mtl' has appeared");
}

TEST_F(Staleness, AnotherEngineIsNamed) {
  if (!has_engine("jolt") || !has_engine("bullet")) GTEST_SKIP();
  baking(collapse)->evaluate(9);
  engine = "bullet";
  expect_stale(collapse, "the engine changed from jolt to bullet");
}

TEST_F(Staleness, ReplacingLeavesNoFrameOfTheOldBake) {
  baking(graph)->evaluate(9);
  const std::string edited = replaced(graph, "2 + 1", "5");
  EXPECT_EQ(outputs_at(*baking(edited, true), 4), outputs_at(*plain(edited), 4));
  EXPECT_EQ(baked_files().size(), 4 + 1);
  const auto again = baking(edited, true);
  again->evaluate(9);
  EXPECT_EQ(runs_of(*again, "sim.moved"), 5);
}

TEST_F(Staleness, TheProjectCanMoveWhileAbsolutePathsStay) {
  const std::filesystem::path top = folder;
  const std::string edited =
      replaced(graph, "steps: 0}",
               "steps: 0, more: {type: read_geometry, path: " + (top / "far/more.csv").string() + "}}");
  write("far/more.csv", "x,y,z\n1,1,1\n");
  for (const std::string name : {"seeds.csv", "decor.csv", "gust.yaml"}) write("old/" + name, read(name));
  folder = top / "old";
  baking(edited)->evaluate(9);
  std::filesystem::create_directory(top / "deeper");
  std::filesystem::rename(top / "old", folder = top / "deeper/new");
  expect_valid(edited);
  folder = top;
}

TEST_F(Staleness, AChangedInputSparesTheFramesBeforeIt) {
  baking(graph)->evaluate(9);
  const auto tuned = [](std::unique_ptr<Instance> instance) {
    instance->set_input_from(3, "power", 1.5F);
    instance->set_input_from(7, "power", 4.0F);
    return instance;
  };
  EXPECT_EQ(refusal_of(*tuned(baking(graph)), 6), "");
  EXPECT_TRUE(mentions(refusal_of(*tuned(baking(graph)), 7), "the input 'power' changed from 1.5 to 4"));
  const auto replacing = tuned(baking(graph, true)), direct = tuned(plain(graph));
  EXPECT_EQ(outputs_at(*replacing, 9), outputs_at(*direct, 9));
  EXPECT_EQ(runs_of(*replacing, "sim.moved"), 3);
  for (const int from : {10, 5}) {
    for (Instance* instance : {replacing.get(), direct.get()}) instance->set_input_from(from, "power", -1.0F);
    EXPECT_EQ(outputs_at(*replacing, 12), outputs_at(*direct, 12));
  }
}

TEST_F(Staleness, EachSimulationHasItsOwnBake) {
  baking(graph)->evaluate(9);
  const std::string both = replaced(graph, "outputs:", R"(  trail:
    type: simulation
    state: {marks: empty}
    next: {marks: {type: join_geometry, geometry: [$marks, $sim.dust]}}
outputs:
  trail: $trail.marks)");
  expect_valid(both);
  const std::string edited = replaced(both, "marks: empty", "marks: $decor");
  expect_stale(edited, "bake/trail' is stale");
  expect_valid(graph);
  const auto replacing = baking(edited, true);
  EXPECT_EQ(outputs_at(*replacing, 11), outputs_at(*plain(edited), 11));
  EXPECT_EQ(runs_of(*replacing, "sim.moved"), 2);
}

TEST_F(Staleness, AFileCountsForASimulationThatOnlyReadAnothersBake) {
  baking(graph)->evaluate(9);
  const std::string both = replaced(graph, "outputs:",
                                    "  last: {type: simulation, state: {seen: empty}, next: {seen: "
                                    "$sim.dust}}\noutputs:\n  last: $last.seen");
  baking(both)->evaluate(9);
  write("seeds.csv", "x,y,z\n7,7,7\n");
  baking(graph, true)->evaluate(9);
  expect_stale(both, "bake/last' is stale: the file");
}

}  // namespace
}  // namespace scree::test
