#include <meshoptimizer.h>

#include <numbers>

#include "core/geometry/instances.hpp"
#include "core/geometry/transform.hpp"
#include "core/mesh/primitives.hpp"
#include "tests/core/io/gltf_document.hpp"

namespace scree::test {
namespace {

constexpr float pi = std::numbers::pi_v<float>, half = std::numbers::sqrt2_v<float> / 2;

const Component& only(const Geometry& geometry) {
  return *geometry.find(geometry.size(ComponentKind::Mesh) > 0 ? ComponentKind::Mesh : ComponentKind::Points);
}

class GltfAnimation : public GltfDocument {
 protected:
  Json& track(const char* path, std::initializer_list<float> times, size_t values,
              const char* kind = "LINEAR", int node = 0) {
    Json& clip = json["animations"][0];
    clip["channels"].push_back(
        {{"sampler", clip["samplers"].size()}, {"target", {{"node", node}, {"path", path}}}});
    clip["samplers"].push_back(
        {{"input", add(times, "SCALAR")}, {"output", values}, {"interpolation", kind}});
    return clip["samplers"].back();
  }
  void open(const io::ReadOptions& options = {.up = io::Up::Z}, const std::string& name = "first") {
    save("a.gltf", text());
    clip = io::read_animation(path("a.gltf"), name, options);
  }
  Component pose(float time, bool loops = false) const { return only(clip->at(time, loops)); }
  /// Of the point that starts at [1, 0, 0].
  testing::AssertionResult moves(float time, Vector place, Vector velocity, bool loops = false,
                                 float tolerance = 1e-5F) const {
    const Component mesh = pose(time, loops);
    return all_near({attribute<Vector>(mesh, "position")[1], attribute<Vector>(mesh, "velocity")[1]},
                    {place, velocity}, tolerance);
  }

  /// A turning, stretching parent over a mirrored, sheared and morphed child, and a skin on both.
  void add_everything() {
    attributes()["NORMAL"] = add({0, 0, 1, 0, 0, 1, 0, 0, 1}, "VEC3");
    primitive()["targets"] = {{{"POSITION", add({0, 0, 0, 1, 0, 0, 0, 2, 0}, "VEC3")}}};
    json["meshes"][1] = json["meshes"][0];
    Json& skinned = json["meshes"][1]["primitives"][0]["attributes"];
    skinned["JOINTS_0"] = add<uint8_t>({0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0}, "VEC4", 5121);
    skinned["WEIGHTS_0"] = add({1, 0, 0, 0, 0.8F, 0.2F, 0, 0, 0.9F, 0.1F, 0, 0}, "VEC4");
    skinned.erase("NORMAL");
    json["skins"] = Json::parse(R"([{"joints":[0,1]}])");
    json["nodes"] =
        Json::parse(R"([{"mesh":0,"children":[1]},{"mesh":0,"scale":[1,-1,1],"translation":[0,3,0],
        "children":[4]},{"mesh":1,"skin":0},{"mesh":0,"translation":[5,5,5]},{"mesh":0}])");
    track("rotation", {0, 1}, add({0, 0, 0, 1, half, 0, 0, half}, "VEC4"));
    track("scale", {0, 1}, add({1, 1, 1, 2, 1, 3}, "VEC3"));
    track("translation", {0, 1}, add({7, 0, 0, 1, 2, 3}, "VEC3"));
    track("rotation", {0, 1},
          add({0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 1, 0, 1, 0, 0, 0, 0, half, 0, half, 0, 0, 0, 0}, "VEC4"),
          "CUBICSPLINE", 1);
    track("rotation", {0, 1}, add({0, 0, 0, 1, half, 0, 0, half}, "VEC4"), "LINEAR", 4);
    for (const int node : {1, 2}) track("weights", {0, 1}, add({0, 1}, "SCALAR"), "LINEAR", node);
  }

  std::shared_ptr<const io::Animation> clip;
};

