#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <meshoptimizer.h>

#include "tests/core/io/gltf_document.hpp"

namespace scree::test {
namespace {

const std::vector<Vector> triangle{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};

using GltfReading = GltfDocument;

TEST_F(GltfReading, WholeNumbersMayBeWrittenAsReals) {
  data += bytes_of<float>({5, 0, 0, 6, 0, 0, 5, 1, 0});
  json["bufferViews"][0]["byteLength"] = 72;
  json["accessors"][0]["byteOffset"] = 36;
  primitive()["mode"] = 4;
  primitive()["indices"] = add<uint16_t>({2, 0, 1}, "SCALAR", 5123);
  json["scenes"] = Json::parse(R"([{"nodes":[]},{"nodes":[1]}])");
  json["scene"] = 1;
  json["nodes"].push_back({{"children", {0}}});
  const std::function<void(Json&)> make_real = [&](Json& value) {
    if (value.is_number()) value = value.get<double>();
    if (value.is_structured()) std::for_each(value.begin(), value.end(), make_real);
  };
  make_real(json);
  ASSERT_TRUE(mentions(text(), "36.0"));
  const Component mesh = read_back();
  EXPECT_EQ(attribute<Vector>(mesh, "position"), (std::vector<Vector>{{5, 0, 0}, {6, 0, 0}, {5, 1, 0}}));
  EXPECT_EQ(attribute<int32_t>(mesh, ".point", Domain::Corner), (std::vector{2, 0, 1}));
  for (const Json& offset : {Json(12.5), Json(-12), Json("36")}) {
    json["accessors"][0]["byteOffset"] = offset;
    EXPECT_TRUE(mentions(refusal("a.gltf", text()), "accessors[0].byteOffset is"));
  }
}

TEST_F(GltfReading, ASideFileMayBeLongerButNotShorter) {
  json["buffers"][0]["byteLength"] = 36;
  data += "padding";
  EXPECT_EQ(positions(), triangle);
  data.resize(30);
  EXPECT_TRUE(mentions(refusal("a.gltf", text()), "announces 36 bytes, but 'a.bin' holds 30"));
}

TEST_F(GltfReading, FindsSideFilesHoweverTheirNamesAreSpelled) {
  save("c d.bin", std::string(36, '\0'));
  for (const auto& [uri, file] : {std::pair("c+d.bin", "c+d.bin"),
                                  {"e%2Bf%20%C3%A9.bin", "e+f é.bin"},
                                  {"100%.bin", "100%.bin"},
                                  {"g%20h.bin", "g%20h.bin"},
                                  {"i+j.bin", "i j.bin"},
                                  {"sub\\k.bin", "sub/k.bin"},
                                  {"C:/art/l.bin", "l.bin"}}) {
    save(file, data);
    json["buffers"][0]["uri"] = uri;
    EXPECT_EQ(positions(), triangle) << uri;
  }
  json["buffers"][0]["uri"] = "data:model/other;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAAAA==";
  EXPECT_EQ(positions(), triangle);
  json["buffers"][0]["uri"] = "data:;base64,AAAA?AAA";
  EXPECT_TRUE(mentions(refusal("a.gltf", text()), "buffers[0].uri holds data that is not in base64"));
}

TEST_F(GltfReading, LargeExtrasNeverWrapAndLossesAreNamed) {
  json["nodes"] =
      Json::parse(R"([{"mesh":0,"extras":{"serial":7,"exact":16777217,"size":[1,2],"rig":{"a":1}}},
                                  {"mesh":0,"extras":{"serial":4000000001,"tags":["a","b","c"]}}])");
  for (int i = 0; i < 300; ++i) json["nodes"][0]["extras"][fmt::format("key{}", i)] = i;
  const Component pieces = read_back(true);
  EXPECT_EQ(attribute<float>(pieces, "serial"), (std::vector<float>{7, 4e9F}));
  EXPECT_EQ(attribute<int32_t>(pieces, "exact")[0], 16777217);
  EXPECT_EQ(attribute<Vector>(pieces, "size")[0], (Vector{1, 2, 0}));
  EXPECT_EQ(attribute<int32_t>(pieces, "key99")[0], 99);
  EXPECT_TRUE(mentions(warnings, "the extra 'serial' is rounded"));
  EXPECT_TRUE(mentions(warnings, "left out: 'rig' and 'tags'"));
}

TEST_F(GltfReading, ANodesMorphWeightsReplaceItsMeshs) {
  attributes()["NORMAL"] = add({0, 0, 1, 0, 0, 1, 0, 0, 1}, "VEC3");
  primitive()["targets"] = {{{"POSITION", add({0, 0, 0, 2, 0, 0, 0, 0, 0}, "VEC3")}},
                            {{"POSITION", add({0, 0, 4, 0, 0, 0, 0, 0, 0}, "VEC3")},
                             {"NORMAL", add({3, 0, 3, 0, 0, 0, 0, 0, 0}, "VEC3")}}};
  json["meshes"][0]["weights"] = {0.5, 0};
  json["nodes"].push_back({{"mesh", 0}, {"weights", {-1, 1}}});
  const Component mesh = read_back();
  EXPECT_TRUE(all_near(attribute<Vector>(mesh, "position"),
                       {{0, 0, 0}, {2, 0, 0}, {0, 1, 0}, {0, 0, 4}, {-1, 0, 0}, {0, 1, 0}}));
  EXPECT_TRUE(all_near({attribute<Vector>(mesh, "normal")[3]}, {{0.6F, 0, 0.8F}}));
}

TEST_F(GltfReading, ASkinStandsAsItsJointsDo) {
  // The armature scales by 2. The second joint was bound at x = 1, and now lies at x = 3, turned a quarter.
  json["nodes"] =
      Json::parse(R"([{"mesh":0,"skin":0,"translation":[50,50,50]},{"scale":[2,2,2],"children":[2]},
      {"children":[3]},{"translation":[3,0,0],"rotation":[0,0.70710678,0,0.70710678]}])");
  json["scenes"][0]["nodes"] = {0};
  json["skins"][0] = {{"joints", {2, 3}},
                      {"inverseBindMatrices", add({1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0,  0, 0, 1,
                                                   1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -1, 0, 0, 1},
                                                  "MAT4")}};
  attributes()["NORMAL"] = add({0, 0, 1, 0, 0, 1, 0, 0, 1}, "VEC3");
  attributes()["JOINTS_0"] = add<uint8_t>({0, 9, 9, 9, 1, 0, 0, 0, 0, 0, 0, 0}, "VEC4", 5121);
  attributes()["WEIGHTS_0"] = add({1, 0, 0, 0, 1, 0, 0, 0, 0.49F, 0, 0, 0}, "VEC4");
  attributes()["JOINTS_1"] = add<uint8_t>({0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1}, "VEC4", 5121);
  attributes()["WEIGHTS_1"] = add({0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0.49F}, "VEC4");
  // A morph comes before the skin.
  primitive()["targets"][0]["POSITION"] = add({0, 0, 0, 1, 0, 0, 0, 0, 0}, "VEC3");
  json["meshes"][0]["weights"] = {1};
  const Component mesh = read_back();
  EXPECT_TRUE(all_near(attribute<Vector>(mesh, "position"), {{0, 0, 0}, {6, 0, -2}, {3, 2, 1}}));
  EXPECT_TRUE(
      all_near(attribute<Vector>(mesh, "normal"), {{0, 0, 1}, {1, 0, 0}, normalize(Vector{1, 0, 1})}));
  json["skins"][0]["joints"] = {2};
  EXPECT_TRUE(mentions(refusal("a.gltf", text()), "binds vertex 1 to joint 1, and its skin has 1"));
  json["nodes"][3]["children"] = {1};
  EXPECT_TRUE(mentions(refusal("a.gltf", text()), "is its own ancestor"));
}

