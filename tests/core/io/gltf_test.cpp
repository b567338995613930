#include <tiny_gltf.h>

#include "core/geometry/instances.hpp"
#include "core/mesh/primitives.hpp"
#include "tests/core/io/fixture.hpp"

namespace scree::test {
namespace {

/// Reads glTF whose one triangle is interleaved with its normals, in a side file with a space in its name.
class Gltf : public Files {
 protected:
  Gltf() {
    save("the data.bin", bytes_of<float>({0, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 1, 0, 0, 0, 1}) +
                             bytes_of({2, 7, 1}) + bytes_of<float>({0, 5, 0, 9, 0, 0}));
  }

  static std::string document(const std::string& nodes, const std::string& positions = R"("count":3)",
                              const std::string& primitive = "", const std::string& more = "") {
    return R"({"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],"nodes":[)" + nodes + R"(],
      "meshes":[{"name":"wedge","primitives":[{"attributes":{"POSITION":0,"NORMAL":1})" +
           primitive + R"(}]}],
      "buffers":[{"uri":"the%20data.bin","byteLength":108}],
      "bufferViews":[{"buffer":0,"byteLength":72,"byteStride":24},{"buffer":0,"byteOffset":72,"byteLength":12},{"buffer":0,"byteOffset":84,"byteLength":24}],
      "accessors":[{"bufferView":0,"componentType":5126,"type":"VEC3",)" +
           positions + R"(},
        {"bufferView":0,"byteOffset":12,"componentType":5126,"type":"VEC3","count":3},
        {"bufferView":1,"componentType":5125,"type":"SCALAR","count":3},
        {"bufferView":2,"componentType":5126,"type":"VEC3","count":2}])" +
           more + "}";
  }

  /// Without turning Y up into Z up.
  Component parse_as_is(const std::string& text, bool pieces = false) const {
    return parse("a.gltf", text, {.up = io::Up::Z, .pieces = pieces});
  }
};

TEST_F(Gltf, AHierarchyPlacesPiecesAtTheirPivotsWithZUp) {
  const std::string text = document(R"({"translation":[0,10,0],"scale":[2,2,2],"children":[1]},
      {"name":"child","mesh":0,"translation":[1,0,0],"rotation":[0,0.70710678,0,0.70710678],"extras":{"weight":2.5}})");
  const std::vector<Vector> expected{{2, 0, 10}, {2, 2, 10}, {2, 0, 12}};
  EXPECT_TRUE(all_near(attribute<Vector>(parse("a.gltf", text), "position"), expected));
  const Component pieces = parse("a.gltf", text, {.pieces = true});
  EXPECT_TRUE(all_near(attribute<Vector>(pieces, "position"), {{2, 0, 10}}));
  EXPECT_TRUE(all_near(attribute<Vector>(realize_instances(pieces), "position"), expected));
  EXPECT_EQ(attribute<std::string>(pieces, "name")[0], "child");
  EXPECT_EQ(attribute<float>(pieces, "weight")[0], 2.5);
  EXPECT_FLOAT_EQ(attribute<float>(pieces, "radius")[0], 2);
}

TEST_F(Gltf, ExtrasBecomeBuiltInsOrAreKeptWithAWarning) {
  const Component pieces = parse_as_is(
      document(
          R"({"mesh":0,"extras":{"color":[1,0,0],"trigger":1,"id":3.0,"mass":2,"friction":"high","collision_group":1.5}})"),
      true);
  EXPECT_EQ(attribute<Color>(pieces, "color")[0], (Color{1, 0, 0}));
  EXPECT_TRUE(attribute<bool>(pieces, "trigger")[0]);
  EXPECT_EQ(attribute<int32_t>(pieces, "id")[0], 3);
  EXPECT_EQ(attribute<float>(pieces, "mass")[0], 2);
  EXPECT_EQ(attribute<std::string>(pieces, "friction_value")[0], "high");
  EXPECT_EQ(attribute<float>(pieces, "collision_group_value")[0], 1.5);
  EXPECT_TRUE(mentions(warnings, "does not fit the built-in friction"));
}

TEST_F(Gltf, MirroredAndShearedFacesStillAgreeWithTheirNormals) {
  for (const auto& [node, tip] :
       {std::pair(R"({"mesh":0,"scale":[1,-1,1]})", Vector{0, -1, 0}),
        {R"({"mesh":0,"matrix":[1,0,0,0, 2,1,0,0, 0,0,1,0, 0,0,0,1]})", {2, 1, 0}},
        {R"({"mesh":0,"matrix":[1,0,0,0, 2,-1,0,0, 0,0,1,0, 0,0,0,1]})", {2, -1, 0}}}) {
    const Component mesh = parse_as_is(document(node));
    EXPECT_TRUE(all_near(attribute<Vector>(mesh, "position"), {{0, 0, 0}, {1, 0, 0}, tip})) << node;
    EXPECT_TRUE(
        all_near({normalize(face_area_vectors(mesh).view<Vector>()[0]), attribute<Vector>(mesh, "normal")[0]},
                 {{0, 0, 1}, {0, 0, 1}}))
        << node;
  }
}

TEST_F(Gltf, ReadsSparseDataAndInstancing) {
  const std::string sparse =
      R"("count":3,"sparse":{"count":1,"indices":{"bufferView":1,"componentType":5125},"values":{"bufferView":2}})";
  EXPECT_EQ(attribute<Vector>(parse_as_is(document(R"({"mesh":0})", sparse)), "position")[2],
            (Vector{0, 5, 0}));
  const Component copies = parse_as_is(
      document(
          R"({"mesh":0,"translation":[0,0,1],"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":3}}}})"),
      true);
  EXPECT_EQ(attribute<Vector>(copies, "position"), (std::vector<Vector>{{0, 5, 1}, {9, 0, 1}}));
  EXPECT_EQ(read(copies.points(), builtin::instance).table().size(), 2U);
}

TEST_F(Gltf, FaultsNameTheirPlace) {
  const std::string node = R"({"mesh":0})", three = R"("count":3)";
  EXPECT_TRUE(mentions(refusal("a.gltf", document(node, R"("count":4000000000)")),
                       "accessor 0 announces 4000000000 elements"));
  EXPECT_TRUE(mentions(refusal("a.gltf", document(node, three, R"(,"indices":2)")),
                       "accessor 2, element 1: the index 7 is out of range"));
  EXPECT_TRUE(mentions(refusal("a.gltf", document(R"({"mesh":5})")), "node 0: mesh 5 does not exist"));
  EXPECT_TRUE(mentions(refusal("a.gltf", document(R"({"children":[0]})")), "node 0 is its own ancestor"));
  EXPECT_TRUE(
      mentions(refusal("a.gltf", document(node, three, "", R"(,"extensionsRequired":["ACME_voxels"])")),
               "needs the extension 'ACME_voxels'"));
  EXPECT_TRUE(
      mentions(refusal("a.gltf", document(node, three, "", R"(,"extras":)" + std::string(100000, '['))),
               "limit of 256"));
  EXPECT_TRUE(mentions(refusal("other/a.gltf", document(node)), "the data.bin"));
  write("a.glb", {Geometry(make_box({1, 1, 1}))});
  EXPECT_TRUE(mentions(refusal("b.glb", contents("a.glb").substr(0, 500)), "it ends at byte 500"));
}

TEST_F(Gltf, ALongChainOfNodesDoesNotOverflowTheStack) {
  std::string nodes;
  for (int i = 1; i <= 50000; ++i) nodes += fmt::format(R"({{"translation":[1,0,0],"children":[{}]}},)", i);
  EXPECT_EQ(attribute<Vector>(parse_as_is(document(nodes + R"({"mesh":0})")), "position")[0].x, 50000);
}

/// Plays what was written, as another program would.
class Glb : public Files {
 protected:
  void play(const std::vector<Geometry>& frames) {
    write("a.glb", frames, {.fps = 10});
    model = {};
    std::string problem;
    ASSERT_TRUE(tinygltf::TinyGLTF().LoadBinaryFromFile(&model, &problem, &problem, path("a.glb")))
        << problem;
  }
  std::span<const float> floats(int index) const {
    const tinygltf::BufferView& view = model.bufferViews[model.accessors[index].bufferView];
    return {reinterpret_cast<const float*>(&model.buffers[0].data[view.byteOffset]), view.byteLength / 4};
  }
  /// The last key at or before the frame, or the first; empty if the node has no such channel.
  std::vector<float> key(const std::string& node, const std::string& channel_path, int frame) const {
    for (const tinygltf::AnimationChannel& channel : model.animations.at(0).channels) {
      if (model.nodes[channel.target_node].name != node || channel.target_path != channel_path) continue;
      const tinygltf::AnimationSampler& sampler = model.animations[0].samplers[channel.sampler];
      const std::span times = floats(sampler.input), values = floats(sampler.output);
      const size_t passed = std::ranges::upper_bound(times, float((frame - 1) / 10.0)) - times.begin(),
                   width = values.size() / times.size();
      const std::span found = values.subspan((std::max<size_t>(passed, 1) - 1) * width, width);
      return {found.begin(), found.end()};
    }
    return {};
  }

