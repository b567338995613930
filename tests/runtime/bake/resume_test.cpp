#include <random>

#include "core/geometry/builtin.hpp"
#include "core/geometry/material.hpp"
#include "core/shape/shape.hpp"
#include "runtime/api/standard.hpp"
#include "runtime/bake/codec.hpp"
#include "runtime/bake/frame_files.hpp"
#include "tests/runtime/bake/support.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/geometry.hpp"

namespace scree::test {
namespace {

using Bake = InFolder;
using Saving = InFolder;

constexpr const char* drift = R"yaml(
inputs:
  wind: {type: float, default: 1}
  start: {type: geometry, default: {type: points, count: 50, position: "random_vector(-1, 1, 1)"}}
nodes:
  sim:
    type: simulation
    state: {dust: $start}
    nodes:
      moved: {type: particle_step, geometry: $dust, gravity: [$wind, 0, -1]}
    next: {dust: $moved}
outputs: {scene: $sim.dust}
)yaml";

TEST_F(Bake, ResumesFromEveryFrameWithTheBitsOfAnUnbrokenRun) {
  if (!has_engine("jolt")) GTEST_SKIP();
  const auto unbroken = plain(collapse);
  bool slept = false;
  for (int frame = 1; frame <= 60; ++frame) {
    const auto resumed = baking(collapse);
    ASSERT_EQ(outputs_at(*resumed, frame), outputs_at(*unbroken, frame)) << frame;
    EXPECT_EQ(runs_of(*resumed, "sim.stepped"), frame > 1 ? 1 : 0);
    EXPECT_EQ(warnings_of(*resumed), "");
    slept = slept || values_of<bool>(*resumed->output("scene").geometry().find(ComponentKind::Physics),
                                     builtin::asleep)[1];
  }
  const Component& bodies = *unbroken->output("scene").geometry().find(ComponentKind::Physics);
  EXPECT_TRUE(slept);
  EXPECT_EQ(values_of<bool>(bodies, builtin::enabled), (std::vector{false, true}));
  EXPECT_EQ(bodies.points().size(), 1 + 12 + 2 - 1 + 1);
  EXPECT_GT(unbroken->output("contacts").geometry().size(ComponentKind::Points), 8);
}

TEST_F(Bake, ReadsFramesInAnyOrderWithoutSimulatingOrWriting) {
  baking(collapse)->evaluate(40);
  const auto files = baked_files();
  const auto reader = baking(collapse);
  for (const int frame : {40, 3, 1, 36, 37})
    EXPECT_EQ(outputs_at(*reader, frame), outputs_at(*plain(collapse), frame));
  EXPECT_EQ(runs_of(*reader, "sim.stepped") + runs_of(*reader, "boxes"), 0);
  EXPECT_EQ(reader->execution().counters.worlds_built, 0);
  EXPECT_TRUE(baked_files() == files);
}

TEST_F(Bake, AnEngineThatCannotResumeReplaysAndSaysSo) {
  if (!has_engine("bullet")) GTEST_SKIP();
  engine = "bullet";
  baking(collapse)->evaluate(30);
  const auto resumed = baking(collapse);
  EXPECT_EQ(outputs_at(*resumed, 50), outputs_at(*plain(collapse), 50));
  EXPECT_TRUE(mentions(warnings_of(*resumed), "replaying"));
}

TEST_F(Bake, AWorldOfAnotherEngineVersionIsReplayed) {
  baking(collapse)->evaluate(30);
  bake::FrameFiles files(folder / "bake/sim");
  files.write_worlds(30, files.head(30)->state, {{"world", "jolt 1.0, world layout 1\nbytes"}});
  const auto resumed = baking(collapse);
  EXPECT_EQ(outputs_at(*resumed, 40), outputs_at(*plain(collapse), 40));
  EXPECT_TRUE(mentions(warnings_of(*resumed), "saved by jolt 1.0"));
}

TEST_F(Bake, AReplayThatDepartsFromTheBakeIsRefused) {
  baking(collapse)->evaluate(10);
  // As if another engine had made frame 10, and had moved nothing in it.
  bake::FrameFiles files(folder / "bake/sim");
  const bake::Head head = *files.head(9);
  bake::Encoder encoder;
  files.read(9, head, [&](const bake::BlockSource& source) {
    const bake::State state = bake::Decoder(source).read_state(head.state);
    encoder = files.begin(10, {});
    for (const bake::Digest& digest : {head.recipe, head.files, head.warnings})
      encoder.add_block(source.block(digest));
    encoder.add_state(state);
  });
  files.write(10, head, encoder);
  EXPECT_TRUE(mentions(refusal_of(*baking(collapse), 12), "simulating frame 10 again gives another result"));
  EXPECT_EQ(outputs_at(*baking(collapse, true), 12), outputs_at(*plain(collapse), 12));
  EXPECT_EQ(outputs_at(*baking(collapse), 10), outputs_at(*plain(collapse), 10));
}

TEST_F(Bake, CatchesUpFromTheLastSavedWorld) {
  if (!has_engine("jolt")) GTEST_SKIP();
  baking(collapse)->evaluate(38);
  for (int frame = 31; frame <= 38; ++frame)
    std::filesystem::remove(folder / fmt::format("bake/sim/{:06}.world", frame));
  const auto resumed = baking(collapse);
  EXPECT_EQ(outputs_at(*resumed, 40), outputs_at(*plain(collapse), 40));
  EXPECT_EQ(runs_of(*resumed, "sim.stepped"), 10);
}

TEST_F(Bake, AForkAfterTheSimulationGetsItsWorld) {
  baking(collapse)->evaluate(30);
  const std::string ahead =
      replaced(collapse, "scene: $sim.world",
               "scene: {type: time_step, geometry: {type: fork_world, geometry: $sim.world}}");
  EXPECT_EQ(outputs_at(*baking(ahead), 27), outputs_at(*plain(ahead), 27));
}

TEST_F(Bake, ANodeInsideTheSimulationCostsOneStepToInspect) {
  baking(drift)->evaluate(30);
  const auto inspected = open(drift, {folder / "bake"}, {.probe = "sim.moved"});
  EXPECT_EQ(outputs_at(*inspected, 20), outputs_at(*open(drift, {}, {.probe = "sim.moved"}), 20));
  EXPECT_EQ(runs_of(*inspected, "sim.moved"), 1);
}

TEST_F(Bake, FieldsAndNeighborListsFromOutsideWorkAfterResuming) {
  const std::string cloth = R"yaml(
nodes:
  rest: {type: particle_collision, geometry: {type: grid_points, counts: [3, 3, 1]}, radius: 1.1}
  sim:
    type: simulation
    state: {dots: $rest.geometry}
    next:
      dots:
        type: set_attributes
        geometry: $dots
        values: {position: "position + 0.1 * neighbor_sum($rest.neighbors, other.offset)"}
    outputs: {glow: position.x * frame}
outputs:
  scene: {type: set_attributes, geometry: $sim.dots, values: {f@glow: $sim.glow}}
)yaml";
  for (const int frame : {4, 8, 6, 1})
    EXPECT_EQ(outputs_at(*baking(cloth), frame), outputs_at(*plain(cloth), frame));
}

