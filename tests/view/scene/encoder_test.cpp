#include "tools/view/scene/encoder.hpp"

#include <fmt/core.h>

#include <cstring>
#include <nlohmann/json.hpp>

#include "core/field/build/inputs.hpp"
#include "core/field/build/math.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/geometry.hpp"
#include "tests/support/graph.hpp"

namespace scree::test {
namespace {

using Json = nlohmann::json;
using Ints = std::vector<int32_t>;

/// Keeps blocks as the page does, and knows nothing of how the encoder makes them.
class Tab : public testing::Test {
 protected:
  /// Gives the size of the message.
  size_t show(const view::Shown& shown, const std::string& look = "") {
    std::string message;
    Execution().run([&] { message = encoder_.encode(shown, look); });
    uint32_t header_size = 0;
    std::memcpy(&header_size, message.data(), 4);
    const Json header = Json::parse(message.substr(4, header_size));
    for (const Json& key : header["drop"]) EXPECT_EQ(blocks.erase(key), 1U);
    size_t offset = 4 + header_size;
    for (const Json& entry : header["blocks"]) {
      const size_t size = entry[1];
      EXPECT_TRUE(blocks.emplace(entry[0], message.substr(offset, size)).second) << "it was sent twice";
      offset += (size + 3) / 4 * 4;
    }
    EXPECT_EQ(offset, message.size());
    scene = json(header["scene"]);
    expect_held(scene);
    return message.size();
  }
  size_t show(const std::string& node, const std::string& look = "") {
    const Value value = value_of(node);
    return show({&value.geometry()}, look);
  }
  void show_field(const Value& field, const std::string& context, const std::string& look = "") {
    const Value geometry = value_of(context);
    show({&geometry.geometry(), nullptr, &field}, look);
  }
  static Value value_of(const std::string& node) { return run("outputs:\n  out: " + node)["out"]; }

  Json json(const Json& key) const { return Json::parse(blocks.at(key)); }
  template <class T>
  std::vector<T> numbers(const Json& key) const {
    const std::string& bytes = blocks.at(key);
    std::vector<T> values(bytes.size() / sizeof(T));
    std::ranges::copy(bytes, reinterpret_cast<char*>(values.data()));
    return values;
  }
  std::vector<Vector> vectors(const Json& key) const {
    const std::vector<float> planes = numbers<float>(key);
    std::vector<Vector> values(planes.size() / 3);
    for (size_t i = 0; i < values.size(); ++i)
      values[i] = {planes[i], planes[values.size() + i], planes[2 * values.size() + i]};
    return values;
  }
  /// Where each arrow points.
  std::vector<Vector> headings() {
    const std::vector<float> q = numbers<float>(scene["layers"].back()["rotation"]);
    std::vector<Vector> values(q.size() / 4);
    for (size_t i = 0, n = values.size(); i < n; ++i)
      values[i] = Rotation{q[i], q[n + i], q[2 * n + i], q[3 * n + i]} * Vector{0, 0, 1};
    return values;
  }

  std::map<std::string, std::string> blocks;
  Json scene;

 private:
  void expect_held(const Json& part) const {
    if (part.is_structured()) {
      for (const Json& each : part) expect_held(each);
    } else if (part.is_string()) {
      const std::string text = part;
      if (text.size() != 16 || text.find_first_not_of("0123456789abcdef") != std::string::npos) return;
      ASSERT_TRUE(blocks.contains(text));
      expect_held(Json::parse(blocks.at(text), nullptr, false));
    }
  }

