// The C++ interface, and through it what the library promises to hosts.
#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <unistd.h>

#include <atomic>
#include <cfenv>
#include <cstdio>
#include <mutex>
#include <set>
#include <thread>

#include "tests/api/graphs.hpp"

namespace {

using namespace scree;
using testing::ElementsAre;

template <class T>
std::vector<T> all(const View<T>& view) {
  return {view.begin(), view.end()};
}

Instance instance_of(const std::string& text, CompileOptions options = {}, InstanceOptions running = {}) {
  return Instance(Program::from_text("scree: 1\n" + text, "graph.yaml", std::move(options)),
                  std::move(running));
}

TEST(CppProgram, ListsItsInputsAndOutputs) {
  const Program program = Program::from_text(counter);
  EXPECT_EQ(program.description(), "Counts.");
  EXPECT_EQ(std::tuple(program.start_frame(), program.end_frame(), program.fps()), std::tuple(1, 10, 10.0));
  const Parameter step = program.inputs().at(0);
  EXPECT_EQ(std::tie(step.name, step.type, step.min, step.max), std::tuple("step", SCREE_INT, 0.0, 9.0));
  EXPECT_EQ(step.default_value->as<int>(), 1);
  EXPECT_EQ(program.outputs().at(1).type, SCREE_GEOMETRY);
  EXPECT_EQ(program.parse("step", "007").as<float>(), 7);
}

TEST(CppProgram, TellsAnEmptyDefaultFromNone) {
  const Node echo("echo", {{"text", SCREE_STRING, ""}}, {{"text", SCREE_STRING}},
                  [](const std::vector<Value>& in) { return in; });
  Instance instance =
      instance_of("inputs: {a: {type: string, default: ''}, b: {type: string}}\noutputs: {c: {type: echo}}",
                  {.nodes = {echo}});
  EXPECT_EQ(instance.program().inputs().at(0).default_text, "");
  EXPECT_EQ(instance.program().inputs().at(1).default_text, std::nullopt);
  EXPECT_EQ(instance.program().outputs().at(0).default_text, std::nullopt);
  instance.set("b", "given");
  EXPECT_EQ(instance.evaluate(1).output<std::string>("c"), "");
}

TEST(CppProgram, GivesEveryErrorAsData) {
  try {
    Program::from_text("scree: 1\noutputs:\n  a: {type: ponts}\n  b: $nothing\n", "bad.yaml");
    FAIL();
  } catch (const Error& error) {
    EXPECT_EQ(error.status, SCREE_INVALID);
    ASSERT_EQ(error.diagnostics.size(), 2);
    const Diagnostic& first = error.diagnostics[0];
    EXPECT_EQ(std::tie(first.file, first.line, first.column), std::tuple("bad.yaml", 3, 13));
    EXPECT_EQ(first.hint, "did you mean 'points'?");
    EXPECT_EQ(error.what(), first.text + "\n" + error.diagnostics[1].text);
  }
}

TEST(CppProgram, ReadsGroupsAndGeometryThroughTheResolver) {
  const std::map<std::string, std::string> files{
      {"pack/main.yaml", "{scree: 1, inputs: {how: {type: graph}}, outputs: {g: {type: $how}}}"},
      {"pack/read.yaml", "{scree: 1, outputs: {g: {type: read_geometry, path: 'p${frame}.csv'}}}"},
      {"pack/p1.csv", "x,y,z\n1.5,2,3\n"}};
  CompileOptions options{[&](const std::string& path) { return files.at(path); }};
  options.graphs["how"] = "pack/read.yaml";
  Instance instance(Program::from_file("pack/main.yaml", options));
  EXPECT_ERROR(instance.evaluate(2), "reading 'pack/p2.csv' failed");
  EXPECT_EQ(instance.evaluate(1).output<Geometry>("g").get<Vector>("position")[0].x, 1.5);
}

TEST(CppGeometry, ComesFromAHostsArraysAndIsViewedWithoutACopy) {
  struct Unit {
    char team;
    Vector at;
    float heat;
  };
  const Unit units[] = {{'a', {1, 2, 3}, 0.5}, {'b', {4, 5, 6}, 1.5}};
  Geometry cloud = Geometry::points({&units[0].at, 2, sizeof(Unit)}, std::vector{0}, std::vector{1});
  cloud.set("heat", {&units[0].heat, 2, sizeof(Unit)}).set("mass", std::vector{2, 3});
  cloud.set("alive", std::vector{true, false}).set("name", std::vector<std::string>{"", "b"});
  const View<float> heat = cloud.get<float>("heat");

  Instance instance(Program::from_text(counter));
  instance.set("cloud", cloud);
  cloud.set("heat", std::vector{9.F, 9.F});
  const auto out = instance.evaluate(1).output<Geometry>("cloud");
  EXPECT_EQ(out.get<float>("f@heat").array().data, heat.array().data);
  EXPECT_THAT(all(heat), ElementsAre(0.5, 1.5));
  EXPECT_THAT(all(out.get<float>("mass")), ElementsAre(2, 3));
  EXPECT_THAT(all(out.get<float>("radius")), ElementsAre(0.05F, 0.05F));
  EXPECT_THAT(all(out.get<bool>("alive")), ElementsAre(true, false));
  EXPECT_THAT(all(out.get<std::string_view>("name")), ElementsAre("", "b"));
  EXPECT_THAT(all(out.get<int>("point2", {"points", "edge"})), ElementsAre(1));
  EXPECT_THAT(out.names(), testing::UnorderedElementsAre("position", "mass", "name", "heat", "alive"));
  EXPECT_EQ(out.get<Vector>("position")[1].y, 5);
  EXPECT_ERROR(out.get<int>("heat"), "has the type float, not int");
  EXPECT_ERROR(out.get<float>("haet"), "did you mean 'heat'?");
}

TEST(CppGeometry, ShowsAHostsMeshesAsInstances) {
  const std::vector<Vector> corners{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}};
  const Geometry triangle = Geometry::mesh(corners, std::vector{0, 1, 2});
  const Geometry quad = Geometry::mesh(corners, std::vector{4}, std::vector{0, 1, 2, 3});
  Geometry points = Geometry::points(corners);
  points.set_instances({triangle, quad, Geometry()}, std::vector{1, 0, 2, 1});
  const auto [meshes, picks] = points.instances();
  EXPECT_EQ(meshes.at(picks[1]).size({"mesh", "corner"}), 3);
  EXPECT_EQ(meshes.at(picks[2]).size(), 0);

