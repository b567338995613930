#include "core/geometry/instances.hpp"
#include "core/geometry/topology.hpp"
#include "core/io/mesh_parts.hpp"
#include "core/mesh/primitives.hpp"
#include "core/render/preview.hpp"
#include "tests/core/io/fixture.hpp"
#include "tests/support/properties.hpp"

namespace scree::test {
namespace {

using RoundTrip = Files;
using Writing = Files;

Array random_array(Dice& dice, Type type, size_t size) {
  constexpr const char* texts[] = {"",     "plain",    "a,b;c",      "say \"hi\"", "=1+1", "'=x",
                                   "-",    " padded ", "two\nlines", "名前",       "007",  "true",
                                   "100%", "#hash",    "end_header", "back\\"};
  std::vector<std::string> strings;
  Array array(type, size);
  for (size_t i = 0; i < size; ++i) {
    if (type == Type::Bool) array.edit<bool>().set(i, dice.below(2) == 1);
    if (type == Type::Int) array.edit<int32_t>().set(i, dice.below(2000000) - 1000000);
    if (type == Type::Float)
      array.edit<float>().set(
          i, dice.below(4) == 0 ? 3 : std::ldexp(dice.between(-1, 1), dice.below(200) - 100));
    if (type == Type::Vector) array.edit<Vector>().set(i, dice.vector(100));
    if (type == Type::Rotation) array.edit<Rotation>().set(i, dice.rotation());
    if (type == Type::Color)
      array.edit<Color>().set(i, {dice.between(0, 1), dice.between(0, 1), dice.between(0, 1)});
    strings.emplace_back(texts[dice.below(std::size(texts))]);
  }
  return type == Type::String ? Array::of(strings) : array;
}

void add_every_type(Dice& dice, Attributes& attributes, const std::string& prefix) {
  for (const Type type :
       {Type::Bool, Type::Int, Type::Float, Type::Vector, Type::Rotation, Type::Color, Type::String}) {
    attributes.set(prefix + std::string(name_of(type)), random_array(dice, type, attributes.size()));
  }
}

void expect_same(const Attributes& found, const Attributes& expected) {
  ASSERT_EQ(found.size(), expected.size());
  EXPECT_EQ(std::distance(found.begin(), found.end()), std::distance(expected.begin(), expected.end()));
  for (const auto& [name, array] : expected)
    EXPECT_TRUE(found.find(name) != nullptr && same_values(*found.find(name), array)) << name;
}

/// Triangles, so that GLB keeps the faces as they are. No two corners agree on their normals or UVs.
Component random_mesh(Dice& dice) {
  const int points = 3 + dice.below(20), faces = 1 + dice.below(20);
  std::vector<int32_t> corners;
  std::vector<Vector> normals, uvs;
  for (int face = 0, first = 0; face < faces; ++face, first = dice.below(points)) {
    for (int i = 0; i < 3; ++i) {
      corners.push_back((first + i) % points);
      normals.push_back(normalize(dice.vector(1)));
      uvs.push_back({dice.between(0, 1), dice.between(0, 1), 0});
    }
  }
  Component mesh =
      make_mesh(random_array(dice, Type::Vector, points), Array::filled(faces, 3), Array::of(corners));
  mesh[Domain::Corner].set("normal", Array::of(normals));
  mesh[Domain::Corner].set("uv", Array::of(uvs));
  mesh.points().set("color", random_array(dice, Type::Color, points));
  return mesh;
}

TEST_F(RoundTrip, PointsKeepEveryAttributeBitForBit) {
  for (int seed = 0; seed < 25; ++seed) {
    Dice dice(seed);
    Component points(ComponentKind::Points, 1 + dice.below(seed < 10 ? 2 : 50));
    for (const Builtin* each : {&builtin::position, &builtin::velocity, &builtin::rotation, &builtin::scale,
                                &builtin::mass, &builtin::id, &builtin::name, &builtin::color}) {
      points.points().set(each->name, random_array(dice, each->type, points.points().size()));
    }
    add_every_type(dice, points.points(), "My_");
    for (const char* name : {"a.ply", "a.csv", "a.glb"}) {
      SCOPED_TRACE(fmt::format("{} with seed {}", name, seed));
      write(name, {Geometry(points)});
      Attributes found = load(name).find(ComponentKind::Points)->points();
      expect_same(found, points.points());
    }
  }
  EXPECT_EQ(warnings, "");
}

TEST_F(RoundTrip, PlyKeepsFacesEdgesAndTheirAttributes) {
  for (int seed = 0; seed < 10; ++seed) {
    Dice dice(seed);
    Component mesh = make_cylinder(1, 2, seed == 0 ? 300 : 3 + dice.below(9));
    mesh[Domain::Corner].remove("uv");
    for (const Domain domain : {Domain::Point, Domain::Edge, Domain::Face})
      add_every_type(dice, mesh[domain], std::string(name_of(domain)));
    write("a.ply", {Geometry(mesh)});
    const Component found = *load("a.ply").find(ComponentKind::Mesh);
    for (const Domain domain : all_domains) expect_same(found[domain], mesh[domain]);
  }
}

TEST_F(RoundTrip, CornersKeepTheirPlacesNormalsUvsAndColors) {
  for (int seed = 0; seed < 20; ++seed) {
    Dice dice(seed);
    const Component mesh = random_mesh(dice);
    for (const char* name : {"a.ply", "a.obj", "a.glb"}) {
      write(name, {Geometry(mesh)});
      const Component found = *load(name).find(ComponentKind::Mesh);
      for (const auto& [key, type] : {std::pair("position", Type::Vector),
                                      {"normal", Type::Vector},
                                      {"uv", Type::Vector},
                                      {"color", Type::Color}}) {
        EXPECT_TRUE(all_near(values_of<Vector>(io::at_corners(found, key, type).value()),
                             values_of<Vector>(io::at_corners(mesh, key, type).value()), 1e-6F))
            << name << ' ' << key << ' ' << seed;
      }
    }
  }
}

TEST_F(RoundTrip, PiecesKeepTheirNamesMaterialsAndTextures) {
  const auto material = std::make_shared<Material>();
  material->name = "old oak";
  material->base_color = {1, 1, 1};
  material->roughness = 0.25;
  material->base_color_texture.image = image_of(200, 100, 50);
  Component crate = make_box({1, 2, 3});
  crate[Domain::Face].set(builtin::material.name, Array::filled(Type::Material, 6, material));
  Dice dice(3);
  Component pieces = points_at({{1, 2, 3}, {-5, 0, 1}});
  pieces.points().set(builtin::instance.name,
                      Array::filled(Type::Geometry, 2, std::make_shared<Prototype>("crate", crate)));
  pieces.points().set("name", Array::of(std::vector<std::string>{"/World/\"a\"", "箱 2"}));
  pieces.points().set("rotation", random_array(dice, Type::Rotation, 2));
  pieces.points().set("scale", Array::of(std::vector<Vector>{{1, 2, 3}, {-1, 1, 1}}));
  pieces.points().set("heat", Array::of(std::vector<float>{2, 3}));
  for (const std::string name : {"a.glb", "a.obj"}) {
    write(name, {Geometry(pieces)});
    const Component found = *load(name, {.pieces = true}).find(ComponentKind::Points),
                    mesh = realize_instances(found);
    EXPECT_EQ(attribute<std::string>(found, "name"), attribute<std::string>(pieces, "name"));
    EXPECT_TRUE(all_near(attribute<Vector>(found, "position"), attribute<Vector>(pieces, "position")));
    EXPECT_NEAR(volume_of(mesh), 6 * 6 + 6, 1e-3) << name;
    const Material read_back = *read(mesh[Domain::Face], builtin::material).object<Material>(0);
    EXPECT_EQ(read_back.name, material->name);
    EXPECT_EQ(read_back.roughness, material->roughness);
    EXPECT_EQ(read_back.base_color_texture.image->bytes, material->base_color_texture.image->bytes);
  }
  EXPECT_EQ(attribute<float>(*load("a.glb", {.pieces = true}).find(ComponentKind::Points), "heat"),
            (std::vector<float>{2, 3}));
  EXPECT_TRUE(mentions(warnings, "OBJ cannot hold f@heat"));
}

constexpr const char* extensions[] = {"glb", "usda", "ply", "obj", "csv", "png", "gif", "webm"};
const io::WriteOptions small{.preview = {.width = 16, .height = 16}};

TEST_F(Writing, NothingAppearsBeforeFinishAndNothingStaysWithoutIt) {
  for (const std::string extension : extensions) {
    {
      const auto writer = io::open_writer(path("a." + extension), small, io::picture_formats);
      for (int frame = 1; frame <= 3; ++frame)
        writer->write(Geometry(bodies_at({{0, 0, float(frame)}})), frame);
      EXPECT_FALSE(listing().contains("a." + extension));
    }
    EXPECT_TRUE(listing().empty()) << extension;
  }
}

TEST_F(Writing, HashesNumberTheFramesAndOtherwiseTheLastCounts) {
  const std::vector frames{Geometry(points_at({{1, 0, 0}})), Geometry(points_at({{2, 0, 0}}))};
  for (const char* name : {"a_###.csv", "b#.png", "last.csv", "C#/c.ply"}) write(name, frames, small);
  EXPECT_EQ(listing(),
            (std::set<std::string>{"a_001.csv", "a_002.csv", "b1.png", "b2.png", "last.csv", "C#"}));
  EXPECT_EQ(contents("a_001.csv"), "x,y,z\n1.0,0.0,0.0\n");
  EXPECT_EQ(contents("last.csv"), contents("a_002.csv"));
  EXPECT_TRUE(mentions(error_of([&] { io::open_writer(path("a.abc"), {}, io::picture_formats); }),
                       ".glb, .usda, .ply, .obj, .csv, .tsv, .xyz, .png, .exr, .gif and .webm"));
  EXPECT_TRUE(mentions(error_of([&] { io::open_writer(path("last.csv/a.glb")); }), "cannot write"));
}

TEST_F(Writing, ACsvOfBodiesHasPosesByNameAndNoFormulas) {
  Component bodies = bodies_at({{1, 2, 3}, {4, 5, -6}});
  bodies.points().set("name", Array::of(std::vector<std::string>{"=SUM(A1)", ""}));
  write("a.csv", {Geometry(bodies)});
  EXPECT_EQ(contents("a.csv"),
            "name,x,y,z,id,rotation_x,rotation_y,rotation_z,rotation_w,scale_x,scale_y,scale_z\n"
            "'=SUM(A1),1.0,2.0,3.0,0,0.0,0.0,0.0,1.0,1.0,1.0,1.0\nbody1,4.0,5.0,-6.0,1,0.0,0.0,0.0,1.0,1.0,1."
            "0,1.0\n");
}

TEST_F(Writing, AMeshBodiesAndParticlesShareAFileAndTriggersStayOutOfIt) {
  Component bodies = bodies_at({{5, 0, 0}, {9, 0, 0}}, Shape::Kind::Box, {2, 2, 2});
  bodies.points().set("trigger", Array::of(std::vector{false, true}));
  Geometry scene(bodies);
  scene.set(make_box({1, 1, 1}));
  scene.set(points_at({{0, 0, 77}}));
  for (const char* name : {"a.ply", "a.obj", "a.glb"}) {
    write(name, {scene});
    const Geometry found = load(name);
    EXPECT_NEAR(volume_of(*found.find(ComponentKind::Mesh)), 9, 1e-4) << name;
    const Component& with_particle =
        *found.find(found.size(ComponentKind::Points) > 0 ? ComponentKind::Points : ComponentKind::Mesh);
    EXPECT_EQ(std::ranges::count(attribute<Vector>(with_particle, "position"), Vector{0, 0, 77}), 1) << name;
  }
  write("a.csv", {scene});
  EXPECT_EQ(load("a.csv").size(ComponentKind::Points), 3U);
  EXPECT_TRUE(mentions(warnings, "the mesh is left out"));
}

TEST_F(Writing, EveryFormatSurvivesNothingAndValuesThatAreNotFinite) {
  for (const float odd : {0.0F, -1.0F, 1e-30F, 1e30F, builtin::unlimited, std::nanf("")}) {
    Geometry scene(bodies_at({{odd, 0, 0}, {0, 0, 0}}));
    scene.edit(ComponentKind::Physics).points().set("scale", Array::filled(2, Vector{1, odd, 1}));
    scene.set(points_at({{0, odd, 0}, {1, 1, 1}}));
    scene.edit(ComponentKind::Points).points().set("radius", Array::filled(2, odd));
    scene.set(make_box({1, 1, 1}));
    scene.edit(ComponentKind::Mesh).points().find("position")->edit_plane<float>()[0] = odd;
    for (const std::string extension : extensions) {
      write("odd." + extension, {Geometry(), scene}, small);
      write("empty." + extension, {Geometry()}, small);
      EXPECT_NE(contents("odd." + extension), contents("empty." + extension));
      if (io::can_read("empty." + extension)) {
        EXPECT_EQ(load("empty." + extension).size(ComponentKind::Points), 0U);
        EXPECT_NO_THROW(load("odd." + extension));
      }
    }
  }
}

TEST_F(Writing, FramesDoNotPileUpInMemory) {
  for (const char* name : {"a.glb", "a.usda", "a.gif", "a.webm"}) {
    const auto peak = [&](int frames) {
      Execution execution;
      execution.run([&] {
        const auto writer = io::open_writer(path(name), small, io::picture_formats);
        for (int frame = 0; frame < frames; ++frame)
          writer->write(Geometry(points_at(std::vector<Vector>(3000, {0, 0, float(frame)}))), frame);
        writer->finish();
      });
      return peak_bytes(*execution.pool());
    };
    // Ninety more frames of positions would take 3 MB.
    EXPECT_LT(peak(100), peak(10) + 1500000) << name;
  }
}

TEST_F(RoundTrip, SplittingAtSeamsAddsNoLooseEdges) {
  Component mesh = make_sphere(1, 8, 4);
  mesh[Domain::Corner].set("color", Array::filled(mesh[Domain::Corner].size(), Color{}));
  for (size_t i = 0; i < mesh[Domain::Corner].size(); ++i)
    mesh[Domain::Corner].find("color")->edit<Color>().set(i, {float(i % 7) / 7, 0, 0});
  for (const bool with_attribute : {false, true}) {
    if (with_attribute) mesh.edges().set("crease", Array::counting(mesh.edges().size(), 1));
    for (const char* name : {"a.obj", "a.ply"}) {
      write(name, {Geometry(mesh)});
      EXPECT_TRUE(io::loose_edges(*load(name).find(ComponentKind::Mesh)).empty()) << name;
    }
  }
  const auto creases = attribute<int32_t>(*load("a.ply").find(ComponentKind::Mesh), "crease", Domain::Edge);
  EXPECT_EQ(std::ssize(creases) - std::ranges::count(creases, 0), 8 * 3 + 8 * 4);
}

TEST_F(Writing, UsdKeepsAnUnnamedPartApartFromOneNamedMesh) {
  Component named = make_box({1, 1, 1});
  named.points().set("name", Array::of(std::vector<std::string>(8, "mesh")));
  write("a.usda", {join(std::array{Geometry(named), Geometry(make_grid(9, 9))})});
  EXPECT_TRUE(mentions(contents("a.usda"), "def Mesh \"mesh\""));
  EXPECT_TRUE(mentions(contents("a.usda"), "def Mesh \"mesh_2\""));
}

TEST_F(RoundTrip, CustomAttributesMayBeNamedLikeTheColumnsOfOthers) {
  const std::vector<std::string> names{"x",    "Z",        "r",   "g",   "b",   "red",    "green", "blue",
                                       "s",    "t",        "t_",  "u",   "v",   "nx",     "ny",    "nz",
                                       "uv_z", "normal_x", "a_x", "a_y", "a_z", "flow_w", "Mass",  "Name"};
  for (int seed = 0; seed < 60; ++seed) {
    Dice dice(seed);
    Component points = points_at({{1, 2, 3}, {4, 5, 6}});
    for (const std::string& name : names) {
      if (dice.below(5) > 0)
        points.points().set(name, random_array(dice, dice.below(2) == 0 ? Type::Int : Type::Float, 2));
    }
    for (const auto& [name, type] :
         {std::pair("normal", Type::Vector), {"flow", Type::Vector}, {"color", Type::Color}}) {
      if (dice.below(2) == 0) points.points().set(name, random_array(dice, type, 2));
    }
    if (dice.below(2) == 0) points.points().set("uv", Array::filled(2, Vector{0.25, 0.5, 0}));
    for (const char* name : {"a.ply", "a.csv"}) {
      SCOPED_TRACE(fmt::format("{} with seed {}", name, seed));
      write(name, {Geometry(points)});
      expect_same(load(name).find(ComponentKind::Points)->points(), points.points());
    }
  }
  EXPECT_EQ(warnings, "");
}

TEST_F(RoundTrip, TheColumnsThatCsvAddsGiveWayToAttributes) {
  Component points = points_at({{1, 2, 3}});
  points.points().set(
      builtin::instance.name,
      Array::filled(Type::Geometry, 1, std::make_shared<Prototype>("crate", make_box({1, 1, 1}))));
  points.points().set("instance", Array::filled(1, 42));
  points.points().set("component", Array::filled(1, 7));
  Geometry scene(points);
  scene.set(bodies_at({{0, 0, 0}}));
  write("a.csv", {scene});
  const Component found = *load("a.csv").find(ComponentKind::Points);
  EXPECT_EQ(attribute<int32_t>(found, "instance")[1], 42);
  EXPECT_EQ(attribute<int32_t>(found, "component")[1], 7);
  EXPECT_EQ(attribute<std::string>(found, "instance_")[1], "crate");
  EXPECT_EQ(attribute<std::string>(found, "component_")[1], "points");
}

}  // namespace
}  // namespace scree::test