  view::SceneEncoder encoder_;
};

/// The ends of the ramp, as red, green and blue bytes.
constexpr uint32_t lowest = 0x943A2B, highest = 0x4AE0F7, rgb = 0xFFFFFF;
constexpr const char* room = "{type: box_mesh, size: 10}";

TEST_F(Tab, MovedBodiesCostTheirPosesAlone) {
  constexpr size_t count = 500;
  const auto bodies = [&](int seed) {
    return fmt::format(
        "{{type: rigid_bodies, position: 'random_vector(-9, 9, {0})', rotation: random_rotation({0}), "
        "points: "
        "{{type: instance_on_points, points: {{type: points, count: {1}}}, pick: index, instances: "
        "[{{type: sphere_mesh, segments: 64}}, {{type: cylinder_mesh}}]}}}}",
        seed, count);
  };
  EXPECT_GT(show(bodies(1)), 100'000U);
  EXPECT_EQ(json(scene["layers"][0]["solids"]["models"]).size(), 2U);
  EXPECT_LT(show(bodies(2)), count * (3 + 4) * sizeof(float) + 1500);
  const Value moved = value_of(bodies(2));
  EXPECT_EQ(vectors(scene["layers"][0]["position"]),
            values_of<Vector>(*moved.geometry().find(ComponentKind::Physics), builtin::position));
  EXPECT_LT(show(bodies(1)), 100U);
}

TEST_F(Tab, AMeshArrivesWithItsVolume) {
  show("{type: box_mesh, size: [1, 2, 3]}");
  const Json model = json(json(scene["layers"][0]["surface"]["models"])[0]);
  const std::vector<Vector> at = vectors(model["position"]);
  const Ints points = numbers<int32_t>(model["corner_point"]);
  const Ints corners = numbers<int32_t>(model["parts"][0]["triangles"]);
  float volume = 0;
  for (size_t i = 0; i < corners.size(); i += 3)
    volume += dot(at[points[corners[i]]], cross(at[points[corners[i + 1]]], at[points[corners[i + 2]]])) / 6;
  EXPECT_NEAR(volume, 6, 1e-5);
}

TEST_F(Tab, WhatIsLongOutOfUseIsDroppedAndSentAgainWhenItComesBack) {
  constexpr size_t count = 400'000, size = count * sizeof(Vector);
  const auto cloud = [&](int seed) {
    return fmt::format("{{type: points, count: {}, position: 'random_vector(0, 1, {})'}}", count, seed);
  };
  for (int seed = 0; seed < 10; ++seed) show(cloud(seed));
  size_t held = 0;
  for (const auto& [key, bytes] : blocks) held += bytes.size();
  EXPECT_LT(held, view::SceneEncoder::spare_bytes + size + 10'000);
  EXPECT_LT(show(cloud(8)), 1000U);
  EXPECT_GT(show(cloud(0)), size);
}

TEST_F(Tab, TheRampSpansTheValuesAndOnlyGrowsUntilItIsRefitted) {
  const auto heated = [](int most) {
    return fmt::format(
        "{{type: set_attributes, geometry: {{type: points, count: 2}}, values: {{f@heat: index * {}}}}}",
        most);
  };
  show(heated(10), R"({"color_by": "f@heat"})");
  EXPECT_EQ(scene["legend"]["range"], Json({0, 10}));
  EXPECT_EQ(numbers<uint32_t>(scene["layers"][0]["tints"])[0] & rgb, lowest);
  EXPECT_EQ(numbers<uint32_t>(scene["layers"][0]["tints"])[1] & rgb, highest);
  show(heated(1), R"({"color_by": "f@heat"})");
  EXPECT_EQ(scene["legend"]["range"], Json({0, 10}));
  show(heated(1), R"({"color_by": "f@heat", "refit": 1})");
  EXPECT_EQ(scene["legend"]["range"], Json({0, 1}));
  show(heated(1), R"({"color_by": "f@cold"})");
  EXPECT_EQ(scene["legend"]["found"], false);
}

TEST_F(Tab, ConstraintsShapesTriggersAndPlanesAreToldApart) {
  show(
      "{type: create_constraints, pairs: [[1, 2], [2, -1]], geometry: {type: rigid_bodies, pick: index, "
      "motion: static, trigger: index == 2, points: {type: points, count: 3, position: 'vec(0, 0, index + "
      "4)'}, "
      "shape: [{type: plane_shape}, {type: box_shape}, {type: sphere_shape}]}}",
      R"({"shapes": true})");
  const Json& layer = scene["layers"][0];
  EXPECT_EQ(scene["planes"], Json::parse(R"([{"origin": [0, 0, 4], "normal": [0, 0, 1]}])"));
  EXPECT_EQ(numbers<int32_t>(layer["solids"]["choice"]), (Ints{-1, 0, -1}));
  EXPECT_EQ(numbers<int32_t>(layer["triggers"]["choice"]), (Ints{-1, -1, 0}));
  EXPECT_EQ(numbers<int32_t>(layer["shapes"]["choice"]), (Ints{-1, 0, 1}));
  EXPECT_EQ(numbers<int32_t>(layer["constraints"]["point2"]), (Ints{2, -1}));
}

TEST_F(Tab, ContactsThatHaveEndedAreLeftOut) {
  const Value contacts = value_of(
      "{type: set_attributes, geometry: {type: points, count: 3, position: 'vec(index, 0, 0)'}, values: "
      "{s@phase: \"${if(index == 0, 'stay', if(index == 1, 'end', 'begin'))}\"}}");
  show({nullptr, &contacts.geometry()});
  EXPECT_EQ(vectors(scene["contacts"]["position"]), (std::vector<Vector>{{0, 0, 0}, {2, 0, 0}}));
  EXPECT_EQ(numbers<int32_t>(scene["contacts"]["begins"]), (Ints{0, 1}));
}

TEST_F(Tab, ArrowsPointAsTheFieldDoes) {
  show_field(AnyField(field::attribute<Vector>(builtin::position) - Field<Vector>(Vector{20, 0, 0})), room);
  EXPECT_EQ(scene["layers"][0]["style"], "faint");
  std::vector<Vector> expected = vectors(scene["layers"].back()["position"]);
  for (Vector& each : expected) each = normalize(each - Vector{20, 0, 0});
  EXPECT_GT(expected.size(), 200U);
  EXPECT_TRUE(all_near(headings(), expected, 1e-3F));
}

TEST_F(Tab, ASliceOfASoftVolumeMovesThroughIt) {
  const Value volume = value_of("{type: soft_volume, mesh: {type: box_mesh, size: [2, 4, 6]}}");
  const auto area_inside = [&](const char* look) {
    show_field(volume, room, look);
    const Json& region = scene["field"]["region"];
    const std::vector<uint32_t> texels = numbers<uint32_t>(region["color"]);
    const double side = 2 * double(region["high"][0]);
    const auto count = std::ranges::count_if(texels, [](uint32_t texel) { return (texel & rgb) == highest; });
    return side * side * double(count) / double(texels.size());
  };
  EXPECT_NEAR(area_inside("{}"), 2 * 4, 0.4);
  EXPECT_NEAR(area_inside(R"({"axis": "x"})"), 4 * 6, 0.6);
  EXPECT_EQ(area_inside(R"({"axis": "x", "offset": 0.9})"), 0);
}

TEST_F(Tab, AFieldThatNeedsElementsIsShownOnThem) {
  const std::string moving =
      "{type: set_attributes, geometry: {type: points, positions: [[0, 0, 0], [4, 0, 0]]}, values: "
      "{velocity: 'vec(0, 1 - index, index)', age: index}}";
  show_field(AnyField(field::attribute<Vector>(builtin::velocity)), moving);
  EXPECT_TRUE(all_near(headings(), {{0, 1, 0}, {0, 0, 1}}, 1e-4F));
  const Value age = AnyField(field::attribute<float>(builtin::age));
  show_field(age, moving);
  EXPECT_FALSE(scene["field"].contains("region"));
  EXPECT_EQ(numbers<uint32_t>(scene["layers"][0]["tints"])[1] & rgb, highest);
  show_field(age, moving, R"({"on_elements": false})");
  EXPECT_TRUE(scene["field"].contains("region"));
  EXPECT_TRUE(mentions(scene["notes"][0], "the default age"));
}

TEST_F(Tab, ABadLookIsRefusedAndCostsTheTabNothing) {
  show(room);
  for (const char* look : {"[", "3", R"({"range": [1]})", R"({"axis": "w"})", R"({"offset": 2})",
                           R"({"color_by": 1})", R"({"shapes": "yes"})"})
    EXPECT_TRUE(mentions(error_of([&] { show("{type: sphere_mesh}", look); }), "the look")) << look;
  EXPECT_LT(show(room), 1500U);
  show("{type: sphere_mesh}");
}

TEST_F(Tab, NothingAndWhatIsNotFiniteAreShownWithoutFault) {
  show(view::Shown{});
  EXPECT_FALSE(scene.contains("subject"));
  constexpr float endless = std::numeric_limits<float>::infinity();
  Geometry broken = value_of(room).geometry();
  broken.edit(ComponentKind::Mesh).points().set("position", Array::filled(8, Vector{endless, NAN, 0}));
  show({&broken}, R"({"color_by": "position"})");
  EXPECT_EQ(scene["layers"][0]["count"], 8);
  const Value field = Vector{NAN, endless, 0};
  show({&broken, nullptr, &field});
  EXPECT_EQ(vectors(scene["layers"].back()["scale"])[0], Vector{});
}

}  // namespace
}  // namespace scree::test