TEST_F(GltfReading, AMirroredSkinStillFacesItsNormals) {
  json["nodes"] = Json::parse(R"([{"mesh":0,"skin":0},{"scale":[-1,1,1]}])");
  json["skins"][0]["joints"] = {1};
  attributes()["NORMAL"] = add({0, 0, 1, 0, 0, 1, 0, 0, 1}, "VEC3");
  attributes()["JOINTS_0"] = add<uint8_t>({0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}, "VEC4", 5121);
  attributes()["WEIGHTS_0"] = add({1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0}, "VEC4");
  const Component mesh = read_back();
  EXPECT_TRUE(
      all_near({normalize(face_area_vectors(mesh).view<Vector>()[0]), attribute<Vector>(mesh, "normal")[0]},
               {{0, 0, 1}, {0, 0, 1}}));
}

TEST_F(GltfReading, ShowsWhatAViewerShows) {
  json["nodes"].push_back(
      Json::parse(R"({"children":[2],"extensions":{"KHR_node_visibility":{"visible":false}}})"));
  json["nodes"].push_back({{"mesh", 0}});
  EXPECT_EQ(positions(), triangle);
  json["meshes"][0]["primitives"].push_back(primitive());
  attributes()["COLOR_0"] = add({1, 1, 1, 0.5F, 1, 1, 1, 0.5F, 1, 1, 1, 0.5F}, "VEC4");
  EXPECT_EQ(attribute<float>(read_back(), "alpha"), (std::vector<float>{0.5F, 0.5F, 0.5F, 1, 1, 1}));
  json["meshes"][0]["primitives"].erase(1);
  primitive()["mode"] = 0;
  primitive()["indices"] = add<uint8_t>({2}, "SCALAR", 5121);
  EXPECT_EQ(positions(), std::vector{triangle[2]});
  EXPECT_EQ(warnings, "");
  json["scenes"] = Json::array({Json::object()});
  read_back();
  EXPECT_TRUE(mentions(warnings, "its scene shows none"));
}