TEST_F(Bake, WhatDoesNotChangeIsStoredOnceAndSharedAgain) {
  const std::string rocks = R"yaml(
nodes:
  rock: {type: set_attributes, geometry: {type: box_mesh}, values: {position: "position + random_vector(0, 0.1, 1)"}}
  cloud: {type: points, count: 300000, position: "random_vector(-1, 1, 1)"}
  sim:
    type: simulation
    state:
      a: {type: instance_on_points, points: $cloud, instances: $rock}
      b: {type: instance_on_points, points: {type: points, count: 1}, instances: $rock}
      steps: 0
    next: {steps: $steps + 1}
outputs: {a: $sim.a, b: $sim.b}
)yaml";
  baking(rocks)->evaluate(3);
  baking(rocks)->evaluate(6);
  EXPECT_GT(read("bake/sim/000001.frame").size(), 2'000'000);
  EXPECT_LT(read("bake/sim/000003.frame").size() + read("bake/sim/000004.frame").size(), 1000);
  const auto reader = baking(rocks), direct = plain(rocks);
  const auto array = [](Instance& instance, const char* output, int frame, const Builtin& attribute) {
    instance.evaluate(frame);
    return scree::read(instance.output(output).geometry().find(ComponentKind::Points)->points(), attribute);
  };
  const Array first = array(*reader, "a", 5, builtin::instance);
  EXPECT_EQ(first.object(0), array(*reader, "b", 5, builtin::instance).object(0));
  EXPECT_EQ(first.version(), array(*reader, "a", 6, builtin::instance).version());
  EXPECT_TRUE(
      same_values(array(*reader, "a", 6, builtin::position), array(*direct, "a", 6, builtin::position)));
}