  Instance instance =
      instance_of("inputs: {g: {type: geometry}}\noutputs: {m: {type: realize_instances, geometry: $g}}");
  instance.set("g", points);
  EXPECT_THAT(all(instance.evaluate(1).output<Geometry>("m").get<int>(SCREE_CORNER_COUNT, {"mesh", "face"})),
              ElementsAre(4, 3, 4));
}

TEST(CppGeometry, MakesCurvesAndSamplesADistanceField) {
  Instance instance = instance_of(
      "inputs: {g: {type: geometry}}\nnodes: {m: {type: measure_curves, geometry: $g}}\n"
      "outputs: {length: $m.length, balls: {type: points_to_sdf, points: $g, radius: 1, voxel_size: 0.1}}");
  const std::vector<Vector> places{{0, 0, 0}, {3, 0, 0}, {3, 4, 0}, {-9, 0, 0}};
  Geometry curves = Geometry::curves(places, std::vector{3, 1});
  EXPECT_THAT(all(curves.get<int>(SCREE_POINT_COUNT, {"curves", "curve"})), ElementsAre(3, 1));
  instance.set("g", curves);
  EXPECT_EQ(instance.evaluate(1).output<float>("length"), 7);
  const auto balls = instance.output<Sdf>("balls");
  EXPECT_NEAR(balls.sample(Vector{0, 0, 5}), 4, 0.1);
  EXPECT_NEAR(balls.normals(std::vector<Vector>{{0, 0, 5}}).at(0).z, 1, 0.01);
}

TEST(CppGeometry, SaysWhatAFileCannotHold) {
  Geometry cloud = Geometry::points(std::vector<Vector>(1));
  cloud.set("heat", std::vector{1.F});
  const std::string path = testing::TempDir() + "scree_cloud_" + std::to_string(getpid()) + ".obj";
  EXPECT_THAT(cloud.write(path),
              ElementsAre(testing::Field(&Diagnostic::message, testing::HasSubstr("heat"))));
  std::remove(path.c_str());
}

TEST(CppValues, OutliveTheirInstance) {
  std::optional<Instance> instance = instance_of(R"(
nodes:
  near: {type: particle_collision, geometry: {type: grid_points, counts: [3, 1, 1]}, radius: 1, sort: false}
outputs:
  near: $near.neighbors
  room: {type: soft_volume, mesh: {type: box_mesh, size: 2}, distance: 2}
  doubled: position.x * 2
  move: {type: transform, translation: [1, 2, 3], scale: 4}
  label: "'hi'")");
  instance->evaluate(1);
  const auto near = instance->output<Neighbors>("near");
  const auto room = instance->output<SoftVolume>("room");
  const Value doubled = instance->output("doubled"), move = instance->output("move");
  EXPECT_EQ(instance->output<std::string>("label"), "hi");
  EXPECT_ERROR(instance->output<Geometry>("room"), "soft_volume, not geometry");
  instance.reset();

  ASSERT_EQ(near.size(), 3);
  EXPECT_THAT(std::set(near[2].begin(), near[2].end()), ElementsAre(1, 2));
  const std::vector<Vector> places{{0, 0, 0}, {2, 0, 0}, {4, 0, 0}};
  EXPECT_THAT(room.sample(places), ElementsAre(1, 0.5, 0));
  EXPECT_THAT(all(Geometry::points(places).evaluate<float>(doubled)), ElementsAre(0, 4, 8));
  EXPECT_ERROR(doubled.as<float>(), "field");
  EXPECT_EQ(move.as<Transform>().translation.z + move.as<Transform>().scale.y, 7);
}