TEST_F(GltfAnimation, ALinearClipThatStartsLateHoldsItsEndsOrLoopsBetweenThem) {
  track("translation", {1, 2, 4}, add({0, 0, 0, 0, 0, 4, 0, 0, 0}, "VEC3"));
  open();
  EXPECT_TRUE(moves(0, {1, 0, 0}, {}));
  EXPECT_TRUE(moves(1, {1, 0, 0}, {0, 0, 4}));
  EXPECT_TRUE(moves(1.25, {1, 0, 1}, {0, 0, 4}));
  EXPECT_TRUE(moves(2, {1, 0, 4}, {0, 0, 1}));
  EXPECT_TRUE(moves(4, {1, 0, 0}, {0, 0, -2}));
  EXPECT_TRUE(moves(9, {1, 0, 0}, {}));
  EXPECT_TRUE(moves(0, {1, 0, 2}, {0, 0, -2}, true));
  EXPECT_TRUE(moves(7, {1, 0, 0}, {0, 0, 1}, true));
  EXPECT_TRUE(moves(31.5, {1, 0, 2}, {0, 0, 4}, true));
}

TEST_F(GltfAnimation, AStepJumpsOnItsKeyWithoutSpeed) {
  track("translation", {0, 0.1F, 0.3F}, add({0, 0, 0, 0, 0, 4, 0, 0, 9}, "VEC3"), "STEP");
  open();
  EXPECT_TRUE(moves(0.099F, {1, 0, 0}, {}));
  for (int lap = 0; lap < 50; ++lap) EXPECT_TRUE(moves(float(0.1 + 0.3 * lap), {1, 0, 4}, {}, true)) << lap;
}

TEST_F(GltfAnimation, ASplineFollowsTheCubicThatItWasTakenFrom) {
  track("translation", {1, 3}, add({9, 9, 9, 0, 0, 1, 0, 0, 3, 0, 0, 27, 0, 0, 27, 9, 9, 9}, "VEC3"),
        "CUBICSPLINE");
  open();
  for (const float t : {1.0F, 1.5F, 2.25F, 3.0F}) EXPECT_TRUE(moves(t, {1, 0, t * t * t}, {0, 0, 3 * t * t}));
}

TEST_F(GltfAnimation, ACompressedRotationTurnsEvenlyTheShortWayRound) {
  const int16_t keys[] = {0, 0, 0, 32767, 0, 0, -23170, -23170};
  std::string packed(meshopt_encodeVertexBufferBound(2, 8), '\0');
  packed.resize(
      meshopt_encodeVertexBuffer(reinterpret_cast<unsigned char*>(packed.data()), packed.size(), keys, 2, 8));
  const size_t view = add_view(packed);
  Json compression = json["bufferViews"][view];
  compression.update({{"mode", "ATTRIBUTES"}, {"count", 2}, {"byteStride", 8}});
  json["bufferViews"][view]["extensions"]["EXT_meshopt_compression"] = compression;
  track("rotation", {0, 1},
        add_accessor({{"bufferView", view},
                      {"componentType", 5122},
                      {"normalized", true},
                      {"type", "VEC4"},
                      {"count", 2}}));
  open();
  const Vector place{std::cos(pi / 10), std::sin(pi / 10), 0};
  EXPECT_TRUE(moves(0.2F, place, cross({0, 0, pi / 2}, place)));
}

TEST_F(GltfAnimation, SparseWeightsMorphAMeshBeforeItsJointsMoveIt) {
  attributes()["NORMAL"] = add({1, 0, 0, 1, 0, 0, 1, 0, 0}, "VEC3");
  attributes()["JOINTS_0"] = add<uint8_t>({0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0}, "VEC4", 5121);
  attributes()["WEIGHTS_0"] = add({1, 0, 0, 0, 0.5, 0.5, 0, 0, 1, 0, 0, 0}, "VEC4");
  primitive()["targets"] = {{{"POSITION", add({0, 0, 0, 2, 0, 0, 0, 0, 0}, "VEC3")},
                             {"NORMAL", add({0, 0, 0, 0, 0, 0, 0, 0, 2}, "VEC3")}}};
  json["nodes"] = Json::parse(R"([{"mesh":0,"skin":0,"translation":[9,9,9]},{},{}])");
  json["skins"] = Json::parse(R"([{"joints":[1,2]}])");
  const Json sparse{{"count", 1},
                    {"indices", {{"bufferView", add_view(bytes_of<uint8_t>({1}))}, {"componentType", 5121}}},
                    {"values", {{"bufferView", add_view(bytes_of<float>({1}))}}}};
  track("weights", {0, 2},
        add_accessor({{"componentType", 5126}, {"type", "SCALAR"}, {"count", 2}, {"sparse", sparse}}));
  track("rotation", {0, 1.5}, add({0, 0, 0, 1, 0, 0, std::sin(3 * pi / 8), std::cos(3 * pi / 8)}, "VEC4"),
        "LINEAR", 2);
  open();
  // Half of a point at [1 + t, 0, 0] stays, and half has made a quarter turn.
  EXPECT_TRUE(moves(1, {1, 1, 0}, {0.5F - pi / 2, 0.5, 0}));
  EXPECT_TRUE(all_near(attribute<Vector>(pose(1), "normal"), {{1, 0, 0}, {half, half, 0}, {0, half, half}}));
}