TEST_F(Bake, DamageIsReportedAndMendedAtLittleCost) {
  baking(drift)->evaluate(12);
  const auto whole = baked_files();
  const std::string expected = outputs_at(*plain(drift), 12);
  std::mt19937 random(1);
  for (int trial = 0; trial < 150; ++trial) {
    const std::string name = trial % 2 == 0 ? "bake/sim/000001.frame" : "bake/sim/000012.frame";
    std::string bytes = whole.at(name);
    const size_t at = random() % bytes.size();
    trial % 3 == 0 ? bytes.resize(at) : void(bytes[at] ^= static_cast<char>(1 + random() % 255));
    write(name, bytes);
    const auto mender = baking(drift);
    ASSERT_EQ(outputs_at(*mender, 12), expected);
    ASSERT_EQ(outputs_at(*mender, 1), outputs_at(*plain(drift), 1));
    EXPECT_LE(runs_of(*mender, "sim.moved"), 1);
    // zstd has bits that change nothing.
    if (mender->warnings().empty() && trial % 3 != 0) {
      write(name, whole.at(name));
      continue;
    }
    EXPECT_TRUE(mentions(warnings_of(*mender), name + "' is damaged"));
    ASSERT_TRUE(baked_files() == whole) << name << " at " << at;
  }
}

TEST_F(Bake, MissingFramesAndDamagedWorldsAreSimulatedAgain) {
  baking(collapse)->evaluate(40);
  for (const char* name : {"000001.frame", "000035.frame", "000020.frame"})
    std::filesystem::remove(folder / "bake/sim" / name);
  write("bake/sim/000040.world", read("bake/sim/000040.world").substr(0, 150));
  const auto mender = baking(collapse);
  for (const int frame : {50, 20}) EXPECT_EQ(outputs_at(*mender, frame), outputs_at(*plain(collapse), frame));
  EXPECT_TRUE(mentions(warnings_of(*mender), "000001.frame' is damaged"));
}

TEST_F(Bake, ASecondWriterIsRefusedAndAReaderIsNot) {
  auto first = baking(drift);
  first->evaluate(5);
  const auto second = baking(drift);
  EXPECT_TRUE(mentions(refusal_of(*second, 6), "another run is writing"));
  EXPECT_EQ(refusal_of(*second, 4), "");
  first.reset();
  EXPECT_EQ(outputs_at(*second, 6), outputs_at(*plain(drift), 6));
}

