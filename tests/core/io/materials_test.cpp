#include "core/io/conventions.hpp"
#include "core/mesh/primitives.hpp"
#include "tests/core/io/gltf_document.hpp"

namespace scree::test {
namespace {

constexpr io::Texel red{1, 0, 0, 1}, green{0, 1, 0, 1}, black{0, 0, 0, 1}, white{1, 1, 1, 1},
    flat{0.5F, 0.5F, 1, 1};

testing::AssertionResult has_texel(const Texture& texture, int column, io::Texel expected) {
  if (!texture) return testing::AssertionFailure() << "there is no texture";
  const io::Texel found = io::Texels(*texture.image).at(column, 0);
  for (size_t c = 0; c < found.size(); ++c) {
    if (std::abs(found[c] - expected[c]) > 0.01F)
      return testing::AssertionFailure() << testing::PrintToString(found);
  }
  return testing::AssertionSuccess();
}

class Materials : public GltfDocument {
 protected:
  Materials() {
    attributes()["TEXCOORD_0"] = add({0, 0, 1, 0, 0, 1}, "VEC2");
    attributes()["TEXCOORD_1"] = add({0.5F, 0.5F, 1, 0.5F, 0.5F, 1}, "VEC2");
    primitive()["material"] = 0;
    add_texture(*image_of("stripes", {red, green}));
  }

  void set_material(const char* text) { json["materials"][0] = Json::parse(text); }
  Component through(const std::string& name, const Component& mesh) const {
    write(name, {Geometry(mesh)});
    return *load(name).find(ComponentKind::Mesh);
  }
  /// A square that faces the camera of `seen`, with this material.
  Component from_mtl(const std::string& statements, const std::string& top = "") const {
    save("m.mtl", top + "newmtl m\n" + statements);
    return parse("m.obj",
                 "mtllib m.mtl\nusemtl m\nv -1 0 -1\nv 1 0 -1\nv 1 0 1\nv -1 0 1\n"
                 "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n");
  }
  /// The preview's color in each quarter of the square's width: r, g, or a dot for neither.
  std::string seen(const Component& square) const {
    write("a.png", {Geometry(square)}, {.preview = {32, 32, Vector{0, -1, 0}, Vector{0, 0, 0}, 90}});
    const io::Texels picture(Image{"", contents("a.png")});
    std::string letters;
    for (int column = 4; column < 32; column += 8) {
      const io::Texel texel = picture.at(column, 12);
      letters += texel[0] > texel[1] + 0.15F ? 'r' : texel[1] > texel[0] + 0.15F ? 'g' : '.';
    }
    return letters;
  }
};

constexpr const char* elaborate = R"({"doubleSided":true,"emissiveFactor":[1,0.5,0],
    "extensions":{"KHR_materials_emissive_strength":{"emissiveStrength":4}},
    "pbrMetallicRoughness":{"baseColorTexture":{"index":0,"texCoord":1}},
    "occlusionTexture":{"index":0,"strength":0.25},
    "normalTexture":{"index":0,"scale":0.5,"extensions":{"KHR_texture_transform":
        {"offset":[0.25,0.5],"rotation":0.5,"scale":[2,3]}}}})";

TEST_F(Materials, GlbKeepsSetsSamplersTransformsAndStrengths) {
  set_material(elaborate);
  json["samplers"][0] = {{"wrapS", 33071}, {"wrapT", 33648}, {"magFilter", 9728}, {"minFilter", 9985}};
  json["textures"][0]["sampler"] = 0;
  const Component mesh = read_back();
  // The extension's matrix takes (1, 0), which is our (1, 1), to the offset plus 2 (cos, -sin).
  EXPECT_TRUE(all_near({io::placed({1, 1, 0}, material_of(mesh).normal_texture.placement)},
                       {{0.25F + 2 * std::cos(0.5F), 1 - (0.5F - 2 * std::sin(0.5F)), 0}}));
  write("b.glb", {Geometry(mesh)});
  Json written = json_of("b.glb");
  EXPECT_EQ(written["samplers"], json["samplers"]);
  EXPECT_EQ(written["extensionsUsed"].size(), 2U);
  const Json found = written["materials"][0].flatten(), expected = json["materials"][0].flatten();
  for (const auto& [key, value] : expected.items()) {
    if (value.is_number()) {
      EXPECT_NEAR(found.at(key).get<double>(), value.get<double>(), 1e-6) << key;
    }
  }
  EXPECT_EQ(warnings, "");
}