TEST_F(GltfReading, MapCoordinatesGetAWarningOrAreRecentered) {
  json["nodes"][0].update({{"translation", {512345.678, 5400000.123, 0}}, {"scale", {0.1, 0.1, 0.1}}});
  save("a.gltf", text());
  save("a.obj",
       "v 512345.678 5400000.123 0\nv 512345.778 5400000.123 0\nv 512345.678 5400000.223 0\nf 1 2 3\n");
  for (const char* name : {"a.gltf", "a.obj"}) {
    warnings.clear();
    const Geometry centered = load(name, {.up = io::Up::Z, .recenter = true});
    EXPECT_TRUE(all_near(attribute<Vector>(*centered.find(ComponentKind::Mesh), "position"),
                         {{-0.05F, -0.05F, 0}, {0.05F, -0.05F, 0}, {-0.05F, 0.05F, 0}}));
    EXPECT_EQ(warnings, "");
    load(name);
    EXPECT_TRUE(mentions(warnings, "`recenter: true` would keep"));
  }
}

TEST_F(GltfReading, InstancesKeepTheirOwnAttributes) {
  json["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"] = {
      {"SCALE", add({1, 1, 1, 2, 2, 2}, "VEC3")}, {"_HEAT", add({5, 6}, "SCALAR")}};
  json["nodes"][0]["extras"]["group"] = 3;
  const Component pieces = read_back(true);
  EXPECT_EQ(attribute<float>(pieces, "heat"), (std::vector<float>{5, 6}));
  EXPECT_EQ(attribute<int32_t>(pieces, "group"), (std::vector{3, 3}));
}

TEST_F(GltfReading, DecodesDraco) {
  draco::TriangleSoupMeshBuilder builder;
  builder.Start(1);
  const int colors = builder.AddAttribute(draco::GeometryAttribute::COLOR, 3, draco::DT_UINT8),
            places = builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
  const uint8_t tints[3][3] = {{0, 0, 51}, {255, 0, 51}, {0, 255, 51}};
  builder.SetAttributeValuesForFace(colors, draco::FaceIndex(0), tints[0], tints[1], tints[2]);
  builder.SetAttributeValuesForFace(places, draco::FaceIndex(0), &triangle[0], &triangle[1], &triangle[2]);
  draco::Encoder encoder;
  encoder.SetAttributeQuantization(draco::GeometryAttribute::POSITION, 14);
  draco::EncoderBuffer packed;
  ASSERT_TRUE(encoder.EncodeMeshToBuffer(*builder.Finalize(), &packed).ok());

  json["extensionsRequired"] = {"KHR_draco_mesh_compression"};
  json["accessors"][0].erase("bufferView");
  attributes()["COLOR_0"] =
      add_accessor({{"componentType", 5121}, {"normalized", true}, {"type", "VEC3"}, {"count", 3}});
  primitive()["indices"] = add_accessor({{"componentType", 5123}, {"type", "SCALAR"}, {"count", 3}});
  Json& compression = primitive()["extensions"]["KHR_draco_mesh_compression"] = {
      {"bufferView", add_view({packed.data(), packed.size()})},
      {"attributes", {{"POSITION", places}, {"COLOR_0", colors}}}};
  const Component mesh = read_back();
  EXPECT_TRUE(all_near({normalize(face_area_vectors(mesh).view<Vector>()[0])}, {{0, 0, 1}}));
  ASSERT_EQ(mesh.points().size(), 3U);
  for (size_t i = 0; i < 3; ++i) {
    const Color color = attribute<Color>(mesh, "color")[i];
    EXPECT_TRUE(all_near({attribute<Vector>(mesh, "position")[i]}, {{color.r, color.g, color.b - 0.2F}}));
  }
  compression["attributes"]["POSITION"] = 9;
  EXPECT_TRUE(mentions(refusal("a.gltf", text()), "POSITION names no attribute"));
  compression["bufferView"] = add_view({packed.data(), packed.size() / 2});
  EXPECT_TRUE(mentions(refusal("a.gltf", text()), "KHR_draco_mesh_compression cannot be decoded"));
}

class Meshopt : public GltfDocument {
 protected:
  Meshopt() {
    json["extensionsRequired"] = {"EXT_meshopt_compression", "KHR_mesh_quantization"};
    json["buffers"][1] =
        Json::parse(R"({"byteLength":99,"extensions":{"EXT_meshopt_compression":{"fallback":true}}})");
  }