TEST_F(Bake, FramesKeepTheirWarnings) {
  const std::string graph =
      replaced(drift, "{dust: $moved}", "{dust: {type: remove_attributes, geometry: $moved, names: heat}}");
  const auto writer = baking(graph), reader = baking(graph);
  writer->evaluate(5);
  reader->evaluate(1);
  EXPECT_EQ(warnings_of(*reader), "");
  reader->evaluate(5);
  EXPECT_TRUE(mentions(warnings_of(*reader), "frame 2: there is no attribute"));
  EXPECT_EQ(warnings_of(*reader), warnings_of(*writer));
}

TEST_F(Bake, ALaterFormatIsRefusedAndKept) {
  baking(drift)->evaluate(1);
  bake::ByteWriter out{"SCREEBAK"};
  out.put(uint32_t{3});
  out.text("news");
  out.put(bake::digest_of(out.bytes));
  write("bake/sim/000001.frame", out.bytes);
  EXPECT_TRUE(mentions(refusal_of(*baking(drift, true), 1), "version 3 of the bake format"));
  EXPECT_EQ(read("bake/sim/000001.frame"), out.bytes);
}

TEST_F(Bake, Version1Opens) {
  std::filesystem::copy("tests/runtime/bake/version_1", folder / "bake",
                        std::filesystem::copy_options::recursive);
  Instance old(compile_file("tests/runtime/bake/version_1.yaml", standard_registry()),
               {.profile = true, .bake = {folder / "bake"}});
  old.evaluate(3);
  EXPECT_EQ(runs_of(old, "cloud") + runs_of(old, "ball") + old.warnings().size(), 0);
  EXPECT_EQ(old.output("steps").as<int32_t>(), 2);
  EXPECT_TRUE(old.output("odd").as<bool>());
  EXPECT_EQ(old.output("half").as<float>(), 0.25F);
  EXPECT_EQ(old.output("place").as<Vector>(), (Vector{4, 8, 12}));
  EXPECT_EQ(old.output("turn").as<Rotation>(), Rotation{});
  EXPECT_EQ(old.output("tint").as<Color>(), (Color{0.25F, 0.5F, 1}));
  EXPECT_EQ(old.output("word").text(), "scree");
  EXPECT_EQ(old.output("pose").transform().translation, (Vector{4, 5, 6}));
  EXPECT_EQ(old.output("hull").as<ShapePtr>()->parts[0].points.size(), 8);
  const Attributes& dots = old.output("counted").geometry().find(ComponentKind::Points)->points();
  EXPECT_EQ(values_of<float>(*dots.find("near")), (std::vector<float>{1, 2, 1}));
  EXPECT_EQ(values_of<float>(*dots.find("inside")), (std::vector<float>{1, 1, 0.5F}));
  const Attributes& faces = (*old.output("props").geometry().find(ComponentKind::Mesh))[Domain::Face];
  ASSERT_EQ(faces.size(), 3);
  EXPECT_EQ(faces.find(builtin::material.name)->object<Material>(2)->base_color, (Color{1, 0, 0}));
  const Component& ball = *old.output("world").geometry().find(ComponentKind::Physics);
  EXPECT_NEAR(values_of<Vector>(ball, builtin::velocity)[0].z, -9.81 * 2 / 24, 1e-4);
  EXPECT_EQ(values_of<std::string>(ball, builtin::name)[0], "ball");
}

TEST_F(Saving, ARestoredInstanceGoesOnAndBackLikeTheOriginal) {
  for (const char* name : {"jolt", "bullet"}) {
    if (!has_engine(name)) continue;
    engine = name;
    const auto original = plain(collapse), copy = plain(collapse), third = plain(collapse);
    original->set_input_from(30, "push", 2.0F);
    original->set_input_from(45, "push", -3.0F);
    const std::string then = outputs_at(*original, 38);
    copy->set_input("push", 9.0F);
    copy->restore(original->save());
    EXPECT_EQ(copy->frame(), 38);
    EXPECT_EQ(outputs_at(*copy, 38), then);
    EXPECT_EQ(runs_of(*copy, "sim.stepped"), 0);
    third->restore(copy->save());
    const std::string later = outputs_at(*original, 55);
    EXPECT_EQ(outputs_at(*copy, 55), later);
    EXPECT_EQ(outputs_at(*third, 55), later);
    EXPECT_EQ(runs_of(*copy, "sim.stepped"), engine == "jolt" ? 17 : 54);
    EXPECT_EQ(copy->warnings().size(), engine == "jolt" ? 0 : 1);
    EXPECT_EQ(outputs_at(*copy, 33), outputs_at(*original, 33));
  }
}