TEST_F(GltfAnimation, VelocityIsTheRateOfThePositionAndPiecesAreTheSameSurface) {
  add_everything();
  open({.scale = 0.5, .recenter = true, .pieces = true});
  const auto pieces = clip;
  open({.scale = 0.5, .recenter = true});
  for (const float time : {0.1F, 0.5F, 0.9F}) {
    const Component mesh = pose(time);
    std::vector<Vector> rates = attribute<Vector>(pose(time + 0.002F), "position");
    const std::vector<Vector> before = attribute<Vector>(pose(time - 0.002F), "position");
    for (size_t i = 0; i < rates.size(); ++i) rates[i] = (rates[i] - before[i]) / 0.004F;
    EXPECT_TRUE(all_near(attribute<Vector>(mesh, "velocity"), rates, 2e-3F));
    const Component realized = realize_instances(only(pieces->at(time, false)));
    EXPECT_TRUE(all_near(attribute<Vector>(realized, "position"), attribute<Vector>(mesh, "position")));
    EXPECT_TRUE(all_near(attribute<Vector>(realized, "normal", Domain::Corner),
                         attribute<Vector>(mesh, "normal", Domain::Corner)));
    EXPECT_EQ(mesh[Domain::Corner].find(".point")->version(),
              pose(0)[Domain::Corner].find(".point")->version());
  }
  EXPECT_TRUE(all_near(attribute<Vector>(pose(0), "position"),
                       attribute<Vector>(only([&] {
                                           json["nodes"][0]["translation"] = {7, 0, 0};
                                           save("a.gltf", text());
                                           return load("a.gltf", {.scale = 0.5, .recenter = true});
                                         }()),
                                         "position")));
}

TEST_F(GltfAnimation, ARigidPieceKeepsItsPrototypeAndScaleUnderAMirror) {
  json["nodes"] = Json::parse(
      R"([{"scale":[-2,2,2],"children":[1]},{"mesh":0,"matrix":[1,0,0,0,0,1,0,0,0,0,1,0,1,0,0,1]}])");
  track("rotation", {0, 1, 2}, add({0, 0, 0, 1, 0, half, 0, half, 0, 1, 0, 0}, "VEC4"), "LINEAR", 1);
  open({.pieces = true});
  for (const float time : {0.0F, 0.7F, 1.9F}) {
    const Component piece = pose(time);
    EXPECT_EQ(read(piece.points(), builtin::instance).object(0),
              read(pose(1).points(), builtin::instance).object(0));
    EXPECT_EQ(attribute<Vector>(piece, "scale")[0], (Vector{-2, 2, 2}));
    EXPECT_TRUE(all_near(attribute<Vector>(piece, "angular_velocity"), {{0, 0, -pi / 2}}));
    EXPECT_TRUE(all_near({attribute<Vector>(realize_instances(piece), "position")[1]},
                         {{-2 - 2 * std::cos(time * pi / 2), 2 * std::sin(time * pi / 2), 0}}));
  }
}

TEST_F(GltfAnimation, WhatGrowsFromNothingHasItsFacesFromTheStart) {
  track("scale", {0, 1}, add({0, 0, 0, -1, 1, 1}, "VEC3"));
  open();
  EXPECT_TRUE(moves(0, {}, {-1, 0, 0}));
  EXPECT_GT(values_of<Vector>(face_area_vectors(pose(0.5)))[0].z, 0);
}