  tinygltf::Model model;
};
using Floats = std::vector<float>;

TEST_F(Glb, BodiesShareMeshesAndAreFollowedByIdAsTheyComeAndGo) {
  std::vector<Geometry> frames;
  for (const std::vector<int32_t>& ids : {std::vector{0, 1}, {1, 0}, {2, 1}, {0, 2}}) {
    const auto z = float(frames.size());
    Component bodies = bodies_at({{float(ids[0]), 5, z}, {float(ids[1]), 5, z}});
    bodies.points().set("id", Array::of(ids));
    frames.emplace_back(bodies);
  }
  play(frames);
  EXPECT_EQ(model.nodes.size(), 3U);
  EXPECT_EQ(model.meshes.size(), 1U);
  EXPECT_EQ(key("body1", "translation", 3), (Floats{1, 2, -5}));
  const std::map<std::string, Floats> shown{
      {"body0", {1, 1, 0, 1}}, {"body1", {1, 1, 1, 0}}, {"body2", {0, 0, 1, 1}}};
  for (const auto& [name, scales] : shown) {
    for (int frame = 1; frame <= 4; ++frame)
      EXPECT_EQ(key(name, "scale", frame).at(0), scales[frame - 1]) << name << ' ' << frame;
  }
}

TEST_F(Glb, ConsecutiveQuaternionsKeepTheirSign) {
  std::vector<Geometry> frames;
  for (int i = 0; i < 12; ++i) {
    const float sign = i % 2 == 0 ? 1 : -1, half = 0.4F * float(i);
    Component body = bodies_at({{}});
    body.points().set("rotation",
                      Array::filled(1, Rotation{0, 0, sign * std::sin(half), sign * std::cos(half)}));
    frames.emplace_back(body);
  }
  play(frames);
  for (int i = 0; i < 12; ++i) {
    EXPECT_NEAR(key("body0", "rotation", i + 1).at(1), std::sin(0.4 * i), 1e-6);
    EXPECT_NEAR(key("body0", "rotation", i + 1).at(3), std::cos(0.4 * i), 1e-6);
  }
}

TEST_F(Glb, AMeshThatDeformsMorphsAndOneThatChangesIsAFlipBook) {
  Component raised = make_grid(1, 1);
  raised.points().find("position")->edit_plane<float>(2)[0] = 3;
  play({Geometry(make_grid(1, 1)), Geometry(raised)});
  ASSERT_EQ(model.nodes.size(), 1U);
  EXPECT_EQ(floats(model.meshes[0].primitives[0].targets.at(0).at("POSITION"))[1], 3);
  EXPECT_EQ(key("mesh", "weights", 2), Floats{1});

  play({Geometry(raised), Geometry(raised), Geometry(make_box({1, 1, 1}))});
  EXPECT_EQ(model.nodes.size(), 2U);
  EXPECT_EQ((Floats{key("mesh.1", "scale", 2).at(0), key("mesh.1", "scale", 3).at(0),
                    key("mesh.3", "scale", 2).at(0), key("mesh.3", "scale", 3).at(0)}),
            (Floats{1, 0, 0, 1}));
}

TEST_F(Glb, AFewParticlesAreBallsAndManyAreClouds) {
  const auto cloud = [](size_t count, float z) {
    return Geometry(points_at(std::vector<Vector>(count, {0, 0, z})));
  };
  play({cloud(3, 0), cloud(3, 1)});
  EXPECT_EQ(model.nodes.size(), 3U);
  EXPECT_EQ(key("point2", "translation", 2), (Floats{0, 1, 0}));
  play({cloud(2001, 0), cloud(2001, 1)});
  ASSERT_EQ(model.nodes.size(), 2U);
  const tinygltf::Primitive& second = model.meshes[model.nodes[1].mesh].primitives[0];
  EXPECT_EQ(second.mode, TINYGLTF_MODE_POINTS);
  EXPECT_EQ(floats(second.attributes.at("POSITION"))[3 * 2000 + 1], 1);
}

}  // namespace
}  // namespace scree::test