TEST_F(Saving, KeepsGeometryInputsAndWorksBeforeTheFirstFrame) {
  const auto original = plain(drift), copy = plain(drift);
  Component points(ComponentKind::Points, 2);
  points.points().set("position", Array::of<Vector>({{1, 2, 3}, {4, 5, 6}}));
  original->set_input("start", Geometry(points));
  copy->restore(original->save());
  EXPECT_FALSE(copy->frame());
  EXPECT_EQ(outputs_at(*copy, 4), outputs_at(*original, 4));
}

TEST_F(Saving, AFrameThatWasReadFromABakeGoesOnElsewhere) {
  baking(collapse)->evaluate(30);
  const auto reader = baking(collapse), copy = plain(collapse);
  reader->evaluate(28);
  copy->restore(reader->save());
  EXPECT_EQ(outputs_at(*copy, 40), outputs_at(*plain(collapse), 40));
}

TEST_F(Saving, OtherBytesAreRefusedAndChangeNothing) {
  const auto instance = plain(drift), other = plain(replaced(drift, "0, -1]", "0, -2]"));
  const std::string before = outputs_at(*instance, 5), saved = instance->save();
  EXPECT_TRUE(mentions(error_of([&] { other->restore(saved); }), "'gravity' of 'sim.moved' changed"));
  for (size_t size = 0; size < saved.size(); size += 37)
    EXPECT_TRUE(mentions(error_of([&] { instance->restore(saved.substr(0, size)); }), "damaged"));
  EXPECT_EQ(instance->frame(), 5);
  EXPECT_EQ(outputs_at(*instance, 5), before);
}

/// Checksums stop accidents, so this changes blocks behind them, as a faulty writer would.
TEST(Codecs, EveryTypeOfObjectHasOne) {
  for (const TypeTraits& row : type_table) {
    if (row.storage != TypeTraits::Storage::Object) continue;
    EXPECT_NE(bake::find_codec(row.type), nullptr) << row.name;
  }
}

TEST(Decoder, SurvivesNonsenseThatHasTheRightChecksum) {
  Instance instance(compile_file("tests/runtime/bake/version_1.yaml", standard_registry()));
  instance.evaluate(2);
  bake::State state;
  for (const OutputInfo& output : instance.program().outputs)
    state[output.name] = instance.output(output.name);
  bake::Encoder encoder;
  const bake::Digest root = encoder.add_state(state);
  struct Source final : bake::BlockSource {
    size_t size_of(const bake::Digest& digest) const override {
      bake::require(blocks.contains(digest));
      return blocks.at(digest).size();
    }
    void read(const bake::Digest& digest, std::span<char> out) const override {
      blocks.at(digest).copy(out.data(), out.size());
    }
    std::map<bake::Digest, std::string> blocks;
  } source;
  for (const bake::Block& block : encoder.blocks()) source.blocks[block.digest] = block.bytes;
  EXPECT_EQ(bake::Encoder::likeness(bake::Decoder(source).read_state(root)), bake::Encoder::likeness(state));
  size_t refused = 0;
  for (auto& [digest, bytes] : source.blocks) {
    for (char& byte : bytes) {
      byte ^= 0x41;
      refused += error_of([&] { bake::Decoder(source).read_state(root); }).empty() ? 0 : 1;
      byte ^= 0x41;
    }
  }
  EXPECT_GT(refused, 1000);
}

}  // namespace
}  // namespace scree::test