TEST_F(Materials, UsdAndObjSayWhatTheyCanAndWarnOfTheRest) {
  set_material(elaborate);
  json["samplers"][0] = {{"wrapS", 33071}, {"wrapT", 33071}};
  json["textures"][0]["sampler"] = 0;
  const Component mesh = read_back();
  write("b.usda", {Geometry(mesh)});
  for (const char* line :
       {"uniform bool doubleSided = 1", "texCoord2f[] primvars:uv1", "inputs:varname = \"uv1\"",
        "inputs:wrapT = \"clamp\"", "UsdTransform2d", "inputs:rotation = 28.64789",
        "inputs:bias = (0.75, 0.75, 0.75, 0", "inputs:bias = (-0.5, -0.5, -1"})
    EXPECT_TRUE(mentions(contents("b.usda"), line));
  EXPECT_EQ(warnings, "");
  const Component from_obj = through("b.obj", mesh);
  EXPECT_EQ(attribute<Vector>(from_obj, "uv"), attribute<Vector>(mesh, "uv1"));
  EXPECT_EQ(material_of(from_obj).base_color_texture.sampler.wrap_v, Texture::Wrap::Clamp);
  for (const char* loss : {"occlusion textures", "second set of coordinates", "double-sided"})
    EXPECT_TRUE(mentions(warnings, loss));
}

TEST_F(Materials, ATransformGoesIntoTheCoordinatesOnlyIfAllTheirTexturesShareIt) {
  set_material(
      R"({"pbrMetallicRoughness":{"baseColorTexture":{"index":0,"extensions":{"KHR_texture_transform":{"scale":[8,8]}}}}})");
  Component mesh = read_back();
  EXPECT_EQ(attribute<Vector>(mesh, "uv")[1], (Vector{8, 1, 0}));
  EXPECT_EQ(material_of(mesh).base_color_texture.placement, Texture::Placement());
  json["materials"][1]["emissiveTexture"]["index"] = 0;
  json["meshes"][0]["primitives"].push_back(primitive());
  json["meshes"][0]["primitives"][1]["material"] = 1;
  mesh = read_back();
  ASSERT_EQ(attribute<Vector>(mesh, "uv"), (std::vector<Vector>{{0, 1, 0}, {1, 1, 0}, {0, 0, 0}}));
  EXPECT_EQ(io::placed({1, 1, 0}, material_of(mesh).base_color_texture.placement), (Vector{8, 1, 0}));
  EXPECT_EQ(material_of(mesh, 1).emission_texture.placement, Texture::Placement());
}

TEST_F(Materials, SpecularGlossinessBecomesMetallicRoughness) {
  Json& gloss = json["materials"][0]["extensions"]["KHR_materials_pbrSpecularGlossiness"];
  gloss = Json::parse(R"({"diffuseTexture":{"index":0},"glossinessFactor":0.25})");
  Material material = material_of(read_back());
  EXPECT_TRUE(has_texel(material.base_color_texture, 1, green));
  EXPECT_EQ(std::pair(material.metallic, material.roughness), std::pair(0.0F, 0.75F));

  gloss = Json::parse(R"({"diffuseFactor":[0,0,0,1],"specularFactor":[1,0.75,0.25]})");
  material = material_of(read_back());
  EXPECT_TRUE(all_near({std::bit_cast<Vector>(material.base_color)}, {{1, 0.75F, 0.25F}}));
  EXPECT_NEAR(material.metallic, 1, 1e-5);

  // Red paint beside green metal.
  const float plain = io::to_srgb(0.04F);
  gloss = {{"diffuseTexture", {{"index", add_texture(*image_of("diffuse", {red, black}))}}},
           {"specularGlossinessTexture",
            {{"index", add_texture(*image_of("gloss", {{plain, plain, plain, 0.2F}, green}))}}}};
  material = material_of(read_back());
  EXPECT_TRUE(has_texel(material.base_color_texture, 0, red));
  EXPECT_TRUE(has_texel(material.base_color_texture, 1, green));
  EXPECT_TRUE(has_texel(material.metallic_roughness_texture, 0, {1, 0.8F, 0, 1}));
  EXPECT_TRUE(has_texel(material.metallic_roughness_texture, 1, {1, 0, 1, 1}));
  EXPECT_EQ(warnings, "");
}

