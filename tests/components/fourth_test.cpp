// A kind of component that the product has never heard of: beads, each of which may hang on a body.
#include <filesystem>
#include <fstream>
#include <sstream>

#include "core/geometry/component_type.hpp"
#include "core/render/preview.hpp"
#include "runtime/api/listing.hpp"
#include "runtime/bake/decoder.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/geometry.hpp"
#include "tests/support/graph.hpp"

namespace scree::test {
namespace {

using Ints = std::vector<int32_t>;

constexpr ComponentKind beads_kind{max_component_kinds - 1};
constexpr Builtin hook = builtin::on_point(".hook", -1, "The body that it hangs on.");
constexpr Reference references[] = {
    {&builtin::point1}, {&builtin::point2}, {&hook, true, ComponentKind::Physics}};

const bool added = [] {
  static std::array<ComponentType, max_component_kinds> types{};
  // The last number, whatever kinds the product comes to have.
  for (size_t kind = all_components.size(); kind < max_component_kinds; ++kind) {
    types[kind] = {.kind = ComponentKind(kind), .name = std::string_view("unused").substr(kind)};
    if (types[kind].kind == beads_kind)
      types[kind] = {.kind = beads_kind, .name = "beads", .references = references};
    add_component_type(types[kind]);
  }
  return true;
}();

Component string_of_beads(ComponentKind kind) {
  Component beads(kind, 3);
  beads.points().set("position", Array::of(std::vector<Vector>{{0, 0, 0}, {1, 0, 0}, {2, 0, 1}}));
  beads.points().set("heat", Array::of(Ints{7, 8, 9}));
  beads.edges() = Attributes(2);
  beads.edges().set("point1", Array::of(Ints{0, 1}));
  beads.edges().set("point2", Array::of(Ints{1, 2}));
  return beads;
}

Geometry hung_beads() {
  Geometry geometry(string_of_beads(beads_kind));
  geometry.edit(beads_kind).points().set(hook.name, Array::of(Ints{0, -1, 1}));
  geometry.set(Component(ComponentKind::Physics, 2));
  return geometry;
}

Component beads_after(const std::string& node) {
  const Result result =
      run("inputs: {g: {type: geometry}}\noutputs: {out: " + node + "}", {.inputs = {{"g", hung_beads()}}});
  return *result["out"].geometry().find(beads_kind);
}

TEST(FourthComponent, TheGeneralNodesWorkOnIt) {
  ASSERT_TRUE(added);
  const Component cut = beads_after("{type: delete, geometry: $g, component: beads, selection: index == 0}");
  EXPECT_EQ(values_of<int32_t>(cut, builtin::id), (Ints{1, 2}));
  EXPECT_EQ(values_of<int32_t>(cut, builtin::point2), Ints{1});
  EXPECT_EQ(values_of<int32_t>(cut, hook), (Ints{-1, 1}));
  const Component moved = beads_after("{type: transform_geometry, geometry: $g, scale: 2}");
  EXPECT_EQ(values_of<Vector>(moved, builtin::position).back(), (Vector{4, 0, 2}));
  EXPECT_EQ(listed_attributes(moved, Domain::Point).back().name, "heat");
}

TEST(FourthComponent, ItsReferencesToBodiesStayRight) {
  const auto hooks = [](const std::string& node) { return values_of<int32_t>(beads_after(node), hook); };
  const std::string on_bodies = ", geometry: $g, component: physics}";
  EXPECT_EQ(hooks("{type: join_geometry, geometry: [$g, $g]}"), (Ints{0, -1, 1, 2, -1, 3}));
  EXPECT_EQ(hooks("{type: delete, selection: index == 0" + on_bodies), (Ints{-1, -1, 0}));
  EXPECT_EQ(hooks("{type: reorder, order: 1 - index" + on_bodies), (Ints{1, -1, 0}));
  EXPECT_EQ(hooks("{type: duplicate_points, count: 3" + on_bodies), (Ints{0, -1, 3}));
  EXPECT_EQ(hooks("{type: extract_component, geometry: $g, component: beads}"), (Ints{-1, -1, -1}));
}

TEST(FourthComponent, ComesBackFromABake) {
  struct Blocks final : bake::BlockSource {
    size_t size_of(const bake::Digest& digest) const override { return all.at(digest).size(); }
    void read(const bake::Digest& digest, std::span<char> out) const override {
      all.at(digest).copy(out.data(), out.size());
    }
    std::map<bake::Digest, std::string> all;
  } blocks;
  const bake::State state{{"g", hung_beads()}};
  bake::Encoder encoder;
  const bake::Digest root = encoder.add_state(state);
  for (const bake::Block& block : encoder.blocks()) blocks.all[block.digest] = block.bytes;
  const Geometry back = bake::Decoder(blocks).read_state(root).at("g").geometry();
  EXPECT_EQ(back.size(ComponentKind::Physics), 2U);
  ASSERT_EQ(back.size(beads_kind, Domain::Edge), 2U);
  EXPECT_EQ(values_of<int32_t>(*back.find(beads_kind), hook), (Ints{0, -1, 1}));

  for (auto& [digest, bytes] : blocks.all) {
    if (const size_t at = bytes.find("beads"); at != std::string::npos) bytes.replace(at, 5, "seeds");
  }
  EXPECT_TRUE(
      mentions(error_of([&] { bake::Decoder(blocks).read_state(root); }), "'seeds', which this release"));
}

TEST(FourthComponent, FilesAndPicturesShowItAsTheyShowPoints) {
  const std::filesystem::path folder = std::filesystem::path(testing::TempDir()) / "scree_fourth_component";
  std::filesystem::create_directories(folder);
  const auto written = [&](const Geometry& geometry, const std::string& extension) {
    const std::string path = folder / ("a." + extension);
    const auto writer = io::open_writer(path, {.preview = {.width = 48, .height = 32}}, io::picture_formats);
    writer->write(geometry, 1);
    writer->finish();
    return (std::ostringstream() << std::ifstream(path, std::ios::binary).rdbuf()).str();
  };
  for (const char* extension : {"glb", "usda", "ply", "obj", "csv", "png"}) {
    const std::string shown = written(Geometry(string_of_beads(beads_kind)), extension);
    EXPECT_TRUE(shown == written(Geometry(string_of_beads(ComponentKind::Points)), extension)) << extension;
    EXPECT_FALSE(shown == written(Geometry(), extension)) << extension;
  }
  std::filesystem::remove_all(folder);
}

}  // namespace
}  // namespace scree::test