TEST(CppInstance, TuningCarriesOnAndIsReplayed) {
  std::vector<int> reached;
  Instance instance(Program::from_text(counter), {.progress = [&](int frame) { reached.push_back(frame); }});
  const auto held = instance.evaluate(3).output<Geometry>("drop").get<Vector>("velocity");
  instance.set_from(4, "step", 5);
  EXPECT_EQ(instance.evaluate(5).output<int>("total"), 2 + 2 * 5);
  EXPECT_EQ(std::count(reached.begin(), reached.end(), 2), 1);
  EXPECT_NEAR(held[0].z, -9.81 * 0.2, 1e-5);
  EXPECT_EQ(instance.evaluate(2).output<int>("total"), 1);
  EXPECT_EQ(instance.evaluate(5).output<int>("total"), 12);
}

TEST(CppInstance, IsRestoredWithItsTuning) {
  const Program program = Program::from_text(counter);
  Instance first(program), second(program);
  first.set_from(3, "step", 4);
  const std::string saved = first.evaluate(4).save();
  EXPECT_THROW(second.restore(saved.substr(0, saved.size() / 2)), Error);
  second.restore(saved);
  EXPECT_EQ(second.output<int>("total"), 1 + 2 * 4);
  EXPECT_EQ(second.evaluate(6).output<int>("total"), 1 + 4 * 4);
  EXPECT_EQ(second.evaluate(2).output<int>("total"), 1);
}

TEST(CppInstance, IsCanceledFromAnotherThreadOncePerRequest) {
  std::atomic<bool> started = false;
  Instance instance(Program::from_text(counter), {.progress = [&](int) {
                      started = true;
                      started.notify_one();
                    }});
  const std::jthread other([&] {
    started.wait(false);
    instance.cancel();
  });
  EXPECT_THROW(instance.evaluate(INT32_MAX), Canceled);
  EXPECT_EQ(instance.evaluate(3).output<int>("total"), 2);
  instance.cancel();
  EXPECT_THROW(instance.evaluate(3), Canceled);
  EXPECT_EQ(instance.evaluate(3).output<int>("total"), 2);
}

TEST(CppInstance, RefusesACallbackThatCallsBack) {
  Instance* self = nullptr;
  Instance instance(Program::from_text(counter), {.progress = [&](int frame) {
                      if (frame == 3) self->set("step", 2);
                    }});
  self = &instance;
  EXPECT_ERROR(instance.evaluate(3), "in use by another call");
  EXPECT_EQ(instance.evaluate(2).output<int>("total"), 1);
}

TEST(CppInstance, KeepsToItsLimitsAndReportsItsCosts) {
  Instance instance = instance_of(
      "inputs: {n: {type: int}}\nnodes: {p: {type: points, count: $n, position: index}}\noutputs: {p: $p}",
      {}, {.max_memory = 1 << 20, .profile = true});
  instance.set("n", 1000000);
  EXPECT_ERROR(instance.evaluate(1), "memory");
  instance.set("n", 1000);
  EXPECT_EQ(instance.evaluate(1).output<Geometry>("p").size(), 1000);
  EXPECT_THAT(instance.profile(), testing::Contains(testing::Field(&Cost::type, "points")));
  EXPECT_GE(instance.peak_memory(), 12000);
}

constexpr const char* uses_nodes = R"(
inputs: {n: {type: int, default: 50000}}
nodes:
  parts: {type: split, value: index}
  p: {type: set_attributes, geometry: {type: points, count: $n}, values: {v@half: $parts, i@odd: $parts.odd + 0}}
  sum: {type: total, geometry: $p, of: i@odd}
outputs: {p: $p, odd: $sum, single: {type: split}}
)";

