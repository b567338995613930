#include "core/geometry/instances.hpp"
#include "tests/core/io/fixture.hpp"
#include "tests/support/properties.hpp"

namespace scree::test {
namespace {

using namespace std::string_literals;
using Table = Files;
using Ply = Files;
using Obj = Files;
using Stl = Files;
using Reading = Files;
using Strings = std::vector<std::string>;

const std::vector<Vector> unit_triangle{{1.5, 2, 3}, {-4, 0.25, 6}, {7, 8, -9.5}};
const std::string ply_header =
    "element vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
    "element face 1\nproperty list uchar int vertex_indices\nend_header\n";
const std::string text_ply =
    "ply\nformat ascii 1.0\n" + ply_header + "1.5 2 3\n-4 0.25 6\n7 8 -9.5\n3 0 1 2\n";
const std::string triangle_bytes = bytes_of<float>({1.5, 2, 3, -4, 0.25, 6, 7, 8, -9.5});
const std::string binary_ply =
    "ply\nformat binary_little_endian 1.0\n" + ply_header + triangle_bytes + '\3' + bytes_of({0, 1, 2});
const std::string text_obj = "v 1.5 2 3\nv -4 0.25 6\nv 7 8 -9.5\nf 1 2 3\n";
const std::string text_stl =
    "solid part\nfacet normal 0 0 1\nouter loop\nvertex 1.5 2 3\nvertex -4 0.25 6\nvertex 7 8 "
    "-9.5\nendloop\nendfacet\nendsolid part\n";
const std::string binary_stl =
    "solid" + std::string(75, ' ') + bytes_of({1, 0, 0, 0}) + triangle_bytes + "\0\0"s;
const std::string text_csv = "x,y,z\n1.5,2,3\n-4,0.25,6\n7,8,-9.5\n";

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

std::string utf16(const std::string& ascii) {
  std::string wide = "\xFF\xFE";
  for (const char c : ascii) wide += {c, '\0'};
  return wide;
}

TEST_F(Reading, TextFormatsReadAlikeHoweverTheyWereSaved) {
  for (const auto& [name, clean] : {std::pair("a.ply", text_ply),
                                    {"a.OBJ", text_obj},
                                    {"a.stl", text_stl},
                                    {"a.csv", text_csv},
                                    {"a.xyz", "1.5 2 3\n-4 0.25 6\n7 8 -9.5\n"}}) {
    for (const std::string& saved :
         {clean, "\xEF\xBB\xBF" + clean, utf16(clean), replaced(clean, "\n", "\r\n"),
          replaced(clean, "\n", "\r"), replaced(clean, "\n", " \n\n"), replaced(clean, " ", "\t"),
          clean.substr(0, clean.size() - 1), clean + '\x1A', replaced(clean, "1.5", "+15E-1")}) {
      EXPECT_EQ(attribute<Vector>(parse(name, saved), "position"), unit_triangle) << name << '\n' << saved;
    }
  }
  EXPECT_EQ(warnings, "");
}

TEST_F(Reading, EveryTruncationOfACountedFormatIsRefused) {
  for (const auto& [name, whole] : {std::pair("a.ply", binary_ply),
                                    {"a.stl", binary_stl},
                                    {"b.ply", text_ply.substr(0, text_ply.size() - 1)}}) {
    EXPECT_EQ(attribute<Vector>(parse(name, whole), "position"), unit_triangle);
    for (size_t size = 0; size < whole.size(); ++size)
      EXPECT_NE(refusal(name, whole.substr(0, size)), "") << size;
  }
}

TEST_F(Reading, DamagedFilesGiveGeometryWithValidIndicesOrAnError) {
  write("whole.glb", {Geometry(parse("a.obj", text_obj))});
  Dice dice(5);
  int refused = 0, accepted = 0;
  for (const auto& [name, whole] : {std::pair("a.ply", binary_ply),
                                    {"a.ply", text_ply},
                                    {"a.stl", binary_stl},
                                    {"a.stl", text_stl},
                                    {"a.obj", text_obj},
                                    {"a.csv", text_csv},
                                    {"a.glb", contents("whole.glb")}}) {
    for (int trial = 0; trial < 300; ++trial) {
      std::string damaged = whole;
      damaged[dice.below(int(whole.size()))] =
          dice.below(2) == 0 ? char(dice.below(256)) : "0123456789-,\"\n "[dice.below(15)];
      try {
        const Component read = parse(name, damaged);
        for (const int32_t point : values_of<int32_t>(read, builtin::corner_point))
          EXPECT_LT(size_t(point), read.points().size());
        ++accepted;
      } catch (const Error&) {
        ++refused;
      }
    }
  }
  EXPECT_GT(std::min(refused, accepted), 200);
}

TEST_F(Reading, OptionsTurnScaleAndCenter) {
  const Component turned =
      parse("a.csv", "x,y,z,nx,ny,nz,radius\n1,2,3,0,1,0,4\n", {.up = io::Up::Y, .scale = 0.5});
  EXPECT_EQ(attribute<Vector>(turned, "position")[0], (Vector{0.5, -1.5, 1}));
  EXPECT_EQ(attribute<Vector>(turned, "normal")[0], (Vector{0, 0, 1}));
  EXPECT_EQ(attribute<float>(turned, "radius")[0], 2);
  const std::string far = "412000.00 5648349.00 0\n412000.01 5648349.02 0.04\n";
  const std::string header =
      "ply\nformat ascii 1.0\nelement vertex 2\nproperty double x\nproperty double y\nproperty double "
      "z\nend_header\n";
  for (const auto& [name, text] :
       {std::pair("a.xyz", far), {"a.ply", header + far}, {"a.obj", replaced(far, "412", "v 412")}}) {
    EXPECT_TRUE(all_near(attribute<Vector>(parse(name, text, {.recenter = true}), "position"),
                         {{-0.005F, -0.01F, -0.02F}, {0.005F, 0.01F, 0.02F}}, 1e-7F))
        << name;
  }
  EXPECT_TRUE(mentions(error_of([&] { load("a.xyz", {.scale = 0}); }), "scale must be above zero"));
}

TEST_F(Reading, OtherKindsOfFileAreExplained) {
  EXPECT_TRUE(mentions(refusal("a.fbx", "x"), ".obj, .ply"));
  EXPECT_TRUE(mentions(refusal("a.glb", "version https://git-lfs.github.com/spec/v1\n"), "git lfs pull"));
  EXPECT_TRUE(mentions(refusal("a.csv", "PK\3\4"), "workbook"));
  EXPECT_TRUE(mentions(refusal("a.obj", "<html>\n"), "line 1 is not OBJ"));
}

TEST_F(Reading, AHostsResolverServesSideFilesToo) {
  const std::map<std::string, std::string> files{{"in/a.obj", "mtllib a.mtl\nusemtl wood\n" + text_obj},
                                                 {"in/a.mtl", "newmtl wood\nmap_Kd C:\\art\\wood.png\n"},
                                                 {"in/wood.png", image_of(1, 2, 3)->bytes}};
  Execution execution({.resolver = [&](const std::string& name) {
    return files.contains(name) ? std::optional(files.at(name)) : std::nullopt;
  }});
  execution.run([&] {
    const Array materials =
        read((*io::read_geometry("in/a.obj").find(ComponentKind::Mesh))[Domain::Face], builtin::material);
    ASSERT_TRUE(materials.object<Material>(0)->base_color_texture);
    EXPECT_EQ(materials.object<Material>(0)->base_color_texture.image->bytes, files.at("in/wood.png"));
  });
}

TEST_F(Table, SpreadsheetsReadAsTheirAuthorsMeant) {
  for (const char* text : {"Survey, by x, y and z\n\nX;Y;Z\n1,5;2;3\n-4;0,25;6\n;;\n7;8;-9,5\n",
                           "sep=|\nPx|Py|Pz|\n1.5|2|3|\n-4|.25|6|\n7|8|-9.5|\n",
                           "\"x (m)\",\"y (m)\",\"z (m)\"\n\"1,5\",2,3\n\u22124,\"0,25\",6\n7,8,\"-9,5\"\n",
                           "z, y, x\n3, 2, 1.5\n# a note\n6, 0.25, -4\nz, y, x\n-9.5, 8, 7\n",
                           "//X Y Z\n3\n1.5 2 3\n-4 0.25 6\n7 8 -9.5\n", "3\n1,5 2 3\n-4 0,25 6\n7 8 -9,5\n",
                           "1.5,2,3\n-4,0.25,6\n7,8,-9.5"}) {
    const Component points = parse("a.csv", text);
    EXPECT_EQ(attribute<Vector>(points, "position"), unit_triangle) << text;
    EXPECT_EQ(std::distance(points.points().begin(), points.points().end()), 1) << text;
  }
}

TEST_F(Table, TheFileSettlesWhatItsMarksMean) {
  const auto first = [&](const char* text) { return attribute<Vector>(parse("a.csv", text), "position")[0]; };
  EXPECT_EQ(first("x;y;z\n1.234;0,5;1.234,5\n"), (Vector{1234, 0.5, 1234.5}));
  EXPECT_EQ(first("x,y,z\n\"1,234\",0.5,1 234.5\n"), (Vector{1234, 0.5, 1234.5}));
  EXPECT_EQ(first("x;y;z\n1,125;2;3\n"), (Vector{1.125, 2, 3}));
  EXPECT_EQ(first("x;y;z\n1.125;2;3\n"), (Vector{1.125, 2, 3}));
  EXPECT_TRUE(mentions(refusal("a.csv", "x,y,z\n\"1,125\",2,3\n"), "line 2: the comma in '1,125'"));
}

TEST_F(Table, UnitsAndTotalsAreNoPoints) {
  const Component points =
      parse("a.csv",
            "name,x,y,z,count\n,m,m,m,\na,\uFF11\uFF0E\uFF15,0,0,\"1,200\"\nb,2,0,0,3\nTotal,3.5,0,0,1203\n");
  EXPECT_EQ(attribute<Vector>(points, "position"), (std::vector<Vector>{{1.5, 0, 0}, {2, 0, 0}}));
  EXPECT_EQ(attribute<int32_t>(points, "count"), (std::vector{1200, 3}));
  EXPECT_TRUE(mentions(warnings, "line 5 is left out"));
}

TEST_F(Table, ColumnsBecomeTypedAttributes) {
  const Component points = parse(
      "a.csv",
      "x,y,z,ID,Mass,Name,Heat (C),count,ok,wind_x,wind_y,wind_z,red,green,blue,scale,温度,velocity,note\n"
      "0,0,0,7,2,12,1.0,3,TRUE,1,2,3,255,0,0,2,5,9,\"a,\"\"b\"\"\nc\"\n"
      "0,0,0,8,,13,2,4,false,4,5,6,0,255,0,3,6,9,plain\n");
  EXPECT_EQ(attribute<int32_t>(points, "id"), (std::vector{7, 8}));
  EXPECT_EQ(attribute<float>(points, "mass"), (std::vector<float>{2, 1}));
  EXPECT_EQ(attribute<std::string>(points, "name"), (Strings{"12", "13"}));
  EXPECT_EQ(attribute<float>(points, "Heat_C"), (std::vector<float>{1, 2}));
  EXPECT_EQ(attribute<int32_t>(points, "count"), (std::vector{3, 4}));
  EXPECT_EQ(attribute<bool>(points, "ok"), (std::vector{true, false}));
  EXPECT_EQ(attribute<Vector>(points, "wind")[1], (Vector{4, 5, 6}));
  EXPECT_EQ(attribute<Color>(points, "color")[1], (Color{0, 1, 0}));
  EXPECT_EQ(attribute<Vector>(points, "scale")[1], (Vector{3, 3, 3}));
  EXPECT_EQ(attribute<int32_t>(points, "温度"), (std::vector{5, 6}));
  EXPECT_EQ(attribute<std::string>(points, "note"), (Strings{"a,\"b\"\nc", "plain"}));
  EXPECT_TRUE(mentions(warnings, "'velocity' is read as i@velocity_value"));
  EXPECT_TRUE(mentions(warnings, "'Mass' has cells without a value, first on line 4"));
}

TEST_F(Table, FaultsNameTheirLine) {
  EXPECT_TRUE(mentions(refusal("a.csv", "height,width\n1,2\n"), "'height' and 'width'"));
  EXPECT_TRUE(mentions(refusal("a.csv", "a,b,c\n1,2,3\n"), "'a', 'b' and 'c'"));
  EXPECT_TRUE(mentions(refusal("a.csv", "x,y,z\n1,2,3\n1,two,3\n"), "line 3: the column 'y' holds 'two'"));
  EXPECT_TRUE(mentions(refusal("a.csv", "x,y,z\n1,5,2,3\n"), "line 2: it has 4 cells"));
  EXPECT_TRUE(mentions(refusal("a.csv", "x,y,z,w\n1,2,3,4\n1,2,3"), "line 3: it has 3 of 4 cells"));
  EXPECT_TRUE(mentions(refusal("a.csv", "x,y,z,w\n1,2,3,\"open\n"), "never closed"));
  EXPECT_TRUE(mentions(refusal("a.xyz", "1 2 oops\n1 2 3\n"), "line 1"));
}

TEST_F(Ply, ReadsBigEndianDoublesAndDataThatLooksLikeALineEnd) {
  const std::string big =
      "ply\r\nformat binary_big_endian 1.0\r\nelement vertex 1\r\nproperty uchar n\r\nproperty double "
      "x\r\nproperty short y\r\nproperty float z\r\nend_header\r\n"
      "\n\x3F\xF8\0\0\0\0\0\0\xFF\xFE\x40\x40\0\0"s;
  const Component points = parse("a.ply", big);
  EXPECT_EQ(attribute<Vector>(points, "position")[0], (Vector{1.5, -2, 3}));
  EXPECT_EQ(attribute<int32_t>(points, "n")[0], '\n');
}

TEST_F(Ply, ANameThatIsAFloatKeepsItsDigits) {
  const std::string text =
      "ply\nformat ascii 1.0\nelement vertex 2\nproperty float x\nproperty float y\n"
      "property float z\nproperty float name\nend_header\n0 0 0 1.5\n0 0 0 nan\n";
  EXPECT_EQ(attribute<std::string>(parse("a.ply", text), "name"), (Strings{"1.5", "nan"}));
}

TEST_F(Ply, FaultsNameTheirPlace) {
  EXPECT_TRUE(mentions(refusal("a.ply", replaced(text_ply, "3 0 1 2", "3 0 1 3")),
                       "line 13: face 1 of 1: the index 3 is out of range"));
  EXPECT_TRUE(mentions(refusal("a.ply", replaced(binary_ply, bytes_of({2}), bytes_of({-1}))),
                       "face 1 of 1: the index -1"));
  EXPECT_TRUE(mentions(refusal("a.ply", replaced(binary_ply, "vertex 3", "vertex 2000000000")),
                       "can hold 4 at most"));
  EXPECT_TRUE(
      mentions(refusal("a.ply", replaced(text_ply, "vertex 3", "vertex 99999999999999999999")), "line 3"));
  EXPECT_TRUE(mentions(refusal("a.ply", replaced(text_ply, "0.25", "0.25 1")), "line 11"));
}

TEST_F(Obj, KeepsLargeFacesNamesMaterialsAndLines) {
  save("my things.mtl", "newmtl red\r\nKd 1 0 0\r\nd 0.5\r\n");
  std::string text = "mtllib my things.mtl\no disk\nusemtl red\n", face = "f";
  for (int i = 0; i < 300; ++i) {
    text += fmt::format("v {} {} 0\n", std::cos(i * 0.02), std::sin(i * 0.02));
    face += fmt::format(" {}/1{}", i + 1, i == 100 ? " \\\n" : "");
  }
  const Component mesh = parse("a.obj", text + "vt 0.5 0.25\n" + face + "\no 三角\nusemtl other\n" +
                                            replaced(text_obj, "1 2 3", "-3 -2 -1") + "l 1 301\n");
  EXPECT_EQ(values_of<int32_t>(mesh, builtin::corner_count), (std::vector{300, 3}));
  EXPECT_EQ(mesh.edges().size(), 304U);
  EXPECT_EQ(attribute<std::string>(mesh, "name")[302], "三角");
  EXPECT_EQ(attribute<Vector>(mesh, "uv")[0], (Vector{0.5, 0.25, 0}));
  const Array materials = read(mesh[Domain::Face], builtin::material);
  EXPECT_EQ(materials.object<Material>(0)->base_color, (Color{1, 0, 0}));
  EXPECT_EQ(materials.object<Material>(0)->alpha, 0.5);
  EXPECT_EQ(materials.object<Material>(1)->name, "other");
}

TEST_F(Obj, PiecesStandAtTheirCentersAndALoneOneAtTheOrigin) {
  const std::string two =
      "o a\nv 0 0 0\nv 2 0 0\nv 0 2 0\nf 1 2 3\no b\nv 10 0 0\nv 16 0 0\nv 10 8 0\nf 4 5 6\n";
  const Component pieces = parse("a.obj", two, {.pieces = true});
  EXPECT_EQ(attribute<std::string>(pieces, "name"), (Strings{"a", "b"}));
  EXPECT_EQ(attribute<Vector>(pieces, "position"), (std::vector<Vector>{{1, 1, 0}, {13, 4, 0}}));
  EXPECT_EQ(attribute<float>(pieces, "radius")[1], 5);
  EXPECT_EQ(attribute<Vector>(realize_instances(pieces), "position"),
            attribute<Vector>(parse("a.obj", two), "position"));
  const Component lone = parse("rock.obj", text_obj, {.pieces = true});
  EXPECT_EQ(attribute<std::string>(lone, "name")[0], "rock");
  EXPECT_EQ(attribute<Vector>(lone, "position")[0], Vector{});
}

TEST_F(Obj, FaultsNameTheirLine) {
  EXPECT_TRUE(mentions(refusal("a.obj", text_obj + "f 1 2 4\n"), "line 5: the index 4 is out of range"));
  EXPECT_TRUE(mentions(refusal("a.obj", text_obj + "f 1 2 -4\n"), "line 5: the index -4"));
  EXPECT_TRUE(mentions(refusal("a.obj", text_obj + "f 1 2"), "line 5: the face has 2 corners"));
  EXPECT_TRUE(mentions(refusal("a.obj", "v 1 two 3\n"), "line 1: 'two' is not a number"));
}

TEST_F(Stl, WeldsEqualCornersAndChecksItsCount) {
  const std::string second =
      "facet normal 0 0 1 outer loop vertex 1.5 2 3 vertex 7 8 -9.5 vertex 0 0 0 endloop endfacet\nendsolid";
  const Component mesh = parse("a.stl", replaced(text_stl, "endsolid", second));
  EXPECT_EQ(values_of<int32_t>(mesh, builtin::corner_point), (std::vector{0, 1, 2, 0, 2, 3}));
  EXPECT_EQ(attribute<std::string>(mesh, "name")[0], "part");
  EXPECT_TRUE(mentions(refusal("a.stl", replaced(binary_stl, bytes_of({1}), bytes_of({-1}))),
                       "4294967295 triangles"));
  EXPECT_TRUE(mentions(refusal("a.stl", text_stl.substr(0, text_stl.find("endloop"))), "line 6"));
}

TEST_F(Table, ALineThatStartsWithAHashIsNeverARow) {
  const auto names = [&](const std::string& line) {
    return attribute<std::string>(parse("a.csv", "name,x,y,z\na,1,2,3\n" + line + "\nc,7,8,9\n"), "name");
  };
  EXPECT_EQ(names("# b,4,5,6"), (Strings{"a", "c"}));
  EXPECT_EQ(names("#b,\"4,5,6"), (Strings{"a", "c"}));
  EXPECT_EQ(names("\"#2\",4,5,6"), (Strings{"a", "#2", "c"}));
  EXPECT_EQ(warnings, "");
  EXPECT_EQ(names("#2,4,5,6"), (Strings{"a", "c"}));
  EXPECT_TRUE(mentions(warnings, "line 3 is left out"));
}

TEST_F(Table, RepeatedHeadingsAreNumbered) {
  std::string header = "x,y,z", row = "0,0,0";
  for (int i = 1; i <= 1000; ++i) {
    header += ",value";
    row += fmt::format(",{}", i);
  }
  const Component points = parse("a.csv", header + '\n' + row + '\n');
  EXPECT_EQ(attribute<int32_t>(points, "value")[0], 1);
  for (int i = 2; i <= 1000; ++i) EXPECT_EQ(attribute<int32_t>(points, fmt::format("value_{}", i))[0], i);
}

TEST_F(Table, FloatsBecomeABuiltInIntOnlyIfAllAreWhole) {
  EXPECT_EQ(attribute<int32_t>(parse("a.csv", "x,y,z,id\n0,0,0,3.0\n0,0,0,4.0\n"), "id"),
            (std::vector{3, 4}));
  EXPECT_EQ(warnings, "");
  EXPECT_EQ(attribute<float>(parse("a.csv", "x,y,z,id\n0,0,0,3.0\n0,0,0,4.5\n"), "id_value")[1], 4.5);
  EXPECT_TRUE(mentions(warnings, "does not fit the built-in id"));
}

TEST_F(Reading, WhatAReaderHoldsCountsTowardsTheMemoryLimit) {
  // The file and the positions would fit, at 8 and 12 bytes a point, but not the 24 bytes that are held
  // meanwhile.
  constexpr size_t count = 200000;
  std::string text;
  for (size_t i = 0; i < count; ++i) text += "v 1 2 3\n";
  save("a.obj", text);
  Execution execution({.max_memory = 26 * count});
  EXPECT_TRUE(mentions(error_of([&] { execution.run([&] { load("a.obj"); }); }), "memory"));
}

}  // namespace
}  // namespace scree::test