TEST_F(GltfAnimation, IndexedPointsOnInstancesMove) {
  primitive()["mode"] = 0;
  primitive()["indices"] = add<uint16_t>({2, 1}, "SCALAR", 5123);
  json["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["TRANSLATION"] =
      add({0, 0, 0, 0, 0, 1}, "VEC3");
  track("scale", {0, 1}, add({0, 0, 0, 4, 4, 4}, "VEC3"));
  open();
  EXPECT_EQ(pose(0).points().size(), 0);
  EXPECT_TRUE(
      all_near(attribute<Vector>(pose(0.5), "position"), {{2, 0, 0}, {0, 2, 0}, {2, 0, 2}, {0, 2, 2}}));
}

TEST_F(GltfAnimation, WhatScreeWroteReadsBack) {
  std::vector<Geometry> meshes, bodies;
  const Component box = make_sphere(1, 6, 3), body = bodies_at({{0, 0, 0}});
  for (const float frame : {0.0F, 1.0F, 2.0F}) {
    transform_component(meshes.emplace_back(box).edit(ComponentKind::Mesh), {{frame * frame, 0, 1}});
    transform_component(bodies.emplace_back(body).edit(ComponentKind::Physics),
                        {{0, frame, 0}, normalize(Rotation{frame, 0, 0, 2})});
  }
  write("mesh.glb", meshes);
  write("bodies.glb", bodies);
  for (int frame = 0; frame < 3; ++frame) {
    clip = io::read_animation(path("mesh.glb"), "scree");
    const std::vector<Vector> written = attribute<Vector>(only(meshes[frame]), "position");
    for (const Vector p : attribute<Vector>(pose(float(frame) / 24), "position"))
      EXPECT_TRUE(std::ranges::any_of(written, [&](Vector q) { return length(p - q) < 1e-5F; }));
    clip = io::read_animation(path("bodies.glb"), "first", {.pieces = true});
    const Component piece = pose(float(frame) / 24);
    EXPECT_TRUE(all_near(
        {attribute<Vector>(piece, "position")[0], attribute<Vector>(piece, "velocity")[0],
         attribute<Rotation>(piece, "rotation")[0] * Vector{0, 1, 0}},
        {{0, float(frame), 0}, {0, 24, 0}, normalize(Rotation{float(frame), 0, 0, 2}) * Vector{0, 1, 0}}));
  }
}

TEST_F(GltfAnimation, AMissingClipListsThoseThatAreThere) {
  const auto problem = [&](const char* name) { return error_of([&] { open({}, name); }); };
  EXPECT_TRUE(mentions(problem("first"), "no clip 'first', nor any other"));
  track("translation", {0}, add({0, 0, 0}, "VEC3"));
  json["animations"][2] = json["animations"][1] = json["animations"][0];
  json["animations"][0]["name"] = json["animations"][2]["name"] = "Walk";
  EXPECT_TRUE(mentions(problem("walk"), "only 'Walk', 'animation1', 'animation2'"));
  EXPECT_EQ(problem("animation1"), "");
  EXPECT_TRUE(mentions(error_of([] { io::read_animation("a.obj", "walk"); }), "only glTF"));
}

TEST_F(GltfAnimation, ABadTrackIsNamed) {
  const auto problem = [&] {
    const std::string error = error_of([&] { open(); });
    json.erase("animations");
    return error;
  };
  const size_t two = add({0, 0, 0, 1, 1, 1}, "VEC3");
  track("scale", {1, 0}, two);
  EXPECT_TRUE(mentions(problem(), "animations[0].samplers[0].input runs backwards at key 1"));
  track("scale", {0, NAN}, two);
  EXPECT_TRUE(mentions(problem(), "has the time nan"));
  track("scale", {0, 1}, two, "CUBICSPLINE");
  EXPECT_TRUE(mentions(problem(), "output has 2 elements, where its 2 keys need 3 each"));
  track("scale", {0, 1}, two, "BEZIER");
  EXPECT_TRUE(mentions(problem(), "interpolation is 'BEZIER'"));
  track("scale", {0, 1}, two, "STEP", 5);
  EXPECT_TRUE(mentions(problem(), "channels[0] moves node 5"));
  track("rotation", {0, 1}, two);
  EXPECT_TRUE(mentions(problem(), "a track of rotation needs 4"));
  track("rotation", {0}, add({0, 0, 0, 0}, "VEC4"));
  EXPECT_TRUE(mentions(problem(), "no rotation"));
  track("scale", {0}, add({0, INFINITY, 0}, "VEC3"));
  EXPECT_TRUE(mentions(problem(), "not finite at key 0"));
  track("color", {0, 1}, two);
  EXPECT_EQ(problem(), "");
  EXPECT_TRUE(moves(1, {1, 0, 0}, {}));
  EXPECT_TRUE(mentions(warnings, "tracks are left out"));
}

}  // namespace
}  // namespace scree::test