struct CppNodes : testing::Test {
  Node split{"split",
             {{"value", SCREE_INT, "7"}},
             {{"half", SCREE_VECTOR}, {"odd", SCREE_BOOL}},
             [this](const Chunk& chunk) {
               for (size_t i = 0; i < chunk.size; ++i) {
                 const int value = chunk.input<int>(0)[i];
                 if (value == 60000) throw std::range_error("too many");
                 for (int p = 0; p < 3; ++p) chunk.output(p)[i] = float(value * p) / 2;
                 chunk.output<int>(3)[i] = (value & 1) * 42;
               }
               const std::lock_guard lock(mutex);
               threads.insert(std::this_thread::get_id());
             }};
  Node total{"total",
             {{"geometry", SCREE_GEOMETRY}, {"of", SCREE_FLOAT, std::nullopt, "", true}},
             {{"sum", SCREE_FLOAT}},
             [](const std::vector<Value>& in) -> std::vector<Value> {
               double sum = 0;
               for (const float each : in[0].as<Geometry>().evaluate<float>(in[1])) sum += each;
               return {sum};
             }};
  CompileOptions options{.nodes = {split, total}};
  std::mutex mutex;
  std::set<std::thread::id> threads;
};

TEST_F(CppNodes, RunInChunksWithinTheThreadLimit) {
  Instance instance = instance_of(uses_nodes, options, {.threads = 1});
  const View<Vector> half = instance.evaluate(1).output<Geometry>("p").get<Vector>("half");
  for (size_t i = 0; i < half.size(); ++i) ASSERT_EQ(half[i].y + half[i].z, 1.5 * double(i));
  EXPECT_EQ(instance.output<float>("odd"), 25000);
  EXPECT_EQ(instance.output<Vector>("single").y, 3.5);
  EXPECT_THAT(threads, ElementsAre(std::this_thread::get_id()));
}

TEST_F(CppNodes, ThatFailLeaveTheInstanceUsable) {
  Instance instance = instance_of(uses_nodes, options);
  instance.set("n", 70000);
  EXPECT_ERROR(instance.evaluate(1), "in 'p' (set_attributes), frame 1: 'split' failed: too many");
  instance.set("n", 10);
  EXPECT_EQ(instance.evaluate(1).output<float>("odd"), 5);
}

TEST_F(CppNodes, AreCheckedLikeAnyOther) {
  EXPECT_ERROR(instance_of("outputs: {a: {type: split, valu: 1}}", options), "did you mean 'value'?");
  EXPECT_ERROR(instance_of("outputs: {a: {type: split, value: 0.5}}", options), "float");
  EXPECT_ERROR(instance_of("outputs: {a: {type: total, of: 1}}", options), "total needs 'geometry'");
  EXPECT_ERROR(instance_of("outputs: {a: {type: box_mesh, size: {type: split, value: index}}}", options),
               "field");

  const auto declare = [](const char* name, std::vector<Socket> inputs, std::vector<Socket> outputs) {
    instance_of("outputs: {a: 1}",
                {.nodes = {Node(name, std::move(inputs), std::move(outputs), [](const Chunk&) {})}});
  };
  const Socket x{"x", SCREE_FLOAT};
  EXPECT_ERROR(declare("points", {}, {x}), "there already is");
  EXPECT_ERROR(declare("switch", {}, {x}), "cannot name");
  EXPECT_ERROR(declare("none", {}, {x}), "cannot name");
  EXPECT_ERROR(declare("n", {x}, {}), "no output");
  EXPECT_ERROR(declare("n", {x, x}, {x}), "two sockets");
  EXPECT_ERROR(declare("n", {{"type", SCREE_INT}}, {x}), "reserved");
  EXPECT_ERROR(declare("n", {{"g", SCREE_GEOMETRY}}, {x}), "cannot be");
}

std::string bits_of(const Program& program) {
  std::string bits;
  const auto scene = Instance(program).evaluate(14).output<Geometry>("scene");
  for (const Vector at : scene.get<Vector>("position", "physics"))
    bits.append(reinterpret_cast<const char*>(&at), sizeof at);
  return bits;
}

TEST(CppHost, RunsManyInstancesInItsOwnTbbTasksAndFloatingPointMode) {
  const Program program = Program::from_file("graphs/examples/cannonball.yaml");
  const std::string alone = bits_of(program);
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, 3);
  testing::internal::CaptureStderr();
  std::vector<std::string> results(5);
  std::jthread plain([&] {
    std::fesetround(FE_UPWARD);
    results[4] = bits_of(Program::from_file("graphs/examples/cannonball.yaml"));
    EXPECT_EQ(std::fegetround(), FE_UPWARD);
  });
  tbb::parallel_for(0, 4, [&](int i) { results[i] = bits_of(program); });
  plain.join();
  Instance(program, {.threads = 64}).evaluate(2);
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
  EXPECT_EQ(std::count(results.begin(), results.end(), alone), 5);
  EXPECT_EQ(tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism), 3);
}

}  // namespace