  /// An accessor of three elements, whose view lies in the fallback buffer.
  size_t pack(const void* values, size_t stride, const std::string& mode, const std::string& filter,
              Json accessor) {
    std::vector<unsigned char> packed(1024);
    const auto* indices = static_cast<const unsigned*>(values);
    const size_t size =
        mode == "TRIANGLES" ? meshopt_encodeIndexBuffer(packed.data(), packed.size(), indices, 3)
        : mode == "INDICES" ? meshopt_encodeIndexSequence(packed.data(), packed.size(), indices, 3)
                            : meshopt_encodeVertexBuffer(packed.data(), packed.size(), values, 3, stride);
    accessor.update({{"bufferView", add_view({reinterpret_cast<char*>(packed.data()), size})}, {"count", 3}});
    Json& view = json["bufferViews"].back();
    view.update({{"byteStride", stride}, {"count", 3}, {"mode", mode}, {"filter", filter}});
    view = {{"buffer", 1},
            {"byteLength", 3 * stride},
            {"byteStride", stride},
            {"extensions", {{"EXT_meshopt_compression", view}}}};
    return add_accessor(accessor);
  }
  Json& last_compression() { return json["bufferViews"].back()["extensions"]["EXT_meshopt_compression"]; }
};

TEST_F(Meshopt, DecodesEveryModeAndFilter) {
  const float places[] = {0, 0, 0, 1.5F, 0, 0, 0, -2.25F, 0},
              normals[] = {0.6F, 0, 0.8F, 0, 0, -1, 0, 0, 0, 0, -1, 0},
              turns[] = {0, 0, 0, 1, 0, 0, 1, 0, 0.6F, 0, 0, 0.8F};
  char filtered[36];
  meshopt_encodeFilterExp(filtered, 3, 12, 20, places);
  attributes()["POSITION"] =
      pack(filtered, 12, "ATTRIBUTES", "EXPONENTIAL", {{"componentType", 5126}, {"type", "VEC3"}});
  meshopt_encodeFilterOct(filtered, 3, 8, 16, normals);
  attributes()["NORMAL"] = pack(filtered, 8, "ATTRIBUTES", "OCTAHEDRAL",
                                {{"componentType", 5122}, {"normalized", true}, {"type", "VEC3"}});
  const unsigned indices[] = {0, 2, 1};
  for (const char* mode : {"TRIANGLES", "INDICES"}) {
    primitive()["indices"] = pack(indices, 2, mode, "NONE", {{"componentType", 5123}, {"type", "SCALAR"}});
    const Component mesh = read_back();
    EXPECT_EQ(attribute<Vector>(mesh, "position"),
              (std::vector<Vector>{{0, 0, 0}, {1.5F, 0, 0}, {0, -2.25F, 0}}));
    EXPECT_TRUE(
        all_near(attribute<Vector>(mesh, "normal"), {{0.6F, 0, 0.8F}, {0, -1, 0}, {0, 0, -1}}, 1e-3F));
    EXPECT_EQ(attribute<int32_t>(mesh, ".point", Domain::Corner), (std::vector{0, 2, 1}));
  }
  meshopt_encodeFilterQuat(filtered, 3, 8, 16, turns);
  json["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["ROTATION"] =
      pack(filtered, 8, "ATTRIBUTES", "QUATERNION",
           {{"componentType", 5122}, {"normalized", true}, {"type", "VEC4"}});
  EXPECT_TRUE(all_near({positions()[5], positions()[8]}, {{0, 2.25F, 0}, {0, -0.63F, -2.16F}}, 1e-3F));
}

TEST_F(Meshopt, DamageIsAnErrorUnlessAFallbackHasTheData) {
  const uint16_t places[] = {0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0};
  attributes()["POSITION"] =
      pack(places, 8, "ATTRIBUTES", "NONE", {{"componentType", 5123}, {"type", "VEC3"}});
  save("plain.bin", std::string_view(reinterpret_cast<const char*>(places), sizeof places));
  EXPECT_EQ(positions(), triangle);
  const Json sound = last_compression();
  for (const auto& [key, value] : {std::pair("byteStride", Json(7)),
                                   {"byteLength", Json(33)},
                                   {"filter", Json("COLOR")},
                                   {"count", Json(4e12)},
                                   {"mode", Json("TRIANGLES")}}) {
    last_compression() = sound;
    last_compression()[key] = value;
    EXPECT_TRUE(mentions(refusal("a.gltf", text()), "bufferViews[1].extensions.EXT_meshopt_compression"))
        << key;
  }
  json["buffers"][1] = {{"uri", "plain.bin"}, {"byteLength", 24}};
  EXPECT_EQ(positions(), triangle);
}

}  // namespace
}  // namespace scree::test