TEST_F(Materials, AFlawedMaterialOrAnUnknownExtensionCostsOnlyItself) {
  set_material(
      R"({"normalTexture":{"index":7},"extensions":{"KHR_materials_sheen":{},"KHR_materials_unlit":{}}})");
  EXPECT_TRUE(material_of(through("b.glb", read_back())).unlit);
  set_material(R"({"name":"odd","alphaCutoff":"half"})");
  EXPECT_EQ(material_of(read_back()).name, "odd");
  for (const char* loss :
       {"texture 7 does not exist", "KHR_materials_sheen", "materials[0].alphaCutoff is not a number"})
    EXPECT_TRUE(mentions(warnings, loss));
}

TEST_F(Materials, WhatHasNoMaterialIsNoMetalInGlbAndHasNoneWhenReadAgain) {
  Component tinted = make_box({1, 1, 1});
  tinted.points().set("color", Array::filled(8, Color{1, 0, 0}));
  for (const auto& [component, gray] :
       {std::pair(bodies_at({{}}), 0.8), {make_box({1, 1, 1}), 0.8}, {tinted, 1}}) {
    EXPECT_EQ(through("b.glb", component)[Domain::Face].find(builtin::material.name), nullptr);
    Json written = json_of("b.glb");
    EXPECT_EQ(written["meshes"][0]["primitives"][0]["material"], 0);
    EXPECT_EQ(written["materials"][0]["pbrMetallicRoughness"]["metallicFactor"], 0);
    EXPECT_EQ(written["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"][1], gray);
  }
}

TEST_F(Materials, AnMtlsColorsAreReadAsMeant) {
  EXPECT_EQ(material_of(from_mtl("Kd 0.5")).base_color, (Color{0.5F, 0.5F, 0.5F}));
  EXPECT_EQ(material_of(from_mtl("\tKD 0,25 0,5 1 # blue")).base_color, (Color{0.25F, 0.5F, 1}));
  EXPECT_EQ(material_of(from_mtl("Ns 10")).base_color, default_base_color);
  EXPECT_FLOAT_EQ(material_of(from_mtl("Ns 10")).roughness, 0.9F);
  EXPECT_EQ(material_of(from_mtl("Tr 0.25")).alpha, 0.75F);
  EXPECT_EQ(material_of(from_mtl("d 0.5\nTr 1")).alpha, 0.5F);
  EXPECT_EQ(warnings, "");
  EXPECT_EQ(material_of(from_mtl("Kd spectral a.rfl\nmap_Ks shine.png")).base_color, default_base_color);
  EXPECT_TRUE(mentions(warnings, "line 2 of"));
  EXPECT_TRUE(mentions(warnings, "without 'map_ks'"));
}

TEST_F(Materials, AnMtlsMapsComeThroughObjAndArePackedForGlb) {
  save("2 stripes.png", image_of("", {red, green})->bytes);
  save("ramp.png", image_of("", {black, white})->bytes);
  save("flat.png", image_of("", {flat})->bytes);
  const Component mesh = from_mtl(
      "map_Kd -s 4 2 -o 0.5 -clamp on 2 stripes.png\nmap_d -s 4 2 -o 0.5 -clamp on ramp.png\n"
      "map_Pr ramp.png\nmap_Pm -imfchan r \"2 stripes.png\"\nmap_Bump -bm 0.5 flat.png\n");
  for (const Component& source : {mesh, through("b.obj", mesh), through("c.obj", through("c.glb", mesh))}) {
    const Component from_glb = through("b.glb", source);
    const Material material = material_of(from_glb);
    EXPECT_EQ(material.alpha_mode, Material::AlphaMode::Blend);
    EXPECT_TRUE(has_texel(material.base_color_texture, 0, {1, 0, 0, 0}));
    EXPECT_TRUE(has_texel(material.base_color_texture, 1, green));
    EXPECT_TRUE(has_texel(material.metallic_roughness_texture, 0, {1, 0, 1, 1}));
    EXPECT_TRUE(has_texel(material.metallic_roughness_texture, 1, {1, 1, 0, 1}));
    EXPECT_EQ(material.normal_texture.image->bytes, contents("flat.png"));
    EXPECT_EQ(material.normal_texture.strength, 0.5F);
    EXPECT_EQ(material.base_color_texture.sampler.wrap_u, Texture::Wrap::Clamp);
    EXPECT_EQ(io::placed(attribute<Vector>(from_glb, "uv")[2], material.base_color_texture.placement),
              (Vector{4.5F, 2, 0}));
  }
  EXPECT_EQ(warnings, "");
  EXPECT_TRUE(material_of(from_mtl("map_Ns ramp.png", "# Blender 4.0 MTL File\n")).roughness_texture);
}

TEST_F(Materials, ATiledColorIsPackedWithACutoutThatIsNot) {
  save("s.png", image_of("", {red, green})->bytes);
  save("cut.png", image_of("", {black, white, white, black})->bytes);
  const Texture packed =
      material_of(through("b.glb", from_mtl("map_Kd -s 2 s.png\nmap_d cut.png"))).base_color_texture;
  EXPECT_EQ(packed.placement, Texture::Placement());
  const io::Texel expected[] = {{1, 0, 0, 0}, green, red, {0, 1, 0, 0}};
  for (int column = 0; column < 4; ++column) EXPECT_TRUE(has_texel(packed, column, expected[column]));
  EXPECT_EQ(warnings, "");
  through("b.glb", from_mtl("map_Kd -s 2.5 s.png\nmap_d cut.png"));
  EXPECT_TRUE(mentions(warnings, "will not repeat"));
}

TEST_F(Materials, HeightsBecomeNormalsThatLeanDownhill) {
  // It rises by its whole height, a hundredth of its width, over two texels of 200.
  std::vector<io::Texel> heights(200, white);
  std::fill_n(heights.begin(), 100, black);
  save("step.png", image_of("", heights)->bytes);
  const Texture normals = material_of(through("b.glb", from_mtl("bump step.png"))).normal_texture;
  EXPECT_TRUE(has_texel(normals, 50, flat));
  EXPECT_TRUE(has_texel(normals, 100, {0.5F - std::sqrt(0.125F), 0.5F, 0.5F + std::sqrt(0.125F), 1}));
}

TEST_F(Materials, ThePreviewPlacesWrapsAndCutsOutTextures) {
  save("s.png", image_of("", {red, green})->bytes);
  save("ramp.png", image_of("", {black, white})->bytes);
  EXPECT_EQ(seen(from_mtl("map_Kd s.png")), "rrgg");
  EXPECT_EQ(seen(from_mtl("map_Kd -o 0.5 s.png")), "ggrr");
  EXPECT_EQ(seen(from_mtl("map_Kd -s 2 -clamp on s.png")), "rggg");
  EXPECT_EQ(seen(from_mtl("map_Kd s.png\nmap_d -blendu off ramp.png")), "..gg");
  EXPECT_EQ(seen(from_mtl("Kd 0\nmap_Ke s.png")), "rrgg");
  Component square = from_mtl("map_Kd -s 2 s.png");
  EXPECT_EQ(seen(square), "rgrg");
  const auto material = std::make_shared<Material>(material_of(square));
  material->base_color_texture.sampler.wrap_u = Texture::Wrap::Mirror;
  material->base_color_texture.uv_set = 1;
  square[Domain::Face].set(builtin::material.name, Array::filled(Type::Material, 1, material));
  square.points().set("uv1", *square.points().find("uv"));
  square.points().remove("uv");
  EXPECT_EQ(seen(square), "rggr");
}

}  // namespace
}  // namespace scree::test
